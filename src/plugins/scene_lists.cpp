// The host's functions that count, add and remove a scene's items.
#include "plugins/job.h"

namespace sinew::plugins {
namespace {

template <typename SomeScene, typename Visit>
void visit_list(SomeScene& scene, std::uint32_t list, SinewIndex owner, const Visit& visit) {
    switch (list) {
    case SINEW_NODES: return visit(scene.nodes);
    case SINEW_MESHES: return visit(scene.meshes);
    case SINEW_PRIMITIVES: return visit(item_at(scene.meshes, owner, "mesh").primitives);
    case SINEW_MATERIALS: return visit(scene.materials);
    case SINEW_IMAGES: return visit(scene.images);
    case SINEW_SKINS: return visit(scene.skins);
    case SINEW_CLIPS: return visit(scene.clips);
    case SINEW_TRACKS: return visit(item_at(scene.clips, owner, "clip").tracks);
    default: misuse(fmt::format("named list {}, which does not exist", list));
    }
}

/// Calls `visit` with every index in the scene, and the list that it points into.
void visit_references(Scene& scene, const std::function<void(Index&, std::uint32_t)>& visit) {
    for (Node& node : scene.nodes) {
        visit(node.parent, SINEW_NODES);
        visit(node.mesh, SINEW_MESHES);
        visit(node.skin, SINEW_SKINS);
    }
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            visit(primitive.material, SINEW_MATERIALS);
        }
    }
    for (Material& material : scene.materials) {
        for (const auto slot : material_textures) {
            visit((material.*slot).image, SINEW_IMAGES);
        }
    }
    for (Skin& skin : scene.skins) {
        for (Index& joint : skin.joints) {
            visit(joint, SINEW_NODES);
        }
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            visit(track.node, SINEW_NODES);
        }
    }
}

SinewIndex count_items(SinewJob* job, std::uint32_t list, SinewIndex owner) {
    std::size_t count = 0;
    guarded(job, [&] { visit_list(job->scene, list, owner, [&count](const auto& items) { count = items.size(); }); });
    return static_cast<SinewIndex>(count);
}

SinewIndex add_item(SinewJob* job, std::uint32_t list, SinewIndex owner) {
    guarded(job, [&] {
        Scene& scene = changeable_scene(*job);
        if (list == SINEW_IMAGES) {
            misuse("added an empty image");
        }
        visit_list(scene, list, owner, [](auto& items) { items.emplace_back(); });
        if (list == SINEW_PRIMITIVES) {
            Mesh& mesh = scene.meshes[owner];
            mesh.primitives.back().morph_targets.resize(mesh.morph_names.size());
        }
    });
    return count_items(job, list, owner) - 1;
}

bool remove_item(SinewJob* job, std::uint32_t list, SinewIndex owner, SinewIndex index) {
    return guarded(job, [&] {
        Scene& scene = changeable_scene(*job);
        visit_list(scene, list, owner, [index](auto& items) {
            check_position(index, items.size(), "item");
            items.erase(items.begin() + index);
        });
        visit_references(scene, [list, index](Index& reference, std::uint32_t target) {
            if (target == list && reference >= index) {
                reference = reference == index ? none : reference - 1;
            }
        });
        if (list == SINEW_IMAGES) {
            job->textures.reset(); // It remembers images by position.
            job->pngs.clear();
        }
    });
}

} // namespace

void offer_list_functions(SinewHost& host) {
    host.count = count_items;
    host.add = add_item;
    host.remove = remove_item;
}

} // namespace sinew::plugins
