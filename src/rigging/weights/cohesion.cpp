// Each piece gets its weights for reasons of its own, so two that touch may part when the body moves. Here the pieces
// are put together again, the smaller group giving way to the larger. Gaps are estimates for trial bends.
#include "rigging/weights/heat.h"

#include "geometry/point_grid.h"

#include <algorithm>
#include <map>

namespace sinew::rigging::weights {
namespace {

/// A vertex of one piece at a place on another.
struct Touch {
    std::uint32_t vertex = 0;
    std::uint32_t other = 0; ///< The nearest vertex of that other piece.
    SurfacePoint pierced{};  ///< Where an edge from the vertex passes through it, if no vertex of it is near.
    float gap = 0;           ///< That opens in the trial.
};

/// How far each joint is bent in the trial.
std::vector<float> trial_angles(const Body& body) {
    std::vector<float> angles(body.skeleton.joints.size(), tuning::cohesion::back_bend);
    for (const Chain& chain : body.chains) {
        for (const Index joint : chain.joints) {
            if (chain.kind > ChainKind::head && chain.kind != ChainKind::eye && joint != chain.limb.girdle) {
                angles[joint] = tuning::cohesion::limb_bend;
            }
        }
    }
    return angles;
}

class Mender {
public:
    Mender(const BindInputs& character, Field& field, std::vector<std::uint32_t>& rigid)
        : character_(character), surface_(character.surface), field_(field), rigid_(rigid),
          angles_(trial_angles(character.body)), shares_(angles_.size()), fleshy_(surface_.pieces.count) {
        for (std::size_t i = 0; i < character.bones.size(); ++i) {
            for (const std::vector<std::uint32_t>& holders : character.enclosure.holders[i]) {
                for (const std::uint32_t piece : holders) {
                    fleshy_[piece] = fleshy_[piece] || character.bones[i].kind != ChainKind::loose;
                }
            }
        }
        find_near_vertices();
        near_touches_ = touches_.size();
        find_piercings();
        measure_gaps();
    }

    /// Mends the groups that touch a larger one and come away from it. Returns whether it changed any.
    bool mend() {
        const bool changed = mend_groups(touches_) || mend_groups(std::span(touches_).first(near_touches_));
        if (changed) {
            measure_gaps();
        }
        return changed;
    }

    /// The joint that most moves what still comes away, or `none` where that is little. A piece that only grazes
    /// another, with no vertex near it, is not seen to belong there.
    [[nodiscard]] Index adrift_joint() {
        const Grouping at_rest =
            group(std::span(touches_).first(near_touches_), std::numeric_limits<float>::infinity());
        const Grouping moving = group(touches_, tuning::cohesion::doubtful_gap);
        float area = 0;
        float whole = 0;
        for (std::uint32_t vertex = 0; vertex < field_.size(); ++vertex) {
            whole += surface_.areas[vertex];
            if (at_rest.is_main(piece_of(vertex)) && !moving.is_main(piece_of(vertex))) {
                area += surface_.areas[vertex];
                mixture_.add(field_[vertex], surface_.areas[vertex]);
            }
        }
        const VertexWeights mean = mixture_.take();
        return area > tuning::cohesion::doubtful_area * whole ? mean.slots[0].joint : none;
    }

private:
    /// Of the pieces.
    struct Grouping : Labels {
        std::vector<float> areas{};
        std::uint32_t main = 0; ///< The largest.

        [[nodiscard]] bool is_main(std::uint32_t piece) const { return of[piece] == main; }
    };

    [[nodiscard]] std::uint32_t piece_of(std::uint32_t vertex) const { return surface_.pieces.of[vertex]; }

