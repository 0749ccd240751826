// Clips for a part of the body, additive clips, and one clip laid over another.
#include "motion/editing/editor.h"
#include "motion/editing/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/clips.h>
#include <sinew/directing.h>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

#include <set>

namespace sinew {
namespace {

/// A part that is made of whole chains, each with all that hangs from it.
struct ChainPart {
    std::string_view name;
    ChainKind kind;
    BodySide side = BodySide::middle; ///< Here, any.
};

constexpr std::array chain_parts{ChainPart{"head", ChainKind::neck},
                                 ChainPart{"head", ChainKind::head},
                                 ChainPart{"arms", ChainKind::arm},
                                 ChainPart{"left-arm", ChainKind::arm, BodySide::left},
                                 ChainPart{"right-arm", ChainKind::arm, BodySide::right},
                                 ChainPart{"legs", ChainKind::leg},
                                 ChainPart{"tail", ChainKind::tail},
                                 ChainPart{"wings", ChainKind::wing}};

/// The joints that carry no leg, and of those not a tail or a skirt.
std::vector<bool> upper_body(const Body& body) {
    std::vector<bool> upper = below(body.skeleton, body.root);
    const auto take_out = [&](Index top) {
        for (const Index joint : branch(body.skeleton, top)) {
            upper[joint] = false;
        }
        for (Index joint = top; joint != none; joint = body.skeleton[joint].parent) {
            upper[joint] = false;
        }
    };
    upper[body.root] = false;
    for (const Chain& chain : body.chains) {
        if (chain.kind == ChainKind::leg || chain.kind == ChainKind::tail ||
            (chain.kind == ChainKind::loose && chain.anchor == body.pelvis())) {
            take_out(chain.joints.front());
        }
    }
    return upper;
}

/// Marks one part's nodes. A node that is no bone, such as a prop, goes with its parent, and a face with the head.
std::vector<bool> nodes_of_part(const Character& character, std::string_view part) {
    const Scene& scene = character.scene();
    const Body& body = character.body();
    std::vector<bool> joints(body.skeleton.joints.size(), false);
    const bool is_half = part == "upper-body" || part == "lower-body";
    const bool of_chains = std::ranges::count(chain_parts, part, &ChainPart::name) > 0;
    if (!is_half && !of_chains) {
        if (find_node(scene, part) == none) {
            fail(ErrorKind::bad_argument, "no part \"{}\": give the name of a joint, or one of {}", part,
                 fmt::join(body_parts(), ", "));
        }
        const std::vector<float> mask = branch_mask(scene, find_node(scene, part));
        return {mask.begin(), mask.end()};
    }
    if (is_half && !body.chains.empty()) {
        joints = upper_body(body);
    }
    for (const Chain& chain : body.chains) {
        const bool belongs = std::ranges::any_of(chain_parts, [&](const ChainPart& row) {
            return row.name == part && row.kind == chain.kind &&
                   (row.side == BodySide::middle || row.side == chain.side);
        });
        for (const Index joint : belongs ? branch(body.skeleton, chain.joints.front()) : Joints()) {
            joints[joint] = true;
        }
    }
    if (std::ranges::count(joints, true) == 0) {
        fail(ErrorKind::bad_argument, "the character has no \"{}\"", part);
    }
    std::vector<bool> nodes(scene.nodes.size(), false);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const Index joint = body.skeleton.joint_of_node[node];
        const Index parent = scene.nodes[node].parent;
        const bool is_bone = joint != none && body.skeleton[joint].use != JointUse::helper;
        const bool is_face = scene.nodes[node].skin != none && (is_half || part == "head");
        nodes[node] = is_bone ? joints[joint] : is_face || (parent != none && nodes[parent]);
    }
    if (part == "lower-body") {
        nodes.flip();
    }
    return nodes;
}

/// 1 for the nodes of parts that are joined with commas, and 0 for the others.
std::vector<float> part_mask(const Character& character, std::string_view parts) {
    if (const std::size_t comma = parts.find(','); comma != std::string_view::npos) {
        std::vector<float> mask = part_mask(character, parts.substr(0, comma));
        std::ranges::transform(mask, part_mask(character, parts.substr(comma + 1)), mask.begin(),
                               [](float a, float b) { return std::max(a, b); });
        return mask;
    }
    const std::vector<bool> nodes = nodes_of_part(character, parts);
    return {nodes.begin(), nodes.end()};
}

/// Whether the mask has the chain that an event names. One that names none belongs to the whole clip.
bool covers(const Body& body, std::span<const float> mask, const ClipEvent& event) {
    return std::ranges::none_of(body.chains, [&](const Chain& chain) {
        const Index node = body.skeleton[chain.joints.back()].node;
        return describe(body, chain) == event.part && node != none && mask[node] == 0;
    });
}

/// Gives a clip whose longest tracks have gone its first and last keys back.
void keep_span(float start, float end, Clip& clip) {
    if (clip.tracks.empty() || (start_time(clip) <= start && duration(clip) >= end)) {
        return;
    }
    const auto keys = static_cast<std::size_t>(std::ceil((end - start) * editing::sampling::least_rate));
    Clip longer{.tracks = {retimed(clip.tracks[0], {start, end, double{end - start} / static_cast<double>(keys), keys,
                                                    1, end - start})}};
    shift_keys(longer, start);
    clip.tracks[0] = std::move(longer.tracks[0]);
}

/// Plays two clips together.
class Overlayer {
public:
    Overlayer(const Character& character, const Clip& layer, const Clip& base, std::vector<float> mask)
        : scene_(character.scene()), body_(character.body()), layer_(layer), base_(base), mask_(std::move(mask)),
          layer_seconds_(duration(layer) - start_time(layer)), base_seconds_(duration(base) - start_time(base)),
          base_loops_(is_loop(scene_, body_, base)), holds_(layer_seconds_ == 0 || is_loop(scene_, body_, layer)),
          played_(layer_seconds_) {
        if (base_loops_) {
            const float laps = layer_seconds_ / base_seconds_;
            laps_ = std::max(1.0F, holds_ ? std::round(laps) : std::ceil(laps - editing::layers::overhang));
            seconds_ = laps_ * base_seconds_;
            // A short loop is repeated over a long one, too.
            const float repeats = holds_ && laps > 0 ? std::max(1.0F, std::round(laps_ / laps)) : 1.0F;
            played_ = holds_ ? seconds_ / repeats : std::min(layer_seconds_, seconds_);
            const std::vector<Frame> ends = sample_frames(scene_, body_, base, 1);
            lap_ = lap_between(body_, ends[0], ends[1], least_curve);
            carriers_ = carriers(scene_, base, start_time(base), duration(base),
                                 horizontal(centre(body_, ends[1]) - centre(body_, ends[0])));
        } else {
            seconds_ = holds_ ? base_seconds_ : std::max(base_seconds_, layer_seconds_);
        }
        sample(scene_, layer, start_time(layer), reference_);
    }

