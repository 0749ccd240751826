#include "body/flesh.h"

#include "body/dress.h"
#include "body/tuning.h"

#include <glm/matrix.hpp>

namespace sinew {
namespace {

constexpr Influences rigid_influence{.weights = {1, 0, 0, 0}};

float triangle_area(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    return glm::length(glm::cross(b - a, c - a)) / 2;
}

/// A third of the area of the triangles around each vertex.
template <typename Place>
std::vector<float> vertex_areas(const Primitive& primitive, const Place& place_of) {
    std::vector<float> areas(primitive.positions.size(), 0.0F);
    for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return place_of(primitive.indices[i + k]); };
        const float third = triangle_area(corner(0), corner(1), corner(2)) / 3;
        for (std::size_t k = 0; k < 3; ++k) {
            areas[primitive.indices[i + k]] += third;
        }
    }
    return areas;
}

/// Adds each vertex, weighted by area, to the sums of the nodes that move it, in each node's own space.
void add_flesh(const Primitive& primitive, const Skin& skin, bool rigid, std::vector<glm::dvec4>& sums) {
    const std::vector<float> areas = vertex_areas(primitive, [&](std::size_t i) { return primitive.positions[i]; });
    std::vector<glm::dvec4> of_joints(skin.joints.size(), glm::dvec4(0));
    for (std::size_t vertex = 0; vertex < areas.size(); ++vertex) {
        const Influences& influences = rigid ? rigid_influence : primitive.influences[vertex];
        for (int k = 0; k < 4 && influences.weights[k] > 0; ++k) {
            of_joints[influences.joints[k]] +=
                glm::dvec4(primitive.positions[vertex], 1) * double{areas[vertex] * influences.weights[k]};
        }
    }
    for (std::size_t i = 0; i < of_joints.size(); ++i) {
        const glm::dmat4 matrix(skin.inverse_binds[i]);
        sums[skin.joints[i]] +=
            matrix * of_joints[i] * std::pow(std::abs(glm::determinant(glm::dmat3(matrix))), 2.0 / 3);
    }
}

/// How a mesh's vertices reach a pose: for each of its skin's joints, or for its one rigid node.
struct MeshBinding {
    Joints joints;
    std::vector<Affine> matrices;

    MeshBinding(const Scene& scene, const Skeleton& skeleton, std::span<const Affine> model, Index mesh_node) {
        const auto add = [&](Index node, const glm::mat4& inverse_bind) {
            matrices.push_back(model[node] * to_affine(inverse_bind));
            while (node != none && skeleton.joint_of_node[node] == none) {
                node = scene.nodes[node].parent;
            }
            joints.push_back(node == none ? none : skeleton.joint_of_node[node]);
        };
        if (const Index skin = scene.nodes[mesh_node].skin; skin != none) {
            for (std::size_t i = 0; i < scene.skins[skin].joints.size(); ++i) {
                add(scene.skins[skin].joints[i], scene.skins[skin].inverse_binds[i]);
            }
        } else {
            add(mesh_node, glm::mat4(1));
        }
    }

    [[nodiscard]] HullPoint point(const glm::vec3& position, const Influences& influences) const {
        HullPoint result;
        float total = 0;
        for (int k = 0; k < 4 && influences.weights[k] > 0 && joints[influences.joints[k]] != none; ++k) {
            result.joints[k] = joints[influences.joints[k]];
            result.weights[k] = influences.weights[k];
            result.position += transform_point(matrices[influences.joints[k]], position) * result.weights[k];
            total += result.weights[k];
        }
        return total > 0 ? HullPoint{result.position / total, result.joints, result.weights / total} : result;
    }
};

/// The heights that a part's triangles cover, in thin layers.
class Layers {
public:
    Layers(float bottom, float top) : bottom_(bottom), thickness_((top - bottom) * body_tuning::flesh::speck_gap) {}

    void add(const Bounds& triangle, float area) {
        layers_[layer(triangle.min.y)].add({triangle, area});
        total_ += area;
    }

    /// `other` has the same bottom and top.
    void add(const Layers& other) {
        for (std::size_t i = 0; i < layers_.size(); ++i) {
            layers_[i].add(other.layers_[i]);
        }
        total_ += other.total_;
    }

