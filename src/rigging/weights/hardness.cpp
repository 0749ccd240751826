// Which pieces are hard. A name or a material may say so; so does a body that is built of parts, as a robot is, and a
// piece that lies almost wholly on one bone.
#include "rigging/weights/heat.h"

#include <algorithm>
#include <map>

namespace sinew::rigging::weights {
namespace {

/// Joins each piece of a prop to the first larger one of the same mesh that it lies near.
void join_props(Surface& surface, std::span<const Index> props) {
    std::vector<std::uint32_t> order;
    for (std::uint32_t piece = 0; piece < props.size(); ++piece) {
        order.insert(order.end(), props[piece] == none ? 0 : 1, piece);
    }
    if (order.empty()) {
        return;
    }
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t piece) { return std::pair(props[piece], -surface.piece_sizes[piece]); });
    DisjointSets sets(surface.points.size());
    for (std::uint32_t vertex = 0; vertex < surface.points.size(); ++vertex) {
        sets.join(vertex, surface.piece_vertices[surface.pieces.of[vertex]][0]);
    }
    std::vector<std::pair<std::uint32_t, Bounds>> wholes;
    for (const std::uint32_t piece : order) {
        if (!wholes.empty() && props[wholes[0].first] != props[piece]) {
            wholes.clear();
        }
        const Bounds box = piece_box(surface, piece);
        const auto whole = std::ranges::find_if(wholes, [&](const auto& other) {
            const glm::vec3 gap = glm::max(box.min - other.second.max, other.second.min - box.max);
            return std::max({gap.x, gap.y, gap.z}) < tuning::hard::prop_gap;
        });
        if (whole == wholes.end()) {
            wholes.emplace_back(piece, box);
        } else {
            whole->second.add(box.min);
            whole->second.add(box.max);
            sets.join(surface.piece_vertices[piece][0], surface.piece_vertices[whole->first][0]);
        }
    }
    set_pieces(surface, sets.labels());
}

/// For each piece, the run that all its vertices come from, or one that says the same; else an empty run.
std::vector<Objects::Run> runs_of_pieces(const Surface& surface, std::span<const Objects::Run> runs,
                                         std::span<const std::uint32_t> vertex_of) {
    std::vector<Objects::Run> found(surface.pieces.count);
    std::size_t vertex = 0;
    for (const Objects::Run& run : runs) {
        for (; vertex < run.end; ++vertex) {
            Objects::Run& own = found[surface.pieces.of[vertex_of[vertex]]];
            own = own.mesh == none ? run : own;
            own.stuff = own.stuff == run.stuff ? run.stuff : Stuff::unknown;
        }
    }
    return found;
}

/// The share of the elbows and knees at which one piece ends and another begins.
float jointed_share(const BindInputs& character) {
    if (std::ranges::count(character.body.skeleton.joints, JointUse::twist, &Joint::use) > 0) {
        return 0; // Whoever made this skeleton meant its limbs to bend.
    }
    float hinges = 0;
    float parted = 0;
    const auto middle = [&](Index joint) {
        const auto bone = std::ranges::find(character.bones, joint, &Segment::joint);
        return bone == character.bones.end() ? std::vector<std::uint32_t>()
                                             : character.enclosure.holders[bone - character.bones.begin()][1];
    };
    for (const Chain& chain : character.body.chains) {
        if (chain.limb.lower == none) {
            continue;
        }
        const std::vector<std::uint32_t> upper = middle(chain.limb.upper);
        const std::vector<std::uint32_t> lower = middle(chain.limb.lower);
        hinges += 1;
        parted +=
            (!upper.empty() || !lower.empty()) && std::ranges::find_first_of(upper, lower) == upper.end() ? 1.0F : 0.0F;
    }
    return hinges > 0 ? parted / hinges : 0.0F;
}

/// For each joint, the piece that has most of the surface where it leads, or `no_index`. Such a piece must bend,
/// however small that part of it is: a head at its jaw, or a ball at its tiny legs. A `robot` need not use all of its
/// spine.
std::vector<std::uint32_t> find_homes(const BindInputs& character, const Field& field, bool robot) {
    const Surface& surface = character.surface;
    std::map<std::pair<Index, std::uint32_t>, float> areas;
    for (std::size_t vertex = 0; vertex < field.size(); ++vertex) {
        if (field[vertex].count > 0) {
            areas[{field[vertex].slots[0].joint, surface.pieces.of[vertex]}] += surface.areas[vertex];
        }
    }
    std::vector<std::uint32_t> homes(character.body.skeleton.joints.size(), no_index);
    std::vector<float> largest(homes.size());
    for (const auto& [key, area] : areas) {
        const Segment& bone = *std::ranges::find(character.bones, key.first, &Segment::joint);
        if (area > largest[key.first] && !(robot && bone.link && bone.kind <= ChainKind::neck)) {
            largest[key.first] = area;
            homes[key.first] = key.second;
        }
    }
    return homes;
}

