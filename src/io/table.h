// The formats that are built in.
#pragma once

#include "formats/model_files.h"

namespace sinew {

/// A reader returns a scene that `load` then finishes and validates.
struct BuiltinFormat {
    std::string name;
    std::vector<std::string> extensions;
    Scene (*read)(ModelInput&, const LoadOptions&);
    Warnings (*write)(const Scene&, const ModelOutput&, const SaveOptions&);
};

[[nodiscard]] std::span<const BuiltinFormat> format_table();

/// For a writer of another format: names what the scene has that only glTF holds, if it has any.
void warn_of_kept_parts(const Scene& scene, const std::filesystem::path& path, Warnings& warnings);

} // namespace sinew
