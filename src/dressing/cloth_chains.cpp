// Level rays from the body's axis trace the cloth downwards, on a few bearings. Each trace becomes a chain, and a
// vertex is shared between the two chains beside it and the two bones nearest to its height.
#include "dressing/cloth_chains.h"

#include "body/frames.h"
#include "geometry/polyline.h"
#include "geometry/weld.h"
#include "platform/fail.h"
#include "rigging/weights/field.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <cmath>

namespace sinew::dressing {
namespace {

/// Lengths are in thighs. Bearings are degrees from the front, towards the left.
constexpr struct {
    std::array<float, 8> skirt{25, 70, 110, 155, 205, 250, 290, 335};
    std::array<float, 3> cape{145, 180, 215};
    float flank = 65;        // The bearing at which a coat is in front of the waist, and a cape is not.
    float shoulder = 0.15F;  // Below the shoulders, where a cape leaves the back.
    float step = 0.03F;      //
    float late_start = 0.4F; // A skirt may begin so far below the hips.
    float widest_gap = 0.1F; // Between two tiers.
    float shortest = 0.4F;   // A shorter one is the hem of a shirt.
    float bone = 0.42F;      //
    float thickest = 0.12F;  // From the lining to the outside. A pack is thicker.
    float handover = 0.9F;   // Of the first bone, over which the body's weights give way.
    float reach = 3;         // Of the rays.
    float opening = 105;     // Degrees between two chains, past which no cloth joins them.
    float calf = 0.7F;       // Of the weight, behind the calves: a heel that kicks up is too quick for the chains.
    glm::vec2 calf_zone{-0.15F, 0.25F}; // Under the knee, over which that share is reached.
} cloth_rules;

struct Strand {
    float bearing = 0;
    Index anchor = none; ///< A joint of the body.
    Polyline points{};   ///< Its joints, evenly spread in height, and then its tip.
    std::size_t first_slot = 0;
};

/// Cloth that hangs round one vertical axis.
struct Curtain {
    bool is_cape = false;
    glm::vec3 top{0.0F};
    std::vector<bool> pieces{};    ///< Which of the garment's belong to it.
    std::vector<Strand> strands{}; ///< By bearing.
};

glm::vec3 way_of(float bearing) {
    return {std::sin(bearing * degree), 0, std::cos(bearing * degree)};
}

/// A garment beside a biped, in the form's unit space.
class ClothSurvey {
public:
    ClothSurvey(const DressForm& form, const MeshSoup& cloth, const Scene& garment)
        : body_(form.body), cloth_(cloth), legs_{body_.find(ChainKind::leg, BodySide::left)->limb,
                                                 body_.find(ChainKind::leg, BodySide::right)->limb},
          thigh_(glm::distance(at(legs_[0].upper), at(legs_[0].lower))) {
        const Merged welded = weld(cloth);
        const Labels labels = connected_pieces(welded.soup);
        boxes_.resize(labels.count);
        triangles_.resize(labels.count);
        for (std::size_t point = 0; point < cloth.points.size(); ++point) {
            piece_of_.push_back(labels.of[welded.vertex_of[point]]);
            boxes_[piece_of_.back()].add(cloth.points[point]);
            const MeshSoup::Source& source = cloth.sources[point];
            float free = 0;
            for (const JointWeight& pull :
                 vertex_weights(garment.meshes[source.mesh].primitives[source.primitive], source.vertex)) {
                const Index chain =
                    body_.chain_of[body_.skeleton.joint_of_node[form.scene.skins[0].joints[pull.joint]]];
                free += chain != none && is_taken(body_.chains[chain], form.scene.skins[0].joints[pull.joint])
                            ? 0
                            : pull.weight;
            }
            freedom_.push_back(free);
        }
        for (std::uint32_t triangle = 0; triangle < cloth.triangles.size(); ++triangle) {
            triangles_[piece_of_[cloth.triangles[triangle][0]]].push_back(triangle);
        }
    }

    [[nodiscard]] Curtain cape() const {
        const glm::vec3 shoulders = middle(body_, rest_frame(body_), ChainKind::arm) / body_.size;
        Curtain curtain{true, shoulders - upward * cloth_rules.shoulder * thigh_};
        const glm::vec3 waist = glm::mix(hips(), curtain.top, 0.45F);
        for (std::size_t piece = 0; piece < boxes_.size(); ++piece) {
            const bool spans = boxes_[piece].max.y > curtain.top.y && boxes_[piece].min.y < waist.y;
            curtain.pieces.push_back(spans && is_cape(TriangleTree(cloth_, triangles_[piece]), waist));
        }
        trace_strands(curtain, cloth_rules.cape, {body_.chest(), body_.chest()});
        if (!curtain.strands.empty()) {
            take_trimmings(curtain);
        }
        return curtain;
    }

