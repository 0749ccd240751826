// VRM Animation, after the specification of VRMC_vrm_animation 1.0. Its players read the turns of the human bones, the
// hips' place, and one node for each expression and for the gaze. They ignore all else.
#include "animation/merged_times.h"
#include "faces/curves.h"
#include "faces/vocabulary.h"
#include "formats/gltf/kept_reading.h"
#include "formats/gltf/vrm.h"
#include "formats/gltf/vrm_face.h"
#include "platform/fail.h"
#include "scene/face_channels.h"
#include "scene/keys.h"

namespace sinew::gltf {
namespace {

bool is_played_bone(const Node& node) {
    return !node.role.empty() && !is_face_channel(node) && !node.role.ends_with("Eye");
}

/// The human bones alone, each with the scene's axes, so that a rest pose needs no rotation.
class HumanSkeleton {
public:
    HumanSkeleton(const Scene& scene, bool keeps, Scene& out)
        : scene_(scene), rest_(local_to_model(scene, default_pose(scene))), carries_(scene.nodes.size(), false) {
        std::vector<Index> nearest(scene.nodes.size(), none);
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            const Node& each = scene.nodes[node];
            const Index parent = nearest[node] = each.parent == none ? none : nearest[each.parent];
            if (!is_played_bone(each)) {
                continue;
            }
            nearest[node] = static_cast<Index>(bones_.size());
            hips_ = each.role == "hips" ? nearest[node] : hips_;
            const glm::vec3 start = parent == none ? glm::vec3(0) : translation(rest_[bones_[parent]]);
            out.nodes.push_back({.name = each.name,
                                 .parent = parent,
                                 .local = {translation(rest_[node]) - start},
                                 .role = each.role,
                                 .kept = keeps ? each.kept : Kept()});
            bones_.push_back(node);
            for (Index above = node; above != none && !carries_[above]; above = scene.nodes[above].parent) {
                carries_[above] = true;
            }
        }
        if (hips_ != none) {
            stand(out.nodes[hips_].local.translation);
        }
    }

    [[nodiscard]] bool carries_bones(Index node) const { return carries_[node]; }

    /// Whatever lies between the bones, or above the hips, is folded into their keys.
    [[nodiscard]] std::vector<Track> tracks_of(const Clip& clip, const Scene& out) const {
        constexpr float rate = 30; // Keys a second, as the specification advises.
        std::vector<const Track*> moves;
        for (const Track& track : clip.tracks) {
            moves.insert(moves.end(), carries_[track.node] && track.property != Property::morph_weights ? 1 : 0,
                         &track);
        }
        if (moves.empty() || hips_ == none) {
            return {};
        }
        const MergedTimes when = merged_times(moves, 4 * scene_.nodes.size(), rate);
        std::vector<Track> tracks;
        tracks.reserve(bones_.size() + 1);
        for (Index bone = 0; bone < std::ssize(bones_); ++bone) {
            tracks.push_back({bone, Property::rotation, when.interpolation});
        }
        Track path{hips_, Property::translation, when.interpolation};
        Pose pose = default_pose(scene_);
        std::vector<Affine> model(scene_.nodes.size());
        std::vector<glm::quat> turns(bones_.size());
        float lowest = std::numeric_limits<float>::infinity();
        for (const float time : when.times) {
            sample(scene_, clip, time, pose);
            local_to_model(scene_, pose, model);
            for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
                turns[bone] = turn_of(model[bones_[bone]]) * glm::conjugate(turn_of(rest_[bones_[bone]]));
                const Index parent = out.nodes[bone].parent;
                add_key(tracks[bone], time, parent == none ? turns[bone] : glm::conjugate(turns[parent]) * turns[bone]);
            }
            add_key(path, time, translation(model[bones_[hips_]]) - origin_ * glm::vec3(1, 0, 1));
            lowest = std::min(lowest, lowest_bone(model));
        }
        const float floor = floor_under(lowest);
        for (std::size_t y = 1; y < path.values.size(); y += 3) {
            path.values[y] -= floor;
        }
        tracks.push_back(std::move(path));
        return tracks;
    }

private:
    static glm::quat turn_of(const Affine& place) { return rotation_of(glm::mat3(to_matrix(place))); }

