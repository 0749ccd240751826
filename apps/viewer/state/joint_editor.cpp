#include "joint_editor.h"

#include <sinew/animation.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace sinew::viewer {

JointEditor::JointEditor(const Revision& revision) {
    std::vector<Index> handle_of(revision.scene->nodes.size(), none);
    add_handles(revision, handle_of);
    if (revision.fitting) {
        read_fitting(*revision.fitting);
    } else {
        read_anatomy(revision.measures->chains, handle_of);
    }
    for (Index i = 0; i < std::ssize(handles_); ++i) {
        Handle& handle = handles_[i];
        handle.chain = handle.chain == none && handle.parent != none ? handles_[handle.parent].chain : handle.chain;
        if (handle.chain != none) {
            chains_[handle.chain].handles.push_back(i);
        }
    }
}

/// The joints, and the empty nodes that mark where their bones end.
void JointEditor::add_handles(const Revision& revision, std::vector<Index>& handle_of) {
    const Scene& scene = *revision.scene;
    const std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    std::vector<bool> is_joint(scene.nodes.size());
    for (const Index joint : revision.measures->tree.joints) {
        is_joint[joint] = true;
    }
    for (Index index = 0; index < std::ssize(scene.nodes); ++index) {
        const Node& node = scene.nodes[index];
        const Index above = node.parent == none ? none : handle_of[node.parent];
        const bool is_end = node.mesh == none && node.parent != none && is_joint[node.parent];
        const bool wanted = revision.fitting
                                ? std::ranges::count(revision.fitting->markers, node.name, &Marker::joint) > 0
                                : is_joint[index] || is_end;
        handle_of[index] = wanted ? static_cast<Index>(handles_.size()) : above;
        if (wanted) {
            handles_.push_back({.name = name_or(node.name, "Joint", index),
                                .node = index,
                                .position = translation(model[index]),
                                .parent = above,
                                .pinned = std::ranges::count(revision.edits.markers, node.name, &Marker::joint) > 0});
        }
    }
}

void JointEditor::read_fitting(const RigReport& fitting) {
    midline_ = fitting.mirror_x;
    for (std::size_t i = 0; i < fitting.twins.size(); ++i) {
        if (const Index handle = find(fitting.markers[i].joint); handle != none && fitting.twins[i] != none) {
            handles_[handle].twin = find(fitting.markers[fitting.twins[i]].joint);
        }
    }
    for (const ChainVerdict& verdict : fitting.chains) {
        if (const Index first = find(verdict.joint); first != none) {
            handles_[first].chain = static_cast<Index>(chains_.size());
            const bool backbone = chains_.empty() || verdict.chain == to_string(ChainKind::neck) ||
                                  verdict.chain == to_string(ChainKind::head);
            chains_.push_back({.name = verdict.chain, .doubted = verdict.doubted, .backbone = backbone});
        }
    }
}

void JointEditor::read_anatomy(std::span<const JointChain> chains, std::span<const Index> handle_of) {
    glm::vec3 across(0.0F);
    glm::vec4 middle(0.0F);
    for (const JointChain& chain : chains) {
        if (chain.joints.empty() || handle_of[chain.joints[0]] == none) {
            continue;
        }
        handles_[handle_of[chain.joints[0]]].chain = static_cast<Index>(chains_.size());
        const std::string side = chain.side == BodySide::middle ? "" : std::string(to_string(chain.side)) + " ";
        chains_.push_back(
            {.name = side + std::string(to_string(chain.kind)), .backbone = chain.kind <= ChainKind::head});
        if (chain.twin == none || chains[chain.twin].joints.size() != chain.joints.size()) {
            continue;
        }
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            handles_[handle_of[chain.joints[i]]].twin = handle_of[chains[chain.twin].joints[i]];
        }
        if (const Handle& first = handles_[handle_of[chain.joints[0]]]; first.twin != none) {
            across += chain.side == BodySide::left ? first.position : -first.position;
            middle += glm::vec4(first.position, 1);
        }
    }
    if (std::isnormal(glm::length(across))) {
        left_ = glm::normalize(across);
        midline_ = glm::dot(glm::vec3(middle) / middle.w, left_);
    }
}

std::vector<Index> JointEditor::listed_chains() const {
    const auto rank = [&](Index index) {
        int depth = 0;
        for (Index chain = index; chain != none && !chains_[chain].backbone; ++depth) {
            const Index above = handles_[chains_[chain].handles[0]].parent;
            chain = above == none ? none : handles_[above].chain;
        }
        const std::string_view name = chains_[index].name;
        const std::size_t side = name.starts_with("left ") || name.starts_with("right ") ? name.find(' ') + 1 : 0;
        return std::tuple(depth, depth == 0 ? "" : name.substr(side), depth == 0 ? "" : name);
    };
    std::vector<Index> listed;
    for (Index i = 0; i < std::ssize(chains_); ++i) {
        if (!chains_[i].handles.empty()) {
            listed.push_back(i);
        }
    }
    std::ranges::stable_sort(listed, {}, rank);
    return listed;
}

Index JointEditor::find(std::string_view name) const {
    const auto found = std::ranges::find(handles_, name, &Handle::name);
    return found == handles_.end() ? none : static_cast<Index>(found - handles_.begin());
}

bool JointEditor::posed_alike(Index handle) const {
    constexpr float margin = 0.25F; // Of the limb's length.
    const Handle& own = handles_[handle];
    if (own.twin == none || own.chain == none || handles_[own.twin].chain == none) {
        return true;
    }
    const std::vector<Index>& limb = chains_[own.chain].handles;
    const glm::vec3 end = handles_[limb.back()].position;
    const glm::vec3 other = handles_[chains_[handles_[own.twin].chain].handles.back()].position;
    return limb.size() < 2 ||
           glm::distance(image_of(end), other) <= margin * glm::distance(end, handles_[limb[0]].position);
}

void JointEditor::move(Index handle, glm::vec3 offset, bool branch, bool mirrored) {
    const glm::vec3 sideways = glm::dot(offset, left_) * left_;
    const bool has_twin = handles_[handle].twin != none;
    const Index chain = handles_[handle].chain;
    if (mirrored && !has_twin && chain != none && chains_[chain].backbone) {
        offset -= sideways;
    }
    std::vector<bool> taken(handles_.size(), false);
    for (Index i = handle; i < std::ssize(handles_); ++i) {
        Handle& each = handles_[i];
        taken[i] = i == handle || (branch && each.parent != none && taken[each.parent]);
        if (!taken[i]) {
            continue;
        }
        each.position += offset;
        each.moved = true;
        if (mirrored && has_twin && each.twin != none) {
            handles_[each.twin].position += offset - 2.0F * sideways;
            handles_[each.twin].moved = true;
        }
    }
}

void JointEditor::put(Index handle, const glm::vec3& place, bool mirrored) {
    Handle& own = handles_[handle];
    const bool centred = mirrored && own.chain != none && chains_[own.chain].backbone;
    own.position = centred ? place - leftward(place) * left_ : place;
    own.moved = true;
    if (mirrored && own.twin != none) {
        handles_[own.twin].position = image_of(place);
        handles_[own.twin].moved = true;
    }
}

std::vector<Handle> JointEditor::take_moved() {
    std::vector<Handle> moved;
    for (Handle& handle : handles_) {
        if (std::exchange(handle.moved, false)) {
            handle.pinned = true;
            moved.push_back(handle);
        }
    }
    return moved;
}

} // namespace sinew::viewer
