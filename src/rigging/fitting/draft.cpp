#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float same_place = 0.03F;      // Of the size, between a joint and its twin's image.
    float symmetric = 0.85F;       // The share of its depth that a chain's image must have to replace its twin.
    float hidden = 0.5F;           // Likewise, for a twin that the mesh does not show, such as one under a cape.
    float least_bend = 0.015F;     // Of the distance between a hinge's neighbours: about 3.5 degrees in all.
    float posed_bend = 0.12F;      // Likewise. From here on a bend is the pose's, whichever way it goes.
    float bone_tolerance = 0.008F; // Of a limb's length, between its middle line and its bones.
} drafting;

/// Whether a chain's image lies about as deep as it does.
bool fits_other_side(const Stance& stance, const Points& points, float least = drafting.symmetric) {
    float own = 0;
    float other = 0;
    for (const glm::vec3& point : evenly_spaced(points)) {
        if (const float depth = stance.depth(point); depth > 1) {
            own += 1;
            other += std::min(stance.depth(mirrored(point)) / depth, 1.0F);
        }
    }
    return other > least * own;
}

void make_alike(const Stance& stance, FoundPair& pair) {
    const std::size_t better = pair[0].points.empty() || (!pair[1].points.empty() && !pair[0].grounds.seen) ? 1 : 0;
    FoundChain& good = pair[better];
    FoundChain& poor = pair[1 - better];
    const auto alike = [&](const glm::vec3& a, const glm::vec3& b) {
        return glm::distance(a, b) < drafting.same_place * stance.shape->size;
    };
    const bool symmetric = fits_other_side(stance.sided(better), good.points);
    if (symmetric && std::ranges::equal(good.points, poor.points, alike)) {
        for (std::size_t i = 0; i < good.points.size(); ++i) {
            good.points[i] = poor.points[i] = (good.points[i] + poor.points[i]) / 2.0F;
        }
    } else if (poor.points.empty() || (symmetric && fits_other_side(stance.sided(1 - better), poor.points))) {
        poor = good;
    } else if (!poor.grounds.doubt.empty() && good.grounds.doubt.empty() &&
               fits_other_side(stance.sided(better), good.points, drafting.hidden)) {
        poor.points = good.points;
    }
}

} // namespace

Index Draft::add(ChainKind kind, BodySide side, Index anchor, const Points& points, bool goes_on) {
    Chain chain{.kind = kind, .side = side, .anchor = anchor};
    std::vector<Joint>& joints = body.skeleton.joints;
    for (const glm::vec3& point : points) {
        joints.push_back({.parent = chain.joints.empty() ? anchor : chain.joints.back(),
                          .position = side == BodySide::right ? mirrored(point) : point});
        chain.joints.push_back(body.skeleton.size() - 1);
    }
    if (goes_on) {
        chain.tip = body.skeleton.size();
    } else {
        chain.tip = chain.joints.back();
        chain.joints.pop_back();
        joints.back().use = JointUse::end;
    }
    body.chains.push_back(std::move(chain));
    grounds.emplace_back();
    return static_cast<Index>(body.chains.size() - 1);
}

void Draft::add_pair(const Stance& stance, ChainKind kind, Index anchor, FoundPair pair, std::string_view label) {
    make_alike(stance, pair);
    for (std::size_t side = 0; side < 2; ++side) {
        add(kind, side == 0 ? BodySide::left : BodySide::right, anchor, pair[side].points);
        body.chains.back().label = label;
        grounds.back() = pair[side].grounds;
    }
}

void Draft::add_spine(const Points& trunk, const Points& neck, const Points& head) {
    add(ChainKind::trunk, BodySide::middle, none, trunk, true);
    if (!neck.empty()) {
        add(ChainKind::neck, BodySide::middle, body.skeleton.size() - 1, neck, true);
    }
    add(ChainKind::head, BodySide::middle, body.skeleton.size() - 1, head);
}

Index Draft::nearest_joint(const glm::vec3& point, std::initializer_list<ChainKind> kinds) const {
    Index nearest = 0;
    float least = unbounded;
    for (const Chain& chain : body.chains) {
        const Joints joints = std::ranges::count(kinds, chain.kind) > 0 ? with_tip(chain) : Joints();
        for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
            const glm::vec3 start = glm::mix(body.skeleton.at(joints[i]), body.skeleton.at(joints[i + 1]), 0.25F);
            if (const float distance = glm::distance(start, point); distance < least) {
                least = distance;
                nearest = joints[i];
            }
        }
    }
    return nearest;
}

Polyline bones_of(const Body& body, const Chain& chain) {
    Polyline line;
    for (const Index joint : with_tip(chain)) {
        line.push_back(body.skeleton.at(joint));
    }
    return evenly_spaced(line);
}

Points spread_along(const Polyline& line, float from, float to, int bones) {
    Points points;
    for (int i = 0; i <= bones; ++i) {
        points.push_back(point_at(line, glm::mix(from, to, static_cast<float>(i) / static_cast<float>(bones))));
    }
    return points;
}

int bones_for(float length, float bone, int least, int most) {
    return std::clamp(static_cast<int>(std::lround(length / bone)), least, most);
}

Points bones_along(const Polyline& line, std::initializer_list<float> shares, float spread) {
    const float length = last_position(line);
    std::vector<CornerPrior> priors;
    for (const float share : shares) {
        priors.push_back({share * length, spread * length});
    }
    Points points{line.front()};
    for (const float position : find_corners(line, priors, drafting.bone_tolerance * length + 0.2F)) {
        points.push_back(point_at(line, position));
    }
    points.push_back(line.back());
    return points;
}

void pre_bend(Points& points, std::size_t hinge, const glm::vec3& way) {
    const glm::vec3 span = points[hinge + 1] - points[hinge - 1];
    const glm::vec3 offset = across(points[hinge] - points[hinge - 1], unit(span));
    const glm::vec3 outward = unit(across(way, unit(span)));
    if (glm::length(offset) < drafting.posed_bend * glm::length(span)) {
        points[hinge] += outward * std::max(drafting.least_bend * glm::length(span) - glm::dot(offset, outward), 0.0F);
    }
}

Polyline centred(const Stance& stance, Polyline line) {
    for (glm::vec3& point : line) {
        point = stance.to_grid(point);
    }
    return stance.from_grid(sinew::centred(stance.shape->volume, line));
}

} // namespace sinew::rigging::fitting
