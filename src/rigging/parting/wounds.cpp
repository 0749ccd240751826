#include "rigging/parting/wounds.h"

#include "rigging/parting/tuning.h"

#include <map>
#include <set>

namespace sinew::rigging::parting {
namespace {

using weights::Mixture;

struct RimPoint {
    std::uint32_t point = 0;
    std::uint32_t vertex = 0;
    std::uint32_t paint = 0;
};

/// In the order that winds its triangles outwards. A slit's last edge, back to the start, is the new armpit.
using Rim = std::vector<RimPoint>;

/// The limb's side of a seam, or the other.
Rim rim_of(const WeldedSkin& skin, const Seam& seam, bool of_limb) {
    Rim rim;
    const auto add = [&](std::uint32_t corner, std::size_t i) {
        rim.push_back(
            {skin.start(corner), skin.faces[corner / 3].vertices[corner % 3], seam.paints[i][of_limb ? 0 : 1]});
    };
    for (std::size_t i = 0; i < seam.edges.size(); ++i) {
        add(of_limb ? seam.edges[i] : WeldedSkin::next(skin.twins[seam.edges[i]]), i);
    }
    if (!seam.closed) {
        add(of_limb ? WeldedSkin::next(seam.edges.back()) : skin.twins[seam.edges.back()], seam.edges.size() - 1);
    }
    if (of_limb) {
        std::ranges::reverse(rim);
    }
    return rim;
}

/// Triangles of positions on the rim. Clipping the ear with the shortest base first sews a long wound across.
std::vector<Triangle> clip_ears(const WeldedSkin& skin, const Rim& rim) {
    const auto count = static_cast<std::uint32_t>(rim.size());
    const auto at = [&](std::uint32_t i) { return skin.points[rim[i].point]; };
    std::vector<Triangle> ears;
    glm::vec3 outwards(0);
    for (std::uint32_t i = 0; i < count; ++i) {
        ears.push_back({(i + count - 1) % count, i, (i + 1) % count});
        outwards += glm::cross(at(i) - at(0), at(ears[i][2]) - at(0));
    }
    std::vector<float> costs(count);
    std::set<std::pair<float, std::uint32_t>> queue;
    const auto update = [&](std::uint32_t i) {
        const glm::vec3 base = at(ears[i][2]) - at(ears[i][0]);
        const bool folded = glm::dot(glm::cross(at(i) - at(ears[i][0]), base), outwards) < 0;
        queue.erase({costs[i], i});
        costs[i] = glm::length(base) * (folded ? tuning::wound::folded_ear : 1.0F);
        queue.emplace(costs[i], i);
    };
    for (std::uint32_t i = 0; i < count; ++i) {
        update(i);
    }
    std::vector<Triangle> triangles;
    while (queue.size() > 2) {
        const auto [before, tip, after] = ears[queue.begin()->second];
        triangles.push_back({before, tip, after});
        queue.erase(queue.begin());
        ears[before][2] = after;
        ears[after][0] = before;
        update(before);
        update(after);
    }
    return triangles;
}

/// Fills a rim. Each edge across it gets a point in its middle, which is lifted to the limb's girth if it is `round`.
void close_wound(const Rim& rim, const LimbAxis& limb, bool round, WeldedSkin& skin) {
    const std::vector<Triangle> triangles = clip_ears(skin, rim);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<glm::vec3, RimPoint>> stitches;
    for (const Triangle& corners : triangles) {
        const glm::vec3 normal =
            area_vector(skin, {rim[corners[0]].point, rim[corners[1]].point, rim[corners[2]].point});
        for (std::size_t i = 0; i < 3; ++i) {
            if (const std::uint32_t next = corners[(i + 1) % 3]; next != (corners[i] + 1) % rim.size()) {
                stitches.try_emplace(std::minmax(corners[i], next), glm::vec3(0), RimPoint()).first->second.first +=
                    normal;
            }
        }
    }
    Mixture mixture;
    for (auto& [ends, stitch] : stitches) {
        const RimPoint& a = rim[ends.first];
        const RimPoint& b = rim[ends.second];
        const glm::vec3 middle = (skin.points[a.point] + skin.points[b.point]) / 2.0F;
        const float girth = std::min({limb.station(skin.points[a.point]).distance,
                                      limb.station(skin.points[b.point]).distance, limb.radius_at(middle)});
        const float highest =
            round ? tuning::wound::bulge * glm::distance(skin.points[a.point], skin.points[b.point]) : 0;
        const float lift = std::clamp(girth - limb.station(middle).distance, 0.0F, highest);
        mixture.add(skin.weights[a.point], 1);
        mixture.add(skin.weights[b.point], 1);
        stitch.second = {skin.add_point(middle + lift * unit(stitch.first), mixture.take()), a.vertex, a.paint};
    }
    for (const Triangle& corners : triangles) {
        Rim ring;
        std::size_t hub = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            ring.push_back(rim[corners[i]]);
            if (const auto stitch = stitches.find(std::minmax(corners[i], corners[(i + 1) % 3]));
                stitch != stitches.end()) {
                hub = ring.size();
                ring.push_back(stitch->second.second);
            }
        }
        std::rotate(ring.begin(), ring.begin() + static_cast<std::ptrdiff_t>(hub), ring.end());
        for (std::size_t i = 2; i < ring.size(); ++i) {
            const RimPoint& a = ring[i - 1];
            const RimPoint& b = ring[i];
            skin.triangles.push_back({a.point, b.point, ring[0].point});
            skin.faces.push_back({{a.vertex, b.vertex, ring[0].vertex}, {a.paint, b.paint, ring[0].paint}});
        }
    }
}

/// Gives the limb's triangles their own points along the seams. Returns the places of those.
std::vector<glm::vec3> cut_open(const Seams& seams, const LimbAxis& limb, WeldedSkin& skin) {
    std::vector<std::uint32_t> copies(skin.points.size(), no_index);
    std::vector<glm::vec3> places;
    for (const Seam& seam : seams.fused) {
        for (const std::uint32_t edge : std::span(seam.edges).subspan(seam.closed ? 0 : 1)) {
            if (const std::uint32_t point = skin.start(edge); copies[point] == no_index) {
                const glm::vec3 place = places.emplace_back(skin.points[point]);
                const VertexWeights weights = skin.weights[point];
                copies[point] =
                    skin.add_point(place + tuning::wound::gap * unit(limb.station(place).centre - place), weights);
            }
        }
    }
    for (std::size_t face = 0; face < skin.triangles.size(); ++face) {
        for (std::uint32_t& point : skin.triangles[face]) {
            point = seams.on_limb[face] && copies[point] != no_index ? copies[point] : point;
        }
    }
    return places;
}

float distance_to_nearest(std::span<const glm::vec3> places, const glm::vec3& point) {
    float least = 1; // The whole character's size.
    for (const glm::vec3& place : places) {
        least = std::min(least, glm::dot(place - point, place - point));
    }
    return std::sqrt(least);
}

/// Takes from each side of a cut the joints of the other.
class Sorter {
public:
    Sorter(const Seams& seams, const LimbAxis& limb, WeldedSkin& skin)
        : seams_(seams), limb_(limb), skin_(skin), corners_(corners_by_vertex(skin)), on_limb_(skin.points.size()),
          sorted_(skin.points.size()) {
        for (std::size_t face = 0; face < skin.triangles.size(); ++face) {
            for (const std::uint32_t point : skin.triangles[face]) {
                on_limb_[point] = on_limb_[point] || seams.on_limb[face];
            }
        }
    }