    /// The box around the runs of layers, between gaps, that are no specks.
    [[nodiscard]] Bounds solid() const {
        Bounds all;
        Layer run;
        for (std::size_t i = 0; i <= layers_.size(); ++i) {
            if (i == layers_.size() || (!run.box.empty() && i > layer(run.box.max.y) + 1)) {
                if (run.area > body_tuning::flesh::speck_area * total_) {
                    all.add(run.box.min);
                    all.add(run.box.max);
                }
                run = {};
            }
            if (i < layers_.size()) {
                run.add(layers_[i]);
            }
        }
        return all;
    }

private:
    struct Layer {
        Bounds box{};
        double area = 0;

        void add(const Layer& other) {
            box = {glm::min(box.min, other.box.min), glm::max(box.max, other.box.max)};
            area += other.area;
        }
    };

    [[nodiscard]] std::size_t layer(float height) const {
        const float place = (height - bottom_) / thickness_;
        return place > 0 ? static_cast<std::size_t>(std::min(place, static_cast<float>(layers_.size() - 1))) : 0;
    }

    float bottom_;
    float thickness_;
    double total_ = 0;
    std::vector<Layer> layers_{static_cast<std::size_t>(1 / body_tuning::flesh::speck_gap)};
};

/// A primitive in one pose.
struct PosedPart {
    std::span<const std::uint32_t> indices;
    std::vector<glm::vec3> places{};
    std::vector<Index> chains{}; ///< For each vertex, that of its main joint.

    /// Calls `visit(box, area, chain)` for each triangle that is on some chain.
    template <typename Visit>
    void each_face(const Visit& visit) const {
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const glm::vec3& a = places[indices[i]];
            const glm::vec3& b = places[indices[i + 1]];
            const glm::vec3& c = places[indices[i + 2]];
            const Index chain = chains[indices[i]];
            if (const float area = triangle_area(a, b, c); chain != none && std::isfinite(area)) {
                visit(Bounds{glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}, area, chain);
            }
        }
    }
};

} // namespace

std::vector<NodeFlesh> flesh_of_nodes(const Scene& scene) {
    if (std::ranges::none_of(scene.nodes, [](const Node& node) { return node.mesh != none && node.skin != none; })) {
        return {};
    }
    std::vector<glm::dvec4> sums(scene.nodes.size(), glm::dvec4(0));
    for (const Node& node : scene.nodes) {
        const bool rigid = node.skin == none;
        if (node.mesh == none || (rigid && node.parent == none)) {
            continue;
        }
        const Part part = rigid ? read_joint_name(scene.nodes[node.parent].name).part : Part::spine;
        if (part == Part::unknown || part == Part::hand || part >= Part::prop) {
            continue;
        }
        const Skin carrier{.joints = {node.parent}, .inverse_binds = {to_matrix(node.local)}};
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            add_flesh(primitive, rigid ? carrier : scene.skins[node.skin], rigid, sums);
        }
    }
    std::vector<NodeFlesh> flesh(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w > 0 && sums[i].w < std::numeric_limits<float>::max()) {
            flesh[i] = {static_cast<float>(sums[i].w), glm::vec3(sums[i] / sums[i].w)};
        }
    }
    return flesh;
}

void visit_surface(const Scene& scene, const Skeleton& skeleton, std::span<const Affine> model,
                   const std::function<void(const Primitive&, const Hull&)>& visit) {
    Hull points;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none || (scene.nodes[node].skin == none && hangs_from_socket(scene, node))) {
            continue;
        }
        const MeshBinding binding(scene, skeleton, model, node);
        const bool skinned = scene.nodes[node].skin != none;
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            points.resize(primitive.positions.size());
            for (std::size_t i = 0; i < points.size(); ++i) {
                points[i] = binding.point(primitive.positions[i], skinned ? primitive.influences[i] : rigid_influence);
            }
            visit(primitive, points);
        }
    }
}

std::vector<Affine> rest_model(const Scene& scene, const Body& body) {
    std::vector<Affine> model(scene.nodes.size());
    for (std::size_t i = 0; i < model.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (const Index joint = body.skeleton.joint_of_node[i]; joint != none) {
            glm::mat4 matrix(body.skeleton[joint].axes);
            matrix[3] = glm::vec4(body.skeleton.at(joint), 1);
            model[i] = to_affine(matrix);
        } else {
            model[i] = (node.parent == none ? to_affine(body.from_scene) : model[node.parent]) * to_affine(node.local);
        }
    }
    return model;
}

