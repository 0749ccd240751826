// A vertex goes to the nearest bone that may move it, until the surface's own connections speak against that.
#include "rigging/weights/claims.h"

#include "body/regions.h"
#include "platform/parallel.h"
#include "rigging/weights/patches.h"

#include <algorithm>
#include <map>

namespace sinew::rigging::weights {
namespace {

constexpr std::uint32_t no_piece = no_index - 1;
constexpr std::uint32_t off_axis = no_index - 2; ///< Any piece that holds neither the trunk nor the head.

/// For each joint, whether it only carries the character, as a root on the floor does: its bone runs through the open,
/// or from there up to the hips, and only roots are above it, yet some bone below it is in the body.
std::vector<bool> find_roots(const BindInputs& character) {
    const Skeleton& skeleton = character.body.skeleton;
    std::vector<Index> bone_of(skeleton.joints.size(), none);
    std::vector<bool> leads_inside(bone_of.size());
    for (auto i = static_cast<Index>(character.bones.size()); i-- > 0;) {
        bone_of[character.bones[i].joint] = i;
        Index above = character.enclosure.walled[i].any() ? skeleton[character.bones[i].joint].parent : none;
        for (; above != none && !leads_inside[above]; above = skeleton[above].parent) {
            leads_inside[above] = true;
        }
    }
    std::vector<bool> roots(bone_of.size());
    for (const Index joint : skeleton.order) {
        const Index parent = skeleton[joint].parent;
        roots[joint] = leads_inside[joint] && (parent == none || roots[parent]);
        if (const Index i = bone_of[joint]; i != none && roots[joint]) {
            const Segment& bone = character.bones[i];
            const bool forks = std::ranges::any_of(skeleton[joint].children,
                                                   [&](Index child) { return skeleton[child].children.size() > 1; });
            const bool rises = !character.enclosure.walled[i][0] && forks &&
                               glm::distance(bone.head, bone.tail) > tuning::claims::longest_stray;
            roots[joint] = character.enclosure.walled[i].none() || rises;
        }
    }
    return roots;
}

/// For each piece, whether it holds a link of a chain up to that kind.
std::vector<bool> pieces_holding(const BindInputs& character, ChainKind last_kind) {
    std::vector<bool> holding(character.surface.pieces.count);
    for (std::size_t i = 0; i < character.bones.size(); ++i) {
        const Segment& bone = character.bones[i];
        for (const std::uint32_t piece : character.enclosure.holders[i][1]) {
            holding[piece] = holding[piece] || (bone.link && !bone.flank && bone.kind <= last_kind);
        }
    }
    return holding;
}

/// For each segment, the one piece that it may move, or else `no_index` for any, `off_axis` or `no_piece`. A lone bone
/// with a piece of its own must leave the body alone: an eye's, which starts in that piece, or a hat's, which ends
/// there.
std::vector<std::uint32_t> find_sole_pieces(const BindInputs& character, const Sections& sections,
                                            const std::vector<bool>& axial) {
    const std::vector<float>& sizes = character.surface.piece_sizes;
    const auto is_small = [&](std::uint32_t piece) { return sizes[piece] < tuning::claims::largest_eye; };
    const std::vector<bool> roots = find_roots(character);
    std::vector<std::uint32_t> sole(character.bones.size(), no_index);
    for (std::size_t i = 0; i < sole.size(); ++i) {
        const Segment& bone = character.bones[i];
        const Joint& joint = character.body.skeleton[bone.joint];
        const std::vector<std::uint32_t>& first = character.enclosure.holders[i].front();
        const std::vector<std::uint32_t>& last = character.enclosure.holders[i].back();
        const bool lone = bone.last && joint.parent != none && sections.chain(joint.parent).kind <= ChainKind::head &&
                          (bone.kind == ChainKind::ear || bone.kind == ChainKind::loose ||
                           (!bone.link && joint.use != JointUse::face));
        if (roots[bone.joint]) {
            sole[i] = no_piece;
        } else if (lone && !last.empty() &&
                   std::ranges::none_of(last, [&](std::uint32_t piece) { return axial[piece]; })) {
            sole[i] = off_axis;
        } else if (bone.last && first.size() > 1 && std::ranges::count_if(first, is_small) == 1) {
            const std::uint32_t eye = *std::ranges::find_if(first, is_small);
            sole[i] = sizes[eye] > tuning::claims::least_own * glm::distance(bone.head, bone.tail) ? eye : no_index;
        }
    }
    return sole;
}

/// A loose chain belongs to the piece that most of it lies nearest to.
std::vector<std::uint32_t> find_cloths(const BindInputs& character) {
    std::vector<std::map<std::uint32_t, int>> votes(character.body.chains.size());
    for (const Segment& bone : character.bones) {
        for (std::size_t i = 1; bone.kind == ChainKind::loose && !character.tree.empty() && i <= Enclosure::stations;
             ++i) {
            const glm::vec3 place = glm::mix(bone.head, bone.tail, static_cast<float>(i) / Enclosure::stations);
            ++votes[character.body.chain_of[bone.joint]]
                   [character.surface.piece_of_triangle(character.tree.closest(place).triangle)];
        }
    }
    std::vector<std::uint32_t> cloths;
    for (const Segment& bone : character.bones) {
        const std::map<std::uint32_t, int>& own = votes[std::max(character.body.chain_of[bone.joint], 0)];
        cloths.push_back(own.empty() ? no_index : std::ranges::max_element(own, {}, [](const auto& vote) {
                                                      return vote.second;
                                                  })->first);
    }
    return cloths;
}

/// A loose chain is flesh where it lies mostly inside its piece, though one of its bones may cut a corner.
std::vector<bool> find_sheets(const BindInputs& character, std::span<const std::uint32_t> cloths) {
    const auto chain_of = [&](std::size_t i) { return std::max(character.body.chain_of[character.bones[i].joint], 0); };
    std::vector<int> outside(character.body.chains.size(), 0);
    for (std::size_t i = 0; i < cloths.size(); ++i) {
        outside[chain_of(i)] += cloths[i] != no_index && character.enclosure.holds(cloths[i], i) ? -1 : 1;
    }
    std::vector<bool> sheets;
    for (std::size_t i = 0; i < cloths.size(); ++i) {
        sheets.push_back(character.bones[i].kind == ChainKind::loose && outside[chain_of(i)] >= 0);
    }
    return sheets;
}

class Claimant {
public:
    Claimant(const BindInputs& character, const Sections& sections, const std::vector<bool>& axial, Claims& claims)
        : character_(character), sections_(sections), axial_(axial), claims_(claims),
          sole_pieces_(find_sole_pieces(character, sections, axial)),
          fleshy_(pieces_holding(character, ChainKind::finger)), girths_(sections.size()) {
        for (std::size_t i = 0; i < character.bones.size(); ++i) {
            if (const Index section = sections[character.bones[i].joint];
                sections.is_forearm(section) && character.bones[i].joint == section) {
                girths_[section] = character.enclosure.girths[i];
            }
        }
    }