    /// In full where the cut is much nearer than the limb's root, and not at all at the root, which keeps its blend.
    void sort(std::span<const glm::vec3> cut) {
        const Labels pieces = connected_pieces(skin_);
        std::vector<bool> wounded(pieces.count);
        for (const Seam& seam : seams_.fused) {
            wounded[pieces.of[skin_.start(seam.edges[0])]] = true;
            wounded[pieces.of[skin_.start(skin_.twins[seam.edges[0]])]] = true;
        }
        std::vector<std::uint32_t> mixed;
        std::vector<std::uint32_t> unknown;
        for (std::uint32_t point = 0; point < sorted_.size(); ++point) {
            if (const float own = keep_own(point); wounded[pieces.of[point]] && own < 0.999F) {
                mixed.push_back(point);
                if (own < tuning::wound::least_own) {
                    unknown.push_back(point);
                    sorted_[point] = {};
                }
            }
        }
        fill(unknown);
        for (const std::uint32_t point : mixed) {
            const glm::vec3& place = skin_.points[point];
            const float share = ramp(0, tuning::wound::fade * limb_.radius_at(place),
                                     distance_to_nearest(seams_.root, place) - distance_to_nearest(cut, place));
            if (share > 0 && sorted_[point].count > 0) {
                mixture_.add(sorted_[point], share);
                mixture_.add(skin_.weights[point], 1 - share);
                skin_.weights[point] = mixture_.take();
                skin_.reweighted[point] = true;
            }
        }
    }

private:
    /// Returns the share that is kept.
    float keep_own(std::uint32_t point) {
        float kept = 0;
        for (const JointWeight& entry : skin_.weights[point]) {
            if (limb_.owns(entry.joint) == on_limb_[point]) {
                mixture_.add(entry.joint, entry.weight);
                kept += entry.weight;
            }
        }
        sorted_[point] = mixture_.take();
        return kept;
    }

    /// Each becomes the mean of its neighbours on its own side, until all that can be reached are known and smooth.
    void fill(std::span<const std::uint32_t> unknown) {
        weights::Field means(unknown.size());
        for (int calm = 0; calm < tuning::wound::smoothing_passes; ++calm) {
            for (std::size_t i = 0; i < unknown.size(); ++i) {
                for (const std::uint32_t corner : corners_[unknown[i]]) {
                    const std::uint32_t other = skin_.end(corner);
                    mixture_.add(sorted_[other], on_limb_[other] == on_limb_[unknown[i]] ? 1.0F : 0.0F);
                }
                means[i] = mixture_.take();
            }
            for (std::size_t i = 0; i < unknown.size(); ++i) {
                calm = sorted_[unknown[i]].count == 0 && means[i].count > 0 ? 0 : calm;
                sorted_[unknown[i]] = means[i];
            }
        }
    }

    const Seams& seams_;
    const LimbAxis& limb_;
    WeldedSkin& skin_;
    Groups corners_;
    std::vector<bool> on_limb_; ///< For each point.
    weights::Field sorted_;
    Mixture mixture_;
};

} // namespace

void cut_and_close(const Seams& seams, const LimbAxis& limb, WeldedSkin& skin) {
    const std::vector<glm::vec3> cut = cut_open(seams, limb, skin);
    Sorter(seams, limb, skin).sort(cut);
    for (const Seam& seam : seams.fused) {
        close_wound(rim_of(skin, seam, true), limb, true, skin);
        close_wound(rim_of(skin, seam, false), limb, seam.between_legs, skin);
    }
    skin.find_twins();
}

} // namespace sinew::rigging::parting
