#include "parts.h"

#include <tuple>

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float shortest = 0.04F;     // Of the size.
    float least_own = 0.5F;     // Of its length. With less outside an earlier offshoot, it is a finger of that one.
    float webbed = 1.8F;        // The flatness from which two offshoots in one sheet are one.
    float blunt = 2.5F;         // Length over radius: up to here it is a bump,
    float slender = 6.5F;       // and from here a limb.
    float root_gap = 0.09F;     // Of the size, between a root and its twin's image. Each of these three costs 1.
    float length_ratio = 0.45F; // As a logarithm.
    float radius_ratio = 0.4F;  // Likewise.
    float tip_gap = 1.2F;       // Of the length. A pose moves tips, so this only breaks ties.
    float longest_body = 14;    // In girths. A long neck and tail beyond that make limbs seem less small.
    float worst_match = 5;
    float deep_image = 0.8F;   // The share of its depth that an offshoot's image must have to stand for its twin.
    float off_mirror = 0.45F;  // What a length of the axis is worth where it leaves the mirror.
    float steep_flank = 0.25F; // A slope of depth, down which a branch has left the axis.
    std::size_t most_pairs = 14;
} pairing;

float square(float value) {
    return value * value;
}

/// The position at which a branch leaves the balls that are centred on the mirror. Thick stretches have most say, so a
/// hand that comes back to the mirror does not count.
float leaves_core_at(const Volume& volume, const MirrorPlane& mirror, const Polyline& line) {
    float sum = 0;
    float best = 0;
    std::size_t cut = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool in_core = volume.depth(mirror.onto(line[i])) + 0.5F >= std::abs(mirror.side(line[i]));
        sum += square(volume.depth(line[i])) * (in_core ? 1.0F : -1.0F);
        if (sum > best) {
            best = sum;
            cut = i;
        }
    }
    return static_cast<float>(cut);
}

Offshoot measure_offshoot(const Volume& volume, const Polyline& line, int branch) {
    Offshoot shoot{.line = line, .branch = branch};
    const float length = last_position(line);
    std::vector<float> flatnesses;
    for (const float share : {0.3F, 0.43F, 0.56F, 0.69F, 0.82F}) {
        const glm::vec3 point = point_at(line, share * length);
        shoot.radius += std::max(volume.depth(point), 0.5F) / 5;
        flatnesses.push_back(volume.flatness(point, chord(line, share * length - 4, share * length + 4)));
    }
    std::ranges::sort(flatnesses);
    shoot.flatness = (flatnesses[0] + 2 * flatnesses[1] + flatnesses[2]) / 4; // What touches it only adds.
    return shoot;
}

/// Whether `shoot` lies in the same sheet as `longer`.
bool in_one_sheet(const Volume& volume, const Offshoot& shoot, const Offshoot& longer) {
    const glm::vec3 from = point_at(shoot.line, 0.6F * last_position(shoot.line));
    const float position = nearest_position(longer.line, from);
    const Polyline across_sheet =
        evenly_spaced({from, point_at(longer.line, std::max(position, 0.3F * last_position(longer.line)))});
    return longer.flatness > pairing.webbed && shoot.flatness > pairing.webbed &&
           std::ranges::all_of(across_sheet, [&](const glm::vec3& point) { return volume.depth(point) > 0; });
}

struct SortedBranches {
    std::vector<float> exits{};
    std::vector<int> owners{}; ///< For each branch, the offshoot that it is or that it is a finger of, or -1.
    std::vector<Offshoot> shoots{};
};

SortedBranches sort_branches(const Shape& shape, const MirrorPlane& mirror) {
    SortedBranches sorted;
    for (const RidgeBranch& branch : shape.branches) {
        const float exit = leaves_core_at(shape.volume, mirror, branch.line);
        const float end = last_position(branch.line);
        int owner = -1;
        if (branch.parent > 0 && end - branch.fork < pairing.least_own * (end - exit)) {
            owner = sorted.owners[branch.parent];
        }
        if (owner < 0 && end - exit >= std::max(pairing.shortest * shape.size, 3.0F)) {
            Offshoot shoot = measure_offshoot(shape.volume, stretch_of(branch.line, exit, end),
                                              static_cast<int>(sorted.exits.size()));
            const auto sheet = std::ranges::find_if(sorted.shoots, [&](const Offshoot& longer) {
                return mirror.side(longer.line.back()) * mirror.side(shoot.line.back()) > 0 &&
                       in_one_sheet(shape.volume, shoot, longer);
            });
            owner = static_cast<int>(sheet - sorted.shoots.begin());
            if (sheet == sorted.shoots.end()) {
                sorted.shoots.push_back(std::move(shoot));
            }
        }
        sorted.exits.push_back(exit);
        sorted.owners.push_back(owner);
    }
    return sorted;
}

