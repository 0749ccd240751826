#include "geometry/polyline.h"

#include "geometry/rotations.h"

namespace sinew {
namespace {

/// The sum, over each unit of length, of the squared distance from the chord.
float chord_error(const Polyline& line, float from, float to) {
    constexpr int samples = 6;
    const glm::vec3 start = point_at(line, from);
    const glm::vec3 along = chord(line, from, to);
    float sum = 0;
    for (int i = 0; i < samples; ++i) {
        const float share = (static_cast<float>(i) + 0.5F) / samples;
        const glm::vec3 off = across(point_at(line, glm::mix(from, to, share)) - start, along);
        sum += glm::dot(off, off);
    }
    return sum * (to - from) / samples;
}

} // namespace

glm::vec3 point_at(const Polyline& line, float position) {
    const float clamped = position > 0 ? std::min(position, last_position(line)) : 0.0F;
    const auto before = static_cast<std::size_t>(clamped);
    return glm::mix(line[before], line[std::min(before + 1, line.size() - 1)], clamped - std::floor(clamped));
}

glm::vec3 chord(const Polyline& line, float from, float to) {
    return unit_or(point_at(line, to) - point_at(line, from), upward);
}

Polyline stretch_of(const Polyline& line, float from, float to) {
    from = std::clamp(from, 0.0F, last_position(line));
    to = std::clamp(to, 0.0F, last_position(line));
    Polyline part;
    for (int i = 0; static_cast<float>(i) <= std::abs(to - from) + 0.5F; ++i) {
        part.push_back(point_at(line, from + std::copysign(static_cast<float>(i), to - from)));
    }
    return part;
}

Polyline joined(Polyline first, const Polyline& second) {
    first.insert(first.end(), second.begin(), second.end());
    return evenly_spaced(first);
}

void relax(Polyline& line, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        glm::vec3 before = line.front();
        for (std::size_t i = 1; i + 1 < line.size(); ++i) {
            const glm::vec3 here = line[i];
            line[i] = (before + here + line[i + 1]) / 3.0F;
            before = here;
        }
    }
}

Polyline evenly_spaced(const Polyline& line) {
    Polyline even{line.front()};
    float next = 1;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const float step = glm::distance(line[i - 1], line[i]);
        while (next <= step) {
            even.push_back(glm::mix(line[i - 1], line[i], next / step));
            next += 1;
        }
        next -= step;
    }
    if (next < 0.5F) {
        even.push_back(line.back());
    }
    return even;
}

float nearest_position(const Polyline& line, const glm::vec3& point) {
    float least = std::numeric_limits<float>::max();
    std::size_t nearest = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (const float squared = glm::dot(line[i] - point, line[i] - point); squared < least) {
            least = squared;
            nearest = i;
        }
    }
    return static_cast<float>(nearest);
}

float distance_to(const Polyline& line, const glm::vec3& point) {
    return glm::distance(point_at(line, nearest_position(line, point)), point);
}

std::vector<float> find_corners(const Polyline& line, std::span<const CornerPrior> priors, float tolerance) {
    constexpr int choices = 21;    // For each corner,
    constexpr float widest = 2.5F; // up to so many spreads from its expected position.
    struct Way {
        std::vector<float> positions;
        float cost = 0;
    };
    const float length = last_position(line);
    const float weight = 1 / (tolerance * tolerance * std::max(length, 1.0F));
    std::vector<Way> ways{{{0.0F}, 0}};
    const auto best_way_to = [&](float position) {
        const Way* best = &ways.front();
        float least = std::numeric_limits<float>::max();
        for (const Way& way : ways) {
            const float from = way.positions.back();
            if (const float cost = way.cost + weight * chord_error(line, from, position);
                from < position && cost < least) {
                least = cost;
                best = &way;
            }
        }
        Way longer{best->positions, least};
        longer.positions.push_back(position);
        return longer;
    };
    for (const CornerPrior& prior : priors) {
        std::vector<Way> next;
        for (int i = 0; i < choices; ++i) {
            const float spreads = widest * (2 * static_cast<float>(i) / (choices - 1) - 1);
            next.push_back(best_way_to(prior.position + spreads * prior.spread));
            next.back().cost += spreads * spreads;
        }
        ways = std::move(next);
    }
    const Way whole = best_way_to(length);
    return {whole.positions.begin() + 1, whole.positions.end() - 1};
}

} // namespace sinew
