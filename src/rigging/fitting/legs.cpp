// Legs are followed up from the floor, a slice at a time, in one half of the body.
#include "fit.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

constexpr float seed_height = 0.08F; // Of the body's: above most feet, and below most knees.
constexpr glm::vec3 upwards(0, 1, 0);

struct Seed {
    glm::vec3 position{0.0F};
    float merit = 0;
};

/// A leg is thick, stands on the floor, carries on upwards, lies clear of the midline and has a twin.
float merit_as_leg(const Body& body, const glm::vec3& seed) {
    const auto mean_depth = [&](Curve trace) {
        trace.resize(std::min(trace.size(), 2 * static_cast<std::size_t>(seed.y)));
        float sum = 0;
        for (const glm::vec3& point : trace) {
            sum += std::min(body.half_depth(point), 2.0F) / 2;
        }
        return sum / static_cast<float>(trace.size());
    };
    const float depth = body.half_depth(seed);
    const float below = mean_depth(climb(body, seed, -1));
    return std::sqrt(depth) * below * below * mean_depth(climb(body, seed, 1)) *
           (body.midline_depth(seed) > depth ? 0.5F : 1.0F) * (body.inside(mirrored(seed)) ? 1.0F : 0.6F);
}

std::vector<Seed> find_seeds(const Body& body) {
    const float height = std::max(std::round(seed_height * body.size.y), 1.0F);
    std::vector<Seed> seeds;
    for (int z = 0; z <= static_cast<int>(body.size.z); ++z) {
        for (int x = 1; x <= static_cast<int>(body.size.x / 2); ++x) {
            const glm::vec3 point(x, height, static_cast<float>(z) - body.size.z / 2);
            const float depth = body.half_depth(point);
            bool peak = depth > 0;
            for (int i = 0; i < 9 && peak; ++i) {
                peak = body.half_depth(point + glm::vec3(glm::ivec3(i % 3 - 1, 0, i / 3 - 1))) <= depth;
            }
            const auto is_beside = [&](const Seed& seed) { return glm::distance(seed.position, point) < depth; };
            if (peak && std::none_of(seeds.begin(), seeds.end(), is_beside)) {
                seeds.push_back({point, merit_as_leg(body, point)});
            }
        }
    }
    std::stable_sort(seeds.begin(), seeds.end(), [](const Seed& a, const Seed& b) { return a.merit > b.merit; });
    return seeds;
}

std::vector<Curve> trace_side(const Body& body, std::size_t count) {
    constexpr float least_gap = 0.3F; // Of the body's length, shared out among its legs.
    std::vector<glm::vec3> feet;
    for (const Seed& seed : find_seeds(body)) {
        const bool apart = std::all_of(feet.begin(), feet.end(), [&](const glm::vec3& foot) {
            return glm::distance(foot, seed.position) > least_gap * body.size.z / static_cast<float>(count);
        });
        if (apart && feet.size() < count) {
            feet.push_back(seed.position);
        }
    }
    std::stable_sort(feet.begin(), feet.end(), [](const glm::vec3& a, const glm::vec3& b) { return a.z < b.z; });
    std::vector<Curve> traces;
    for (const glm::vec3& foot : feet) {
        const Curve below = climb(body, foot, -1);
        const Curve above = climb(body, foot, 1);
        Curve& trace = traces.emplace_back(below.rbegin(), below.rend() - 1);
        trace.insert(trace.end(), above.begin(), above.end());
        smooth(trace, 4);
    }
    return traces.size() == count ? traces : std::vector<Curve>();
}

/// Heights on a leg's trace.
struct Crotch {
    float parting = 0; ///< Up to here the leg is apart from its twin.
    float joined = 0;  ///< Here the body is as deep between the legs as in them, which is about where a hip lies.
};

Crotch find_crotch(const Body& body, const Curve& trace, float ceiling) {
    constexpr float apart = 0.45F; // The depth between the legs, against that in them.
    constexpr float merged = 0.9F;
    constexpr float pelvis =
        0.7F; // The most from the parting to the hip, in radii of the leg. A belly may be any size.
    Crotch crotch;
    bool open = true;
    float highest = ceiling;
    for (const glm::vec3& point : trace) {
        if (point.y > ceiling) {
            break;
        }
        const float between = body.midline_depth(point);
        const float within = body.half_depth(point);
        if (between < apart * within) {
            crotch.parting = point.y;
            highest = point.y + pelvis * within;
            open = true;
        }
        if (open && point.y <= highest) {
            crotch.joined = point.y;
            open = between < merged * within || within == 0;
        }
    }
    return crotch;
}