    /// A chain hangs from its side's thigh, as those that `rig` makes do, so the leg cannot come through.
    [[nodiscard]] Curtain skirt(const Curtain& cape) const {
        Curtain curtain{false, hips()};
        for (std::size_t piece = 0; piece < boxes_.size(); ++piece) {
            curtain.pieces.push_back(!cape.pieces[piece] && boxes_[piece].min.y < curtain.top.y && !wraps_a_leg(piece));
        }
        trace_strands(curtain, cloth_rules.skirt, {legs_[0].upper, legs_[1].upper});
        return curtain;
    }

    /// How much of the point the curtain may take.
    [[nodiscard]] float freedom(const Curtain& curtain, std::size_t point) const {
        if (!curtain.pieces[piece_of_[point]]) {
            return 0;
        }
        return curtain.is_cape ? 1.0F : ramp(0.3F, 0.7F, freedom_[point]);
    }

private:
    [[nodiscard]] glm::vec3 at(Index joint) const { return body_.skeleton.at(joint) / body_.size; }
    [[nodiscard]] glm::vec3 hips() const { return (at(legs_[0].upper) + at(legs_[1].upper)) / 2.0F; }

    /// Whether cloth that follows this node is a sleeve, or lies on something that swings already.
    [[nodiscard]] bool is_taken(const Chain& chain, Index node) const {
        const bool is_arm = chain.kind == ChainKind::arm && body_.skeleton.joint_of_node[node] != chain.limb.girdle;
        return is_arm || chain.kind == ChainKind::finger || chain.kind == ChainKind::loose;
    }

    [[nodiscard]] std::vector<Crossing> hits(const TriangleTree& tree, const glm::vec3& from, float bearing) const {
        std::vector<Crossing> found;
        tree.crossings(from, from + way_of(bearing) * cloth_rules.reach * thigh_, found);
        return found;
    }

    [[nodiscard]] bool is_cape(const TriangleTree& piece, const glm::vec3& waist) const {
        const std::vector<Crossing> behind = hits(piece, waist, 180);
        return !behind.empty() && behind.back().distance - behind.front().distance < cloth_rules.thickest * thigh_ &&
               (hits(piece, waist, cloth_rules.flank).empty() || hits(piece, waist, -cloth_rules.flank).empty());
    }

    /// Adds the pieces that lie on the curtain, such as a border or a badge.
    void take_trimmings(Curtain& curtain) const {
        const TriangleTree tree(cloth_, triangles_of(curtain, false));
        std::vector<bool> lies_on(boxes_.size(), true);
        for (std::size_t point = 0; point < cloth_.points.size(); ++point) {
            const std::uint32_t piece = piece_of_[point];
            lies_on[piece] = curtain.pieces[piece] || (lies_on[piece] && tree.closest(cloth_.points[point]).distance <
                                                                             cloth_rules.thickest * thigh_);
        }
        curtain.pieces = std::move(lies_on);
    }

    [[nodiscard]] glm::vec3 leg_at(const Limb& leg, float height) const {
        const bool above_knee = height > at(leg.lower).y;
        const glm::vec3 from = at(above_knee ? leg.upper : leg.lower);
        const glm::vec3 to = at(above_knee ? leg.lower : leg.end);
        const glm::vec3 place =
            glm::mix(from, to, std::clamp((from.y - height) / std::max(from.y - to.y, 1e-6F), 0.0F, 1.0F));
        return {place.x, height, place.z};
    }

    /// Whether it passes between the legs near its lower end, as trousers and boots do.
    [[nodiscard]] bool wraps_a_leg(std::size_t piece) const {
        const TriangleTree tree(cloth_, triangles_[piece]);
        const Bounds& box = boxes_[piece];
        std::vector<Crossing> found;
        int parted = 0;
        for (const float share : {0.1F, 0.2F, 0.3F}) {
            const float height = glm::mix(box.min.y, std::min(box.max.y, hips().y), share);
            if (!tree.empty()) {
                tree.crossings(leg_at(legs_[0], height), leg_at(legs_[1], height), found);
            }
            parted += found.empty() ? 0 : 1;
        }
        return parted > 1;
    }

    [[nodiscard]] std::vector<std::uint32_t> triangles_of(const Curtain& curtain, bool only_free) const {
        std::vector<std::uint32_t> triangles;
        for (std::uint32_t triangle = 0; triangle < cloth_.triangles.size(); ++triangle) {
            const std::uint32_t corner = cloth_.triangles[triangle][0];
            if (only_free ? freedom(curtain, corner) > 0.5F : curtain.pieces[piece_of_[corner]]) {
                triangles.push_back(triangle);
            }
        }
        return triangles;
    }