/// Whether a piece runs on past an elbow or a knee, far along the bones on both sides.
bool spans_hinge(const BindInputs& character, const Field& field, std::uint32_t piece) {
    const Skeleton& skeleton = character.body.skeleton;
    const auto reaches = [&](Index owner, Index hinge, Index far_end) {
        const Segment bone{skeleton.at(hinge), skeleton.at(far_end)};
        return std::ranges::any_of(character.surface.piece_vertices[piece], [&](std::uint32_t vertex) {
            return field[vertex].slots[0].joint == owner &&
                   closest_share(bone, character.surface.points[vertex]) > tuning::hard::past_hinge;
        });
    };
    return std::ranges::any_of(character.body.chains, [&](const Chain& chain) {
        const Limb& limb = chain.limb;
        return limb.lower != none && limb.end != none && reaches(limb.upper, limb.lower, limb.upper) &&
               reaches(limb.lower, limb.lower, limb.end);
    });
}

} // namespace

std::vector<Stuff> sort_stuff(Surface& surface, std::span<const Objects::Run> runs,
                              std::span<const std::uint32_t> vertex_of) {
    const std::vector<Objects::Run> owners = runs_of_pieces(surface, runs, vertex_of);
    std::vector<float> areas(runs.back().mesh + 1);
    float whole = 0;
    for (std::size_t piece = 0; piece < owners.size(); ++piece) {
        whole += surface.piece_areas[piece];
        if (owners[piece].stuff == Stuff::prop) {
            areas[owners[piece].mesh] += surface.piece_areas[piece];
        }
    }
    const auto is_prop = [&](const Objects::Run& run) {
        return run.stuff == Stuff::prop && areas[run.mesh] < tuning::hard::largest_prop * whole;
    };
    std::vector<Index> props(owners.size());
    std::ranges::transform(owners, props.begin(), [&](const auto& run) { return is_prop(run) ? run.mesh : none; });
    join_props(surface, props);
    std::vector<Stuff> stuffs;
    for (const Objects::Run& run : runs_of_pieces(surface, runs, vertex_of)) {
        stuffs.push_back(run.stuff == Stuff::prop && !is_prop(run) ? Stuff::unknown : run.stuff);
    }
    return stuffs;
}

std::vector<std::uint32_t> harden(const BindInputs& character, const std::vector<bool>& covers, Field& field) {
    const Surface& surface = character.surface;
    const float jointed = ramp(tuning::hard::fewest_parted, 1, jointed_share(character));
    const std::vector<std::uint32_t> homes = find_homes(character, field, jointed == 1);
    std::vector<std::uint32_t> rigid;
    Mixture mixture;
    for (std::uint32_t piece = 0; piece < surface.pieces.count; ++piece) {
        const Stuff stuff = character.stuffs[piece];
        for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
            mixture.add(field[vertex], surface.areas[vertex]);
        }
        const VertexWeights mean = mixture.take();
        const auto [joint, share] = mean.slots[0];
        const float unnamed = glm::mix(covers[piece] ? tuning::hard::cover_lead : tuning::hard::lead,
                                       tuning::hard::jointed_lead, jointed);
        const std::array<float, 4> leads{unnamed, 1, std::min(unnamed, tuning::hard::named_lead), 0}; // By `Stuff`.
        if (share > leads.at(static_cast<std::size_t>(stuff)) &&
            (stuff == Stuff::prop || (std::ranges::count(homes, piece) == (homes[joint] == piece ? 1 : 0) &&
                                      !spans_hinge(character, field, piece)))) {
            const Index bearer = stuff == Stuff::prop ? whole_hand(character.body, character.bones, joint) : joint;
            for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
                field[vertex] = only(bearer);
            }
            rigid.push_back(piece);
        }
    }
    return rigid;
}

} // namespace sinew::rigging::weights