    /// The chains in `barred` have no claim. `found` is a buffer.
    void claim(std::uint32_t vertex, std::span<const Chain* const> barred, std::vector<Claim>& found) const {
        const glm::vec3& point = character_.surface.points[vertex];
        const std::uint32_t piece = character_.surface.pieces.of[vertex];
        found.clear();
        float nearest = std::numeric_limits<float>::infinity();
        float bound = nearest;
        for (std::uint32_t i = 0, main = 0; i < character_.bones.size(); ++i) {
            const Segment& bone = character_.bones[i];
            main = bone.flank ? main : i;
            const float reach = bone.kind == ChainKind::loose ? bound / tuning::claims::sheet : bound;
            const glm::vec3 out = point - closest_point(bone, point);
            if (glm::dot(out, out) > reach * reach || !may_move(i, piece) ||
                (bone.flank && !character_.enclosure.holds(piece, main)) ||
                std::ranges::count(barred, &sections_.chain(sections_[bone.joint])) > 0) {
                continue;
            }
            const float distance = std::max(glm::length(out), tuning::claims::nearest_flesh);
            const float cost =
                distance * misfit(bone, vertex) *
                handicap(i, piece, distance, glm::dot(out, character_.surface.normals[vertex]) / distance);
            nearest = std::min(nearest, distance);
            bound = std::min(bound, cost * (1 + tuning::claims::tie));
            if (found.empty() || character_.bones[found.back().segment].joint != bone.joint) {
                found.push_back({cost, i});
            } else if (cost < found.back().cost) {
                found.back() = {cost, i};
            }
        }
        std::erase_if(found, [bound](const Claim& other) { return other.cost > bound; });
        std::ranges::sort(found, {}, [](const Claim& other) { return std::pair(other.cost, other.segment); });
        found.resize(Claims::most_tied);
        std::ranges::copy(found, claims_.of[vertex].begin());
        claims_.nearest[vertex] = nearest;
    }

private:
    /// A loose chain may move what lies near its own cloth, but no flesh, nothing hard and no eye.
    [[nodiscard]] bool may_move(std::uint32_t segment, std::uint32_t piece) const {
        if (character_.bones[segment].kind == ChainKind::loose && claims_.cloths[segment] != piece &&
            (fleshy_[piece] || character_.stuffs[piece] >= Stuff::hard ||
             character_.surface.piece_sizes[piece] < tuning::claims::largest_eye)) {
            return false;
        }
        const std::uint32_t sole = sole_pieces_[segment];
        return sole == no_index || sole == piece || (sole == off_axis && !axial_[piece]);
    }