    [[nodiscard]] float seconds() const { return seconds_; }

    /// `heading` is how far the base has turned by then, without its sway.
    [[nodiscard]] Pose pose_at(float time, const glm::quat& heading) const {
        Pose pose = base_at(time);
        const float phase = played_ > 0 ? time / played_ : 0.0F;
        FrameSampler layer(scene_, layer_, body_);
        const Frame wanted =
            layer(start_time(layer_) + layer_seconds_ * (holds_ && time < seconds_ ? glm::fract(phase) : phase));
        const float fade = std::min(editing::layers::fade, played_ / 2);
        const float share = holds_ ? 1 : ramp(0, fade, time) * ramp(0, fade, played_ - time);
        if (layer_.layering == Layering::additive) {
            blend_additive(pose, layer.pose(), reference_, 1, mask_);
        } else {
            Pose covered = pose;
            blend(covered, layer.pose(), 1, mask_);
            aim_chest(heading * wanted[body_.chest()].turn, covered);
            blend(pose, covered, share, mask_);
        }
        return pose;
    }

    [[nodiscard]] Pose base_at(float time) const {
        const int lap = base_loops_ ? static_cast<int>(std::min(time / base_seconds_, laps_ - 1)) : 0;
        Pose pose;
        sample(scene_, base_, start_time(base_) + time - static_cast<float>(lap) * base_seconds_, pose);
        for (int i = 0; i < lap; ++i) {
            displace(scene_, carriers_, lap_, pose);
        }
        return pose;
    }

