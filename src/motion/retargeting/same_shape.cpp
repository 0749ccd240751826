// The two surfaces are laid on each other by their moments, and then by iterated closest points (Besl and McKay 1992).
#include "motion/retargeting/same_shape.h"

#include "body/flesh.h"
#include "body/reading.h"
#include "body/tuning.h"
#include "geometry/linkage.h"
#include "geometry/triangle_tree.h"
#include "motion/retargeting/tuning.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>
#include <numeric>

namespace sinew::retargeting {
namespace {

namespace likeness = tuned::likeness;

/// How a surface is spread about its centre.
struct Spread {
    glm::vec3 centre{0.0F};
    float radius = 0;       ///< The root mean square.
    glm::vec3 shares{0.0F}; ///< Of that: up, and along the longer and the shorter level axis.
    float heading = 0;      ///< Of the longer one.

    explicit Spread(const Hull& samples) {
        const auto count = static_cast<float>(samples.size());
        glm::mat3 sum(0);
        for (const HullPoint& point : samples) {
            centre += point.position / count;
        }
        for (const HullPoint& point : samples) {
            sum += glm::outerProduct(point.position - centre, point.position - centre) / count;
        }
        const float level = sum[0][0] + sum[2][2];
        const float oval = std::hypot(sum[2][2] - sum[0][0], 2 * sum[0][2]);
        radius = std::sqrt(level + sum[1][1]);
        shares = glm::sqrt(glm::abs(glm::vec3(sum[1][1], (level + oval) / 2, (level - oval) / 2))) / radius;
        heading = std::atan2(2 * sum[0][2], sum[2][2] - sum[0][0]) / 2;
    }
};

/// The performer's surface in one pose. Its soup is in units of the body's size.
class PosedSkin {
public:
    PosedSkin(const Scene& scene, const Body& body, std::span<const Affine> model)
        : size_(body.size), tree_(gather(scene, body, model)) {}

    struct Near {
        glm::vec3 position;
        SurfacePoint on;
    };

    [[nodiscard]] Near nearest(const glm::vec3& point) const {
        SurfacePoint on = tree_.closest(point / size_);
        on.distance *= size_;
        return {size_ * place_of(soup_, on), on};
    }

    [[nodiscard]] std::vector<SharedWeight> skin_at(const SurfacePoint& on) const {
        std::vector<SharedWeight> weights;
        for (int k = 0; k < 3; ++k) {
            const HullPoint& corner = vertices_[soup_.triangles[on.triangle][k]];
            for (int i = 0; i < 4 && corner.weights[i] * on.shares[k] > 0; ++i) {
                weights.push_back({corner.joints[i], corner.weights[i] * on.shares[k]});
            }
        }
        return weights;
    }

private:
    const Soup& gather(const Scene& scene, const Body& body, std::span<const Affine> model) {
        visit_surface(scene, body.skeleton, model, [&](const Primitive& primitive, const Hull& points) {
            const auto first = static_cast<std::uint32_t>(vertices_.size());
            const auto is_skin = [&](std::uint32_t i) {
                return vertices_[i].weights[0] > 0 && std::isfinite(glm::length(soup_.points[i]));
            };
            for (const HullPoint& point : points) {
                vertices_.push_back(point);
                soup_.points.push_back(point.position / size_);
            }
            for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
                const Triangle triangle{first + primitive.indices[i], first + primitive.indices[i + 1],
                                        first + primitive.indices[i + 2]};
                if (std::ranges::all_of(triangle, is_skin)) {
                    soup_.triangles.push_back(triangle);
                }
            }
        });
        return soup_;
    }

