#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/face_channels.h"

#include <sinew/scene.h>

#include <algorithm>
#include <charconv>

namespace sinew {
namespace {

/// Blender writes the clip "Walk" as "Armature|Walk".
std::string plain_clip_name(std::string_view name) {
    return lower_case(name.substr(name.rfind('|') + 1));
}

std::string clip_list(const Scene& scene) {
    constexpr std::size_t most = 12;
    std::string list;
    for (std::size_t i = 0; i < std::min(most, scene.clips.size()); ++i) {
        list += fmt::format("{}{} \"{}\"", i == 0 ? "" : ", ", i, scene.clips[i].name);
    }
    return scene.clips.size() > most ? fmt::format("{} and {} more", list, scene.clips.size() - most) : list;
}

} // namespace

Index find_node(const Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.nodes, name, &Node::name);
    return found == scene.nodes.end() ? none : static_cast<Index>(found - scene.nodes.begin());
}

Index find_clip(const Scene& scene, std::string_view name_or_index) {
    const std::vector<Clip>& clips = scene.clips;
    if (clips.empty()) {
        fail(ErrorKind::bad_argument, "no clip \"{}\": it has no clips", name_or_index);
    }
    if (const auto named = std::ranges::find(clips, name_or_index, &Clip::name); named != clips.end()) {
        return static_cast<Index>(named - clips.begin());
    }
    std::size_t index = 0;
    const char* end = name_or_index.data() + name_or_index.size();
    const auto parsed = std::from_chars(name_or_index.data(), end, index);
    if (parsed.ec == std::errc() && parsed.ptr == end && index < clips.size()) {
        return static_cast<Index>(index);
    }
    const auto alike = [wanted = plain_clip_name(name_or_index)](const Clip& clip) {
        return plain_clip_name(clip.name) == wanted;
    };
    if (std::ranges::count_if(clips, alike) == 1) {
        return static_cast<Index>(std::ranges::find_if(clips, alike) - clips.begin());
    }
    fail(ErrorKind::bad_argument, "no clip \"{}\": it has {}", name_or_index, clip_list(scene));
}

float duration(const Clip& clip) {
    float last = 0;
    for (const Track& track : clip.tracks) {
        last = std::max(last, track.times.back());
    }
    return last;
}

std::vector<Index> joint_nodes(const Scene& scene) {
    std::vector<bool> is_joint(scene.nodes.size(), scene.skins.empty() && scene.meshes.empty());
    for (const Skin& skin : scene.skins) {
        for (const Index joint : skin.joints) {
            is_joint[joint] = true;
        }
    }
    std::vector<Index> joints;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (is_joint[node] && !(scene.skins.empty() && is_face_channel(scene.nodes[node]))) {
            joints.push_back(node);
        }
    }
    return joints;
}

} // namespace sinew