    [[nodiscard]] std::vector<ClipEvent> events() const {
        std::vector<ClipEvent> all;
        const auto repeat = [&](const Clip& clip, float period, float pace, float count, const auto& belongs) {
            for (int i = 0; i < static_cast<int>(count); ++i) {
                for (ClipEvent event : clip.events) {
                    event.time = static_cast<float>(i) * period + (event.time - start_time(clip)) * pace;
                    if (event.time <= seconds_ && belongs(event)) {
                        all.push_back(std::move(event));
                    }
                }
            }
        };
        const bool adds = layer_.layering == Layering::additive;
        repeat(base_, base_seconds_, 1, laps_,
               [&](const ClipEvent& event) { return adds || event.part.empty() || !covers(body_, mask_, event); });
        if (layer_seconds_ > 0) {
            repeat(layer_, played_, played_ / layer_seconds_, holds_ ? std::ceil(seconds_ / played_ - 0.01F) : 1,
                   [&](const ClipEvent& event) {
                       return covers(body_, mask_, event) && !(adds && event.name == "footfall");
                   });
        }
        std::ranges::stable_sort(all, {}, &ClipEvent::time);
        return all;
    }

private:
    /// A blow is aimed with the hips too. Those are now the base's, so the spine turns to face the chest as `wanted`.
    void aim_chest(const glm::quat& wanted, Pose& pose) const {
        std::vector<Index> spine;
        for (const Index joint : body_.trunk().joints) {
            if (const Index node = body_.skeleton[joint].node; node != none && mask_[node] > 0) {
                spine.push_back(node);
            }
        }
        if (!body_.upright || spine.empty() || spine.size() == body_.trunk().joints.size() ||
            spine.back() != body_.skeleton[body_.chest()].node) {
            return;
        }
        const std::vector<Affine> model = local_to_model(scene_, pose);
        const Frame frame = frame_at(body_, model);
        const glm::vec3 axis = unit_or(frame[body_.chest()].position - frame[body_.pelvis()].position, upward);
        const float missing = twist_angle(wanted * glm::conjugate(frame[body_.chest()].turn), upward) *
                              std::max(axis.y, 0.0F); // One who lies faces no way.
        for (const Index node : spine) {
            const glm::vec3 local_axis = glm::inverse(glm::mat3(to_matrix(model[node]))) * axis;
            glm::quat& rotation = pose.locals[node].rotation;
            rotation = glm::normalize(
                rotation * glm::angleAxis(missing / static_cast<float>(spine.size()), unit_or(local_axis, upward)));
        }
    }

    const Scene& scene_;
    const Body& body_;
    const Clip& layer_;
    const Clip& base_;
    std::vector<float> mask_;
    float layer_seconds_;
    float base_seconds_;
    bool base_loops_;
    bool holds_;   ///< Whether the layer is a loop or a still pose, and so covers the base throughout.
    float played_; ///< How long the layer takes, once.
    float laps_ = 1;
    float seconds_ = 0;
    Transform lap_;
    std::vector<Index> carriers_;
    Pose reference_;
};

} // namespace

std::vector<std::string> body_parts() {
    std::vector<std::string> names{"upper-body", "lower-body"};
    for (const ChainPart& part : chain_parts) {
        if (names.back() != part.name) {
            names.emplace_back(part.name);
        }
    }
    return names;
}

