// A body that stands on two legs. Its limbs are found first, and its trunk and head lie between and above them.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

/// An average adult, in shares of the way from the hips to the shoulders.
constexpr struct {
    std::array<float, 4> trunk{0.12F, 0.31F, 0.52F, 0.725F};
    float collar = 0.02F;       // Above the shoulders.
    float collar_width = 0.26F; // Of a shoulder's distance from the midline.
    float throat = 0.21F;       // The narrowest of the neck, above the shoulders,
    float throat_spread = 0.4F; // and how far from there is worth a girth that is less by a factor of e.
    float skull = 0.045F;       // Above the throat.
    float backward = 0.15F;     // Of the trunk's radius: a spine lies behind the middle.
    float thinnest_head = 1.5F; // Cells. Anything thinner is a plume or a strand of hair.
    float inertia = 0.25F;      // The depth that the spine must gain to move ahead or back by a cell.
} adult;

glm::vec3 between_sides(const FoundPair& pair) {
    return (pair[0].points.front() + mirrored(pair[1].points.front())) / 2.0F;
}

/// Moves a joint to the trunk's middle, and from there a little towards the back.
glm::vec3 in_trunk(const Stance& stance, const glm::vec3& point) {
    const float behind = stance.reach(point, -forward);
    const float radius = (behind + stance.reach(point, forward)) / 2;
    const float limit = stance.depth(point) / 3; // A pack on one side would draw it too far.
    return point - forward * std::clamp(behind - radius + adult.backward * radius, -limit, limit);
}

/// The neck, the head and its end. The neck has the body's proportions, however large the head is, or ends at a
/// narrowing near there.
Points upright_head(const View& view, const Polyline& spine, const glm::vec3& shoulders, float torso) {
    const Stance& stance = view.stance;
    float top = last_position(spine);
    while (top > shoulders.y + 4 && stance.depth(point_at(spine, top)) < adult.thinnest_head) {
        top -= 1;
    }
    top = std::max(top + adult.thinnest_head, shoulders.y + 4);
    float throat = 0;
    float least = unbounded;
    for (int k = -8; k <= 10; ++k) {
        const float shift = 0.02F * static_cast<float>(k);
        const float at = std::min(shoulders.y + (adult.throat + shift) * torso, glm::mix(shoulders.y, top, 0.6F));
        const float oddness = shift / adult.throat_spread;
        const float cost = std::log(stance.section(point_at(spine, at), upward).radius + 0.5F) + oddness * oddness;
        if (cost < least) {
            least = cost;
            throat = at;
        }
    }
    const float skull = std::min(throat + adult.skull * torso, glm::mix(throat, top, 0.3F));
    const glm::vec3 middle = point_at(spine, throat);
    const float neck = glm::mix(shoulders.y, skull, 0.44F);
    const glm::vec3 crown = glm::mix(middle, point_at(spine, glm::mix(throat, top, 0.5F)), 0.5F);
    return {{shoulders.x / 2, neck, point_at(spine, neck).z}, {middle.x, skull, middle.z}, {crown.x, top, crown.z}};
}

void add_arms(const Stance& stance, FoundPair arms, Index anchor, float torso, Draft& draft) {
    const glm::vec3 chest = between_sides(arms);
    for (std::size_t side = 0; side < 2; ++side) {
        Points& points = arms[side].points;
        const glm::vec3 middle = side == 0 ? chest : mirrored(chest);
        points.insert(points.begin(),
                      glm::mix(middle, points.front(), adult.collar_width) + upward * (adult.collar * torso));
    }
    draft.add_pair(stance, ChainKind::arm, anchor, arms);
    for (Chain& chain : std::span(draft.body.chains).last(2)) {
        chain.limb = {chain.joints[0], chain.joints[1], chain.joints[2], chain.joints[3]};
    }
}

} // namespace

Polyline upright_spine(const View& view) {
    constexpr int window = 2; // Cells to either side, which follows a slope of 60 degrees.
    const int rows = static_cast<int>(view.crown) + 1;
    const int half = static_cast<int>(view.stance.size.z / 2) + 1;
    const int columns = 2 * half + 1;
    std::vector<float> sums(columns, 0.0F);
    std::vector<int> sources;
    for (int y = 0; y < rows; ++y) {
        const std::vector<float> below = sums;
        for (int z = 0; z < columns; ++z) {
            const auto worth = [&](int k) { return below[k] - adult.inertia * static_cast<float>((k - z) * (k - z)); };
            int source = z;
            for (int k = std::max(z - window, 0); k <= std::min(z + window, columns - 1); ++k) {
                source = worth(k) > worth(source) ? k : source;
            }
            sums[z] = worth(source) + view.stance.depth(glm::vec3(0, y, z - half));
            sources.push_back(source);
        }
    }
    Polyline spine(rows);
    auto z = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
    for (int y = rows - 1; y >= 0; --y) {
        spine[y] = glm::vec3(0, y, z - half);
        z = sources[y * columns + z];
    }
    relax(spine, 10);
    return spine;
}

Draft draft_upright(const Labelling& labelling) {
    const View& view = *labelling.view;
    const Stance& stance = view.stance;
    const Polyline spine = upright_spine(view);
    const std::vector<const PairView*> arm_pairs = labelling.in_role(as_arm);
    const std::vector<const PairView*> leg_pairs = labelling.in_role(as_leg);
    const FoundPair arms = upright_arms(view, spine, arm_pairs.empty() ? nullptr : arm_pairs[0]);
    const glm::vec3 shoulders = between_sides(arms);
    const FoundPair legs = upright_legs(view, spine, leg_pairs.empty() ? nullptr : leg_pairs[0], shoulders.y);
    const glm::vec3 hips = between_sides(legs);
    const float torso = std::max(glm::distance(hips, shoulders), 4.0F);
    const glm::vec3 symmetric(view.overlap > 0.9F ? 0 : 1, 1, 1);

    Points trunk;
    for (const float share : adult.trunk) {
        glm::vec3 point = glm::mix(hips, shoulders, share) * symmetric;
        if (const glm::vec3 middle = point_at(spine, point.y); stance.depth(point) < stance.depth(middle) / 2) {
            point.z = middle.z;
        }
        trunk.push_back(trunk.empty() ? point : in_trunk(stance, point));
    }
    const Points head = upright_head(view, spine, shoulders * symmetric, torso);
    Draft draft;
    draft.add_spine(trunk, {head[0]}, {head[1], head[2]});
    add_arms(stance, arms, draft.body.chest(), torso, draft);
    draft.add_pair(stance, ChainKind::leg, draft.body.pelvis(), legs);
    for (Chain& chain : std::span(draft.body.chains).last(2)) {
        chain.limb = {none, chain.joints[0], chain.joints[1], chain.joints[2], chain.joints[3]};
    }
    for (std::size_t i = 1; i < arm_pairs.size(); ++i) {
        const FoundPair lower = upright_arms(view, spine, arm_pairs[i]);
        add_arms(stance, lower, draft.nearest_joint(between_sides(lower), {ChainKind::trunk}), torso, draft);
    }
    for (const PairView* wing : labelling.in_role(as_wing)) {
        draft.add_pair(stance, ChainKind::wing, draft.nearest_joint(wing->root, {ChainKind::trunk}),
                       side_limbs(labelling, spine, *wing, as_wing));
    }
    return draft;
}

} // namespace sinew::rigging::fitting
