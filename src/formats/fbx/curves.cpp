// Evaluating curves. Autodesk does not publish how automatic tangents are found; the rules here are those that the
// ufbx project measured against Maya and MotionBuilder.
#include "formats/fbx/curves.h"

#include <algorithm>
#include <cmath>

namespace sinew::fbx {
namespace {

double bezier(double p0, double p1, double p2, double p3, double t) {
    const double u = 1 - t;
    return u * u * (u * p0 + 3 * t * p1) + t * t * (3 * u * p2 + t * p3);
}

/// The parameter at which a weighted segment has used `share` of its time. Time never runs back, so halving finds it.
double bezier_parameter(const Key& key, double share) {
    if (key.out_weight == Key::plain_weight && key.in_weight == Key::plain_weight) {
        return share;
    }
    double t = 0.5;
    double step = 0.25;
    for (int bit = 0; bit < 26; ++bit, step /= 2) {
        t += bezier(0, key.out_weight, 1 - key.in_weight, 1, t) < share ? step : -step;
    }
    return t;
}

/// Baked keys are evenly spaced, so it first looks where that would put it.
auto first_key_after(const std::vector<Key>& keys, double time) {
    const double share = (time - keys.front().time) / (keys.back().time - keys.front().time);
    if (share >= 0 && share < 1) {
        const auto nearest = keys.begin() + std::lrint(share * static_cast<double>(keys.size() - 1));
        if (nearest->time == time) {
            return nearest + 1;
        }
    }
    return std::ranges::upper_bound(keys, time, {}, &Key::time);
}

double interpolate(const Curve& curve, double time) {
    const auto next = first_key_after(curve.keys, time);
    if (next == curve.keys.begin()) {
        return next->value;
    }
    const Key& key = *(next - 1);
    if (next == curve.keys.end() || key.time == time) {
        return key.value;
    }
    if ((key.flags & key_flags::constant) != 0) {
        return (key.flags & key_flags::constant_next) != 0 ? next->value : key.value;
    }
    const double share = (time - key.time) / (next->time - key.time);
    if ((key.flags & key_flags::cubic) == 0) {
        return key.value + (double{next->value} - key.value) * share;
    }
    const double seconds = (next->time - key.time) / curve.ticks_a_second;
    return bezier(key.value, key.value + seconds * key.out_slope * key.out_weight,
                  next->value - seconds * key.in_slope * key.in_weight, next->value, bezier_parameter(key, share));
}

/// For each second.
double chord_slope(const Key& from, const Key& to, double ticks_a_second) {
    return (double{to.value} - from.value) / (to.time - from.time) * ticks_a_second;
}

double end_slope(const Curve& curve, bool is_before) {
    const Key& key = is_before ? curve.keys.front() : curve.keys[curve.keys.size() - 2];
    if ((key.flags & key_flags::constant) != 0) {
        return 0;
    }
    if ((key.flags & key_flags::cubic) != 0) {
        return is_before ? key.out_slope : key.in_slope;
    }
    return chord_slope(key, *(&key + 1), curve.ticks_a_second);
}

double extrapolate(const Curve& curve, double time, bool is_before) {
    const Extrapolation& rule = is_before ? curve.before : curve.after;
    const Key& edge = is_before ? curve.keys.front() : curve.keys.back();
    const Key& other = is_before ? curve.keys.back() : curve.keys.front();
    if (rule.mode == Extrapolation::slope) {
        return edge.value + end_slope(curve, is_before) * (time - edge.time) / curve.ticks_a_second;
    }
    if (!rule.is_cyclic()) {
        return edge.value;
    }
    const double period = edge.time - other.time; // Negative before the keys, as is the time from the edge.
    double cycle = std::floor((time - edge.time) / period);
    double into = time - edge.time - cycle * period;
    if (rule.cycles > 0 && cycle >= rule.cycles) {
        cycle = rule.cycles - 1;
        into = period;
    }
    const bool runs_back = rule.mode == Extrapolation::mirror && std::fmod(cycle, 2) == 0;
    const double gain = rule.mode == Extrapolation::accumulate ? (cycle + 1) * (double{edge.value} - other.value) : 0;
    return interpolate(curve, runs_back ? edge.time - into : other.time + into) + gain;
}

/// A key's surroundings. At a curve's end, the missing side has no time and no slope.
struct Sides {
    double left_time = 0;
    double right_time = 0;
    double left_slope = 0;
    double right_slope = 0;
    double left_weight = Key::plain_weight;
    double right_weight = Key::plain_weight;

