#include "platform/fail.h"
#include "platform/limits.h"
#include "scene/finite.h"
#include "scene/geometry.h"
#include "scene/keys.h"

#include <sinew/clips.h>
#include <sinew/scene.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sinew {
namespace {

template <typename Floats>
bool finite(const Floats& item) {
    return all_finite(std::span(&item, 1));
}

constexpr float unit_tolerance = 2e-3F; ///< Of the squared length.

bool is_unit(const glm::quat& rotation) {
    return std::abs(glm::dot(rotation, rotation) - 1) < unit_tolerance;
}

/// Names the thing that is being checked, in the error.
struct Subject {
    const char* kind;
    std::size_t index;
    const std::string& name;

    [[noreturn]] void refuse(std::string_view fault) const {
        fail(ErrorKind::bad_input, "{} {}{}: {}", kind, index, name.empty() ? "" : " \"" + name + "\"", fault);
    }

    void require(bool holds, std::string_view fault) const {
        if (!holds) [[unlikely]] {
            refuse(fault);
        }
    }

    template <typename Item>
    void require_index(Index reference, const std::vector<Item>& items, std::string_view what) const {
        if (reference < none || reference >= std::ssize(items)) {
            refuse(fmt::format("uses {} {}, but there are only {}", what, reference, items.size()));
        }
    }

    template <typename Vector>
    void require_attribute(const std::vector<Vector>& values, std::size_t vertices, std::string_view what) const {
        if (!values.empty() && values.size() != vertices) {
            refuse(fmt::format("has {} {} for {} vertices", values.size(), what, vertices));
        }
        if (!all_finite(std::span(values))) {
            refuse(fmt::format("its {} hold a number that is not finite", what));
        }
    }

    void require_attributes(const std::vector<VertexAttribute>& attributes, std::size_t vertices) const {
        for (const VertexAttribute& attribute : attributes) {
            require(attribute.width >= 1 && attribute.width <= 4 && !attribute.values.empty(),
                    "has an attribute that is empty, or not 1 to 4 wide");
            require_attribute(attribute.values, vertices * attribute.width, "numbers of " + attribute.name);
        }
    }
};

/// Returns how many joints a skin needs to serve the primitive.
std::size_t validate_influences(const Subject& mesh, const Primitive& primitive) {
    const std::vector<Influences>& extra = primitive.extra_influences;
    mesh.require((primitive.influences.empty() || primitive.influences.size() == primitive.positions.size()) &&
                     (extra.empty() || extra.size() == primitive.influences.size()),
                 "its influences are not one a vertex");
    std::array<std::uint16_t, 4> largest{};
    for (const std::vector<Influences>* set : {&primitive.influences, &extra}) {
        for (const Influences& four : *set) {
            largest = {std::max(largest[0], four.joints[0]), std::max(largest[1], four.joints[1]),
                       std::max(largest[2], four.joints[2]), std::max(largest[3], four.joints[3])};
        }
    }
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        const glm::vec4& strongest = primitive.influences[vertex].weights;
        const glm::vec4 sums = extra.empty() ? strongest : strongest + extra[vertex].weights;
        const glm::vec4 least = extra.empty() ? strongest : glm::min(strongest, extra[vertex].weights);
        if (!(std::min(std::min(least.x, least.y), std::min(least.z, least.w)) >= 0 &&
              std::abs((sums.x + sums.y) + (sums.z + sums.w) - 1) < 1e-3F)) {
            mesh.refuse(fmt::format("the weights of vertex {} are negative or do not sum to 1", vertex));
        }
    }
    return primitive.influences.empty() ? 0 : std::size_t{std::ranges::max(largest)} + 1;
}

