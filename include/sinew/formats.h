// Reading and writing scenes. docs/formats.md says what each format carries.
#pragma once

#include <sinew/scene.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

namespace sinew {

struct Format;
class OutputPlan;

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
    /// What else is read and written (output_plan.h), which no side file replaces. Without it: the scene's sources.
    OutputPlan* plan = nullptr;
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

/// Gives the content of a side file (a buffer, a material library, a texture), or nothing where there is none. The name
/// is the model's own spelling, from the model's folder, with forward slashes. It may lead anywhere: check it.
using ReadSideFile = std::function<std::optional<std::vector<std::uint8_t>>(std::string_view name)>;

/// Takes a side file, and returns the name by which the model is to refer to it: usually `name`.
using WriteSideFile = std::function<std::string(std::string_view name, std::span<const std::uint8_t> bytes)>;

/// Reads a built-in format from memory, and touches no disk. `name` picks the format and leads messages.
[[nodiscard]] Scene load(std::span<const std::uint8_t> bytes, const std::filesystem::path& name,
                         const ReadSideFile& side_files = {}, const LoadOptions& options = {});

/// Writes a built-in format into `bytes`. Throws `bad_argument` where there is a side file and nothing to take it.
Warnings save(const Scene& scene, std::vector<std::uint8_t>& bytes, const std::filesystem::path& name,
              const WriteSideFile& side_files = {}, const SaveOptions& options = {});

/// One line of a model's credit or licence, such as {"commercial use", "personalNonProfit"}.
struct LicenceTerm {
    std::string name{};
    std::string value{};
};

/// What the scene's file says of its author and terms beside `Scene::copyright`: a VRM's, or Sketchfab's.
[[nodiscard]] std::vector<LicenceTerm> licence_terms(const Scene& scene);

} // namespace sinew
