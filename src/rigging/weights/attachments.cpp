// Pieces that no bone runs through: hair, eyes, buckles, props, and garments that are fitted to a body. One that is
// small, or held in one place, is rigid. The others copy the weights beneath them where they lie close, and are filled
// in smoothly from there, after Abdrashitov et al. 2023.
#include "rigging/weights/heat.h"

#include "platform/parallel.h"
#include "rigging/weights/patches.h"

#include <algorithm>
#include <cmath>

namespace sinew::rigging::weights {
namespace {

/// For each vertex without weights, the nearest point that has them.
std::vector<SurfacePoint> find_supports(const Surface& surface, const TriangleTree& settled, const Field& field) {
    std::vector<SurfacePoint> supports(field.size());
    parallel_for(field.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            if (field[vertex].count == 0) {
                supports[vertex] = settled.closest(surface.points[vertex]);
            }
        }
    });
    return supports;
}

struct Contact {
    SurfacePoint support;
    float area = 0; ///< That it stands for.
};

/// One pass, in which the pieces that touch weighted ones get their own weights.
class Round {
public:
    Round(const BindInputs& character, const Groups& piece_triangles, Field& field)
        : character_(character), sections_(character.body), surface_(character.surface),
          piece_triangles_(piece_triangles), field_(field), settled_(surface_, settled_triangles()),
          supports_(find_supports(surface_, settled_, field)), anchors_(field.size()) {}

    /// Where a piece touches what has weights. With `nearest`, one that does not gives the places that come closest.
    [[nodiscard]] std::vector<Contact> contacts(std::uint32_t piece, bool nearest) const {
        std::vector<Contact> found = piercings(piece);
        float least = found.empty() && nearest ? std::numeric_limits<float>::infinity() : 0.0F;
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            least = std::min(least, supports_[vertex].distance);
        }
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            if (supports_[vertex].distance <= least + tuning::attaching::contact_gap) {
                found.push_back({supports_[vertex], surface_.areas[vertex]});
            }
        }
        weigh_grips(found);
        return found;
    }

    /// Gives every vertex the same weights. A small piece on a blend shares the blend, or it would sink in.
    void fix(std::uint32_t piece, std::span<const Contact> contacts) {
        for (const Contact& contact : contacts) {
            mixture_.add(surface_, field_, contact.support, contact.area);
        }
        VertexWeights weights = mixture_.take();
        if (surface_.piece_sizes[piece] > tuning::attaching::largest_rigid || character_.stuffs[piece] == Stuff::prop) {
            weights = only(bearer(piece, weights));
        } else if (weights.slots[0].weight > tuning::attaching::clear_lead) {
            weights = only(weights.slots[0].joint);
        }
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            field_[vertex] = weights;
        }
    }

    /// Anchors a piece where it faces the same way as its support. Where it faces the support, that is some other part
    /// of the body, as the ribs are to a sleeve; unless so much does that the piece must have a lining.
    void drape(std::uint32_t piece) {
        const auto agreement = [this](std::uint32_t vertex) {
            const Triangle& corners = surface_.triangles[supports_[vertex].triangle];
            const glm::vec3& shares = supports_[vertex].shares;
            return glm::dot(surface_.normals[vertex], shares.x * surface_.normals[corners[0]] +
                                                          shares.y * surface_.normals[corners[1]] +
                                                          shares.z * surface_.normals[corners[2]]);
        };
        if (misled_.empty()) {
            misled_ = find_misled();
        }
        float opposed = 0;
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            opposed += agreement(vertex) < 0 ? surface_.areas[vertex] : 0.0F;
        }
        const bool lined = opposed > tuning::attaching::least_lining * surface_.piece_areas[piece];
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            const bool matches = !misled_[vertex] && (lined ? std::abs(agreement(vertex)) : agreement(vertex)) >
                                                         tuning::attaching::least_agreement;
            mixture_.add(surface_, field_, supports_[vertex]);
            anchors_[vertex] = {mixture_.take(), cling(matches ? std::min(supports_[vertex].distance,
                                                                          tuning::attaching::unmatched_gap / 2)
                                                               : tuning::attaching::unmatched_gap)};
        }
    }

    void solve_draped() {
        diffuse(surface_, anchors_, field_);
        for (std::size_t vertex = 0; vertex < field_.size(); ++vertex) {
            field_[vertex] = field_[vertex].count > 0 ? field_[vertex] : anchors_[vertex].weights;
        }
    }

