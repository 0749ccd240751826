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
    constexpr float merged = 0.98F;
    Crotch crotch;
    bool open = true;
    for (const glm::vec3& point : trace) {
        if (point.y > ceiling) {
            break;
        }
        const float between = body.midline_depth(point);
        const float within = body.half_depth(point);
        if (between < apart * within) {
            crotch.parting = point.y;
            open = true;
        }
        if (open) {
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
    const float stoutness = fit.body.midline_depth(point_at(trace, 1.15F * hip)) / fit.scale;
    return hip * std::clamp(1 - shortening * (stoutness - slim), 0.55F, 1.0F);
}

struct LegHeights {
    float hip = 0;
    float visible = 0; ///< Below this, the trace is the leg's own.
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

LegHeights level_heights(const Fit& fit, const Limb& leg, const Curve& trace) {
    constexpr float spine_rise = 0.35F; // Above the trunk's middle, in its radii.
    const Body& body = fit.body;
    const Crotch belly = find_belly(body, trace);
    glm::vec3 middle(0, belly.joined, point_at(trace, belly.parting).z);
    while (middle.y < body.size.y && body.depth(middle + 2.0F * upwards) > body.depth(middle) + 0.3F) {
        middle.y += 1;
    }
    const float spine = middle.y + spine_rise * body.depth(middle);
    const float share = fit.shape->rest(leg.joints.front()).y / std::max(fit.shape->rest(leg.anchor).y, 0.1F);
    return {.hip = spine * share,
            .visible = 0.9F * belly.parting,
            .misfit = excess(belly.parting / std::max(spine, 1.0F), 0.25F, 0.85F, 0.08F) +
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

FoundLimb fit_leg(Fit& fit, const Limb& leg, const Body& body, const Curve& trace, const LegHeights& heights) {
    constexpr float above_foot = 0.17F;   // Of the hip's height. Lower down, the trace strays into the foot.
    constexpr float foot_evidence = 1.5F; // For a foot that is all ahead of its ankle.
    const Template& shape = *fit.shape;
    const float scale = std::max(heights.hip, 1.0F) / shape.rest(leg.joints.front()).y;
    const auto on_trace = [&](float height) {
        const glm::vec3 point = point_at(trace, std::max(height, (shape.upright ? above_foot : 0.08F) * heights.hip));
        const glm::vec3 centre = point.y < heights.visible ? body.section(point, upwards).centre : point;
        return glm::vec3(centre.x, height, centre.z);
    };
    FoundLimb found{.misfit = heights.misfit};
    for (std::size_t i = 0; i <= leg.end; ++i) {
        const glm::vec3& rest = shape.rest(leg.joints[i]);
        glm::vec3 position = on_trace(rest.y * scale);
        if (position.y > heights.visible && !shape.upright) {
            position = on_trace(heights.visible) + (rest - rest_at_height(shape, leg, heights.visible / scale)) * scale;
            position.y = rest.y * scale;
        } else if (position.y > heights.visible && i > 0 && i < leg.end) {
            const glm::vec3 lowest = on_trace(0.8F * heights.visible);
            position =
                glm::mix(lowest, found.joints[0], (position.y - lowest.y) / std::max(heights.hip - lowest.y, 1.0F));
        }
        found.joints.push_back(position);
    }
    const float lean = angle_between(found.joints.back() - found.joints.front(),
                                     shape.rest(leg.joints[leg.end]) - shape.rest(leg.joints.front()));
    found.misfit += excess(lean, 0, 20, 12) + (body.depth(point_at(trace, 0.03F * body.size.y)) > 0 ? 0.0F : 2.0F);
    fit.facing += foot_evidence * add_foot(shape, leg, body, scale, found) / static_cast<float>(shape.legs.size());
    return found;
}

} // namespace

Curve climb(const Body& body, glm::vec3 start, float step) {
    constexpr int window = 2;        // Cells to either side, which follows a slope of 60 degrees.
    constexpr float inertia = 0.12F; // The gain in depth that is worth a cell's move.
    const bool on_mirror = start.x == 0;
    const int across = on_mirror ? 0 : window;
    Curve trace{start};
    for (start.y += step; start.y >= 0 && start.y <= body.size.y; start.y += step) {
        glm::vec3 best = start;
        float best_depth = 0;
        for (int z = -window; z <= window; ++z) {
            for (int x = -across; x <= across; ++x) {
                const glm::vec3 point = start + glm::vec3(x, 0, z);
                const float depth =
                    (on_mirror ? body.depth(point) : body.half_depth(point)) - inertia * glm::length(glm::vec2(x, z));
                if (depth > best_depth) {
                    best_depth = depth;
                    best = point;
                }
            }
        }
        start = best;
        trace.push_back(start);
    }
    return trace;
}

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
                const Index hip = side == 0 ? leg.joints.front() : shape.joints[leg.joints.front()].twin;
                fit.joints[hip].doubt = "the legs are hidden or joined, so their length comes from proportions";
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
