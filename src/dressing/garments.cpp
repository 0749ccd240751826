#include "body/reading.h"
#include "dressing/appending.h"
#include "dressing/cloth_chains.h"
#include "dressing/covered_skin.h"
#include "dressing/morph_transfer.h"
#include "finishing/hierarchy.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "motion/editing/springs.h"
#include "platform/fail.h"
#include "rigging/weights/assembly.h"
#include "scene/influences.h"
#include "scene/kept_file.h"
#include "scene/unused.h"

#include <sinew/bind.h>
#include <sinew/dressing.h>

#include <list>
#include <utility>

namespace sinew::dressing {
namespace {

constexpr std::size_t most_joints = 128; ///< The palette that every engine takes.
constexpr std::size_t fit_samples = 500;
constexpr float same_pose = 1e-3F; ///< Of the skeleton's size, between the default pose and the bind pose.

/// The garment's meshes in the character's space, each on a root node of its own, without its skeleton.
Scene laid_out(const Garment& garment, Warnings& warnings) {
    const Scene& source = garment.scene;
    Scene flat{.materials = source.materials,
               .images = source.images,
               .copyright = source.copyright,
               .sources = source.sources};
    const std::vector<glm::mat4> placements = rigging::weights::mesh_placements(source);
    for (std::size_t index = 0; index < source.nodes.size(); ++index) {
        if (const Node& node = source.nodes[index]; node.mesh != none) {
            flat.nodes.push_back({.name = node.name,
                                  .mesh = static_cast<Index>(flat.meshes.size()),
                                  .morph_weights = node.morph_weights,
                                  .kept = node.kept});
            finishing::transform_mesh(flat.meshes.emplace_back(source.meshes[node.mesh]),
                                      to_matrix(garment.placement) * placements[index]);
        }
    }
    if (flat.nodes.empty()) {
        fail(ErrorKind::bad_argument, "the garment has no mesh, only {} nodes and {} clips", source.nodes.size(),
             source.clips.size());
    }
    if (!source.skins.empty() || !source.clips.empty()) {
        warn(warnings, WarningKind::left_out, "the garment's own skeleton and clips are left out for the character's");
    }
    return flat;
}

/// The mean gap between a sample of the garment's vertices and the form, in the scene's units.
float mean_gap(const DressForm& form, const Scene& flat) {
    const std::vector<glm::vec3> points = soup_of(flat, form.to_unit).points;
    float sum = 0;
    for (std::size_t i = 0; i < fit_samples; ++i) {
        sum += form.tree.closest(points[i * points.size() / fit_samples]).distance;
    }
    return form.body.size * sum / fit_samples;
}

/// Puts garments on a copy of a character, each fitted to the body as it came.
class Dresser {
public:
    explicit Dresser(const Scene& character)
        : dressed_(character), body_end_(static_cast<Index>(character.nodes.size())) {
        std::vector<std::size_t> vertices(character.skins.size());
        for (const Node& node : character.nodes) {
            for (std::size_t i = 0; node.skin != none && i < character.meshes[node.mesh].primitives.size(); ++i) {
                vertices[node.skin] += character.meshes[node.mesh].primitives[i].indices.size();
            }
        }
        if (vertices.empty() || std::ranges::max(vertices) == 0) {
            fail(ErrorKind::bad_argument,
                 "the character has no skinned mesh to take a garment's weights from; rig it first");
        }
        skin_ = static_cast<Index>(std::ranges::max_element(vertices) - vertices.begin());
        forms_.emplace_back(character, default_pose(character));
        if (forms_.front().tree.empty() || forms_.front().body.chains.empty()) {
            fail(ErrorKind::bad_argument, "the character has no skinned triangles to take a garment's weights from");
        }
        const std::vector<Affine> shown = local_to_model(character, default_pose(character));
        const std::vector<Affine> bound = local_to_model(character, bind_pose(character));
        if (std::ranges::any_of(character.skins[skin_].joints, [&](Index joint) {
                return glm::distance(translation(shown[joint]), translation(bound[joint])) >
                       same_pose * forms_.front().body.size;
            })) {
            forms_.emplace_back(character, bind_pose(character));
        }
    }

    GarmentReport put_on(const Garment& garment) {
        GarmentReport report;
        Scene bound = laid_out(garment, report.warnings);
        const DressForm& form = forms_.size() > 1 && mean_gap(forms_.back(), bound) < mean_gap(forms_.front(), bound)
                                    ? forms_.back()
                                    : forms_.front();
        append(report.warnings, transfer_weights(bound, form.scene).warnings);
        const MeshSoup cloth = soup_of(bound, form.to_unit);
        report.shapes = transfer_morphs(form, cloth, bound);
        std::vector<Index> joints = form.scene.skins[0].joints;
        if (garment.springs) {
            const std::size_t used = std::min(dressed_.skins[skin_].joints.size(), most_joints);
            report.spring_chains =
                add_cloth_chains(form, cloth, most_joints - used, bound, joints, dressed_, report.warnings);
            swings_ = swings_ || report.spring_chains > 0;
        }
        if (garment.hide_skin) {
            report.hidden_triangles = mark_covered(form, cloth, bound, covered_);
        }
        share_skin(form, joints, bound);
        report.nodes = add_nodes(std::move(bound));
        return report;
    }

