// The weights say roughly where a limb ends. Its border is drawn into the nearest crease by a minimum cut, after Katz
// and Tal 2003, and is fused wherever it then runs in a crease close to the bone, far from the limb's root.
#include "rigging/parting/seams.h"

#include "rigging/parting/min_cut.h"
#include "rigging/parting/tuning.h"

#include <map>

namespace sinew::rigging::parting {
namespace {

/// The skin on one side of an edge.
struct Bank {
    glm::vec3 normal{0.0F};
    glm::vec3 centre{0.0F};
    std::uint32_t paint = 0;
};

class SeamFinder {
public:
    SeamFinder(const WeldedSkin& skin, const LimbAxis& limb)
        : skin_(skin), limb_(limb), pieces_(connected_pieces(skin)), visits_(skin.triangles.size(), no_index) {
        for (const Triangle& triangle : skin.triangles) {
            float share = 0;
            for (const std::uint32_t point : triangle) {
                share += limb.own_share(skin.weights[point]) / 3;
            }
            shares_.push_back(share);
            on_limb_.push_back(share > 0.5F);
        }
    }

    Seams find() {
        absorb_islands();
        const std::vector<Seam> rough = candidates();
        if (rough.empty()) {
            return {};
        }
        draw_into_creases(rough);
        absorb_islands();
        Seams seams{on_limb_};
        std::vector<bool> cut(skin_.twins.size());
        for (Seam& seam : candidates()) {
            if (inspect(seam)) {
                for (const std::uint32_t edge : seam.edges) {
                    cut[edge] = true;
                }
                seams.fused.push_back(std::move(seam));
            }
        }
        for (std::uint32_t edge = 0; edge < cut.size(); ++edge) {
            if (is_border(edge) && !cut[edge]) {
                seams.root.insert(seams.root.end(), {place(edge), skin_.points[skin_.end(edge)]});
            }
        }
        return seams;
    }

private:
    [[nodiscard]] const glm::vec3& place(std::uint32_t edge) const { return skin_.points[skin_.start(edge)]; }
    [[nodiscard]] std::uint32_t piece(std::size_t face) const { return pieces_.of[skin_.triangles[face][0]]; }
    [[nodiscard]] glm::vec3 middle(std::size_t face) const { return centroid(skin_, skin_.triangles[face]); }

    [[nodiscard]] bool is_border(std::uint32_t edge) const {
        return on_limb_[edge / 3] && skin_.twins[edge] != no_index && !on_limb_[skin_.twins[edge] / 3];
    }

    template <typename Visit>
    void for_each_neighbour(std::uint32_t face, const Visit& visit) const {
        for (std::uint32_t edge = 3 * face; edge < 3 * face + 3; ++edge) {
            if (skin_.twins[edge] != no_index) {
                visit(skin_.twins[edge] / 3, edge);
            }
        }
    }

    /// In each piece, only the largest patch of each side, and a base, may be cut from the other. So nothing falls off.
    void absorb_islands() {
        DisjointSets sets(on_limb_.size());
        for (std::uint32_t face = 0; face < on_limb_.size(); ++face) {
            for_each_neighbour(face, [&](std::uint32_t other, std::uint32_t) {
                if (other < face && on_limb_[face] == on_limb_[other]) {
                    sets.join(face, other);
                }
            });
        }
        const Labels patches = sets.labels();
        std::vector<float> areas(patches.count);
        std::vector<bool> bases(patches.count);
        std::array largest{std::vector<float>(pieces_.count), std::vector<float>(pieces_.count)};
        for (std::size_t face = 0; face < on_limb_.size(); ++face) {
            const std::uint32_t patch = patches.of[face];
            areas[patch] += skin_.area(face);
            bases[patch] = bases[patch] || limb_.base_share(skin_.weights[skin_.triangles[face][0]]) > 0.5F;
            float& most = largest[on_limb_[face] ? 1 : 0][piece(face)];
            most = std::max(most, areas[patch]);
        }
        stranded_.assign(on_limb_.size(), false);
        for (std::size_t face = 0; face < on_limb_.size(); ++face) {
            const float area = areas[patches.of[face]];
            if (area < largest[on_limb_[face] ? 1 : 0][piece(face)] && (on_limb_[face] || !bases[patches.of[face]])) {
                stranded_[face] = area > tuning::seam::largest_island * largest[1][piece(face)];
                on_limb_[face] = on_limb_[face] == stranded_[face];
            }
        }
    }

    /// The border's next edge, by turning through the limb's triangles around the end of this one.
    [[nodiscard]] std::uint32_t border_after(std::uint32_t edge) const {
        edge = WeldedSkin::next(edge);
        while (skin_.twins[edge] != no_index && !is_border(edge)) {
            edge = WeldedSkin::next(skin_.twins[edge]);
        }
        return skin_.twins[edge] == no_index ? no_index : edge;
    }