/// The same for a level trunk, above which there may be ears or horns: the first junction, and not the last.
Crotch find_belly(const Body& body, const Curve& trace) {
    constexpr float least_leg = 0.12F; // Of the height. Paws may touch.
    const auto joined = std::find_if(trace.begin(), trace.end(), [&](const glm::vec3& point) {
        return point.y > least_leg * body.size.y && body.midline_depth(point) > body.half_depth(point) &&
               body.half_depth(point) + 2 > point.x / 2;
    });
    return find_crotch(body, trace, joined == trace.end() ? body.size.y : joined->y);
}

/// The hip's height by proportion: the stouter a body is, the shorter are its legs.
float expected_hip(const Fit& fit, const Limb& leg, const Curve& trace) {
    constexpr float slim = 0.09F;      // The waist's depth against the template's height, in an average adult.
    constexpr float shortening = 2.3F; // The share of the leg that is lost for each share of depth beyond that.
    const float hip = fit.shape->rest(leg.joints.front()).y * fit.scale;
    const float stoutness = std::max(fit.body.midline_depth(point_at(trace, 0.95F * hip)),
                                     fit.body.midline_depth(point_at(trace, 1.15F * hip))) /
                            fit.scale;
    return hip * std::clamp(1 - shortening * (stoutness - slim), 0.5F, 1.0F);
}

struct LegHeights {
    float hip = 0;
    float visible = 0; ///< Below this, the trace is the leg's own.
    float girdle = 0;  ///< Under a level trunk, the Z of its middle above the leg.
    bool hidden = false;
    float misfit = 0;
};

LegHeights upright_heights(const Fit& fit, const Limb& leg, const Curve& trace) {
    // A crotch this far below the expected one, in template heights, starts to look like a hem, and then surely is one.
    constexpr float maybe_hem = 0.03F;
    constexpr float surely_hem = 0.13F;
    constexpr float longest_leg = 1.25F; // Against the template's.
    const float expected = expected_hip(fit, leg, trace);
    const float ceiling = longest_leg * fit.shape->rest(leg.joints.front()).y * fit.scale;
    const Crotch crotch = find_crotch(fit.body, trace, ceiling);
    const float hem = glm::smoothstep(maybe_hem, surely_hem, (expected - crotch.joined) / fit.scale);
    return {.hip = glm::mix(crotch.joined, 0.98F * expected, hem),
            .visible = crotch.parting,
            .hidden = hem > 0.9F,
            .misfit = hem + excess(crotch.parting / fit.scale, 0.04F, 1, 0.03F) +
                      (crotch.parting + 2 > ceiling ? 6.0F : 0.0F)};
}

/// The trunk's middle that is reached from a point on the mirror by going ever deeper.
glm::vec3 middle_of_trunk(const Body& body, glm::vec3 point) {
    constexpr float least_slope = 0.35F; // A trunk itself thickens more slowly.
    for (int step = 0; step < static_cast<int>(body.size.y); ++step) {
        const auto rise = [&](const glm::vec3& way) { return (body.depth(point + way) - body.depth(point - way)) / 2; };
        const glm::vec3 slope(0, rise(upwards), rise({0, 0, 1}));
        if (body.depth(point) > 1 && glm::length(slope) < least_slope) {
            break;
        }
        point += glm::length(slope) < least_slope ? upwards : glm::normalize(slope);
    }
    return point;
}

LegHeights level_heights(const Fit& fit, const Limb& leg, const Curve& trace) {
    const Body& body = fit.body;
    const Crotch belly = find_belly(body, trace);
    const glm::vec3 middle = middle_of_trunk(body, {0, belly.joined, point_at(trace, belly.joined).z});
    // Two thirds of the way up the trunk, unless a neck rises from it.
    const float above = std::min(body.reach(middle, upwards), 2 * body.depth(middle));
    const float spine = middle.y + above - (above + body.reach(middle, -upwards)) / 3;
    const float share = fit.shape->rest(leg.joints.front()).y / std::max(fit.shape->rest(leg.anchor).y, 0.1F);
    return {.hip = spine * share,
            .visible = 0.9F * belly.parting,
            .girdle = middle.z,
            .misfit = excess(belly.parting / std::max(spine, 1.0F), 0.2F, 0.85F, 0.06F) +
                      excess(body.depth(middle) / body.size.y, 0.08F, 1, 0.02F)};
}

