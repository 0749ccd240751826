// Fixing, freeing and brushing weights. Lengths are shares of the character's size.
#include "geometry/triangle_tree.h"
#include "platform/fail.h"
#include "rigging/corrections/welded_surface.h"
#include "rigging/weights/field.h"

#include <sinew/animation.h>
#include <sinew/corrections.h>

#include <algorithm>
#include <cmath>

namespace sinew::rigging::corrections {
namespace {

using weights::Field;
using weights::Mixture;

constexpr struct {
    float furthest_place = 0.05F;   // From the surface. Beyond it, the place is of another mesh.
    float trusted = 0.5F;           // The share of its weight that a point must keep to say what its neighbours get.
    int filling_rounds = 12;        // Of smoothing, over what was filled in.
    std::size_t most_donors = 2000; // Points that are searched for a piece that has nothing left.
    int most_smoothing = 60;        // Rounds, for a dense mesh.
} changing;

using Points = std::vector<std::uint32_t>;

/// A scene's weights by welded point, with nodes for joints.
class Canvas {
public:
    Canvas(Scene& scene, const Transform& placement)
        : scene_(scene), placement_(placement), mesh_(weld_bind_pose(scene)), tree_(mesh_.soup),
          corners_(corners_by_vertex(mesh_.soup)), field_(mesh_.soup.points.size()) {
        if (scene.nodes.size() > std::numeric_limits<std::uint16_t>::max()) {
            fail(ErrorKind::limit, "the scene has too many nodes to correct its weights");
        }
        exchange(std::vector<bool>(field_.size()));
    }

    /// Returns why it was left out, or nothing.
    std::string_view apply(const WeightCorrection& correction) {
        const std::vector<Index> joints = joint_nodes(scene_);
        const auto named =
            std::ranges::find_if(joints, [&](Index node) { return scene_.nodes[node].name == correction.joint; });
        if (named == joints.end() && correction.change != WeightChange::smooth) {
            return "the skeleton has no such joint";
        }
        const std::vector<float> shares = shares_of(correction);
        Points touched;
        std::vector<bool> changed(field_.size());
        for (std::uint32_t point = 0; point < shares.size(); ++point) {
            changed[point] = shares[point] > 0 && field_[point].count > 0;
            touched.insert(touched.end(), changed[point] ? 1 : 0, point);
        }
        if (touched.empty()) {
            return "no skinned surface lies at its place";
        }
        Field wanted = field_;
        if (correction.change == WeightChange::smooth) {
            smooth(wanted, touched, smoothing_rounds(touched, correction));
        } else if (correction.change == WeightChange::fix || correction.change == WeightChange::add) {
            std::ranges::fill(wanted, weights::only(*named));
        } else if (!take_away(wanted, touched, *named, correction.change == WeightChange::keep_off)) {
            return "no other joint is left";
        }
        Mixture mixture;
        for (const std::uint32_t point : touched) {
            mixture.add(field_[point], 1 - shares[point]);
            mixture.add(wanted[point], shares[point]);
            field_[point] = mixture.take();
        }
        return exchange(changed) ? "" : "the joint is not in the skin of all that surface";
    }

private:
    /// Writes the points that have `changed` to the scene and reads all back, so that corrections give the same result
    /// in one call as in several. Returns whether each vertex could take its weights.
    bool exchange(const std::vector<bool>& changed) {
        Field read(field_.size());
        bool whole = true;
        auto point = mesh_.vertex_of.begin();
        for (const Node& node : scene_.nodes) {
            for (Primitive& primitive :
                 node.mesh == none ? std::span<Primitive>() : scene_.meshes[node.mesh].primitives) {
                for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex, ++point) {
                    if (node.skin != none) {
                        const std::vector<Index>& joints = scene_.skins[node.skin].joints;
                        whole &= !changed[*point] || write(field_[*point], joints, primitive, vertex);
                        read[*point] = by_node(vertex_weights(primitive, vertex), joints);
                    }
                }
            }
        }
        field_ = std::move(read);
        return whole;
    }

    static VertexWeights by_node(VertexWeights list, std::span<const Index> joints) {
        for (JointWeight& entry : list) {
            entry.joint = static_cast<std::uint16_t>(joints[entry.joint]);
        }
        return list;
    }