    [[nodiscard]] Polyline trace(const TriangleTree& tree, const glm::vec3& top, float bearing) const {
        const float step = cloth_rules.step * thigh_;
        Polyline wall;
        for (glm::vec3 from = top; from.y > 0; from.y -= step) {
            if (const std::vector<Crossing> found = hits(tree, from, bearing); !found.empty()) {
                wall.push_back(from + way_of(bearing) * found.back().distance);
            } else if (wall.empty() ? top.y - from.y > cloth_rules.late_start * thigh_
                                    : wall.back().y - from.y > cloth_rules.widest_gap * thigh_) {
                break;
            }
        }
        return wall;
    }

    void trace_strands(Curtain& curtain, std::span<const float> bearings, const std::array<Index, 2>& anchors) const {
        const TriangleTree tree(cloth_, triangles_of(curtain, true));
        for (std::size_t i = 0; i < bearings.size() && !tree.empty(); ++i) {
            const Polyline wall = trace(tree, curtain.top, bearings[i]);
            const float drop = wall.empty() ? 0 : (wall.front().y - wall.back().y) / thigh_;
            if (drop > cloth_rules.shortest) {
                const int bones = std::clamp(static_cast<int>(std::lround(drop / cloth_rules.bone)), 2, 4);
                Strand& strand = curtain.strands.emplace_back(Strand{bearings[i], anchors[bearings[i] < 180 ? 0 : 1]});
                for (int k = 0; k <= bones; ++k) {
                    strand.points.push_back(
                        point_at(wall, last_position(wall) * static_cast<float>(k) / static_cast<float>(bones)));
                }
            }
        }
        if (curtain.strands.size() < 2) { // A strap, or a pouch on one thigh.
            curtain.strands.clear();
            curtain.pieces.assign(boxes_.size(), false);
        }
    }

    const Body& body_;
    const MeshSoup& cloth_;
    std::array<Limb, 2> legs_;
    float thigh_;
    std::vector<std::uint32_t> piece_of_; ///< For each point.
    std::vector<float> freedom_;          ///< For each point, the share of its weight that no arm or chain has.
    std::vector<Bounds> boxes_;           ///< For each piece.
    std::vector<std::vector<std::uint32_t>> triangles_;
};

/// Adds the strand's pull on a point at that height, times `share`. Returns the sum.
float pull_of(const Strand& strand, float height, float share, std::vector<JointWeight>& weights) {
    const float bones = last_position(strand.points);
    const float along = bones * (strand.points.front().y - height) / (strand.points.front().y - strand.points.back().y);
    const float taken = share * ramp(0, cloth_rules.handover, along);
    const float place = std::clamp(along - 0.5F, 0.0F, bones - 1);
    const float upper = std::min(std::floor(place), bones - 2);
    const std::size_t slot = strand.first_slot + static_cast<std::size_t>(upper);
    weights.push_back({static_cast<std::uint16_t>(slot), taken * (1 - (place - upper))});
    weights.push_back({static_cast<std::uint16_t>(slot + 1), taken * (place - upper)});
    return taken;
}

void hand_over(const Curtain& curtain, const glm::vec3& point, float freedom, Primitive& primitive,
               std::size_t vertex) {
    const auto past = [bearing = std::atan2(point.x - curtain.top.x, point.z - curtain.top.z) / degree](
                          const Strand& strand) { return std::fmod(bearing - strand.bearing + 720, 360.0F); };
    const auto [before, after] = std::ranges::minmax_element(curtain.strands, {}, past);
    const float behind = past(*before);
    const float ahead = 360 - past(*after);
    // Across an opening, each edge keeps to its own chain.
    const bool is_open = behind + ahead > cloth_rules.opening;
    const float share = is_open ? (behind < ahead ? 0.0F : 1.0F) : behind / (behind + ahead);
    std::vector<JointWeight> weights;
    const float taken =
        pull_of(*before, point.y, freedom * (1 - share), weights) + pull_of(*after, point.y, freedom * share, weights);
    if (taken > 0) {
        for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
            weights.push_back({pull.joint, pull.weight * (1 - taken)});
        }
        set_influences(primitive, vertex, weights);
    }
}

/// Lets the back of a long skirt rise with the shins. `joints` are the nodes that the influences name.
void follow_calves(const Body& body, std::span<const Index> joints, const glm::vec3& point, float freedom,
                   Primitive& primitive, std::size_t vertex) {
    const Skeleton& skeleton = body.skeleton;
    const Limb& left = body.find(ChainKind::leg, BodySide::left)->limb;
    const Limb& right = body.find(ChainKind::leg, BodySide::right)->limb;
    const glm::vec3 offset = point * body.size - (skeleton.at(left.lower) + skeleton.at(right.lower)) / 2.0F;
    const float share =
        freedom * cloth_rules.calf * ramp(0, 1, -unit(horizontal(offset)).z) *
        ramp(cloth_rules.calf_zone.x, cloth_rules.calf_zone.y, -offset.y / skeleton.distance(left.upper, left.lower));
    if (!(share > 0)) {
        return;
    }
    const float lefts =
        ramp(-0.5F, 0.5F, offset.x / std::max(skeleton.distance(left.lower, right.lower), 1e-6F * body.size));
    std::vector<JointWeight> weights;
    for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
        weights.push_back({pull.joint, pull.weight * (1 - share)});
    }
    for (const auto& [knee, part] : {std::pair{left.lower, lefts}, {right.lower, 1 - lefts}}) {
        if (const auto slot = std::ranges::find(joints, skeleton[knee].node); slot != joints.end()) {
            weights.push_back({static_cast<std::uint16_t>(slot - joints.begin()), share * part});
        }
    }
    set_influences(primitive, vertex, weights);
}