std::size_t side_of(const MirrorPlane& mirror, const Offshoot& shoot) {
    return mirror.side(point_at(shoot.line, 0.25F * last_position(shoot.line))) > 0 ? 0 : 1;
}

float mismatch(const Shape& shape, const MirrorPlane& mirror, const Offshoot& a, const Offshoot& b) {
    const float length = (last_position(a.line) + last_position(b.line)) / 2;
    return square(glm::distance(mirror.image(a.line.front()), b.line.front()) / (pairing.root_gap * shape.size)) +
           std::min(square(std::log(last_position(a.line) / last_position(b.line)) / pairing.length_ratio), 3.0F) +
           square(std::log((a.radius + 1) / (b.radius + 1)) / pairing.radius_ratio) +
           square(glm::distance(mirror.image(a.line.back()), b.line.back()) / (pairing.tip_gap * length));
}

/// The image of `shoot`, where the solid is as deep there and no other offshoot has it.
Offshoot image_of(const Volume& volume, const MirrorPlane& mirror, Offshoot shoot) {
    float own = 0;
    float other = 0;
    for (std::size_t i = 0; i < shoot.line.size(); ++i) {
        const float depth = volume.depth(shoot.line[i]);
        shoot.line[i] = mirror.image(shoot.line[i]);
        if (depth > 0 && 4 * i > shoot.line.size()) {
            own += 1;
            other += std::min(volume.depth(shoot.line[i]) / depth, 1.0F);
        }
    }
    shoot.branch = -1;
    return other > pairing.deep_image * own ? shoot : Offshoot();
}

Pair make_pair_of(const Shape& shape, std::array<Offshoot, 2> sides, float cost) {
    Pair pair{.sides = std::move(sides), .mismatch = cost};
    const Offshoot& a = pair.sides[pair.sides[0].line.empty() ? 1 : 0];
    const Offshoot& b = pair.sides[pair.sides[1].line.empty() ? 0 : 1];
    pair.length = std::min(last_position(a.line), last_position(b.line));
    pair.radius = (a.radius + b.radius) / 2;
    pair.flatness = std::sqrt(a.flatness * b.flatness);
    const float size = std::sqrt(shape.size * std::min(shape.size, pairing.longest_body * shape.girth));
    pair.prominence =
        pair.length / size * (0.15F + 0.85F * ramp(pairing.blunt, pairing.slender, pair.length / pair.radius));
    return pair;
}

std::vector<Pair> match_offshoots(const Shape& shape, const MirrorPlane& mirror, const std::vector<Offshoot>& shoots) {
    std::vector<std::tuple<float, std::size_t, std::size_t>> matches;
    for (std::size_t a = 0; a < shoots.size(); ++a) {
        for (std::size_t b = 0; b < shoots.size(); ++b) {
            if (side_of(mirror, shoots[a]) == 0 && side_of(mirror, shoots[b]) == 1) {
                matches.emplace_back(mismatch(shape, mirror, shoots[a], shoots[b]), a, b);
            }
        }
    }
    std::ranges::sort(matches);
    std::vector<bool> taken(shoots.size(), false);
    std::vector<Pair> pairs;
    for (const auto& [cost, a, b] : matches) {
        if (cost < pairing.worst_match && !taken[a] && !taken[b]) {
            taken[a] = taken[b] = true;
            pairs.push_back(make_pair_of(shape, {shoots[a], shoots[b]}, cost));
        }
    }
    for (std::size_t i = 0; i < shoots.size(); ++i) {
        if (!taken[i]) {
            std::array<Offshoot, 2> sides;
            sides[side_of(mirror, shoots[i])] = shoots[i];
            sides[1 - side_of(mirror, shoots[i])] = image_of(shape.volume, mirror, shoots[i]);
            pairs.push_back(make_pair_of(shape, std::move(sides), 0.5F));
        }
    }
    std::ranges::stable_sort(pairs, std::greater(), &Pair::prominence);
    return pairs;
}

/// A way from the deepest point to where the axis might end.
struct AxisEnd {
    Polyline line{};
    std::vector<float> worth{}; ///< Of the line up to each point.
    int shoot = -1;             ///< The branch of the lone offshoot that it runs into.
    bool blunt = false;         ///< Whether it stops short of the skin.
};

