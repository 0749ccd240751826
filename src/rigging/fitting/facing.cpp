// The signs that tell a body's front from its back.
#include "labelling.h"

namespace sinew::rigging::fitting {
namespace {

/// How much of each sign is as clear as it gets.
constexpr struct {
    float feet = 0.7F;    // The foot's middle ahead of the shin, in radii of the leg.
    float knees = 0.12F;  // Of the leg's length.
    float hands = 0.5F;   // Of the arm's length.
    float detail = 0.35F; // The vertices' mean ahead of the skin's, in standard deviations.
    float jut = 0.6F;     // Likewise, the head's.
    float tail = 0.3F;    // Of the height, beyond the first `girth`.
    float taper = 0.7F;   // The logarithm of a ratio of depths.
    float rise = 0.3F;    // Of the height.
    float ears = 0.1F;    // Of prominence.
    float sweep = 0.5F;   // Of the length.
    float limbs = 0.15F;  // Of the axis.
} clear_sign;

float sign_of(float value, float clear) {
    constexpr float noise = 0.1F; // Of a clear sign, which the grid alone can make.
    const float share = value / clear;
    return std::clamp((share - std::clamp(share, -noise, noise)) / (1 - noise), -1.0F, 1.0F);
}

struct Spread {
    float mean = 0;
    float deviation = 1;
};

/// Of the Z of those `points`, which are in the grid, that are `chosen`.
template <typename Chosen>
Spread spread_ahead(const Stance& stance, const std::vector<glm::vec3>& points, const Chosen& chosen) {
    glm::dvec3 sums(0.0);
    for (const glm::vec3& cell : points) {
        if (const glm::vec3 point = stance.from_grid(cell); chosen(point)) {
            sums += glm::dvec3(point.z, point.z * point.z, 1);
        }
    }
    sums /= std::max(sums.z, 1.0);
    return {static_cast<float>(sums.x), static_cast<float>(std::sqrt(std::max(sums.y - sums.x * sums.x, 1.0)))};
}

float toes_ahead(const Stance& stance, const Polyline& leg, float radius) {
    const float length = last_position(leg);
    const glm::vec3 shin = point_at(leg, 0.62F * length);
    const glm::vec3 down = glm::normalize(chord(leg, 0.45F * length, 0.68F * length) - 1.01F * upward);
    const Polyline foot = stretch_of(leg, 0.78F * length, length);
    const float sole = glm::dot(leg.back() - shin, down);
    glm::vec2 sum(0.0F);
    for (const glm::vec3& cell : stance.shape->skin) {
        const glm::vec3 point = stance.from_grid(cell);
        if (point.x > 0 && glm::dot(point - shin, down) > 0.6F * sole && glm::distance(point, leg.back()) < length &&
            distance_to(foot, point) < 2.5F * radius) {
            sum += glm::vec2(across(point - shin, down).z, 1);
        }
    }
    return sum.x / (std::max(sum.y, 1.0F) * radius);
}

void read_limbs(const Labelling& labelling, Cues& cues) {
    const View& view = *labelling.view;
    const std::vector<const PairView*> legs = labelling.in_role(as_leg);
    for (const PairView* leg : legs) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (const Polyline& line = leg->lines[side]; !line.empty() && !view.stance.sided(side).is_in_robe(line)) {
                const float length = last_position(line);
                const float share = 0.5F / static_cast<float>(legs.size());
                const glm::vec3 bend =
                    across(point_at(line, 0.45F * length) - line.front(), chord(line, 0, 0.8F * length));
                cues.feet +=
                    share * sign_of(toes_ahead(view.stance.sided(side), line, leg->pair->radius), clear_sign.feet);
                cues.knees += share * sign_of(bend.z / length, clear_sign.knees);
            }
        }
    }
    const float middle = last_position(view.axis) / 2;
    glm::vec2 along(0.0F);
    float ears = 0;
    for (std::size_t i = 0; i < view.pairs.size(); ++i) {
        const PairView& pair = view.pairs[i];
        const float reach = (pair.tip.z - pair.root.z) / pair.pair->length;
        if (labelling.roles[i] == as_spare) {
            ears += pair.pair->lone() ? 0 : pair.pair->prominence * sign_of(pair.along - middle, middle / 2 + 1);
            continue;
        }
        along += glm::vec2(pair.along - middle, 2 * middle + 1) * pair.pair->prominence;
        if (labelling.roles[i] == as_arm) {
            cues.hands = sign_of(reach, clear_sign.hands);
        } else if (labelling.roles[i] != as_leg) {
            cues.sweep = std::clamp(cues.sweep - sign_of(reach, clear_sign.sweep), -1.0F, 1.0F);
        }
    }
    cues.ears = sign_of(ears, clear_sign.ears);
    cues.limbs = along.y > 0 ? sign_of(along.x / along.y, clear_sign.limbs) : 0;
}