/// The chain gets Sinew's own names, such as "LeftSkirt2_1", and its anchor's axes.
void add_strand_nodes(const DressForm& form, const std::string& label, Strand& strand, std::vector<Index>& joints,
                      Scene& character) {
    const std::string_view side = strand.bearing < 180 ? "Left" : (strand.bearing > 180 ? "Right" : "");
    std::string stem;
    for (int number = 1; stem.empty() || find_node(character, stem + "_1") != none; ++number) {
        stem = fmt::format("{}{}{}", side, label, number);
    }
    const Joint& anchor = form.body.skeleton[strand.anchor];
    glm::vec3 above = anchor.position;
    Index parent = anchor.node;
    strand.first_slot = joints.size();
    for (std::size_t i = 0; i < strand.points.size(); ++i) {
        const bool is_tip = i + 1 == strand.points.size();
        const glm::vec3 place = strand.points[i] * form.body.size;
        character.nodes.push_back({is_tip ? stem + "_End" : fmt::format("{}_{}", stem, i + 1),
                                   parent,
                                   {glm::inverse(anchor.axes) * (place - above)}});
        above = place;
        parent = static_cast<Index>(character.nodes.size() - 1);
        if (!is_tip) {
            joints.push_back(parent);
        }
    }
}

} // namespace

std::size_t add_cloth_chains(const DressForm& form, const MeshSoup& cloth, std::size_t spare, Scene& garment,
                             std::vector<Index>& joints, Scene& character, Warnings& warnings) {
    const auto has_knee = [&](BodySide side) { return form.body.find(ChainKind::leg, side)->limb.lower != none; };
    if (!is_biped(form.body) || !has_knee(BodySide::left) || !has_knee(BodySide::right) || cloth.triangles.empty()) {
        return 0;
    }
    const ClothSurvey survey(form, cloth, garment);
    const Curtain cape = survey.cape();
    std::size_t chains = 0;
    for (Curtain curtain : {survey.skirt(cape), cape}) {
        std::size_t needed = 0;
        for (const Strand& strand : curtain.strands) {
            needed += strand.points.size() - 1;
        }
        if (needed > spare) {
            warn(warnings, WarningKind::left_out,
                 "its hanging cloth does not swing, since {} more joints would be more than engines take", needed);
            continue;
        }
        spare -= needed;
        chains += curtain.strands.size();
        for (Strand& strand : curtain.strands) {
            add_strand_nodes(form, curtain.is_cape ? "Cape" : "Skirt", strand, joints, character);
        }
        for (std::size_t point = 0; point < cloth.points.size(); ++point) {
            const MeshSoup::Source& source = cloth.sources[point];
            Primitive& primitive = garment.meshes[source.mesh].primitives[source.primitive];
            if (const float freedom = survey.freedom(curtain, point); freedom > 0) {
                hand_over(curtain, cloth.points[point], freedom, primitive, source.vertex);
                follow_calves(form.body, joints, cloth.points[point], curtain.is_cape ? 0 : freedom, primitive,
                              source.vertex);
            }
        }
    }
    for (const MeshSoup::Source& source : cloth.sources) {
        Primitive& primitive = garment.meshes[source.mesh].primitives[source.primitive];
        VertexWeights weights = rigging::weights::pruned(vertex_weights(primitive, source.vertex), 4, 0);
        set_influences(primitive, source.vertex, {weights.begin(), weights.end()});
    }
    limit_influences(garment, 4);
    return chains;
}

} // namespace sinew::dressing