    float size_;
    Hull vertices_;
    Soup soup_;
    TriangleTree tree_;
};

glm::vec3 laid(const Transform& onto, const glm::vec3& point) {
    return onto.translation + onto.rotation * (onto.scale * point);
}

/// The mean distance from the surface, with none counted beyond `most`.
float gap_to(const PosedSkin& surface, const Hull& probes, const Transform& onto, float most) {
    float sum = 0;
    for (const HullPoint& probe : probes) {
        sum += std::min(surface.nearest(laid(onto, probe.position)).on.distance, most);
    }
    return sum / static_cast<float>(probes.size());
}

/// Moves, turns and scales the probes towards their nearest points. One that is further than `usual` counts less.
void draw_closer(const PosedSkin& surface, const Hull& probes, const glm::vec3& centre, float usual, Transform& onto) {
    const glm::vec3 origin = laid(onto, centre);
    Link whole{.turn = onto.rotation};
    for (const HullPoint& probe : probes) {
        const PosedSkin::Near near = surface.nearest(laid(onto, probe.position));
        const glm::vec4 point(onto.scale * (probe.position - centre), 1);
        const float weight = usual / std::max(usual, near.on.distance);
        whole.shape += weight * glm::outerProduct(point, point);
        whole.pull += weight * glm::outerProduct(glm::vec4(near.position - origin, 1), point);
    }
    relax({&whole, 1}, 1);
    const glm::mat3 turn = glm::mat3_cast(whole.turn);
    float agreed = 0;
    for (int k = 0; k < 3; ++k) {
        agreed += glm::dot(turn[k], glm::vec3(whole.pull[k]) - whole.position * whole.shape[k][3]);
    }
    onto = {glm::vec3(0), whole.turn, onto.scale * agreed / trace(glm::mat3(whole.shape))};
    onto.translation = origin + whole.position - laid(onto, centre);
}

/// With the gap that is left, in the performer's radii. The two bodies' own fronts win where the shape says little.
std::pair<Transform, float> lay_on(const PosedSkin& surface, const Spread& theirs, const Hull& probes,
                                   const Spread& ours) {
    const float most = likeness::far * theirs.radius;
    const float along = theirs.heading - ours.heading;
    Transform best;
    float least = std::numeric_limits<float>::infinity();
    for (const float heading : {0.0F, along, along + pi, pi}) {
        Transform onto{glm::vec3(0), glm::angleAxis(heading, upward), glm::vec3(theirs.radius / ours.radius)};
        onto.translation = theirs.centre - laid(onto, ours.centre);
        const float gap = gap_to(surface, probes, onto, most);
        if (gap * (std::cos(heading) > 0 ? 1 : likeness::turned_round) < least) {
            best = onto;
            least = gap;
        }
    }
    for (int round = 0; round < likeness::rounds && least < likeness::hopeless * theirs.radius; ++round) {
        draw_closer(surface, probes, ours.centre, likeness::near * theirs.radius, best);
    }
    return {best, gap_to(surface, probes, best, most) / theirs.radius};
}

/// The samples that lie on the surface, or none where those of some joint do not. Hair and cloth may differ.
std::vector<SharedPoint> shared_points(const PosedSkin& surface, const Body& body, const Hull& samples,
                                       const Transform& onto, float radius) {
    std::vector<SharedPoint> points;
    std::vector<glm::vec2> counts(body.skeleton.joints.size(), glm::vec2(0));
    for (const HullPoint& sample : samples) {
        const Index joint = sample.joints[0];
        if (body.chain_of[joint] != none) {
            const SurfacePoint on = surface.nearest(laid(onto, sample.position)).on;
            const bool shared =
                on.distance / onto.scale.x < likeness::near * radius + likeness::in_flesh * body.skeleton[joint].radius;
            counts[joint] += glm::vec2(shared, 1);
            if (shared) {
                points.push_back({sample, surface.skin_at(on)});
            }
        }
    }
    for (Index joint = 0; joint < body.skeleton.size(); ++joint) {
        if (counts[joint].y >= likeness::fewest_judged && body.chains[body.chain_of[joint]].kind != ChainKind::loose &&
            counts[joint].x < likeness::least_shared * counts[joint].y) {
            return {};
        }
    }
    return points;
}

/// For each joint, the chain by which its part leaves the backbone. That of the backbone itself is 0, and that of a
/// prop or of whatever is not on the body is one past the chains.
Joints parts_of(const Body& body) {
    Joints parts;
    for (Index joint = 0; joint < body.skeleton.size(); ++joint) {
        Index part = 0;
        Index chain = body.chain_of[joint];
        for (; chain != none && body.chains[chain].kind > ChainKind::head;
             chain = body.chain_of[body.chains[chain].anchor]) {
            part = chain;
        }
        const bool apart = chain == none || body.skeleton[joint].meaning.part == Part::prop;
        parts.push_back(apart ? static_cast<Index>(body.chains.size()) : part);
    }
    return parts;
}

/// A limb may have been bound with skin that lay beside it: of a prop, a coat or another limb. That must not drag it
/// along. Each keeps the backbone's skin, and that of the one part of the performer which lies most around its joints.
void mark_strays(const Body& source, const Body& target, std::vector<SharedPoint>& points) {
    const Joints theirs = parts_of(source);
    const Joints ours = parts_of(target);
    using Votes = std::vector<float>;
    std::vector<Votes> of_joints(ours.size(), Votes(source.chains.size() + 1, 0.0F));
    for (const SharedPoint& point : points) {
        const glm::vec3 out = (point.own.position - target.skeleton.at(point.own.joints[0])) / target.size;
        for (const auto& [joint, weight, stray] : point.theirs) {
            of_joints[point.own.joints[0]][theirs[joint]] +=
                weight / (glm::dot(out, out) + likeness::near * likeness::near);
        }
    }
    std::vector<Votes> of_parts(target.chains.size() + 1, Votes(source.chains.size() + 1, 0.0F));
    for (std::size_t joint = 0; joint < ours.size(); ++joint) {
        const float total = std::reduce(of_joints[joint].begin(), of_joints[joint].end());
        for (std::size_t part = 1; total > 0 && part < of_joints[joint].size(); ++part) {
            of_parts[ours[joint]][part] += of_joints[joint][part] / total;
        }
    }
    for (SharedPoint& point : points) {
        const Index own = ours[point.own.joints[0]];
        const std::ptrdiff_t partner = std::ranges::max_element(of_parts[own]) - of_parts[own].begin();
        for (SharedWeight& each : point.theirs) {
            each.stray = own != 0 && theirs[each.joint] != 0 && theirs[each.joint] != partner;
        }
    }
}

enum class Shown { as_read, as_in_scene, as_bound };

/// The performer's nodes in one of the poses that a bare mesh may have been saved in, upright on the floor.
std::vector<Affine> model_of(const Scene& motion, const Body& source, Shown shown) {
    if (shown == Shown::as_in_scene) {
        std::vector<Affine> posed(motion.nodes.size());
        local_to_model(motion, default_pose(motion), posed, to_affine(glm::inverse(to_matrix(source.stage))));
        return posed;
    }
    const Body bound = shown == Shown::as_bound ? read_body(motion, {.model = bind_model(motion)}) : Body{};
    return rest_model(motion, bound.chains.empty() ? source : bound);
}

/// A symmetric body faces along its mirror, wherever its scene has turned it. A posed one faces as its scene says, and
/// so does one whose character was taken to face the other way.
glm::quat askew(const Body& source, const Frame& pose, const Transform& onto) {
    const glm::vec3 ahead = onto.rotation * forward;
    return ahead.z > 0 && posture_fault(source, pose) < body_tuning::posture::neutral ? heading_of(ahead) : unturned;
}

} // namespace

