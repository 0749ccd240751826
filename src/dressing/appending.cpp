#include "dressing/appending.h"

#include <fmt/format.h>

namespace sinew::dressing {

Index append_meshes(Scene& scene, Scene from) {
    const auto first_mesh = static_cast<Index>(scene.meshes.size());
    const auto first_material = static_cast<Index>(scene.materials.size());
    const auto first_image = static_cast<Index>(scene.images.size());
    for (Mesh& mesh : from.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            primitive.material += primitive.material == none ? 0 : first_material;
        }
        scene.meshes.push_back(std::move(mesh));
    }
    for (Material& material : from.materials) {
        for (const auto texture : material_textures) {
            (material.*texture).image += (material.*texture).image == none ? 0 : first_image;
        }
        scene.materials.push_back(std::move(material));
    }
    for (Image& image : from.images) {
        scene.images.push_back(std::move(image));
    }
    if (scene.copyright.find(from.copyright) == std::string::npos) {
        scene.copyright += (scene.copyright.empty() ? "" : "; ") + from.copyright;
    }
    scene.sources.insert(scene.sources.end(), from.sources.begin(), from.sources.end());
    return first_mesh;
}

std::string free_node_name(const Scene& scene, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; find_node(scene, name) != none; ++number) {
        name = fmt::format("{}_{}", wanted, number);
    }
    return name;
}

} // namespace sinew::dressing
