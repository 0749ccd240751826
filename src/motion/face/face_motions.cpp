#include "motion/face/face_motions.h"

#include "motion/face/body_face.h"
#include "motion/face/mouth_cues.h"
#include "platform/fail.h"
#include "scene/face_channels.h"
#include "scene/keys.h"

#include <sinew/faces.h>
#include <sinew/files.h>

namespace sinew {
namespace faces {
namespace {

/// One of Rhubarb's mouth shapes as a viseme. X, the mouth at rest, is none.
struct MouthShape {
    char letter;
    std::string_view viseme;
    float weight;
};

constexpr std::array<MouthShape, 8> mouth_shapes{{{'A', "PP", 1},
                                                  {'B', "ih", 0.8F},
                                                  {'C', "ee", 0.9F},
                                                  {'D', "aa", 1},
                                                  {'E', "oh", 0.8F},
                                                  {'F', "ou", 1},
                                                  {'G', "FF", 1},
                                                  {'H', "aa", 0.6F}}};

/// "Hello there! How are you?", a breath, and "Come over, we have a lot to do". A shape lasts a tenth of a second.
constexpr std::string_view small_talk = "XCHEFBCCBXDFDEBFFXXXXBDAEFGCEFBDGCHDBFBFFXXXX";
constexpr float seconds_a_shape = 0.1F;

/// Seconds before and after its cue in which the mouth takes a shape. Lips lead the sound.
constexpr float lip_lead = 0.045F;
constexpr float lip_lag = 0.025F;

/// Frames at 30 a second, each with how far the lids are shut. They fall in 0.1 s and rise in twice that. A person at
/// rest blinks about every 4 s.
constexpr std::array<std::pair<int, float>, 10> blink_keys{
    {{0, 0}, {15, 0}, {16, 0.25F}, {17, 0.75F}, {18, 1}, {20, 1}, {22, 0.45F}, {24, 0.12F}, {26, 0}, {120, 0}}};

Track& add_expression(Scene& scene, std::string_view name) {
    scene.nodes.push_back({.name = std::string(name), .role = std::string(expression_role).append(name)});
    return scene.clips[0].tracks.emplace_back(Track{static_cast<Index>(scene.nodes.size()) - 1});
}

bool shows(const Character& character, std::string_view meaning) {
    return !controls_for(face_of(character), meaning).empty();
}

void require_face(std::string_view motion, const Character& character) {
    if (!face_can(motion, character)) {
        fail(
            ErrorKind::unsupported, "the motion \"{}\" needs {}, and this character has neither", motion,
            motion == "blink"
                ? R"(a morph target that shuts the eyes, such as "Blink" or "eyeBlinkLeft", or joints for the upper lids)"
                : R"(a morph target that opens the mouth, such as "viseme_aa" or "jawOpen", or a jaw joint)");
    }
}

/// The mouth's shape at each key.
std::vector<MouthCue> eased(std::span<const MouthCue> cues) {
    std::vector<MouthCue> keys{{0, cues[0].time > 0 ? 'X' : cues[0].shape}};
    for (std::size_t i = 0; i < cues.size(); ++i) {
        const float before = cues[i].time - (i > 0 ? cues[i - 1].time : 0);
        const float after = i + 1 < cues.size() ? cues[i + 1].time - cues[i].time : 0;
        const MouthCue from{cues[i].time - std::min(lip_lead, before / 2), keys.back().shape};
        for (const MouthCue& key : {from, {cues[i].time + std::min(lip_lag, after / 2), cues[i].shape}}) {
            keys.insert(keys.end(), key.time > keys.back().time ? 1 : 0, key);
        }
    }
    return keys;
}

Scene speech(std::span<const MouthCue> cues, const Character& character) {
    require_face("talk", character);
    const std::vector<MouthCue> keys = eased(cues);
    Scene scene{.clips = {{.name = "talk"}}};
    for (const MouthShape& first : mouth_shapes) {
        if (find_node(scene, first.viseme) != none || !shows(character, first.viseme)) {
            continue;
        }
        Track& track = add_expression(scene, first.viseme);
        for (const MouthCue& key : keys) {
            const auto shape = std::ranges::find(mouth_shapes, key.shape, &MouthShape::letter);
            add_key(track, key.time,
                    leftward * (shape != mouth_shapes.end() && shape->viseme == first.viseme ? shape->weight : 0.0F));
        }
    }
    return scene;
}

} // namespace

std::span<const NamedMotion> face_motions() {
    static const std::array<NamedMotion, 2> motions{
        {{"blink", "Blinks once in four seconds, over any other clip", "a face", true},
         {"talk", "Moves the mouth as in speech, over any other clip", "a face", true}}};
    return motions;
}

bool is_face_motion(std::string_view name) {
    return std::ranges::count(face_motions(), name, &NamedMotion::name) > 0;
}

bool face_can(std::string_view name, const Character& character) {
    return (name == "blink" && shows(character, "blink")) || (name == "talk" && shows(character, "aa"));
}

Scene face_motion(std::string_view name, const Character& character) {
    if (name == "talk") {
        std::vector<MouthCue> cues;
        for (const char shape : small_talk) {
            cues.push_back({seconds_a_shape * static_cast<float>(cues.size()), shape});
        }
        return speech(cues, character);
    }
    require_face(name, character);
    Scene scene{.clips = {{.name = "blink"}}};
    Track& track = add_expression(scene, "blink");
    for (const auto& [frame, shut] : blink_keys) {
        add_key(track, static_cast<float>(frame) / 30, leftward * shut);
    }
    return scene;
}

} // namespace faces

Scene talk_to_cues(std::string_view text, const std::filesystem::path& file, const Character& character) {
    return faces::speech(faces::read_mouth_cues(text, to_utf8(file)), character);
}

} // namespace sinew