void validate_primitive(const Scene& scene, const Subject& mesh, const Primitive& primitive) {
    const std::size_t vertices = primitive.positions.size();
    mesh.require(vertices <= limits::vertices, "has more vertices than the limit");
    mesh.require_index(primitive.material, scene.materials, "material");
    mesh.require(!primitive.indices.empty(), "has a primitive without indices");
    mesh.require(primitive.indices.size() % corner_count(primitive.topology) == 0,
                 "its indices end inside a triangle or line");
    if (!all_below(primitive.indices, vertices)) {
        mesh.refuse(fmt::format("uses vertex {}, but has only {}", std::ranges::max(primitive.indices), vertices));
    }
    mesh.require_attribute(primitive.positions, vertices, "positions");
    mesh.require_attribute(primitive.normals, vertices, "normals");
    mesh.require_attribute(primitive.tangents, vertices, "tangents");
    mesh.require_attribute(primitive.colours, vertices, "colours");
    for (const std::vector<glm::vec2>& set : primitive.texcoords) {
        mesh.require_attribute(set, vertices, "texture coordinates");
    }
    mesh.require_attributes(primitive.attributes, vertices);
    for (const MorphTarget& target : primitive.morph_targets) {
        mesh.require_attributes(target.attributes, vertices);
        mesh.require_attribute(target.positions, vertices, "morph positions");
        mesh.require_attribute(target.normals, primitive.normals.size(), "morph normals");
        mesh.require_attribute(target.tangents, primitive.tangents.size(), "morph tangents");
    }
}

/// What a mesh asks of the skin of a node that uses it.
struct SkinNeeds {
    bool has_influences = true;
    std::size_t joints = 0;
};

std::vector<SkinNeeds> validate_meshes(const Scene& scene) {
    std::vector<SkinNeeds> needs(scene.meshes.size());
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        const Subject subject{"mesh", i, mesh.name};
        subject.require(!mesh.primitives.empty(), "has no primitives");
        for (const Primitive& primitive : mesh.primitives) {
            validate_primitive(scene, subject, primitive);
            subject.require(primitive.morph_targets.size() == mesh.morph_names.size(),
                            "its primitives and its names disagree on the number of morph targets");
            needs[i].has_influences = needs[i].has_influences && !primitive.influences.empty();
            needs[i].joints = std::max(needs[i].joints, validate_influences(subject, primitive));
        }
    }
    return needs;
}

void validate_hierarchy(const Scene& scene) {
    if (scene.nodes.size() > limits::nodes) {
        fail(ErrorKind::limit, "has {} nodes, more than the limit of {}", scene.nodes.size(), limits::nodes);
    }
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const Subject subject{"node", i, node.name};
        subject.require(node.parent >= none && node.parent < static_cast<Index>(i), "its parent does not precede it");
        subject.require(finite(node.local), "its transform is not finite");
        subject.require(is_unit(node.local.rotation), "its rotation is not of unit length");
        subject.require(all_finite(std::span(node.morph_weights)), "has not one finite weight for each morph target");
    }
}

void validate_nodes(const Scene& scene, const std::vector<SkinNeeds>& needs) {
    validate_hierarchy(scene);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const Subject subject{"node", i, node.name};
        subject.require_index(node.mesh, scene.meshes, "mesh");
        subject.require_index(node.skin, scene.skins, "skin");
        const std::size_t targets = node.mesh == none ? 0 : scene.meshes[node.mesh].morph_names.size();
        subject.require(node.morph_weights.size() == targets, "has not one finite weight for each morph target");
        if (node.skin != none) {
            subject.require(node.mesh != none && needs[node.mesh].has_influences, "has a skin, but no influences");
            subject.require(needs[node.mesh].joints <= scene.skins[node.skin].joints.size(),
                            "its mesh uses a joint that its skin lacks");
        }
    }
}