    [[nodiscard]] float misfit(const Segment& bone, std::uint32_t vertex) const {
        const float chance = character_.regions.empty() ? 1 : chance_of_kind(character_.regions[vertex], bone.kind);
        return glm::mix(tuning::labels::other_part, 1.0F, ramp(0, tuning::labels::possible, chance));
    }

    /// A bone counts as further the less it lies behind the skin; but a sheet's may lie on either side of it.
    [[nodiscard]] float handicap(std::uint32_t segment, std::uint32_t piece, float distance, float cosine) const {
        const Segment& bone = character_.bones[segment];
        if (claims_.sheets[segment] && !character_.enclosure.holds(piece, segment)) {
            return tuning::claims::sheet;
        }
        float factor = bone.kind == ChainKind::loose || bone.kind == ChainKind::ear ? tuning::claims::trimming : 1;
        if (const float girth = girths_[sections_[bone.joint]]; girth > 0 && axial_[piece]) {
            factor = glm::mix(1.0F, tuning::claims::overreach,
                              ramp(tuning::claims::arm_girths, tuning::claims::far_girths, distance / girth));
        }
        return factor / std::clamp((1 + cosine) / 2, tuning::claims::least_facing, 1.0F);
    }

    const BindInputs& character_;
    const Sections& sections_;
    const std::vector<bool>& axial_;
    Claims& claims_;
    std::vector<std::uint32_t> sole_pieces_;
    std::vector<bool> fleshy_;  ///< For each piece, whether it holds a bone that is not loose.
    std::vector<float> girths_; ///< Of each section that is a forearm.
};

} // namespace

Claims find_claims(const BindInputs& character) {
    const Surface& surface = character.surface;
    const Body& body = character.body;
    Claims claims{.cloths = find_cloths(character)};
    claims.sheets = find_sheets(character, claims.cloths);
    claims.of.resize(surface.points.size());
    claims.nearest.resize(surface.points.size());
    const Sections sections(body);
    const std::vector<bool> axial = pieces_holding(character, ChainKind::head);
    const Claimant claimant(character, sections, axial, claims);

    std::vector<std::uint32_t> open(surface.points.size());
    std::iota(open.begin(), open.end(), 0U);
    std::vector<std::array<const Chain*, tuning::patches::rounds>> barred(open.size());
    std::vector<Index> section_at(open.size());
    for (std::size_t round = 0; !open.empty(); ++round) {
        parallel_for(open.size(), 1024, [&](std::size_t begin, std::size_t end) {
            std::vector<Claim> found;
            for (const std::uint32_t vertex : std::span(open).subspan(begin, end - begin)) {
                claimant.claim(vertex, barred[vertex], found);
                section_at[vertex] = sections[character.bones[claims.of[vertex][0].segment].joint];
            }
        });
        open.clear();
        if (round < tuning::patches::rounds) {
            open = find_strays(surface, sections, section_at, axial);
        }
        for (const std::uint32_t vertex : open) {
            barred[vertex].at(round) = &sections.chain(section_at[vertex]);
        }
    }
    for_each_edge(surface, [&](std::uint32_t a, std::uint32_t b) {
        if (!sections.are_kin(section_at[a], section_at[b]) &&
            (sections.is_forearm(section_at[a]) || sections.is_forearm(section_at[b]))) {
            claims.cuts.push_back({std::min(a, b), std::max(a, b)});
        }
    });
    std::ranges::sort(claims.cuts);
    return claims;
}

} // namespace sinew::rigging::weights