    [[nodiscard]] float lowest_bone(std::span<const Affine> model) const {
        float lowest = std::numeric_limits<float>::infinity();
        for (const Index node : bones_) {
            lowest = std::min(lowest, translation(model[node]).y);
        }
        return lowest;
    }

    /// A capture rests with its hips at the origin, and yet its clips walk on about Y = 0.
    [[nodiscard]] float floor_under(float lowest_in_clip) const {
        if (std::abs(lowest_in_clip - origin_.y) < std::abs(lowest_in_clip)) {
            return origin_.y;
        }
        return std::abs(lowest_in_clip) < highest_sole * std::abs(origin_.y) ? lowest_in_clip : 0.0F;
    }

    /// Players scale the travel by the height of the hips at rest, so they must stand above the origin.
    void stand(glm::vec3& hips) {
        const float feet = lowest_bone(rest_);
        const bool stands = feet >= 0 && feet <= highest_sole * (hips.y - feet);
        origin_ = {hips.x, stands ? 0.0F : feet, hips.z};
        hips -= origin_;
    }

    static constexpr float highest_sole = 0.15F; ///< Of the legs' length: an ankle, where there are no toes.

    const Scene& scene_;
    std::vector<Affine> rest_;
    std::vector<bool> carries_; ///< For each node, whether it is a bone or above one.
    std::vector<Index> bones_;  ///< The scene's node for each.
    Index hips_ = none;
    glm::vec3 origin_{0.0F}; ///< The point on the floor under the hips, at rest.
};

/// A preset's node where presets can show the curve, and else one of its own.
void add_channel_nodes(std::span<const faces::FaceCurve> curves, Scene& out) {
    faces::Face presets;
    for (const std::string& name : faces::presets()) {
        presets.push_back({.meaning = name});
    }
    const auto add = [&](const std::string& name) {
        const bool looks = std::ranges::count(faces::gaze_meanings, name) > 0;
        const std::string role = looks ? std::string(gaze_role) : std::string(expression_role) + name;
        if (std::ranges::count(out.nodes, role, &Node::role) == 0) {
            out.nodes.push_back({.name = looks ? role : name, .role = role});
        }
    };
    for (const faces::FaceCurve& curve : curves) {
        const std::vector<faces::ControlShare> shares = faces::controls_for(presets, curve.meaning);
        for (const faces::ControlShare& share : shares) {
            add(presets[share.control].meaning);
        }
        if (shares.empty() && !curve.name.starts_with('#')) {
            const std::string_view of_arkit = faces::name_in("ARKit", curve.meaning);
            add(of_arkit.empty() ? curve.name : std::string(of_arkit));
        }
    }
}

/// Few avatars have a jaw bone, so a jaw also opens the mouth as a vowel does, unless shapes do that already.
std::vector<faces::FaceCurve> curves_to_play(const Scene& scene, const faces::Face& face, const Clip& clip) {
    const faces::ShapeSet shapes = faces::moving_shapes(scene, clip);
    faces::Face parts = face;
    std::erase_if(parts, [&](const faces::FaceControl& control) { return control.spare && !shapes.empty(); });
    return faces::read_curves(scene, parts, clip, shapes);
}

void warn_of_unplayed(const Scene& scene, const faces::Face& face, const HumanSkeleton& skeleton, Warnings& warnings) {
    std::set<Index> lost;
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            const Node& node = scene.nodes[track.node];
            if (track.property != Property::morph_weights && node.role.empty() && !skeleton.carries_bones(track.node) &&
                !std::equal(track.values.begin() + std::ssize(track.values) / std::ssize(track.times),
                            track.values.end(), track.values.begin())) {
                lost.insert(track.node);
            }
        }
    }
    for (const faces::FaceControl& control : face) {
        for (const faces::JointTurn& turn : control.turns) {
            lost.erase(turn.node);
        }
    }
    if (!lost.empty()) {
        warn(warnings, WarningKind::left_out, "a VRMA moves only human bones, so the keys of \"{}\"{} are left out",
             scene.nodes[*lost.begin()].name, lost.size() > 1 ? fmt::format(" and {} more", lost.size() - 1) : "");
    }
}

