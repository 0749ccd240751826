#include "user_overrides.h"

#include "geometry/triangle_tree.h"

namespace sinew::rigging::fitting {
namespace {

constexpr float furthest_piece = 0.05F; // Of the diagonal. A place that is further from the surface is of another mesh.
constexpr float same_stance = 0.15F;    // Between the sums of cosines by which two stances agree with what was asked.

/// For each joint, whether it goes with one of the chains. The end of a chain that stays does not.
std::vector<bool> removed_joints(Body& body, std::span<const std::string> first_joints) {
    std::vector<Joint>& joints = body.skeleton.joints;
    std::vector<bool> gone(joints.size());
    for (const Chain& chain : body.chains) {
        gone[chain.joints[0]] =
            chain.kind > ChainKind::head && std::ranges::count(first_joints, joints[chain.joints[0]].name) > 0;
    }
    for (const Index joint : body.skeleton.order) {
        gone[joint] = gone[joint] || (joints[joint].parent != none && gone[joints[joint].parent]);
    }
    for (Chain& chain : body.chains) {
        if (!gone[chain.joints[0]] && gone[chain.tip]) {
            const Index last = chain.joints.back();
            Joint end{joints[last].name + "_End", none, last, joints[chain.tip].position, JointUse::end};
            chain.limb.end = chain.limb.end == chain.tip ? body.skeleton.size() : chain.limb.end;
            chain.tip = body.skeleton.size();
            joints.push_back(std::move(end));
            gone.push_back(false);
        }
    }
    return gone;
}

} // namespace

std::vector<std::optional<PieceUse>> corrected_uses(const Soup& soup, const SortedSurface& space,
                                                    std::span<const PieceCorrection> corrections) {
    std::vector<std::optional<PieceUse>> uses(soup.points.size());
    if (corrections.empty()) {
        return uses;
    }
    const TriangleTree tree(soup);
    const Labels pieces = connected_pieces(soup);
    std::vector<std::optional<PieceUse>> of_piece(pieces.count);
    for (const PieceCorrection& correction : corrections) {
        if (const SurfacePoint nearest = tree.closest(space.from_scene(correction.place));
            nearest.distance <= furthest_piece) {
            of_piece[pieces.of[soup.triangles[nearest.triangle][0]]] = correction.use;
        }
    }
    std::ranges::transform(pieces.of, uses.begin(), [&](std::uint32_t piece) { return of_piece[piece]; });
    return uses;
}

void keep_stances(std::vector<Stance>& stances, const Corrections& corrections) {
    const auto agreement = [&](const Stance& stance) {
        return (corrections.up ? glm::dot(unit(*corrections.up), stance.axes_in_file()[1]) : 0) +
               (corrections.front ? glm::dot(unit(*corrections.front), stance.axes_in_file()[2]) : 0);
    };
    const float best = agreement(*std::ranges::max_element(stances, {}, agreement));
    std::erase_if(stances, [&](const Stance& stance) { return agreement(stance) < best - same_stance; });
}

void remove_chains(Draft& draft, std::span<const std::string> first_joints) {
    if (first_joints.empty()) {
        return;
    }
    const std::vector<bool> gone = removed_joints(draft.body, first_joints);
    const Body& old = draft.body;
    Draft kept{.body = {.height = old.height, .size = old.size}};
    Joints places(gone.size(), none);
    for (Index joint = 0; joint < old.skeleton.size(); ++joint) {
        if (!gone[joint]) {
            places[joint] = kept.body.skeleton.size();
            kept.body.skeleton.joints.push_back(old.skeleton[joint]);
        }
    }
    const auto renumber = [&](Index& joint) { joint = joint == none ? none : places[joint]; };
    for (Joint& joint : kept.body.skeleton.joints) {
        renumber(joint.parent);
    }
    for (std::size_t i = 0; i < old.chains.size(); ++i) {
        if (!gone[old.chains[i].joints[0]]) {
            Chain& chain = kept.body.chains.emplace_back(old.chains[i]);
            Limb& limb = chain.limb;
            std::ranges::for_each(chain.joints, renumber);
            for (Index* joint :
                 {&chain.anchor, &chain.tip, &limb.girdle, &limb.upper, &limb.lower, &limb.end, &limb.toe}) {
                renumber(*joint);
            }
            kept.grounds.push_back(draft.grounds[i]);
        }
    }
    complete(kept.body);
    draft = std::move(kept);
}

} // namespace sinew::rigging::fitting