    /// The closed loops of the limb's border.
    [[nodiscard]] std::vector<std::vector<std::uint32_t>> loops() const {
        std::vector<std::vector<std::uint32_t>> found;
        std::vector<bool> seen(skin_.twins.size());
        for (std::uint32_t first = 0; first < seen.size(); ++first) {
            if (seen[first] || !is_border(first) || stranded_[first / 3] || stranded_[skin_.twins[first] / 3]) {
                continue;
            }
            std::vector<std::uint32_t> loop;
            std::uint32_t edge = first;
            for (; edge != no_index && !seen[edge]; edge = border_after(edge)) {
                seen[edge] = true;
                loop.push_back(edge);
            }
            if (edge == first) {
                found.push_back(std::move(loop));
            }
        }
        return found;
    }

    /// Each loop that does not come near the limb's root, and the stretches of the others that lead far from it.
    [[nodiscard]] std::vector<Seam> candidates() const {
        std::map<std::uint32_t, float> firsts; // For each piece, where its border begins along the limb.
        for (std::uint32_t edge = 0; edge < skin_.twins.size(); ++edge) {
            if (is_border(edge)) {
                const float along = limb_.station(place(edge)).along;
                float& first = firsts.try_emplace(piece(edge / 3), along).first->second;
                first = std::min(first, along);
            }
        }
        std::vector<Seam> seams;
        for (std::vector<std::uint32_t>& loop : loops()) {
            const auto along = [this](std::uint32_t edge) { return limb_.station(place(edge)).along; };
            std::rotate(loop.begin(), std::ranges::min_element(loop, {}, along), loop.end());
            const float first = firsts.at(piece(loop[0] / 3));
            const float root_end = limb_.root_end(first);
            if (along(loop[0]) > (first + root_end) / 2) {
                if (loop.size() >= tuning::seam::fewest_edges) {
                    seams.push_back({std::move(loop), true});
                }
                continue;
            }
            Seam slit;
            float furthest = 0;
            loop.push_back(loop[0]);
            for (const std::uint32_t edge : loop) {
                if (along(edge) > root_end) {
                    slit.edges.push_back(edge);
                    furthest = std::max(furthest, along(edge));
                    continue;
                }
                if (furthest > root_end + limb_.shortest_slit() && slit.edges.size() > tuning::root::fewest_edges) {
                    slit.edges.pop_back();
                    seams.push_back(slit);
                }
                slit = {};
                furthest = 0;
            }
        }
        return seams;
    }

    /// The triangles near the seams, and each one's position among them or `no_index`.
    [[nodiscard]] std::vector<std::uint32_t> band_around(std::span<const Seam> seams,
                                                         std::vector<std::uint32_t>& nodes) const {
        std::vector<std::uint32_t> band;
        std::vector<glm::vec4> balls; // Around the place on a seam from which each was reached.
        const auto add = [&](std::uint32_t face, glm::vec4 ball) {
            if (nodes[face] == no_index && glm::distance(middle(face), glm::vec3(ball)) < ball.w) {
                nodes[face] = static_cast<std::uint32_t>(band.size());
                band.push_back(face);
                balls.push_back(ball);
            }
        };
        for (const Seam& seam : seams) {
            for (const std::uint32_t edge : seam.edges) {
                const glm::vec4 ball(place(edge), tuning::cut::band * limb_.radius_at(place(edge)));
                add(edge / 3, ball);
                add(skin_.twins[edge] / 3, ball);
            }
        }
        for (std::size_t i = 0; i < band.size(); ++i) {
            for_each_neighbour(band[i], [&](std::uint32_t other, std::uint32_t) { add(other, balls[i]); });
        }
        return band;
    }

    void draw_into_creases(std::span<const Seam> seams) {
        std::vector<glm::vec3> normals(skin_.points.size(), glm::vec3(0));
        for (const Triangle& triangle : skin_.triangles) {
            for (const std::uint32_t point : triangle) {
                normals[point] += area_vector(skin_, triangle);
            }
        }
        const auto cost = [&](std::uint32_t edge, float radius) {
            const std::uint32_t a = skin_.end(WeldedSkin::next(edge));
            const std::uint32_t b = skin_.end(WeldedSkin::next(skin_.twins[edge]));
            const glm::vec3 way = skin_.points[a] - skin_.points[b];
            const float concave = glm::dot(unit(normals[b]) - unit(normals[a]), way) / (glm::dot(way, way) + 1e-20F);
            return skin_.length(edge) *
                   std::max(1 / (1 + tuning::cut::crease * radius * std::max(concave, 0.0F)), tuning::cut::cheapest);
        };
        std::vector<std::uint32_t> nodes(on_limb_.size(), no_index);
        const std::vector<std::uint32_t> band = band_around(seams, nodes);
        std::vector<float> leanings;
        std::vector<Bond> bonds;
        for (const std::uint32_t face : band) {
            const float radius = limb_.radius_at(middle(face));
            float leaning = tuning::cut::loyalty * (2 * shares_[face] - 1) * skin_.area(face) / radius;
            for_each_neighbour(face, [&](std::uint32_t other, std::uint32_t edge) {
                if (nodes[other] == no_index) {
                    leaning += on_limb_[other] ? cost(edge, radius) : -cost(edge, radius);
                } else if (other < face) {
                    bonds.push_back({nodes[face], nodes[other], cost(edge, radius)});
                }
            });
            leanings.push_back(leaning);
        }
        const std::vector<bool> sides = min_cut(leanings, bonds);
        for (std::size_t i = 0; i < band.size(); ++i) {
            on_limb_[band[i]] = sides[i];
        }
    }

