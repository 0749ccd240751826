// Between MTL libraries and a scene's materials.
#pragma once

#include "formats/text.h"

#include <sinew/scene.h>

#include <filesystem>

namespace sinew::obj {

/// A name in an OBJ file, and the line that it stands on.
struct Reference {
    std::string_view name;
    std::uint64_t line = 0;
};

/// Gives the scene one material for each of `used`, with its images. What is missing becomes a warning.
void add_materials(Scene& scene, SideFiles& files, std::span<const Reference> libraries,
                   std::span<const Reference> used);

/// Writes the scene's materials under `names`, and its images as files beside `model`.
void write_materials(const Scene& scene, std::span<const std::string> names, const ModelOutput& model,
                     text::Writer& out, Warnings& warnings);

} // namespace sinew::obj