std::optional<Likeness> find_likeness(const Scene& motion, const Body& source, const Scene& character,
                                      const Body& target, bool mirror) {
    if (!source.skeleton.has_flesh || !source.stands_in_scene || !target.skeleton.has_flesh) {
        return {};
    }
    const Hull samples = sample_surface(character, target, rest_model(character, target), likeness::samples);
    const Spread ours(samples);
    Hull probes;
    for (std::size_t i = 0; i < samples.size(); i += likeness::probe_stride) {
        probes.push_back(samples[i]);
    }
    std::optional<Likeness> found;
    float least = likeness::widest_gap;
    for (const Shown shown : {Shown::as_read, Shown::as_in_scene, Shown::as_bound}) {
        std::vector<Affine> model = model_of(motion, source, shown);
        Frame pose = frame_at(source, model);
        if (mirror) {
            flip(pose);
            for (Affine& node : model) {
                node = to_affine(Transform{.scale = {-1, 1, 1}}) * node;
            }
        }
        const Spread theirs(sample_surface(motion, source, model, likeness::samples));
        if (!(glm::distance(theirs.shares, ours.shares) < likeness::other_spread)) {
            continue;
        }
        const PosedSkin surface(motion, source, model);
        const auto [onto, gap] = lay_on(surface, theirs, probes, ours);
        std::vector<SharedPoint> points =
            gap < least ? shared_points(surface, target, samples, onto, ours.radius) : std::vector<SharedPoint>();
        if (!points.empty()) {
            mark_strays(source, target, points);
            const glm::quat heading = askew(source, pose, onto);
            found = {std::move(pose), onto, heading, std::move(points)};
            least = gap;
        }
        if (least < likeness::exact) {
            break;
        }
    }
    return found;
}

} // namespace sinew::retargeting