Hull sample_surface(const Scene& scene, const Body& body, std::span<const Affine> model, double count) {
    constexpr glm::vec2 stride(0.7548777F, 0.5698403F); // Roberts's R2 sequence.
    float total = 0;
    for (const Joint& joint : body.skeleton.joints) {
        total += joint.area;
    }
    const double patch = total / count;
    Hull samples;
    double owed = 0;
    glm::vec2 at(0.5F);
    visit_surface(scene, body.skeleton, model, [&](const Primitive& primitive, const Hull& points) {
        for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
            const auto corner = [&](std::size_t k) -> const HullPoint& { return points[primitive.indices[i + k]]; };
            const glm::vec3 first = corner(1).position - corner(0).position;
            const glm::vec3 second = corner(2).position - corner(0).position;
            const double area = glm::length(glm::cross(first, second)) / 2;
            const bool is_flesh = corner(0).weights[0] > 0 && body.skeleton[corner(0).joints[0]].area > 0;
            owed += is_flesh && area < total && static_cast<double>(samples.size()) < 2 * count ? area / patch : 0.0;
            for (; owed >= 1; --owed) {
                at = glm::fract(at + stride);
                const glm::vec2 share = at.x + at.y > 1 ? 1.0F - at : at;
                samples.push_back(corner(share.x + share.y < 2.0F / 3 ? 0 : (share.x > share.y ? 1 : 2)));
                samples.back().position = corner(0).position + share.x * first + share.y * second;
            }
        }
    });
    return samples;
}

Bounds standing_box(const Scene& scene, const Body& body, std::span<const Affine> model) {
    std::vector<PosedPart> parts;
    float bottom = std::numeric_limits<float>::infinity();
    float top = -bottom;
    visit_surface(scene, body.skeleton, model, [&](const Primitive& primitive, const Hull& points) {
        if (primitive.topology != Topology::triangles) {
            return;
        }
        PosedPart part{primitive.indices, std::vector<glm::vec3>(points.size()), std::vector<Index>(points.size())};
        for (std::size_t i = 0; i < points.size(); ++i) {
            part.places[i] = points[i].position;
            part.chains[i] = points[i].weights[0] > 0 ? body.chain_of[points[i].joints[0]] : none;
        }
        part.each_face([&](const Bounds& face, float /*area*/, Index /*chain*/) {
            bottom = std::min(bottom, face.min.y);
            top = std::max(top, face.max.y);
        });
        parts.push_back(std::move(part));
    });
    Layers whole(bottom, top);
    Layers legs = whole;
    Layers axis = whole;
    for (const PosedPart& part : parts) {
        part.each_face([&](const Bounds& face, float area, Index chain) {
            const ChainKind kind = body.chains[chain].kind;
            Layers& others = kind == ChainKind::trunk || kind == ChainKind::tail ? axis : whole;
            (kind == ChainKind::leg ? legs : others).add(face, area);
        });
    }
    whole.add(legs);
    whole.add(axis);
    Bounds box = whole.solid();
    if (const Bounds feet = legs.solid(); !feet.empty()) {
        const float belly = axis.solid().min.y;
        box.min.y = belly < feet.min.y - body_tuning::flesh::under_feet * box.size().y ? belly : feet.min.y;
    }
    return box;
}

void measure_radii(const Scene& scene, Body& body) {
    Skeleton& skeleton = body.skeleton;
    std::vector<glm::vec3> bones(skeleton.joints.size());
    for (Index joint = 0; joint < skeleton.size(); ++joint) {
        const Joints& children = skeleton[joint].children;
        bones[joint] = unit(children.size() == 1 ? skeleton.between(joint, children[0])
                                                 : skeleton[joint].centre - skeleton.at(joint));
    }
    for (const Chain& chain : body.chains) {
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            const Index next = i + 1 < chain.joints.size() ? chain.joints[i + 1] : chain.tip;
            bones[chain.joints[i]] = unit_or(skeleton.between(chain.joints[i], next), bones[chain.joints[i]]);
        }
    }
    std::vector<glm::dvec2> sums(bones.size(), glm::dvec2(0));
    visit_surface(scene, skeleton, rest_model(scene, body), [&](const Primitive& primitive, const Hull& points) {
        const std::vector<float> areas = vertex_areas(primitive, [&](std::size_t i) { return points[i].position; });
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Index joint = points[i].joints[0];
            const float distance = glm::length(across(points[i].position - skeleton.at(joint), bones[joint]));
            sums[joint] += glm::dvec2(distance, 1) * double{areas[i] * points[i].weights[0]};
        }
    });
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const double radius = sums[i].x / sums[i].y;
        skeleton.joints[i].radius = radius < std::numeric_limits<float>::max() ? static_cast<float>(radius) : 0.0F;
    }
}

} // namespace sinew
