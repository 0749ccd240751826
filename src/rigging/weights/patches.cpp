// Nearness alone would give a flank to the forearm that lies in it. But a limb's flesh is one patch, which wraps its
// bones and borders on the next part of the same limb. A second patch, in the midst of strangers, is not its own.
#include "rigging/weights/patches.h"

namespace sinew::rigging::weights {
namespace {

/// A connected part of the surface that goes to one section.
struct Patch {
    Index section = none;
    bool axial = false;
    float area = 0;
    glm::vec3 facing{0.0F}; ///< Sums to little where the patch wraps around its bones.
    float border = 0;
    float foreign_border = 0; ///< With larger patches that are not of its kin.

    [[nodiscard]] bool is_flat() const { return glm::length(facing) > tuning::patches::flat * area; }
    [[nodiscard]] float foreignness() const { return border > 0 ? foreign_border / border : 0; }
    [[nodiscard]] float merit() const {
        return (area - tuning::patches::flatness * glm::length(facing)) *
               (1 - tuning::patches::foreign_doubt * foreignness());
    }
};

} // namespace

std::vector<std::uint32_t> find_strays(const Surface& surface, const Sections& sections,
                                       std::span<const Index> section_at, const std::vector<bool>& axial) {
    DisjointSets sets(section_at.size());
    for_each_edge(surface,
                  [&](std::uint32_t a, std::uint32_t b) { sets.join(a, section_at[a] == section_at[b] ? b : a); });
    const Labels labels = sets.labels();
    std::vector<Patch> patches(labels.count);
    for (std::size_t vertex = 0; vertex < section_at.size(); ++vertex) {
        Patch& patch = patches[labels.of[vertex]];
        patch.section = section_at[vertex];
        patch.axial = axial[surface.pieces.of[vertex]];
        patch.area += surface.areas[vertex];
        patch.facing += surface.areas[vertex] * surface.normals[vertex];
    }
    const auto add_border = [&](Patch& patch, const Patch& other, float length) {
        patch.border += length;
        patch.foreign_border += patch.area < other.area && !sections.are_kin(patch.section, other.section) ? length : 0;
    };
    for_each_edge(surface, [&](std::uint32_t a, std::uint32_t b) {
        if (section_at[a] != section_at[b]) {
            const float length = glm::distance(surface.points[a], surface.points[b]);
            add_border(patches[labels.of[a]], patches[labels.of[b]], length);
            add_border(patches[labels.of[b]], patches[labels.of[a]], length);
        }
    });
    std::vector<float> best(sections.size());
    std::vector<float> apart(
        sections.size()); // The area of a limb of one bone that is a part of its own, as a toy's is.
    for (const Patch& patch : patches) {
        best[patch.section] = std::max(best[patch.section], patch.merit());
        const Chain& chain = sections.chain(patch.section);
        const bool whole = chain.kind > ChainKind::head && chain.joints.size() == 1 && !patch.axial && !patch.is_flat();
        apart[patch.section] += whole ? patch.area : 0;
    }
    std::vector<std::uint32_t> strays;
    for (std::uint32_t vertex = 0; vertex < section_at.size(); ++vertex) {
        const Patch& patch = patches[labels.of[vertex]];
        if ((patch.foreignness() > tuning::patches::stray_border && patch.merit() < best[patch.section]) ||
            (patch.axial && apart[patch.section] > tuning::patches::own_area * patch.area && patch.is_flat())) {
            strays.push_back(vertex);
        }
    }
    return strays;
}

} // namespace sinew::rigging::weights
