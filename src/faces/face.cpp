#include "faces/face.h"

#include "faces/vocabulary.h"
#include "scene/face_channels.h"

#include <algorithm>
#include <map>

namespace sinew::faces {
namespace {

/// A control for each meaning, of the best shape for it in each mesh, and then one for each other name.
void add_shapes(const Scene& scene, Face& face) {
    std::array<Face, 2> controls;
    std::array<std::map<std::string, std::size_t>, 2> places;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].morph_weights.empty()) {
            continue;
        }
        const std::vector<std::string>& names = scene.meshes[scene.nodes[node].mesh].morph_names;
        const std::vector<KnownName> known = recognise(names);
        std::map<std::string_view, std::size_t> best;
        for (std::size_t shape = 0; shape < names.size(); ++shape) {
            std::size_t& rival = best.try_emplace(known[shape].meaning, shape).first->second;
            rival = known[shape].rank < known[rival].rank ? shape : rival;
        }
        for (std::size_t shape = 0; shape < names.size(); ++shape) {
            const std::string& meaning = known[shape].meaning;
            const std::string name = names[shape].empty() ? "#" + std::to_string(shape) : names[shape];
            const std::size_t list = !meaning.empty() && best[meaning] == shape ? 0 : 1;
            const auto [place, is_new] = places[list].try_emplace(list == 0 ? meaning : name, controls[list].size());
            if (is_new) {
                controls[list].push_back({name, meaning, known[shape].vocabulary});
            }
            controls[list][place->second].shapes.push_back({node, shape});
        }
    }
    for (const Face& list : controls) {
        face.insert(face.end(), list.begin(), list.end());
    }
}

void add_channels(const Scene& scene, Face& face) {
    constexpr std::string_view vocabulary = "VRM Animation";
    const std::array<glm::vec3, 4> axes{-leftward, leftward, upward, -upward};
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const std::string& role = scene.nodes[node].role;
        if (role.starts_with(expression_role)) {
            const std::string name = role.substr(expression_role.size());
            face.push_back(
                {.name = name, .meaning = recognise({&name, 1})[0].meaning, .vocabulary = vocabulary, .channel = node});
        }
        for (std::size_t i = 0; role == gaze_role && i < axes.size(); ++i) {
            const std::string meaning(gaze_meanings[i]);
            const JointTurn turn{node, axes[i], full_gaze, pi / full_gaze, scene.nodes[node].local.translation};
            face.push_back({meaning, meaning, vocabulary, {}, {turn}});
        }
    }
}

/// Looks for what stands in for a meaning, and for what stands in for that.
class StandInSearch {
public:
    StandInSearch(const Face& face, bool whole, bool spares) : whole_(whole) {
        for (std::size_t i = 0; i < face.size(); ++i) {
            if (!face[i].meaning.empty() && (spares || !face[i].spare)) {
                own_.try_emplace(face[i].meaning, i);
            }
        }
    }

    /// Through at most `steps` stand-ins.
    std::vector<ControlShare> find(std::string_view meaning, int steps) {
        if (const auto own = own_.find(meaning); own != own_.end()) {
            return {{own->second}};
        }
        std::vector<ControlShare> found;
        if (steps == 0 || std::ranges::count(open_, meaning) > 0) {
            return found;
        }
        open_.push_back(meaning);
        for (const StandIn& choice : stand_ins_for(meaning)) {
            // Only what was asked for may be shown in part: a smile is no stand-in for a stand-in.
            if (found.empty() && !(choice.partial && (whole_ || open_.size() > 1))) {
                found = parts_of(choice, choice.partial ? 0 : steps - 1);
            }
        }
        open_.pop_back();
        return found;
    }

private:
    std::vector<ControlShare> parts_of(const StandIn& choice, int steps) {
        std::vector<ControlShare> parts;
        for (const auto& [meaning, share] : choice.shares) {
            for (const ControlShare& part : find(meaning, steps)) {
                parts.push_back({part.control, part.share * share});
            }
            if (parts.empty()) {
                break;
            }
        }
        return parts;
    }

    bool whole_;
    std::map<std::string_view, std::size_t> own_;
    std::vector<std::string_view> open_;
};

} // namespace

Face find_face(const Scene& scene, const FaceJoints& joints, DeclaredFace declared) {
    Face face;
    add_channels(scene, face);
    Face of_joints = joint_controls(scene, joints, declared.gaze);
    if (declared.gazes_by_expression) {
        std::erase_if(of_joints, [](const FaceControl& control) { return !control.spare; });
    }
    face.insert(face.end(), of_joints.begin(), of_joints.end());
    for (FaceControl& control : declared.expressions) {
        const auto way = std::ranges::find(gaze_meanings, control.meaning) - gaze_meanings.begin();
        if (declared.gazes_by_expression && way < std::ssize(gaze_meanings)) {
            const GazeRange& range = declared.gaze[std::min<std::ptrdiff_t>(way, 2)];
            control.gain = range.output * full_gaze / range.angle;
            control.most = range.angle / full_gaze / std::max(range.output, 1.0F);
        }
        if (!control.shapes.empty()) {
            face.push_back(std::move(control));
        }
    }
    add_shapes(scene, face);
    std::stable_partition(face.begin(), face.end(), [](const FaceControl& control) { return !control.spare; });
    return face;
}

std::vector<ControlShare> controls_for(const Face& face, std::string_view meaning, bool whole) {
    constexpr int most_steps = 3; // From a consonant to a vowel, to the jaw, and to the one vowel that a face has.
    for (const bool spares : {false, true}) {
        if (std::vector<ControlShare> found = StandInSearch(face, whole, spares).find(meaning, most_steps);
            !found.empty()) {
            return found;
        }
    }
    return {};
}

} // namespace sinew::faces
