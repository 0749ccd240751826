// Opening and saving. Each action starts a job, and a failure leaves the document as it was.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// Opens the first file, a model or a recipe, or plays it on the open character where it holds nothing but motion. Any
/// motions and marker files that follow it are taken too, and the other files are left to `open_neighbour`.
void open_files(Session& session, std::vector<std::filesystem::path> files);

/// Opens what lies `step` from the open character: in its cast, or else among the files that were given together.
void open_neighbour(Session& session, int step);

/// Reads the recipe's file again, where there is one, and all that it names. The view stays.
void reload(Session& session);

/// Reads the model again, and keeps every edit.
void build_again(Session& session);

/// Offers a file's clips for the open character, even where the file has a model of its own.
void add_motion_file(Session& session, const std::filesystem::path& path);

/// Puts a file's clips on the shelf, and tries the first.
void try_motion_file(Session& session, const std::filesystem::path& path);

void open_markers(Session& session, const std::filesystem::path& path);

/// Writes at once. The skeleton must have been fitted here.
void save_markers(Session& session, const std::filesystem::path& path);

/// Writes at once, with the rest of its cast. Its output is `export_path`.
void save_recipe(Session& session, const std::filesystem::path& path);

/// The last that were used, or else names after the model.
[[nodiscard]] std::filesystem::path markers_path(const Session& session);
[[nodiscard]] std::filesystem::path recipe_path(const Session& session);
[[nodiscard]] std::filesystem::path export_path(const Session& session);

/// Each answers the offer of `Session::remains`. Restoring is one step of the history.
void restore_remains(Session& session);
void discard_remains(Session& session);

/// Makes the recipe. Calls `then`, which may be empty, once the file is written.
void export_scene(Session& session, const std::filesystem::path& path, std::function<void()> then = {});

/// Writes a PNG at once. Throws where that would replace one of the model's textures.
void save_screenshot(Session& session, const std::filesystem::path& path, const Picture& picture);

/// The extensions of the formats that can be read, or written, with those of plugins.
[[nodiscard]] std::vector<std::string> extensions(const Session& session, bool for_writing);

/// The recipe's file, or else the model.
[[nodiscard]] const std::filesystem::path& opened_file(const Session& session);

[[nodiscard]] std::string file_name(const std::filesystem::path& path);

} // namespace sinew::viewer