    void find_near_vertices() {
        PointGrid grid(surface_.points, tuning::cohesion::touching);
        const auto largest =
            static_cast<std::uint32_t>(std::ranges::max_element(surface_.piece_areas) - surface_.piece_areas.begin());
        for (std::uint32_t vertex = 0; vertex < field_.size(); ++vertex) {
            grid.add(vertex);
        }
        std::vector<std::uint32_t> met;
        const auto is_new = [&](std::uint32_t other) { return std::ranges::count(met, piece_of(other)) == 0; };
        for (std::uint32_t vertex = 0; vertex < field_.size(); ++vertex) {
            met.assign(1, piece_of(vertex));
            while (met[0] != largest && met.size() <= tuning::cohesion::most_neighbours) {
                const std::uint32_t other = grid.nearest(surface_.points[vertex], tuning::cohesion::touching, is_new);
                if (other == no_index) {
                    break;
                }
                touches_.push_back({vertex, other});
                met.push_back(piece_of(other));
            }
        }
    }

    void find_piercings() {
        std::vector<Crossing> crossings;
        for_each_edge(surface_, [&](std::uint32_t a, std::uint32_t b) {
            const float length = glm::distance(surface_.points[a], surface_.points[b]);
            if (a > b || length < 2 * tuning::cohesion::touching) {
                return;
            }
            character_.tree.crossings(surface_.points[a], surface_.points[b], crossings);
            for (const Crossing& crossing : crossings) {
                if (const std::uint32_t other = surface_.triangles[crossing.triangle][0];
                    piece_of(other) != piece_of(a)) {
                    touches_.push_back({2 * crossing.distance < length ? a : b, other, crossing});
                }
            }
        });
    }

    [[nodiscard]] VertexWeights beyond(const Touch& touch) {
        if (touch.pierced.triangle == no_index) {
            return field_[touch.other];
        }
        mixture_.add(surface_, field_, touch.pierced);
        return mixture_.take();
    }

    /// The most that bending one joint parts two things at `place` by. A joint moves its own share and those below it.
    float gap_between(const VertexWeights& a, const VertexWeights& b, const glm::vec3& place) {
        const Skeleton& skeleton = character_.body.skeleton;
        const auto climb = [&](const auto& visit) {
            for (const auto& [weights, sign] : {std::pair(&a, 1.0F), std::pair(&b, -1.0F)}) {
                for (const JointWeight& entry : *weights) {
                    for (Index joint = entry.joint; joint != none; joint = skeleton[joint].parent) {
                        visit(joint, sign * entry.weight);
                    }
                }
            }
        };
        float gap = 0;
        climb([&](Index joint, float weight) { shares_[joint] += weight; });
        climb([&](Index joint, float) {
            gap = std::max(gap, std::abs(shares_[joint]) * angles_[joint] * glm::distance(place, skeleton.at(joint)));
            shares_[joint] = 0;
        });
        return gap;
    }

    void measure_gaps() {
        for (Touch& touch : touches_) {
            const bool pierces = touch.pierced.triangle != no_index;
            touch.gap = gap_between(field_[touch.vertex], beyond(touch),
                                    pierces ? place_of(surface_, touch.pierced) : surface_.points[touch.vertex]);
        }
    }

    [[nodiscard]] Grouping group(std::span<const Touch> touches, float widest) const {
        DisjointSets sets(surface_.pieces.count);
        for (const Touch& touch : touches) {
            sets.join(piece_of(touch.vertex), piece_of(touch.gap <= widest ? touch.other : touch.vertex));
        }
        Grouping groups{sets.labels()};
        std::vector<float>& areas = groups.areas;
        areas.resize(groups.count);
        for (std::size_t piece = 0; piece < groups.of.size(); ++piece) {
            areas[groups.of[piece]] += surface_.piece_areas[piece];
        }
        groups.main = static_cast<std::uint32_t>(std::ranges::max_element(areas) - areas.begin());
        return groups;
    }