void read_upright(const Labelling& labelling, Cues& cues) {
    const View& view = *labelling.view;
    const Stance& stance = view.stance;
    const std::vector<const PairView*> arms = labelling.in_role(as_arm);
    const float shoulder = arms.empty() ? 0.6F * view.crown : arms[0]->root.y;
    const auto in_head = [&](const glm::vec3& p) {
        return p.y > glm::mix(shoulder, view.crown, 0.2F) && std::abs(p.x) < 0.4F * (view.crown - shoulder);
    };
    const auto in_chest = [&](const glm::vec3& p) {
        return p.y < shoulder && p.y > 0.75F * shoulder && std::abs(p.x) < stance.shape->girth;
    };
    const Spread head = spread_ahead(stance, stance.shape->skin, in_head);
    const Spread chest = spread_ahead(stance, stance.shape->skin, in_chest);
    cues.detail = sign_of((spread_ahead(stance, stance.shape->vertices, in_head).mean - head.mean) / head.deviation,
                          clear_sign.detail);
    cues.jut = sign_of((head.mean - chest.mean) / head.deviation, clear_sign.jut);
    const glm::vec3 low_end = view.axis.front().y < view.axis.back().y ? view.axis.front() : view.axis.back();
    const float trail = chest.mean - low_end.z;
    cues.tail =
        sign_of((trail - std::clamp(trail, -stance.shape->girth, stance.shape->girth)) / view.crown, clear_sign.tail);
}

void read_level(const View& view, Cues& cues) {
    const Stance& stance = view.stance;
    const float length = last_position(view.axis);
    const auto near_axis = [&](const glm::vec3& p) { return std::abs(p.x) < 1.5F * stance.shape->girth; };
    const Spread skin = spread_ahead(stance, stance.shape->skin, near_axis);
    cues.detail = sign_of((spread_ahead(stance, stance.shape->vertices, near_axis).mean - skin.mean) / skin.deviation,
                          clear_sign.detail);
    const auto ratio = [&](float from, float to) {
        return std::log(stance.mean_depth(view.axis, 1 - to, 1 - from) / stance.mean_depth(view.axis, from, to));
    };
    cues.taper = sign_of((ratio(0.02F, 0.12F) + ratio(0.1F, 0.4F)) / 2, clear_sign.taper);
    float rise = 0;
    for (const float share : {0.05F, 0.15F, 0.25F, 0.35F}) {
        rise += (point_at(view.axis, (1 - share) * length).y - point_at(view.axis, share * length).y) / 4;
    }
    cues.rise = sign_of(rise / std::max(stance.size.y, length / 4), clear_sign.rise);
}

} // namespace

Cues read_cues(const Labelling& labelling) {
    Cues cues;
    read_limbs(labelling, cues);
    if (labelling.plan->build == Build::upright) {
        read_upright(labelling, cues);
    } else {
        read_level(*labelling.view, cues);
    }
    return cues;
}

float facing(const Labelling& labelling) {
    const Cues cues = read_cues(labelling);
    float sum = 0;
    for (const auto cue : {&Cues::feet, &Cues::knees, &Cues::hands, &Cues::detail, &Cues::jut, &Cues::tail,
                           &Cues::taper, &Cues::rise, &Cues::ears, &Cues::sweep, &Cues::limbs}) {
        sum += cues.*cue * labelling.plan->cues.*cue;
    }
    return sum;
}

} // namespace sinew::rigging::fitting