    Scene finish() && {
        remove_covered(dressed_, covered_);
        if (swings_ && !dressed_.clips.empty()) {
            swing_new_chains();
        }
        return std::move(dressed_);
    }

private:
    /// Takes the garment from the form's pose and `joints` to the bind pose and the joints of the character's skin.
    void share_skin(const DressForm& form, std::span<const Index> joints, Scene& bound) {
        std::vector<bool> pulls(joints.size());
        for (const Mesh& mesh : bound.meshes) {
            for (const Primitive& primitive : mesh.primitives) {
                for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
                    for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
                        pulls[pull.joint] = true;
                    }
                }
            }
        }
        std::vector<bool> neighbours(dressed_.nodes.size());
        neighbours[dressed_.skins[skin_].joints[0]] = true;
        std::vector<Index> slots;
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const std::vector<Index>& own = dressed_.skins[skin_].joints;
            if ((pulls[i] || joints[i] >= body_end_) && std::ranges::count(own, joints[i]) == 0) {
                finishing::join_skins(dressed_, std::array{joints[i]}, neighbours);
            }
            slots.push_back(static_cast<Index>(std::ranges::find(own, joints[i]) - own.begin()));
        }
        Pose pose = default_pose(dressed_);
        std::ranges::transform(form.scene.nodes, pose.locals.begin(), &Node::local);
        std::vector<Affine> palette(dressed_.skins[skin_].joints.size());
        make_palette(dressed_.skins[skin_], local_to_model(dressed_, pose), palette);
        for (Mesh& mesh : bound.meshes) {
            renumber_joints(mesh, slots);
            finishing::transform_vertices(mesh, [&](const Primitive& primitive, std::size_t vertex) {
                return finishing::undone(skinning_matrix(primitive, vertex, palette));
            });
        }
    }

    /// Each stands beside a mesh that has the skin, since some importers read the node's transform.
    std::vector<Index> add_nodes(Scene bound) {
        const Node beside = *std::ranges::find(dressed_.nodes, skin_, &Node::skin);
        std::vector<Node> nodes = std::move(bound.nodes);
        std::erase_if(nodes, [](const Node& node) { return node.mesh == none; });
        const Index first_mesh = append_meshes(dressed_, std::move(bound));
        std::vector<Index> added;
        for (Node& node : nodes) {
            node.mesh += first_mesh;
            const std::string& name = node.name.empty() ? dressed_.meshes[node.mesh].name : node.name;
            node.name = free_node_name(dressed_, name.empty() ? "Garment" : name);
            node.parent = beside.parent;
            node.local = beside.local;
            node.skin = skin_;
            added.push_back(static_cast<Index>(dressed_.nodes.size()));
            dressed_.nodes.push_back(std::move(node));
            follow_morph_keys(dressed_, added.back(), body_end_);
        }
        return added;
    }

    /// The clips that the character has swing the new cloth, and are otherwise as their author made them.
    void swing_new_chains() {
        const Body body = read_body(dressed_);
        for (Clip& clip : dressed_.clips) {
            if (clip.layering != Layering::whole || std::ranges::all_of(clip.tracks, [](const Track& track) {
                    return track.property == Property::morph_weights;
                })) {
                continue;
            }
            Clip swung = clip;
            bake_springs(dressed_, body, swung);
            for (Track& track : swung.tracks) {
                if (track.node >= body_end_ && track.property == Property::rotation) {
                    clip.tracks.push_back(std::move(track));
                }
            }
        }
    }

    Scene dressed_;
    Index body_end_;
    Index skin_ = none;
    std::list<DressForm> forms_; ///< In the default pose, and in the bind pose where that is another.
    VertexMarks covered_;
    bool swings_ = false;
};

void drop_unused_looks(Scene& scene) {
    drop_unused_meshes(scene);
    std::vector<Index*> references;
    std::list<Index> of_extensions; // A material's extension may name any image of its own file.
    for (Material& material : scene.materials) {
        for (const auto texture : material_textures) {
            references.push_back(&(material.*texture).image);
        }
        for (Index image = 0; !kept_text(material.kept).empty() && image < std::ssize(scene.images); ++image) {
            if (scene.images[image].kept.file == material.kept.file) {
                references.push_back(&of_extensions.emplace_back(image));
            }
        }
    }
    drop_unused(scene.images, references);
}

} // namespace
} // namespace sinew::dressing

namespace sinew {

std::vector<GarmentReport> wear(Scene& character, std::span<const Garment> garments) {
    std::vector<GarmentReport> reports;
    if (garments.empty()) {
        return reports;
    }
    dressing::Dresser dresser(character);
    for (const Garment& garment : garments) {
        try {
            GarmentReport& report = reports.emplace_back(dresser.put_on(garment));
            append(report.warnings, std::exchange(report.warnings, {}), garment.name);
        } catch (const Error& error) {
            fail(error.kind(), "{}{}{}", garment.name, garment.name.empty() ? "" : ": ", error.what());
        }
    }
    character = std::move(dresser).finish();
    return reports;
}

Scene garment_alone(const Scene& character, std::span<const std::string> node_names) {
    Scene alone = character;
    alone.clips.clear();
    alone.kept = {};
    std::vector<bool> needed(alone.nodes.size());
    for (const Index joint : joint_nodes(alone)) {
        needed[joint] = true;
    }
    std::vector<bool> dropped(needed.size());
    for (std::size_t index = needed.size(); index-- > 0;) {
        Node& node = alone.nodes[index];
        if (node.mesh != none && std::ranges::count(node_names, node.name) == 0) {
            node = {.name = node.name, .parent = node.parent, .local = node.local, .role = node.role};
            dropped[index] = !needed[index];
        }
        if (!dropped[index] && node.parent != none) {
            needed[node.parent] = true;
        }
    }
    finishing::arrange(alone, dropped);
    dressing::drop_unused_looks(alone);
    return alone;
}

} // namespace sinew