/// The template's leg at a height.
glm::vec3 rest_at_height(const Template& shape, const Limb& leg, float height) {
    std::size_t i = 1;
    while (i < leg.end && shape.rest(leg.joints[i]).y > height) {
        ++i;
    }
    const glm::vec3 upper = shape.rest(leg.joints[i - 1]);
    const glm::vec3 lower = shape.rest(leg.joints[i]);
    return glm::mix(lower, upper, std::clamp((height - lower.y) / std::max(upper.y - lower.y, 1e-4F), 0.0F, 1.0F));
}

/// From above the ankle to the farthest point of the sole, within a fan about `ahead`, which is 1 or -1.
glm::vec3 sole_reach(const Body& body, const glm::vec3& ankle, float ahead) {
    constexpr int rays = 4;        // To either side.
    constexpr float spread = 0.6F; // Radians.
    glm::vec3 sum(0.0F);
    float longest = 0;
    for (int i = -rays; i <= rays; ++i) {
        const float angle = spread * static_cast<float>(i) / rays;
        const glm::vec3 direction(std::sin(angle), 0, ahead * std::cos(angle));
        for (const float height : {1.0F, std::max(ankle.y / 2, 2.0F), ankle.y}) {
            const float length = body.reach({ankle.x, height, ankle.z}, direction);
            if (ankle.x + direction.x * length > 0) {
                longest = std::max(longest, length);
                sum += direction * std::pow(length, 4.0F);
            }
        }
    }
    return longest > 0 ? glm::normalize(sum) * longest : glm::vec3(0, 0, ahead);
}

/// Adds the joints beyond the ankle, and returns how much longer the foot is ahead than behind, from -1 to 1.
float add_foot(const Template& shape, const Limb& leg, const Body& body, float scale, FoundLimb& found) {
    const glm::vec3 ankle = found.joints.back();
    const glm::vec3 toe = sole_reach(body, ankle, 1);
    const float ahead = glm::length(toe);
    const float behind = glm::length(sole_reach(body, ankle, -1));
    const float start = shape.rest(leg.joints[leg.end]).z;
    const float length = std::max(shape.rest(leg.joints.back()).z - start, 1e-3F);
    for (std::size_t i = leg.end + 1; i < leg.joints.size(); ++i) {
        const glm::vec3& rest = shape.rest(leg.joints[i]);
        const glm::vec3 position = ankle + toe * std::clamp((rest.z - start) / length, -1.0F, 1.0F);
        found.joints.emplace_back(position.x, rest.y * scale, position.z);
    }
    return (ahead - behind) / (ahead + behind);
}

/// How little of the leg's end lies flat on the floor, from 0 to 1. The top of a head does not.
float roundness(const Body& body, const Curve& trace) {
    const glm::vec3 shin = point_at(trace, seed_height * body.size.y);
    const glm::vec3 sole = point_at(trace, 1);
    const float length = body.reach(sole, {0, 0, 1}) + body.reach(sole, {0, 0, -1});
    return 1 - glm::smoothstep(0.5F, 1.0F, length / (body.reach(shin, {0, 0, 1}) + body.reach(shin, {0, 0, -1}) + 1));
}

/// The middle of the leg at a height. Near the floor the trace strays into the foot, so there the shin goes on
/// straight.
glm::vec3 in_leg(const Fit& fit, const Body& body, const Curve& trace, const LegHeights& heights, float height) {
    const float shin = fit.shape->upright ? std::min(0.085F * body.size.y, 0.45F * heights.hip) : 0.08F * heights.hip;
    glm::vec3 point = point_at(trace, std::max(height, shin));
    if (point.y < heights.visible) {
        const glm::vec3 centre = body.section(point, upwards).centre;
        point = {body.midline_depth(point) > 0 ? point.x : centre.x, 0, centre.z};
    }
    return {point.x, height, point.z};
}

std::vector<glm::vec3> upright_leg(const Fit& fit, const Limb& leg, const Body& body, const Curve& trace,
                                   const LegHeights& heights) {
    constexpr float straightness = 0.7F; // A knee is a hinge, so seen from the front it is nearly in line.
    const Template& shape = *fit.shape;
    const float rest_hip = shape.rest(leg.joints.front()).y;
    const float rest_ankle = shape.rest(leg.joints[leg.end]).y;
    // Short legs have feet of nearly the usual size.
    const float ankle_height = std::min(rest_ankle * (heights.hip / rest_hip + body.size.y) / 2, heights.hip / 3);
    const glm::vec3 ankle = in_leg(fit, body, trace, heights, ankle_height);
    glm::vec3 hip = in_leg(fit, body, trace, heights, heights.hip);
    if (!heights.hidden) { // The trace bends into the pelvis.
        hip = glm::mix(hip, in_leg(fit, body, trace, heights, 0.85F * heights.visible), glm::vec3(0.4F, 0, 0.4F));
    }
    std::vector<glm::vec3> joints{hip};
    for (std::size_t i = 1; i < leg.end; ++i) {
        const float share = (shape.rest(leg.joints[i]).y - rest_ankle) / std::max(rest_hip - rest_ankle, 1e-3F);
        const glm::vec3 in_line = glm::mix(ankle, hip, share);
        const glm::vec3 seen = in_line.y < heights.visible ? in_leg(fit, body, trace, heights, in_line.y) : in_line;
        joints.emplace_back(glm::mix(seen.x, in_line.x, straightness), seen.y, seen.z);
    }
    joints.push_back(ankle);
    return joints;
}

