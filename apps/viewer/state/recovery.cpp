#include "recovery.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace sinew::viewer {
namespace {

constexpr const char* note_ending = ".note";
constexpr const char* scene_ending = ".glb";
constexpr const char* markers_ending = ".json";

/// The member of a note, or empty.
std::string noted(const std::filesystem::path& note, const char* key) {
    std::ifstream file(note, std::ios::binary);
    const nlohmann::json stored = nlohmann::json::parse(file, nullptr, false);
    return stored.is_object() && stored.contains(key) && stored[key].is_string() ? stored[key].get<std::string>() : "";
}

} // namespace

/// Named by FNV-1a, which every build computes alike.
std::filesystem::path Recovery::file_for(const std::filesystem::path& model, const char* ending) const {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const char letter : to_utf8(model)) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    }
    return folder_ / fmt::format("{:016x}{}", hash, ending);
}

void Recovery::update(const Document& document) {
    if (folder_.empty() ||
        (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)) {
        return;
    }
    finish();
    if (!document.unsaved() || document.path() != model_) {
        clear();
    }
    if (!document.unsaved() || copied_.lock() == document.current().scene) {
        return;
    }
    model_ = document.path();
    copied_ = document.current().scene;
    writing_ = std::async(std::launch::async, [this, model = model_, revision = document.current()] {
        std::filesystem::create_directories(folder_);
        nlohmann::json note{{"model", to_utf8(model)}};
        if (revision.fitting && revision.changed_source.empty() && revision.changed_rig.empty()) {
            save_marker_file(revision.recipe, file_for(model, markers_ending));
            note["made_by"] = "markers";
            note["template"] = revision.skeleton ? to_utf8(revision.skeleton_file) : "";
        }
        std::vector<std::uint8_t> bytes;
        save(*revision.scene, bytes, "unsaved.glb");
        write_file(file_for(model, scene_ending), bytes);
        write_file(file_for(model, note_ending), note.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    });
}

void Recovery::finish() {
    if (writing_.valid()) {
        writing_.get();
    }
}

void Recovery::clear() {
    if (writing_.valid()) {
        writing_.wait();
        writing_ = {};
    }
    if (!model_.empty()) {
        discard(model_);
    }
    model_.clear();
    copied_.reset();
}

const std::vector<std::filesystem::path>& Recovery::models() {
    if (!models_) {
        models_.emplace();
        std::error_code absent;
        for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
            const std::string model = entry.path().extension() == note_ending ? noted(entry.path(), "model") : "";
            models_->insert(models_->end(), model.empty() ? 0 : 1, to_path(model));
        }
    }
    return *models_;
}

std::optional<Remains> Recovery::remains_of(const std::filesystem::path& model) const {
    const std::filesystem::path note = file_for(model, note_ending);
    if (folder_.empty() || model == model_ || noted(note, "model").empty()) {
        return std::nullopt;
    }
    return Remains{file_for(model, scene_ending), noted(note, "made_by").empty() ? "" : file_for(model, markers_ending),
                   to_path(noted(note, "template"))};
}

void Recovery::discard(const std::filesystem::path& model) {
    for (const char* ending : {note_ending, scene_ending, markers_ending}) {
        std::error_code absent;
        std::filesystem::remove(file_for(model, ending), absent);
    }
    if (models_) {
        std::erase(*models_, model);
    }
}

} // namespace sinew::viewer
