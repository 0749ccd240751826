// The steps that turn a glTF document into a scene.
#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/origin.h"

#include <sinew/error.h>

namespace sinew::gltf {

/// What the steps share.
struct Import {
    Import(const Json& document, const Container& container, ModelInput& input, const LoadOptions& options);

    /// Warns at `place`, unless the same was said of another place before.
    void warn(const Json& place, WarningKind kind, std::string_view text);

    [[nodiscard]] const JsonList& list(List kind) const { return lists[static_cast<std::size_t>(kind)]; }

    /// Adds an item to the origin. `text` is a JSON object, or empty.
    [[nodiscard]] Kept keep(List kind, std::size_t number, std::string text, std::string_view name = "");

    /// The members of `spec` but for those in `read` and the extensions that are unpacked, as such a text.
    [[nodiscard]] std::string rest_of(const Json& spec, std::initializer_list<std::string_view> read);

    Json root;
    std::vector<JsonList> lists;
    SideFiles& side_files;
    Buffers buffers;
    Accessors accessors;
    Scene scene;
    std::shared_ptr<Origin> origin = std::make_shared<Origin>();
    std::vector<Index> meshes; ///< For each of the file's, the scene's; `none` where it is left out.
    std::vector<Index> nodes;  ///< Likewise.
    std::map<Index, std::vector<Index>> instances; ///< By the scene's node, those that stand for its instances.
    std::vector<bool> aside; ///< By the scene's node, whether the default scene can do without it.
    std::set<std::string, std::less<>> warned;
};

// In the order in which they run.
void read_materials(Import& file);
void read_meshes(Import& file);
void read_nodes_and_skins(Import& file);
void read_instances(Import& file);
void read_clips(Import& file);
void set_further_scenes_aside(Import& file);

/// Absent where the file has no scenes.
[[nodiscard]] Json default_scene(const Json& root);

/// Gives a primitive that has its positions the weights of `spec`.
void read_influences(Import& file, const Json& spec, Primitive& primitive);

/// An array that Sinew does not use, of `count` elements; or nothing, with a warning, where it is unsound.
[[nodiscard]] std::optional<VertexAttribute> read_attribute(Import& file, std::string_view name, const Json& reference,
                                                            std::size_t count);

} // namespace sinew::gltf