    /// With only the `touches` between near vertices, a piece that is sunk into the next is pinned at its rim too.
    bool mend_groups(std::span<const Touch> touches) {
        const Grouping groups = group(touches, tuning::cohesion::widest_gap);
        std::map<std::uint32_t, std::vector<Touch>> parting; // Each from the smaller group's side.
        for (const Touch& touch : touches) {
            const std::uint32_t a = groups.of[piece_of(touch.vertex)];
            const std::uint32_t b = groups.of[piece_of(touch.other)];
            if (std::pair(groups.areas[a], a) < std::pair(groups.areas[b], b)) {
                parting[a].push_back(touch);
            } else if (a != b) {
                parting[b].push_back({touch.other, touch.vertex, {}, touch.gap});
            }
        }
        const Groups members(groups.of, groups.count);
        bool changed = false;
        for (const auto& [label, own] : parting) {
            if (touches.size() == touches_.size() && is_trinket(members[label])) {
                carry(members[label], own);
                changed = true;
            } else if (const Touch& best = *std::ranges::min_element(own, {}, &Touch::gap);
                       best.gap < tuning::cohesion::widest_mended &&
                       character_.stuffs[piece_of(best.vertex)] < Stuff::hard) {
                pin(best);
                changed = true;
            }
        }
        return changed;
    }

    /// Whether the pieces are small, and no part of a limb or the trunk.
    [[nodiscard]] bool is_trinket(std::span<const std::uint32_t> pieces) const {
        return std::ranges::all_of(pieces, [this](std::uint32_t piece) {
            return !fleshy_[piece] && surface_.piece_sizes[piece] < tuning::cohesion::largest_carried;
        });
    }

    /// The pieces move as one, with the part of the body that they touch most.
    void carry(std::span<const std::uint32_t> pieces, std::span<const Touch> touches) {
        Mixture held;
        for (const Touch& touch : touches) {
            held.add(beyond(touch), 1);
        }
        const Index joint = held.take().slots[0].joint;
        for (const Touch& touch : touches) {
            const VertexWeights weights = beyond(touch);
            held.add(weights, weights.slots[0].joint == joint ? 1.0F : 0.0F);
        }
        const VertexWeights mean = held.take();
        for (const std::uint32_t piece : pieces) {
            for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
                field_[vertex] = mean.count > 0 ? mean : only(joint);
            }
            if (std::ranges::count(rigid_, piece) == 0) {
                rigid_.push_back(piece);
            }
        }
    }

    /// The piece gives around the touch, just enough to stay there.
    void pin(const Touch& touch) {
        const VertexWeights target = beyond(touch);
        const float pull = 1 - tuning::cohesion::pinned_gap / touch.gap;
        const float reach = tuning::cohesion::pin_reach * touch.gap;
        for (const std::uint32_t vertex : surface_.piece_vertices[piece_of(touch.vertex)]) {
            const float distance = glm::distance(surface_.points[vertex], surface_.points[touch.vertex]);
            const float share = pull * (1 - ramp(0, reach, distance));
            mixture_.add(target, share);
            mixture_.add(field_[vertex], 1 - share);
            field_[vertex] = mixture_.take();
        }
        std::erase(rigid_, piece_of(touch.vertex));
    }

    const BindInputs& character_;
    const Surface& surface_;
    Field& field_;
    std::vector<std::uint32_t>& rigid_;
    std::vector<float> angles_;
    std::vector<float> shares_; ///< For each joint, and zero between calls.
    std::vector<bool> fleshy_;  ///< For each piece, whether it holds a bone that is not loose.
    std::vector<Touch> touches_;
    std::size_t near_touches_ = 0; ///< So many of those are between near vertices, and come first.
    Mixture mixture_;
};

} // namespace

Index keep_together(const BindInputs& character, Field& field, std::vector<std::uint32_t>& rigid) {
    if (character.surface.pieces.count < 2) {
        return none;
    }
    Mender mender(character, field, rigid);
    for (int round = 0; round < tuning::cohesion::rounds; ++round) {
        if (!mender.mend()) {
            break;
        }
    }
    return mender.adrift_joint();
}

} // namespace sinew::rigging::weights