void limit_to_part(const Character& character, std::string_view part, Clip& clip) {
    const std::vector<float> mask = part_mask(character, part);
    const float start = start_time(clip);
    const float end = duration(clip);
    const auto outside = [&](const Track& track) { return mask[track.node] == 0; };
    if (std::ranges::all_of(clip.tracks, outside)) {
        fail(ErrorKind::failed, "clip \"{}\" has no keys for the part \"{}\"", clip.name, part);
    }
    std::erase_if(clip.tracks, outside);
    std::erase_if(clip.events, [&](const ClipEvent& event) { return !covers(character.body(), mask, event); });
    keep_span(start, end, clip);
    clip.layering = clip.layering == Layering::additive ? Layering::additive : Layering::partial;
}

void make_additive(const Scene& scene, Clip& clip) {
    const Pose rest = default_pose(scene);
    Pose first;
    sample(scene, clip, start_time(clip), first);
    std::set<float> times;
    for (const Track& track : clip.tracks) {
        times.insert(track.times.begin(), track.times.end());
    }
    std::vector<Track> tracks;
    for (const Track& track : clip.tracks) {
        tracks.push_back({track.node, track.property, std::min(track.interpolation, Interpolation::linear)});
    }
    Pose now;
    for (const float time : times) {
        Pose pose = rest;
        sample(scene, clip, time, now);
        blend_additive(pose, now, first, 1);
        for (Track& track : tracks) {
            add_key(track, time, pose);
        }
    }
    const auto is_still = [](const Track& track) {
        const std::size_t width = value_width(track);
        for (std::size_t i = width; i < track.values.size(); ++i) {
            if (std::abs(track.values[i] - track.values[i % width]) > KeyTolerance().translation) {
                return false;
            }
        }
        return true;
    };
    if (!std::ranges::all_of(tracks, is_still)) {
        std::erase_if(tracks, is_still);
    }
    clip.tracks = std::move(tracks);
    clip.layering = Layering::additive;
}

Clip lay_over(const Character& character, const Clip& layer, const Clip& base, std::string_view part) {
    const Scene& scene = character.scene();
    const Body& body = character.body();
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "the character has no skeleton");
    }
    std::vector<float> mask = part.empty() && layer.layering != Layering::whole
                                  ? std::vector(scene.nodes.size(), 1.0F)
                                  : part_mask(character, part.empty() ? "upper-body" : part);
    if (layer.layering == Layering::partial) {
        for (Index node = 0; node < std::ssize(mask); ++node) {
            mask[node] *= std::ranges::count(layer.tracks, node, &Track::node) > 0 ? 1.0F : 0.0F;
        }
    }
    Clip clip{.name = layer.name};
    for (const Clip* source : {&base, &layer}) {
        for (const Track& track : source->tracks) {
            if (source == &base || mask[track.node] > 0) {
                set_tracks(clip, {Track{track.node, track.property}});
            }
        }
    }
    for (const Index joint : body.trunk().joints) { // The spine turns to aim, though neither clip may key it.
        if (const Index node = body.skeleton[joint].node; node != none && mask[node] > 0) {
            set_tracks(clip, {Track{node, Property::rotation}});
        }
    }
    const Overlayer overlayer(character, layer, base, std::move(mask));
    const float rate = std::max(key_rate(layer), key_rate(base));
    const Clip span{.tracks = {{.times = {overlayer.seconds()}}}};
    Timing timing = plan_timing(span, {.fps = rate}, scene.nodes.size());
    timing.duration = overlayer.seconds();

    std::vector<Frame> frames;
    for (std::size_t key = 0; key < timing.keys(); ++key) {
        frames.push_back(frame_at(body, local_to_model(scene, overlayer.base_at(timing.time(key)))));
    }
    const Signal angles = headings(body, frames);
    const std::vector<Transform> path = course(body, frames, rate, std::abs(angles.back() - angles[0]) > least_curve);
    for (std::size_t key = 0; key < timing.keys(); ++key) {
        const Pose pose = overlayer.pose_at(timing.time(key), path[key].rotation);
        for (Track& track : clip.tracks) {
            add_key(track, timing.time(key), pose);
        }
    }
    clip.events = overlayer.events();
    return clip;
}

} // namespace sinew