private:
    /// Of the joints that hold a piece, the one that it also lies along. A cape is pinched between head and chest.
    Index bearer(std::uint32_t piece, const VertexWeights& holders) {
        for (const std::uint32_t vertex : surface_.piece_vertices[piece]) {
            mixture_.add(surface_, field_, supports_[vertex], surface_.areas[vertex]);
        }
        const VertexWeights beside = mixture_.take();
        for (const JointWeight& holder : holders) {
            const auto same = std::ranges::find(beside, holder.joint, &JointWeight::joint);
            const Index joint = whole_hand(character_.body, character_.bones, holder.joint);
            const float along = tuning::attaching::least_beside + (same == beside.end() ? 0 : same->weight);
            mixture_.add(joint, holder.weight * along);
        }
        return mixture_.take().slots[0].joint;
    }

    [[nodiscard]] Index section_under(const SurfacePoint& point) const {
        return sections_[field_[surface_.triangles[point.triangle][0]].slots[0].joint];
    }

    /// A hand counts for much where it touches a piece from opposite sides, and for little where it only hangs beside
    /// it.
    void weigh_grips(std::span<Contact> contacts) const {
        glm::vec4 facing(0);
        for (const Contact& contact : contacts) {
            if (sections_.is_forearm(section_under(contact.support))) {
                facing += contact.area *
                          glm::vec4(unit(area_vector(surface_, surface_.triangles[contact.support.triangle])), 1);
            }
        }
        const bool grips = glm::length(glm::vec3(facing)) < tuning::attaching::grip * facing.w;
        for (Contact& contact : contacts) {
            if (sections_.is_forearm(section_under(contact.support))) {
                contact.area *= grips ? tuning::attaching::grip_factor : 1 / tuning::attaching::grip_factor;
            }
        }
    }

    /// For each vertex, whether it lies on a limb that only happens to be beside it.
    [[nodiscard]] std::vector<bool> find_misled() const {
        std::vector<Index> section_at(field_.size());
        for (std::size_t vertex = 0; vertex < field_.size(); ++vertex) {
            section_at[vertex] =
                field_[vertex].count > 0 ? sections_[field_[vertex].slots[0].joint] : section_under(supports_[vertex]);
        }
        std::vector<bool> misled(field_.size());
        for (const std::uint32_t vertex :
             find_strays(surface_, sections_, section_at, std::vector<bool>(surface_.pieces.count))) {
            misled[vertex] = true;
        }
        return misled;
    }

    [[nodiscard]] std::vector<std::uint32_t> settled_triangles() const {
        std::vector<std::uint32_t> settled;
        for (std::uint32_t triangle = 0; triangle < surface_.triangles.size(); ++triangle) {
            if (field_[surface_.triangles[triangle][0]].count > 0) {
                settled.push_back(triangle);
            }
        }
        return settled;
    }

    /// Where edges pass through what has weights, as a hilt may with no vertex near the hand.
    [[nodiscard]] std::vector<Contact> piercings(std::uint32_t piece) const {
        std::vector<Contact> found;
        std::vector<Crossing> crossings;
        for (const std::uint32_t triangle : piece_triangles_[piece]) {
            const Triangle& corners = surface_.triangles[triangle];
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint32_t from = corners[i];
                const std::uint32_t to = corners[(i + 1) % 3];
                const float length = glm::distance(surface_.points[from], surface_.points[to]);
                if (length > tuning::attaching::contact_gap &&
                    length > supports_[from].distance + supports_[to].distance) {
                    settled_.crossings(surface_.points[from], surface_.points[to], crossings);
                    for (const Crossing& crossing : crossings) {
                        found.push_back({{crossing.triangle, crossing.shares, 0},
                                         tuning::attaching::contact_gap * tuning::attaching::contact_gap});
                    }
                }
            }
        }
        return found;
    }

    const BindInputs& character_;
    Sections sections_;
    const Surface& surface_;
    const Groups& piece_triangles_;
    Field& field_;
    TriangleTree settled_;
    std::vector<SurfacePoint> supports_;
    std::vector<Anchor> anchors_;
    std::vector<bool> misled_; ///< Empty until a piece is draped.
    Mixture mixture_;
};

bool is_rigid(const BindInputs& character, std::uint32_t piece, std::span<const Contact> contacts) {
    const Surface& surface = character.surface;
    if (character.stuffs[piece] >= Stuff::hard) {
        return true;
    }
    if (character.enclosure.surrounds_bone[piece]) {
        return false;
    }
    Bounds held;
    for (const Contact& contact : contacts) {
        held.add(place_of(surface, contact.support));
    }
    const float size = surface.piece_sizes[piece];
    return size < tuning::attaching::largest_rigid ||
           glm::length(held.size()) < std::max(tuning::attaching::largest_rigid, tuning::attaching::held_share * size);
}

} // namespace

void attach_pieces(const BindInputs& character, Field& field, std::vector<std::uint32_t>& rigid) {
    const Surface& surface = character.surface;
    std::vector<std::uint32_t> owners(surface.triangles.size());
    for (std::size_t triangle = 0; triangle < owners.size(); ++triangle) {
        owners[triangle] = surface.piece_of_triangle(triangle);
    }
    const Groups piece_triangles(owners, surface.pieces.count);
    std::vector<std::uint32_t> waiting(surface.pieces.count);
    std::iota(waiting.begin(), waiting.end(), 0U);
    std::erase_if(waiting, [&](std::uint32_t piece) { return field[surface.piece_vertices[piece][0]].count > 0; });

    for (int link = 1; !waiting.empty(); ++link) {
        float largest = 0;
        for (const std::uint32_t piece : waiting) {
            largest = std::max(largest, surface.piece_areas[piece]);
        }
        Round round(character, piece_triangles, field);
        const auto settle = [&](std::uint32_t piece, bool nearest) {
            const std::vector<Contact> contacts = round.contacts(piece, nearest);
            if (contacts.empty()) {
                return false;
            }
            if (is_rigid(character, piece, contacts)) {
                round.fix(piece, contacts);
                rigid.push_back(piece);
            } else {
                round.drape(piece);
            }
            return true;
        };
        const std::size_t settled = std::erase_if(waiting, [&](std::uint32_t piece) {
            return settle(piece, character.enclosure.surrounds_bone[piece] || link == tuning::attaching::longest_chain);
        });
        if (settled == 0) {
            // All that is left floats. Large pieces go first, since a stud belongs to its pouch and not to the leg.
            std::erase_if(waiting, [&](std::uint32_t piece) {
                return surface.piece_areas[piece] >= tuning::attaching::floating_share * largest && settle(piece, true);
            });
        }
        round.solve_draped();
    }
}

} // namespace sinew::rigging::weights
