// The steps that turn a glTF document into a scene.
#pragma once

#include "formats/gltf/accessors.h"

#include <set>

namespace sinew::gltf {

/// What the steps share.
struct Import {
    Import(const Json& document, const Container& container, SideFiles& files, const LoadOptions& options)
        : root(document), side_files(files), buffers(document, container, files, options),
          accessors(document, buffers) {}

    /// Warns at `place`, unless the same was said of another place before.
    void warn(const Json& place, const std::string& text) {
        if (warned.insert(text).second) {
            scene.warnings.push_back(place.place() + ": " + text);
        }
    }

    Json root;
    SideFiles& side_files;
    Buffers buffers;
    Accessors accessors;
    Scene scene;
    std::vector<Index> meshes; ///< For each of the file's, the scene's; `none` where it is left out.
    std::vector<Index> nodes;  ///< Likewise.
    std::set<std::string> warned;
};

// In the order in which they run.
void read_materials(Import& file);
void read_meshes(Import& file);
void read_nodes_and_skins(Import& file);
void read_clips(Import& file);

} // namespace sinew::gltf