std::vector<AxisEnd> axis_ends(const Shape& shape, const SortedBranches& sorted, const std::vector<Pair>& pairs) {
    std::vector<AxisEnd> ends;
    for (std::size_t i = 0; i < shape.branches.size(); ++i) {
        AxisEnd end{.line = shape.branches[i].line,
                    .shoot = sorted.owners[i] < 0 ? -1 : sorted.shoots[sorted.owners[i]].branch};
        const auto depth = [&](float at) { return shape.volume.depth(point_at(end.line, at)); };
        end.blunt = i == 0 || (end.shoot >= 0 && std::ranges::any_of(pairs, [&](const Pair& pair) {
                                   return !pair.lone() &&
                                          (pair.sides[0].branch == end.shoot || pair.sides[1].branch == end.shoot);
                               }));
        if (end.blunt) {
            float cut = sorted.exits[i];
            while (cut > 0 && depth(cut - 3) > depth(cut) + 3 * pairing.steep_flank) {
                cut -= 1;
            }
            end.line = stretch_of(end.line, 0, cut - 2);
            end.shoot = -1;
        }
        float sum = 0;
        for (std::size_t k = 0; k < end.line.size(); ++k) {
            const auto at = static_cast<float>(k);
            sum += std::sqrt(depth(at)) * (at <= sorted.exits[i] ? 1 : pairing.off_mirror);
            end.worth.push_back(sum);
        }
        end.worth.back() += end.blunt ? 0.5F * std::pow(depth(last_position(end.line)), 1.5F) : 0.0F;
        ends.push_back(std::move(end));
    }
    return ends;
}

/// The last index at which two ways from one point are still together.
std::size_t parting_of(const Volume& volume, const Polyline& a, const Polyline& b) {
    std::size_t i = std::min(a.size(), b.size()) - 1;
    while (i > 0 && glm::distance(a[i], b[i]) > std::max(2.0F, 0.8F * volume.depth(a[i]))) {
        --i;
    }
    return i;
}

void find_axis(const Shape& shape, const SortedBranches& sorted, Parts& parts) {
    const Volume& volume = shape.volume;
    const std::vector<AxisEnd> ends = axis_ends(shape, sorted, parts.pairs);
    std::array<const AxisEnd*, 2> best{ends.data(), ends.data()};
    float most = -1;
    for (const AxisEnd& a : ends) {
        for (const AxisEnd* b = ends.data(); b != &a; ++b) {
            const std::size_t parting = parting_of(volume, a.line, b->line);
            const float shared = parting > 0 ? a.worth[parting - 1] + b->worth[parting - 1] : 0;
            if (const float worth = a.worth.back() + b->worth.back() - shared; worth > most) {
                most = worth;
                best = {&a, b};
            }
        }
    }
    const auto parting = static_cast<float>(parting_of(volume, best[0]->line, best[1]->line));
    Polyline axis = stretch_of(best[0]->line, last_position(best[0]->line), parting);
    axis = joined(axis, stretch_of(best[1]->line, parting, last_position(best[1]->line)));
    for (glm::vec3& point : axis) {
        const glm::vec3 middle = parts.mirror.onto(point);
        point = volume.depth(middle) > 0.7F * volume.depth(point) ? middle : point;
    }
    for (const AxisEnd* end : {best[1], best[0]}) {
        if (end->blunt) {
            const float last = last_position(axis);
            const glm::vec3 onward = unit_or(across(chord(axis, last - 2 * shape.girth, last), parts.mirror.normal),
                                             perpendicular(parts.mirror.normal));
            axis = joined(axis, {axis.back() + onward * volume.reach(axis.back(), onward, shape.size)});
        }
        std::ranges::reverse(axis);
        for (Pair& pair : parts.pairs) {
            pair.on_axis = pair.on_axis || (end->shoot >= 0 &&
                                            (pair.sides[0].branch == end->shoot || pair.sides[1].branch == end->shoot));
        }
    }
    relax(axis, 12);
    parts.axis = evenly_spaced(axis);
}

float share_off(const Shape& shape, const Polyline& axis) {
    constexpr std::size_t stride = 16;
    glm::vec2 counts(0, 1e-3F);
    for (std::size_t i = 0; i < shape.skin.size(); i += stride) {
        const glm::vec3 nearest = point_at(axis, nearest_position(axis, shape.skin[i]));
        counts += glm::vec2(glm::distance(nearest, shape.skin[i]) > 2 * shape.volume.depth(nearest) + 2 ? 1 : 0, 1);
    }
    return counts.x / counts.y;
}

} // namespace

Parts find_parts(const Shape& shape, const MirrorPlane& mirror) {
    const SortedBranches sorted = sort_branches(shape, mirror);
    Parts parts{.mirror = mirror, .pairs = match_offshoots(shape, mirror, sorted.shoots)};
    find_axis(shape, sorted, parts);
    parts.off_axis = share_off(shape, parts.axis);
    parts.pairs.resize(std::min(parts.pairs.size(), pairing.most_pairs));
    for (Pair& pair : parts.pairs) {
        for (const Offshoot& side : pair.sides) {
            if (!side.line.empty()) {
                pair.along += nearest_position(parts.axis, side.line.front()) / (pair.lone() ? 1.0F : 2.0F);
            }
        }
    }
    return parts;
}

} // namespace sinew::rigging::fitting
