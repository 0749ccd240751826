// VRM 0.x, VRM 1.0 and VRM Animation, after the VRM Consortium's specifications. Their humanoid map becomes the
// nodes' roles, and is written from them. All else in them is kept as any extension is.
#pragma once

#include "formats/gltf/avatar.h"
#include "formats/gltf/export.h"
#include "formats/gltf/import.h"

namespace sinew::gltf {

/// Runs last, since it turns a 0.x avatar from -Z to face +Z.
void read_vrm(Import& file);

/// A copy of the scene as the file at `path` needs it, or nothing where it is so already. In a .vrm, a 0.x avatar faces
/// -Z, and a new one has no WebP, which UniVRM does not read.
[[nodiscard]] std::optional<Scene> fitted_to_vrm(const Scene& scene, const std::filesystem::path& path);

/// Throws `unsupported` where `path` is that of a kind of VRM file that the scene cannot be.
void check_vrm_output(const Scene& scene, const std::filesystem::path& path);

/// Runs once the document has the members that were kept of it.
void write_vrm(Export& file, const std::filesystem::path& path, const Avatar& avatar);

/// Sets members of a VRM 1.0 `meta`. Throws `bad_argument` for one that VRM lacks, or a value that it cannot have.
void write_terms(nlohmann::json& meta, std::span<const LicenceTerm> terms);

/// Adds the members that VRM requires, and the credit that the scene has. It grants nothing.
void write_new_meta(Export& file, nlohmann::json& meta, const std::string& title);

void write_springs(Export& file, const Springs& springs);

/// Where an avatar's terms go, among the asset's extras, when it is a VRM no longer.
inline constexpr const char* vrm_meta_key = "vrmMeta";

} // namespace sinew::gltf