    static bool write(VertexWeights list, std::span<const Index> joints, Primitive& primitive, std::size_t vertex) {
        for (JointWeight& entry : list) {
            const auto slot = std::ranges::find(joints, entry.joint);
            if (slot == joints.end()) {
                return false;
            }
            entry.joint = static_cast<std::uint16_t>(slot - joints.begin());
        }
        set_influences(primitive, vertex, list, primitive.extra_influences.empty() ? 4 : 8);
        return true;
    }

    template <typename Visit>
    void each_neighbour(std::uint32_t point, const Visit& visit) const {
        for (const std::uint32_t corner : corners_[point]) {
            visit(mesh_.soup.triangles[corner / 3][(corner + 1) % 3]);
            visit(mesh_.soup.triangles[corner / 3][(corner + 2) % 3]);
        }
    }

    [[nodiscard]] float radius_of(const WeightCorrection& correction) const {
        return static_cast<float>(correction.radius * placement_.scale.x / mesh_.space.size);
    }

    /// For each point, how much of the change it takes.
    [[nodiscard]] std::vector<float> shares_of(const WeightCorrection& correction) const {
        std::vector<float> shares(field_.size());
        std::vector<bool> chosen(mesh_.pieces.count);
        for (glm::vec3 place : correction.places) {
            place = transform_point(to_affine(placement_), place);
            mesh_.space.enter({&place, 1});
            const SurfacePoint nearest = tree_.empty() ? SurfacePoint() : tree_.closest(place);
            if (!(nearest.distance <= changing.furthest_place)) {
                continue;
            }
            const Triangle& triangle = mesh_.soup.triangles[nearest.triangle];
            if (correction.change < WeightChange::add) {
                chosen[mesh_.pieces.of[triangle[0]]] = true;
            } else {
                dab(place, triangle, radius_of(correction), shares);
            }
        }
        for (std::size_t point = 0; point < shares.size(); ++point) {
            shares[point] = chosen[mesh_.pieces.of[point]] ? 1 : shares[point] * correction.strength;
        }
        return shares;
    }

    /// It spreads along edges, so it does not jump from a hand to the thigh beside it. On a coarse mesh it grows until
    /// it has a corner.
    void dab(const glm::vec3& place, const Triangle& start, float radius, std::vector<float>& shares) const {
        const auto distance = [&](std::uint32_t point) { return glm::distance(mesh_.soup.points[point], place); };
        radius = std::max({radius, 2 * std::min({distance(start[0]), distance(start[1]), distance(start[2])}), 1e-6F});
        std::vector<bool> seen(shares.size());
        for (Points open(start.begin(), start.end()); !open.empty();) {
            const std::uint32_t point = open.back();
            open.pop_back();
            if (!seen[point] && distance(point) < radius) {
                seen[point] = true;
                shares[point] = std::max(shares[point], 1 - glm::smoothstep(radius / 3, radius, distance(point)));
                each_neighbour(point, [&](std::uint32_t next) { open.push_back(next); });
            }
        }
    }

    /// Enough to blur over about half of the radius.
    [[nodiscard]] int smoothing_rounds(const Points& touched, const WeightCorrection& correction) const {
        glm::vec2 edges(1e-9F, 0);
        for (const std::uint32_t point : touched) {
            each_neighbour(point, [&](std::uint32_t next) {
                edges += glm::vec2(glm::distance(mesh_.soup.points[point], mesh_.soup.points[next]), 1);
            });
        }
        const float steps = 0.5F * radius_of(correction) * edges.y / edges.x;
        return static_cast<int>(std::clamp(steps * steps, 1.0F, static_cast<float>(changing.most_smoothing)));
    }

    [[nodiscard]] VertexWeights mean_around(const Field& field, std::uint32_t point) const {
        Mixture mixture;
        mixture.add(field[point], static_cast<float>(corners_[point].size() + 1));
        each_neighbour(point, [&](std::uint32_t next) { mixture.add(field[next], 1); });
        return mixture.take();
    }

