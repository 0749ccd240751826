// VRM 0.x, VRM 1.0 and VRM Animation, after the VRM Consortium's specifications. Their humanoid map becomes the
// nodes' roles, and is written from them, as are an animation's expressions and gaze. All else in them is kept as any
// extension is.
#pragma once

#include "formats/gltf/avatar.h"
#include "formats/gltf/export.h"
#include "formats/gltf/import.h"

namespace sinew::gltf {

/// Runs last, since it turns a 0.x avatar from -Z to face +Z.
void read_vrm(Import& file);

/// A copy of the scene as the file at `path` needs it, or nothing where it is so already. In a .vrm, a 0.x avatar faces
/// -Z, and a new one has no WebP, which UniVRM does not read. A .vrma has only what its players read.
[[nodiscard]] std::optional<Scene> fitted_to_vrm(const Scene& scene, const std::filesystem::path& path, Avatar& avatar,
                                                 Warnings& warnings);

/// Throws `unsupported` where `path` is that of a kind of VRM file that the scene cannot be.
void check_vrm_output(const Scene& scene, const std::filesystem::path& path);

/// Runs once the document has the members that were kept of it.
void write_vrm(Export& file, const std::filesystem::path& path, const Avatar& avatar);

/// Sets members of a VRM 1.0 `meta`. Throws `bad_argument` for one that VRM lacks, or a value that it cannot have.
void write_terms(nlohmann::json& meta, std::span<const LicenceTerm> terms);

/// Adds the members that VRM requires, and the credit that the scene has. It grants nothing.
void write_new_meta(Export& file, nlohmann::json& meta, const std::string& title);

/// As VRMC_springBone holds them. It adds the nodes that mark their tips.
[[nodiscard]] nlohmann::json write_springs(Export& file, const Springs& springs);

/// The expressions and the gaze that a new avatar's shapes and eyes allow.
void write_new_face(Export& file, bool is_0x, nlohmann::json& vrm);

/// The same members as 0.x has them.
[[nodiscard]] nlohmann::json meta_as_0x(const nlohmann::json& meta, Warnings& warnings);
[[nodiscard]] nlohmann::json springs_as_0x(const nlohmann::json& springs);

/// 0.x states vectors in Unity's left-handed axes.
[[nodiscard]] nlohmann::json unity_json(const glm::vec3& vector);

/// Between VRMC_vrm_animation's expressions and gaze, and the roles of scene/face_channels.h.
void read_face_channels(Import& file, const Json& extension);
void write_face_channels(Export& file, nlohmann::json& extension);

/// The human bones of a scene in a T-pose, with its clips and their expressions and gaze. Nothing for a VRM Animation
/// that can stay as it is.
[[nodiscard]] std::optional<Scene> as_vrm_animation(const Scene& scene, Warnings& warnings);

/// Where an avatar's terms go, among the asset's extras, when it is a VRM no longer.
inline constexpr const char* vrm_meta_key = "vrmMeta";

} // namespace sinew::gltf