/// Within the trunk the leg has the template's shape, and leans towards the trunk's middle.
std::vector<glm::vec3> level_leg(const Fit& fit, const Limb& leg, const Body& body, const Curve& trace,
                                 const LegHeights& heights) {
    constexpr float lean = 0.7F;
    const Template& shape = *fit.shape;
    const float scale = std::max(heights.hip, 1.0F) / shape.rest(leg.joints.front()).y;
    const glm::vec3 entry = in_leg(fit, body, trace, heights, heights.visible);
    const glm::vec3 rest_entry = rest_at_height(shape, leg, heights.visible / scale);
    const float drift = heights.girdle - (entry.z + (shape.rest(leg.anchor).z - rest_entry.z) * scale);
    std::vector<glm::vec3> joints;
    for (std::size_t i = 0; i <= leg.end; ++i) {
        const glm::vec3& rest = shape.rest(leg.joints[i]);
        const float height = rest.y * scale;
        const float inside = (height - heights.visible) / std::max(heights.hip - heights.visible, 1.0F);
        joints.push_back(inside <= 0 ? in_leg(fit, body, trace, heights, height)
                                     : glm::vec3(entry.x, height,
                                                 entry.z + (rest.z - rest_entry.z) * scale + lean * inside * drift));
    }
    return joints;
}

FoundLimb fit_leg(Fit& fit, const Limb& leg, const Body& body, const Curve& trace, const LegHeights& heights) {
    constexpr float foot_evidence = 1.5F; // For a foot that is all ahead of its ankle.
    const Template& shape = *fit.shape;
    const float scale = std::max(heights.hip, 1.0F) / shape.rest(leg.joints.front()).y;
    FoundLimb found{.joints = (shape.upright ? upright_leg : level_leg)(fit, leg, body, trace, heights),
                    .misfit = heights.misfit + roundness(body, trace)};
    const float lean = angle_between(found.joints.back() - found.joints.front(),
                                     shape.rest(leg.joints[leg.end]) - shape.rest(leg.joints.front()));
    found.misfit += excess(lean, 0, 20, 12) + (body.depth(point_at(trace, 0.03F * body.size.y)) > 0 ? 0.0F : 2.0F);
    fit.facing += foot_evidence * add_foot(shape, leg, body, scale, found) / static_cast<float>(shape.legs.size());
    return found;
}

} // namespace

LegTraces trace_legs(const Fit& fit) {
    const std::size_t count = fit.shape->legs.size();
    return count == 0 ? LegTraces() : LegTraces{trace_side(fit.body, count), trace_side(fit.body.reflected(), count)};
}

void fit_legs(Fit& fit, const LegTraces& legs) {
    const Template& shape = *fit.shape;
    float scales = 0;
    for (std::size_t i = 0; i < shape.legs.size(); ++i) {
        const Limb& leg = shape.legs[i];
        std::array<FoundLimb, 2> sides;
        for (std::size_t side = 0; side < 2; ++side) {
            if (legs[side].empty()) {
                continue;
            }
            const Fit view{.shape = &shape, .body = side == 0 ? fit.body : fit.body.reflected(), .scale = fit.scale};
            const Curve& trace = legs[side][i];
            const LegHeights heights =
                shape.upright ? upright_heights(view, leg, trace) : level_heights(view, leg, trace);
            sides[side] = fit_leg(fit, leg, view.body, trace, heights);
            if (heights.hidden) {
                fit.doubt(leg, 0, leg.end - 1, "the legs are hidden or joined, so their length comes from proportions");
            }
        }
        place_pair(fit, leg, sides);
        scales += fit.at(leg.joints.front()).y / shape.rest(leg.joints.front()).y;
    }
    if (!shape.upright && scales > 0) {
        fit.scale = scales / static_cast<float>(shape.legs.size());
    }
}

} // namespace sinew::fitting