    void smooth(Field& field, const Points& points, int rounds) const {
        Field means(points.size());
        for (int round = 0; round < rounds; ++round) {
            std::ranges::transform(points, means.begin(), [&](std::uint32_t p) { return mean_around(field, p); });
            for (std::size_t i = 0; i < points.size(); ++i) {
                field[points[i]] = means[i];
            }
        }
    }

    /// Gives each unknown point that is joined to a known one the weights of the nearest such, ring by ring.
    void flood(Field& field) const {
        std::vector<bool> reached(field.size());
        Points ring;
        for (std::uint32_t point = 0; point < field.size(); ++point) {
            reached[point] = field[point].count > 0;
            ring.insert(ring.end(), reached[point] ? 1 : 0, point);
        }
        while (!ring.empty()) {
            Points further;
            for (const std::uint32_t point : ring) {
                each_neighbour(point, [&](std::uint32_t next) {
                    further.insert(further.end(), reached[next] ? 0 : 1, next);
                    reached[next] = true;
                });
            }
            ring = std::move(further);
            smooth(field, ring, 1);
        }
    }

    /// Sets `field` at the `touched` points to what they would have without the joint. Returns whether any is left.
    bool take_away(Field& field, const Points& touched, Index joint, bool with_branch) const {
        std::vector<float> gone = with_branch ? branch_mask(scene_, joint) : std::vector<float>(scene_.nodes.size());
        gone[joint] = 1;
        Mixture mixture;
        Points known;
        for (std::uint32_t point = 0; point < field.size(); ++point) {
            float kept = 0;
            for (const JointWeight& entry : field[point]) {
                if (gone[entry.joint] == 0) {
                    kept += entry.weight;
                    mixture.add(entry.joint, entry.weight);
                }
            }
            const VertexWeights rest = mixture.take();
            field[point] = kept >= changing.trusted ? rest : VertexWeights();
            known.insert(known.end(), field[point].count > 0 ? 1 : 0, point);
        }
        Points filled = touched;
        std::erase_if(filled, [&](std::uint32_t point) { return field[point].count > 0; });
        flood(field);
        for (const std::uint32_t point : filled) {
            if (field[point].count == 0 && !known.empty()) {
                field[point] = field[nearest_of(known, point)];
            }
        }
        smooth(field, filled, changing.filling_rounds);
        return !known.empty();
    }

    [[nodiscard]] std::uint32_t nearest_of(const Points& donors, std::uint32_t point) const {
        const auto distance = [&](std::uint32_t other) {
            return glm::distance(mesh_.soup.points[other], mesh_.soup.points[point]);
        };
        std::uint32_t nearest = donors[0];
        for (std::size_t i = 0; i < donors.size(); i += donors.size() / changing.most_donors + 1) {
            nearest = distance(donors[i]) < distance(nearest) ? donors[i] : nearest;
        }
        return nearest;
    }

    Scene& scene_;
    Transform placement_;
    Welded mesh_;
    TriangleTree tree_;
    Groups corners_;
    Field field_;
};

} // namespace
} // namespace sinew::rigging::corrections

sinew::Warnings sinew::correct_weights(Scene& scene, std::span<const WeightCorrection> corrections,
                                       const Transform& placement) {
    for (const WeightCorrection& each : corrections) {
        const auto finite = [](const glm::vec3& place) { return std::isfinite(place.x + place.y + place.z); };
        if (!std::ranges::all_of(each.places, finite) || !(each.radius >= 0 && std::isfinite(each.radius)) ||
            !(each.strength >= 0 && each.strength <= 1)) {
            fail(ErrorKind::bad_argument, "a change of weights needs finite places, a radius from 0 up, and a strength "
                                          "from 0 to 1");
        }
    }
    Warnings warnings;
    if (corrections.empty()) {
        return warnings;
    }
    rigging::corrections::Canvas canvas(scene, placement);
    for (std::size_t i = 0; i < corrections.size(); ++i) {
        if (const std::string_view cause = canvas.apply(corrections[i]); !cause.empty()) {
            warn(warnings, WarningKind::unused, "change {} of the weights, for \"{}\", is left out: {}", i + 1,
                 corrections[i].joint, cause);
        }
    }
    return warnings;
}
