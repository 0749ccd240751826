// An open mouth is a notch in the head's profile, between two lobes that point ahead. The lower is the jaw.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of the head's.
constexpr struct {
    int rays = 36;                                     // To each side of the nose,
    float widest = 72 * degree;                        // up to this angle.
    std::array<float, 4> origins{0, 0.4F, 0.8F, 1.2F}; // Behind the skull's joint, since a mouth may reach past it.
    float furthest = 1.3F; // Of the way to the nose. What goes on beyond that is a neck or a leg.
    float ahead = 0.3F;    // The least Z of a ray's direction.
    float least_notch = 0.18F;
    float fewest_cells = 4;    // Less is the grid's noise.
    float least_upper = 0.85F; // Of the lower lobe. Less is a horn on the nose.
    float least_lower = 0.6F;  // Of the upper lobe.
    float opens_ahead = 0.6F;  // The least Z of the way that a head and its mouth point.
    float hinge = 0.6F;        // Behind the corner, in lengths of the mouth.
} mouth;

/// How far the solid goes from a point on the mirror, at one angle below the way to the nose.
struct Ray {
    glm::vec3 end{0.0F};
    float length = 0;
};

std::vector<Ray> profile_of_face(const Stance& stance, const glm::vec3& origin, const glm::vec3& nose) {
    std::vector<Ray> rays;
    for (int i = -mouth.rays; i <= mouth.rays; ++i) {
        const glm::vec3 way =
            glm::angleAxis(mouth.widest * static_cast<float>(i) / static_cast<float>(mouth.rays), leftward) *
            unit(nose - origin);
        float length = mouth.furthest * glm::distance(nose, origin);
        const bool ends = !stance.inside(origin + way * length) && way.z > mouth.ahead;
        while (length > 0 && !stance.inside(origin + way * length)) {
            length -= 0.5F;
        }
        if (ends) {
            rays.push_back({origin + way * length, length});
        }
    }
    return rays;
}

} // namespace

void add_jaw(const Evidence& evidence, Draft& draft) {
    const Stance& stance = evidence.stance;
    const Chain head = *draft.body.find(ChainKind::head);
    const glm::vec3 skull = draft.body.skeleton.at(head.joints.back());
    glm::vec3& nose = draft.body.skeleton.joints[head.tip].position;
    std::array<glm::vec3, 3> best{}; // The upper lip, the corner and the chin.
    float deepest = std::max(mouth.least_notch * glm::distance(skull, nose), mouth.fewest_cells);
    for (const float back : mouth.origins) {
        const std::vector<Ray> rays = profile_of_face(stance, skull + back * (skull - nose), nose);
        for (auto corner = rays.begin(); corner != rays.end(); ++corner) {
            const Ray& upper = *std::ranges::max_element(rays.begin(), corner + 1, {}, &Ray::length);
            const Ray& lower = *std::ranges::max_element(corner, rays.end(), {}, &Ray::length);
            const float notch = std::min(upper.length, lower.length) - corner->length;
            if (notch > deepest && corner->length > 0 && upper.length > mouth.least_upper * lower.length &&
                lower.length > mouth.least_lower * upper.length && rays.back().length < lower.length - notch / 2) {
                deepest = notch;
                best = {upper.end, corner->end, lower.end};
            }
        }
    }
    if (best[0] != best[2] && unit(best[0] + best[2] - 2.0F * best[1]).z > mouth.opens_ahead &&
        unit(nose - skull).z > mouth.opens_ahead &&
        count_votes(evidence.votes, evidence.around(evenly_spaced({best[1], best[2]}))).regions.on_head() > 0.5F) {
        const glm::vec3 hinge = best[1] + mouth.hinge * (best[1] - glm::mix(best[0], best[2], 0.5F));
        nose = best[0];
        draft.add(ChainKind::jaw, BodySide::middle, head.joints.back(), {hinge, best[2]});
    }
}

} // namespace sinew::rigging::fitting