    /// On the side of the edge's own triangle.
    Bank bank_of(std::uint32_t edge, float width) {
        const glm::vec3 from = (place(edge) + skin_.points[skin_.end(edge)]) / 2.0F;
        std::vector<std::uint32_t> faces{edge / 3};
        visits_[edge / 3] = ++visit_;
        Bank bank;
        float area = 1e-20F;
        for (std::size_t i = 0; i < faces.size(); ++i) {
            bank.normal += area_vector(skin_, skin_.triangles[faces[i]]);
            bank.centre += skin_.area(faces[i]) * (middle(faces[i]) - from);
            area += skin_.area(faces[i]);
            for_each_neighbour(faces[i], [&](std::uint32_t other, std::uint32_t) {
                if (visits_[other] != visit_ && on_limb_[other] == on_limb_[edge / 3] &&
                    glm::distance(middle(other), from) < width) {
                    visits_[other] = visit_;
                    faces.push_back(other);
                }
            });
        }
        bank.centre = from + bank.centre / area;
        const glm::vec3 inland = glm::mix(from, bank.centre, 2.0F); // In the crease, colours mix and darken.
        float least = std::numeric_limits<float>::infinity();
        for (const std::uint32_t face : faces) {
            for (std::size_t i = 0; i < 3; ++i) {
                if (const float gap = glm::distance(skin_.points[skin_.triangles[face][i]], inland); gap < least) {
                    least = gap;
                    bank.paint = skin_.faces[face].paints[i];
                }
            }
        }
        return bank;
    }

    /// Whether two things touch along the seam. Fills in the rest of it.
    bool inspect(Seam& seam) {
        const std::size_t stride = seam.edges.size() / tuning::seam::most_samples + 1;
        float length = 0;
        float crease = 0;
        float excess = 0;  // Of its distance from the bone.
        float natural = 0; // Its length between a thigh and the trunk, which may be a belly's fold.
        float on_legs = 0;
        float around = 0; // In turns about the limb.
        float flat = 0;   // The turns since it last lay in a crease.
        for (std::size_t i = 0; i < seam.edges.size(); i += stride) {
            const std::uint32_t edge = seam.edges[i];
            const Station at = limb_.station(place(edge));
            const float radius = limb_.radius(at);
            const Bank own = bank_of(edge, tuning::seam::bank * radius);
            const Bank other = bank_of(skin_.twins[edge], tuning::seam::bank * radius);
            seam.paints.insert(seam.paints.end(), stride, {own.paint, other.paint});

            const float step = skin_.length(edge);
            const bool concave = glm::dot(unit(own.normal) - unit(other.normal), own.centre - other.centre) < 0;
            const float furthest = limb_.is_leg() ? tuning::seam::furthest_on_leg : tuning::seam::furthest_on_arm;
            const VertexWeights& beyond = skin_.weights[skin_.end(WeldedSkin::next(skin_.twins[edge]))];
            const bool on_leg = limb_.is_leg() && limb_.leg_share(beyond) > (1 - limb_.own_share(beyond)) / 2;
            length += step;
            const float angle = angle_between(own.normal, other.normal) * (concave ? 1.0F : -1.0F);
            const float turns = static_cast<float>(stride) * step / (2 * pi * radius);
            crease += step * angle;
            around += turns;
            flat = angle < tuning::seam::least_crease ? flat + turns : 0;
            seam.through_flesh = seam.through_flesh || flat > tuning::seam::longest_flat;
            excess += at.along < limb_.ankle() ? step * (at.distance / radius - furthest) : 0.0F;
            natural += limb_.is_leg() && !on_leg && at.along < limb_.knee() ? step : 0.0F;
            on_legs += on_leg ? step : 0.0F;
        }
        seam.between_legs = 2 * on_legs > length;
        if (seam.closed && around < tuning::seam::thin_bridge) {
            seam.through_flesh = false;
            return true;
        }
        return crease > tuning::seam::least_crease * length && (seam.closed || excess <= 0) && 2 * natural < length;
    }

    const WeldedSkin& skin_;
    const LimbAxis& limb_;
    Labels pieces_;
    std::vector<float> shares_; ///< For each triangle, of its weights that are the limb's.
    std::vector<bool> on_limb_;
    std::vector<bool> stranded_; ///< For each triangle, whether a cut around its patch would leave it hanging.
    std::vector<std::uint32_t> visits_;
    std::uint32_t visit_ = 0;
};

} // namespace

Seams find_seams(const WeldedSkin& skin, const LimbAxis& limb) {
    return SeamFinder(skin, limb).find();
}

} // namespace sinew::rigging::parting
