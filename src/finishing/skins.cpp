#include "finishing/skins.h"

#include "scene/influences.h"
#include "scene/kept_file.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <map>

namespace sinew::finishing {
namespace {

/// For each of a skin's joints, whether it moves some vertex of the mesh.
std::vector<char> weighted_joints(const Mesh& mesh, std::size_t joints) {
    std::vector<char> weighted(joints, 0);
    for (const Primitive& primitive : mesh.primitives) {
        for (const std::vector<Influences>* set : {&primitive.influences, &primitive.extra_influences}) {
            for (const Influences& four : *set) {
                for (int slot = 0; slot < 4; ++slot) {
                    if (four.weights[slot] > 0) {
                        weighted[four.joints[slot]] = 1;
                    }
                }
            }
        }
    }
    return weighted;
}

} // namespace

bool invertible(const glm::mat4& matrix) {
    return std::abs(glm::determinant(glm::dmat3(glm::mat3(matrix)))) > 1e-24;
}

glm::mat4 undone(const glm::mat4& matrix) {
    return invertible(matrix) ? glm::mat4(glm::inverse(glm::dmat4(matrix))) : glm::mat4(1);
}

std::vector<Index> skins_of_meshes(Scene& scene) {
    std::vector<Index> skins(scene.meshes.size(), none);
    std::vector<bool> used(scene.meshes.size(), false);
    std::map<std::pair<Index, Index>, Index> copies;
    for (Node& node : scene.nodes) {
        if (node.mesh != none && !used[node.mesh]) {
            used[node.mesh] = true;
            skins[node.mesh] = node.skin;
        } else if (node.mesh != none && skins[node.mesh] != node.skin) {
            const auto [copy, is_new] = copies.try_emplace({node.mesh, node.skin}, static_cast<Index>(skins.size()));
            if (is_new) {
                scene.meshes.push_back(Mesh(scene.meshes[node.mesh]));
                skins.push_back(node.skin);
            }
            node.mesh = copy->second;
        }
    }
    return skins;
}

void join_skins(Scene& scene, std::span<const Index> nodes, const std::vector<bool>& neighbours) {
    const std::vector<Affine> bound = local_to_model(scene, bind_pose(scene));
    for (Skin& skin : scene.skins) {
        const auto beside = std::ranges::find_if(skin.joints, [&](Index joint) -> bool { return neighbours[joint]; });
        if (beside == skin.joints.end()) {
            continue;
        }
        // A skin may be stored in a space of its own.
        const glm::mat4 space = to_matrix(bound[*beside]) * skin.inverse_binds[beside - skin.joints.begin()];
        for (const Index node : nodes) {
            if (std::ranges::count(skin.joints, node) == 0) {
                skin.joints.push_back(node);
                skin.inverse_binds.push_back(undone(to_matrix(bound[node])) * space);
            }
        }
    }
}

void renumber_influences(Mesh& mesh, const std::vector<std::uint16_t>& places) {
    for (Primitive& primitive : mesh.primitives) {
        for (std::vector<Influences>* set : {&primitive.influences, &primitive.extra_influences}) {
            for (Influences& four : *set) {
                for (std::uint16_t& joint : four.joints) {
                    joint = places[joint];
                }
            }
        }
    }
}

void leave_skins(Scene& scene, std::vector<bool>& dropped) {
    const auto goes = [&](Index joint) -> bool { return dropped[joint]; };
    for (const Skin& skin : scene.skins) {
        dropped[skin.joints[0]] = dropped[skin.joints[0]] && !std::ranges::all_of(skin.joints, goes);
    }
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        Skin& skin = scene.skins[index];
        if (std::ranges::none_of(skin.joints, goes)) {
            continue;
        }
        std::vector<std::uint16_t> places(skin.joints.size(), 0);
        std::size_t count = 0;
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (!goes(skin.joints[i])) {
                places[i] = static_cast<std::uint16_t>(count);
                skin.joints[count] = skin.joints[i];
                skin.inverse_binds[count++] = skin.inverse_binds[i];
            }
        }
        skin.joints.resize(count);
        skin.inverse_binds.resize(count);
        const std::vector<Index> skins = skins_of_meshes(scene);
        for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
            if (skins[mesh] == index) {
                renumber_influences(scene.meshes[mesh], places);
            }
        }
    }
}

std::vector<bool> take_meshes_from(Scene& scene, const std::vector<bool>& marked) {
    std::vector<bool> needed(marked.size(), false);
    for (const Skin& skin : scene.skins) {
        std::ranges::for_each(skin.joints, [&](Index joint) { needed[joint] = true; });
    }
    for (Clip& clip : scene.clips) {
        std::erase_if(clip.tracks, [&](const Track& track) {
            return marked[track.node] && track.property == Property::morph_weights;
        });
        std::ranges::for_each(clip.tracks, [&](const Track& track) { needed[track.node] = true; });
    }
    std::vector<bool> idle(marked.size(), false);
    for (std::size_t i = marked.size(); i-- > 0;) {
        Node& node = scene.nodes[i];
        idle[i] = marked[i] && node.mesh != none && !needed[i] && node.role.empty() && kept_text(node.kept).empty();
        if (marked[i]) {
            node.mesh = node.skin = none;
            node.morph_weights.clear();
        }
        if (!idle[i] && node.parent != none) {
            needed[node.parent] = true;
        }
    }
    return idle;
}

std::vector<bool> nodes_with_surface(const Scene& scene) {
    std::vector<bool> has(scene.nodes.size(), false);
    for (std::size_t i = 0; i < has.size(); ++i) {
        const Node& node = scene.nodes[i];
        has[i] = has[i] || node.mesh != none;
        if (node.skin == none) {
            continue;
        }
        const std::vector<Index>& joints = scene.skins[node.skin].joints;
        const std::vector<char> weighted = weighted_joints(scene.meshes[node.mesh], joints.size());
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            has[joints[joint]] = has[joints[joint]] || weighted[joint] != 0;
        }
    }
    return has;
}

} // namespace sinew::finishing