    [[nodiscard]] bool is_end() const { return left_time == 0 || right_time == 0; }
};

/// A bias past 500 adds a slope of its own.
double excess_slope(double bias, double direction) {
    const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);
    return std::copysign(40 * excess * excess, direction);
}

double automatic_slope(const Sides& sides, std::uint32_t flags, double bias) {
    const bool is_biased = (flags & key_flags::time_independent) == 0;
    const bool never_overshoots = (flags & key_flags::clamp_progressive) != 0;
    const bool is_clamped = (flags & key_flags::clamp) != 0;
    const double left = sides.left_slope;
    const double right = sides.right_slope;
    if (sides.is_end()) {
        const bool is_flat = never_overshoots || (is_clamped && left + right == 0);
        return is_flat ? 0 : left + right + (is_biased ? excess_slope(bias, bias) : 0);
    }
    if ((is_clamped && left * right == 0) || (never_overshoots && left * right <= 0)) {
        return 0;
    }
    double slope = (left * sides.left_time + right * sides.right_time) / (sides.left_time + sides.right_time);
    if (is_biased) {
        slope = (left + right) / 2;
        const double pull = (bias > 0 ? right : left) - slope;
        slope += pull * std::abs(bias) / 100 + excess_slope(bias, std::abs(pull) > 1e-5 ? pull : bias);
    }
    if (never_overshoots) {
        // Neither handle may reach past the neighbouring key's value.
        const double steepest = std::min(std::abs(left) / sides.left_weight, std::abs(right) / sides.right_weight);
        return slope * left > 0 ? std::clamp(slope, -steepest, steepest) : 0;
    }
    return slope;
}

/// The slope of Kochanek and Bartels. `side` is -1 for the incoming one and 1 for the outgoing.
double tcb_slope(const Sides& sides, const Key& key, double side) {
    const double continuity = side * key.in_slope;
    return (sides.is_end() ? 1 : 0.5) * (1 - key.out_slope) *
           ((1 + key.tcb_bias) * (1 + continuity) * sides.left_slope +
            (1 - key.tcb_bias) * (1 - continuity) * sides.right_slope);
}

Sides sides_of(std::span<const Key> keys, std::size_t i, double ticks_a_second) {
    Sides sides{.right_weight = keys[i].out_weight};
    if (i > 0) {
        sides.left_time = keys[i].time - keys[i - 1].time;
        sides.left_slope = chord_slope(keys[i - 1], keys[i], ticks_a_second);
        sides.left_weight = keys[i - 1].in_weight;
    }
    if (i + 1 < keys.size()) {
        sides.right_time = keys[i + 1].time - keys[i].time;
        sides.right_slope = chord_slope(keys[i], keys[i + 1], ticks_a_second);
    }
    return sides;
}

} // namespace

void solve_tangents(std::span<Key> keys, double ticks_a_second) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        Key& key = keys[i];
        const bool is_tcb = (key.flags & key_flags::tcb) != 0;
        if ((key.flags & (key_flags::cubic | key_flags::constant)) != key_flags::cubic) {
            key.out_slope = key.in_slope = 0;
        } else if (is_tcb || (key.flags & key_flags::user) == 0) {
            const Sides sides = sides_of(keys, i, ticks_a_second);
            if (i > 0) {
                float& slope = keys[i - 1].in_slope;
                slope =
                    static_cast<float>(is_tcb ? tcb_slope(sides, key, -1) : automatic_slope(sides, key.flags, -slope));
            }
            key.out_slope = static_cast<float>(is_tcb ? tcb_slope(sides, key, 1)
                                                      : automatic_slope(sides, key.flags, key.out_slope));
            key.in_slope = is_tcb ? 0 : key.in_slope;
        }
    }
}

double Curve::at(double time) const {
    if (keys.empty()) {
        return value;
    }
    if (time < keys.front().time || time > keys.back().time) {
        return extrapolate(*this, time, time < keys.front().time);
    }
    return interpolate(*this, time);
}

void Curve::add_key_times(double start, double stop, Budget& budget, std::vector<double>& times) const {
    const double first = keys.front().time;
    const double period = keys.back().time - first;
    const auto cycles_within = [period](const Extrapolation& rule, double reach) {
        const double needed = rule.is_cyclic() ? std::max(std::ceil(reach / period), 0.0) : 0;
        return rule.cycles > 0 ? std::min<double>(needed, rule.cycles) : needed;
    };
    const double earlier = cycles_within(before, first - start);
    const double later = cycles_within(after, stop - keys.back().time);
    constexpr double numbers_a_time = 4;
    budget.spend((earlier + 1 + later) * static_cast<double>(keys.size()) * numbers_a_time);
    for (auto cycle = -static_cast<std::int64_t>(earlier); cycle <= static_cast<std::int64_t>(later); ++cycle) {
        const bool runs_back = (cycle < 0 ? before : after).mode == Extrapolation::mirror && cycle % 2 != 0;
        for (const Key& key : keys) {
            const double into = runs_back ? period - (key.time - first) : key.time - first;
            if (const double time = first + static_cast<double>(cycle) * period + into; time > start && time < stop) {
                times.push_back(time);
            }
        }
    }
}

} // namespace sinew::fbx
