// The models beside these tests, and looking into the glTF that is written of a scene.
#pragma once

#include "support/scratch.h"
#include <sinew/json.h>

#include <sinew/files.h>
#include <sinew/formats.h>

#include <algorithm>

namespace sinew::test {

[[nodiscard]] inline Scene model(const std::string& name) {
    return load(to_path(SINEW_GLTF_MODELS) / (name + ".gltf"));
}

/// A scene saved as a .gltf.
class Written {
public:
    explicit Written(const Scene& scene)
        : warnings(save(scene, folder / "a.gltf")), document_(folder.read("a.gltf"), "a.gltf") {}

    /// The value at a path such as "nodes/Hips/extras". In an array, a step is a position or a name.
    [[nodiscard]] Json at(std::string_view path) const {
        Json value = document_.root();
        while (!path.empty() && value) {
            const std::string step(path.substr(0, path.find('/')));
            path.remove_prefix(std::min(path.size(), step.size() + 1));
            value = value.is_array() ? item(value, step) : value[step.c_str()];
        }
        return value ? value : Json();
    }

    /// The same as JSON, which is "null" where it is absent.
    [[nodiscard]] std::string operator[](std::string_view path) const { return at(path).raw(); }

    /// The item of `list` whose number is at `path`, followed by `rest`.
    [[nodiscard]] std::string follow(std::string_view path, const std::string& list,
                                     const std::string& rest = "name") const {
        return (*this)[list + "/" + (*this)[path] + "/" + rest];
    }

    [[nodiscard]] Scene loaded() const { return load(folder / "a.gltf"); }

    Scratch folder;
    Warnings warnings;

private:
    static Json item(const Json& array, const std::string& step) {
        for (std::size_t i = 0; i < array.size(); ++i) {
            if (step == std::to_string(i) || (array.at(i).is_object() && array.at(i)["name"].text() == step)) {
                return array.at(i);
            }
        }
        return {};
    }

    JsonDocument document_;
};

/// Removes a material that no primitive uses.
inline void remove_first_material(Scene& scene) {
    scene.materials.erase(scene.materials.begin());
    for (Mesh& mesh : scene.meshes) {
        --mesh.primitives.at(0).material;
    }
}

} // namespace sinew::test