void validate_materials(const Scene& scene) {
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        const Material& m = scene.materials[i];
        const Subject subject{"material", i, m.name};
        subject.require(finite(m.base_colour) && finite(m.emissive) &&
                            finite(std::array{m.metallic, m.roughness, m.normal_scale, m.occlusion_strength,
                                              m.alpha_cutoff, m.transmission}),
                        "holds a number that is not finite");
        for (const auto slot : material_textures) {
            const Texture& texture = m.*slot;
            subject.require_index(texture.image, scene.images, "image");
            subject.require(texture.texcoord_set == 0 || texture.texcoord_set == 1,
                            "uses a set of texture coordinates past the second");
            subject.require(finite(texture.offset) && finite(texture.rotation) && finite(texture.scale),
                            "a texture's transform is not finite");
        }
    }
}

void validate_skins(const Scene& scene) {
    std::vector<std::size_t> last_skin(scene.nodes.size(), scene.skins.size());
    for (std::size_t i = 0; i < scene.skins.size(); ++i) {
        const Skin& skin = scene.skins[i];
        const Subject subject{"skin", i, skin.name};
        subject.require(!skin.joints.empty(), "has no joints");
        subject.require(skin.joints.size() <= limits::joints, "has more joints than the limit of 65536");
        subject.require(skin.inverse_binds.size() == skin.joints.size() && all_finite(std::span(skin.inverse_binds)),
                        "has not one finite inverse bind matrix for each joint");
        for (const Index joint : skin.joints) {
            subject.require(joint >= 0 && joint < std::ssize(scene.nodes), "has a joint that is no node");
            subject.require(std::exchange(last_skin[joint], i) != i, "lists a joint twice");
        }
    }
}

void validate_track(const Scene& scene, const Subject& clip, const Track& track) {
    const std::vector<float>& times = track.times;
    unsigned faults = 0; // Counted without a branch, so that the loop vectorises.
    for (std::size_t key = 1; key < times.size(); ++key) {
        faults += times[key] > times[key - 1] ? 0 : 1;
    }
    clip.require(!times.empty() && faults == 0 && times.front() >= 0 && std::isfinite(times.back()),
                 "a track's times do not rise from 0");
    std::size_t width = track.property == Property::rotation ? 4 : 3;
    if (track.property == Property::morph_weights) {
        width = scene.nodes[track.node].morph_weights.size();
    }
    const std::size_t per_key = values_per_key(track);
    clip.require(width > 0 && track.values.size() == times.size() * per_key * width,
                 "a track's values do not match its times");
    const bool turns = track.property == Property::rotation;
    if (turns && per_key == 1 && all_unit(track.values.data(), 4, times.size(), unit_tolerance)) {
        return;
    }
    clip.require(all_finite(std::span(track.values)), "a key is not finite");
    for (std::size_t key = 0; turns && key < times.size(); ++key) {
        clip.require(is_unit(read_quat(&track.values[(key * per_key + per_key / 2) * width])),
                     "a rotation key is not of unit length");
    }
}

void validate_clips(const Scene& scene) {
    std::vector<std::size_t> last_clip(4 * scene.nodes.size(), scene.clips.size());
    for (std::size_t i = 0; i < scene.clips.size(); ++i) {
        const Subject subject{"clip", i, scene.clips[i].name};
        for (const ClipEvent& event : scene.clips[i].events) {
            subject.require(std::isfinite(event.time), "an event's time is not finite");
        }
        for (const Track& track : scene.clips[i].tracks) {
            subject.require(track.node >= 0 && track.node < std::ssize(scene.nodes), "has a track for no node");
            const std::size_t slot =
                4 * static_cast<std::size_t>(track.node) + static_cast<std::size_t>(track.property);
            subject.require(slot < last_clip.size() && std::exchange(last_clip[slot], i) != i,
                            "has two tracks for one property of a node");
            validate_track(scene, subject, track);
        }
    }
}

} // namespace

void validate_motion(const Scene& scene) {
    validate_hierarchy(scene);
    validate_clips(scene);
}

void validate(const Scene& scene) {
    validate_materials(scene);
    validate_skins(scene);
    validate_nodes(scene, validate_meshes(scene));
    validate_clips(scene);
}

} // namespace sinew
