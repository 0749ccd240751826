#include "rigging/weights/sight.h"

#include "platform/parallel.h"

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

/// Each thread has its own, for the sake of the buffers.
class Onlooker {
public:
    Onlooker(const BindInputs& character, const Claims& claims)
        : character_(character), surface_(character.surface), claims_(claims),
          skull_(std::ranges::find_if(character.bones,
                                      [](const Segment& bone) { return bone.kind == ChainKind::head && bone.link; }) -
                 character.bones.begin()) {}

    /// Where the nearest bone is hidden, a further one is not taken instead: the vertex lies in a fold, and is better
    /// filled in from its neighbours.
    Sight look(std::uint32_t vertex) {
        Sight sight;
        const std::uint32_t piece = surface_.pieces.of[vertex];
        for (const auto [cost, segment] : claims_.of[vertex]) {
            const Segment& bone = character_.bones[segment];
            const bool held = character_.enclosure.holds(piece, segment);
            const bool own_cloth = claims_.cloths[segment] == piece;
            if (cost == 0 || (!sees(vertex, segment) && (held || !own_cloth || !claims_.sheets[segment]))) {
                continue;
            }
            if (sight.anchor.stiffness == 0) {
                sight.beneath = own_cloth ? SurfacePoint{} : beneath(vertex, segment);
                sight.bare = own_cloth || holders(vertex, segment).empty();
                sight.foreign = !sight.bare && !held;
                sight.swings = own_cloth;
            }
            const float share =
                std::max(1 - (cost / claims_.of[vertex][0].cost - 1) / tuning::claims::tie, tuning::claims::tie);
            const bool soft = bone.flank || bone.kind == ChainKind::loose || bone.kind == ChainKind::ear;
            sight.anchor.stiffness +=
                share * (soft ? tuning::heat::soft_stiffness : tuning::heat::stiffness) / (cost * cost);
            const float own = own_share(vertex, bone);
            mixture_.add(bone.joint, share * own);
            mixture_.add(own < 1 ? character_.bones[skull_].joint : bone.joint, share * (1 - own));
        }
        sight.anchor.weights = mixture_.take();
        return sight;
    }

private:
    /// A joint of the face pulls the skin around it, and leaves the rest to the head. An eyeball it has to itself.
    [[nodiscard]] float own_share(std::uint32_t vertex, const Segment& bone) const {
        if (character_.body.skeleton[bone.joint].use != JointUse::face || skull_ == character_.bones.size() ||
            !character_.enclosure.holds(surface_.pieces.of[vertex], skull_)) {
            return 1;
        }
        const glm::vec3& point = surface_.points[vertex];
        const float nearness =
            glm::distance(point, closest_point(bone, point)) /
            (glm::distance(point, closest_point(character_.bones[skull_], point)) + tuning::claims::nearest_flesh);
        return glm::mix(1.0F, tuning::heat::least_face, ramp(0, tuning::heat::face_reach, nearness));
    }

    [[nodiscard]] const std::vector<std::uint32_t>& holders(std::uint32_t vertex, std::uint32_t segment) const {
        const float share = closest_share(character_.bones[segment], surface_.points[vertex]);
        const auto station = static_cast<std::size_t>(share * Enclosure::stations);
        return character_.enclosure.holders[segment][std::min(station, Enclosure::stations - 1)];
    }

    /// The way from the bone must not leave the vertex's piece, and may enter it only from the open air or through
    /// its inner walls. Leaves what lies on the way in `crossings_`.
    bool sees(std::uint32_t vertex, std::uint32_t segment) {
        const glm::vec3& point = surface_.points[vertex];
        const glm::vec3 bone = closest_point(character_.bones[segment], point);
        const std::uint32_t piece = surface_.pieces.of[vertex];
        character_.tree.crossings(bone, glm::mix(bone, point, 0.999F), crossings_);
        int entries = 0;
        for (const Crossing& crossing : crossings_) {
            const Triangle& corners = surface_.triangles[crossing.triangle];
            if (surface_.pieces.of[corners[0]] == piece && std::ranges::find(corners, vertex) == corners.end()) {
                entries += crossing.leaving ? -1 : 1;
                if (entries < 0) {
                    return false;
                }
            }
        }
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        const bool from_behind = entries == 0 && glm::dot(point - bone, surface_.normals[vertex]) > 0;
        const bool close_by = glm::distance(point, bone) < tuning::claims::furthest_stranger * claims_.nearest[vertex];
        return std::ranges::binary_search(around, piece) || (close_by && (from_behind || around.empty()));
    }

    /// The last crossing that leaves another piece which holds the bone.
    [[nodiscard]] SurfacePoint beneath(std::uint32_t vertex, std::uint32_t segment) const {
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        const glm::vec3& point = surface_.points[vertex];
        const float length = glm::distance(closest_point(character_.bones[segment], point), point);
        SurfacePoint found;
        for (const Crossing& crossing : crossings_) {
            const std::uint32_t piece = surface_.piece_of_triangle(crossing.triangle);
            if (crossing.leaving && piece != surface_.pieces.of[vertex] && std::ranges::binary_search(around, piece)) {
                found = {crossing.triangle, crossing.shares, length - crossing.distance};
            }
        }
        return found;
    }

    const BindInputs& character_;
    const Surface& surface_;
    const Claims& claims_;
    std::size_t skull_; ///< The head's segment, or past the last.
    std::vector<Crossing> crossings_;
    Mixture mixture_;
};

} // namespace

std::vector<Sight> find_sights(const BindInputs& character, const Claims& claims) {
    std::vector<Sight> sights(character.surface.points.size());
    parallel_for(sights.size(), 1024, [&](std::size_t begin, std::size_t end) {
        Onlooker onlooker(character, claims);
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            sights[vertex] = onlooker.look(static_cast<std::uint32_t>(vertex));
        }
    });
    return sights;
}

} // namespace sinew::rigging::weights
