// Reading and writing scenes. docs/formats.md says what each format carries.
#pragma once

#include <sinew/scene.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

namespace sinew {

struct Format;

enum class Axis { x, y, z, negative_x, negative_y, negative_z };

struct LoadOptions {
    /// The axis that is turned to +Y after reading, for a format that declares none: OBJ, PLY, STL, BVH.
    std::optional<Axis> up{};
    /// Multiplies every length. Without it, a BVH file is scaled to a plausible height.
    std::optional<float> scale{};
    /// Lets a glTF file read buffers from outside its own folder.
    bool allow_outside_buffers = false;
    /// Tried after the built-in formats. Plugins supply these.
    std::span<const Format> extra_formats{};
    Progress progress{};
};

struct SaveOptions {
    /// Writes glTF with EXT_meshopt_compression.
    bool compress = false;
    /// Tried after the built-in formats. Plugins supply these.
    std::span<const Format> extra_formats{};
};

/// One row of the table that `load` and `save` pick from. Either function may be empty.
struct Format {
    std::string name{};
    std::vector<std::string> extensions{}; ///< In lower case, with the dot.
    std::function<Scene(const std::filesystem::path&, const LoadOptions&)> read{};
    std::function<Warnings(const Scene&, const std::filesystem::path&, const SaveOptions&)> write{};
};

[[nodiscard]] std::span<const Format> builtin_formats();

/// Reads the format that the extension names, and validates the result. What was left out is in `Scene::warnings`.
[[nodiscard]] Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

/// Writes the format that the extension names, and returns what it could not carry. A format without skins holds the
/// surface in its default pose. A failure leaves the old file as it was.
Warnings save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options = {});

} // namespace sinew