void take_channel(Import& file, const std::string& role, const Json& spec) {
    const Json number = spec.is_object() ? spec["node"] : Json();
    const Index node = is_reference(number) ? file.nodes[number.index(file.list(List::nodes).json())] : none;
    if (node != none && file.scene.nodes[node].role.empty()) {
        file.scene.nodes[node].role = role;
    }
}

} // namespace

void read_face_channels(Import& file, const Json& extension) {
    for (const char* list : {"preset", "custom"}) {
        for (const auto& [name, spec] : member_at(extension, {"expressions", list}).members()) {
            take_channel(file, std::string(expression_role).append(name), spec);
        }
    }
    take_channel(file, std::string(gaze_role), extension["lookAt"]);
    for (Node& node : file.scene.nodes) {
        node.parent = is_face_channel(node) ? none : node.parent;
    }
}

void write_face_channels(Export& file, nlohmann::json& extension) {
    const auto object = [](nlohmann::json& owner, const std::string& key) -> nlohmann::json& {
        return owner[key].is_object() ? owner[key] : owner[key] = nlohmann::json::object();
    };
    for (std::size_t node = 0; node < file.nodes.size(); ++node) {
        const std::string& role = file.scene.nodes[node].role;
        if (role == gaze_role) {
            object(extension, role)["node"] = file.nodes[node];
        } else if (role.starts_with(expression_role)) {
            const std::string name = role.substr(expression_role.size());
            nlohmann::json& list =
                object(object(extension, "expressions"), faces::is_preset(name) ? "preset" : "custom");
            object(list, name)["node"] = file.nodes[node];
        }
    }
}

std::optional<Scene> as_vrm_animation(const Scene& scene, Warnings& warnings) {
    const bool was_one = vrm_extension(scene) == "VRMC_vrm_animation";
    Scene out{.copyright = scene.copyright, .name = scene.name, .kept = was_one ? scene.kept : Kept()};
    const HumanSkeleton skeleton(scene, was_one, out);
    const auto is_unread = [&](const Track& track) {
        const std::string& role = scene.nodes[track.node].role;
        return role.empty() ? skeleton.carries_bones(track.node) : role.ends_with("Eye");
    };
    if (was_one && std::ranges::none_of(
                       scene.clips, [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, is_unread); })) {
        return std::nullopt;
    }
    std::ranges::copy_if(scene.nodes, std::back_inserter(out.nodes), [&](const Node& node) {
        return was_one && is_face_channel(node) && node.parent == none && node.mesh == none;
    });
    const faces::Face face = read_face(scene, faces::joints_by_role(scene));
    for (const Clip& clip : scene.clips) {
        Clip keyed{.name = clip.name, .tracks = skeleton.tracks_of(clip, out), .kept = was_one ? clip.kept : Kept()};
        const std::vector<faces::FaceCurve> curves = curves_to_play(scene, face, clip);
        add_channel_nodes(was_one ? std::span<const faces::FaceCurve>() : curves, out);
        const std::vector<std::string> lost =
            faces::key_curves(out, faces::find_face(out, {}), curves, false, keyed.tracks);
        if (!lost.empty()) {
            warn(warnings, WarningKind::left_out, "clip \"{}\" moves \"{}\", which a VRMA has no name for", clip.name,
                 lost[0]);
        }
        reduce_keys(out, keyed);
        out.clips.push_back(std::move(keyed));
    }
    warn_of_unplayed(scene, face, skeleton, warnings);
    if (out.clips.size() > 1) {
        warn(warnings, WarningKind::other, "it holds {} clips, and most players play only the first, \"{}\"",
             out.clips.size(), out.clips[0].name);
    }
    validate(out);
    return out;
}

} // namespace sinew::gltf
