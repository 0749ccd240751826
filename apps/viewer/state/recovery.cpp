#include "recovery.h"

#include <sinew/files.h>

#include <fmt/format.h>

namespace sinew::viewer {
namespace {

std::optional<Recipe> recipe_left_in(const std::filesystem::path& file) {
    try {
        return load_recipes(file).recipes.at(0);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace

/// Named by FNV-1a, which every build computes alike.
std::filesystem::path Recovery::file_for(const std::filesystem::path& model) const {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const char letter : to_utf8(model)) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    }
    return absolute_path(folder_) / fmt::format("{:016x}.json", hash);
}

void Recovery::update(const Document& document) {
    if (!document.unsaved() || document.path() != model_) {
        clear();
    }
    if (folder_.empty() || !document.unsaved() || copied_.lock() == document.current().scene) {
        return;
    }
    model_ = document.path();
    copied_ = document.current().scene;
    std::filesystem::create_directories(folder_);
    save_recipes({&document.current().recipe, 1}, file_for(model_));
}

void Recovery::clear() {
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
            if (const std::optional<Recipe> left = recipe_left_in(absolute_path(entry.path()))) {
                models_->push_back(absolute_path(left->input));
            }
        }
    }
    return *models_;
}

std::optional<Recipe> Recovery::remains_of(const std::filesystem::path& model) const {
    return folder_.empty() || model == model_ ? std::nullopt : recipe_left_in(file_for(model));
}

void Recovery::discard(const std::filesystem::path& model) {
    std::error_code absent;
    std::filesystem::remove(file_for(model), absent);
    if (models_) {
        std::erase(*models_, model);
    }
}

} // namespace sinew::viewer
