#include "formats/disk_output.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew {
namespace {

namespace fs = std::filesystem;

bool holds_bytes(const fs::path& file, std::span<const std::uint8_t> bytes) {
    try {
        return InputFile(file).size() == bytes.size() && std::ranges::equal(read_file(file), bytes);
    } catch (const Error&) {
        return false;
    }
}

/// A file that is absent or does not load vouches for nothing.
void add_sources_of(const fs::path& model, std::set<fs::path>& files) {
    try {
        for (const std::string& source : load(model).sources) {
            files.insert(real_path(to_path(source)));
        }
    } catch (const Error&) {
        return;
    }
}

} // namespace

ModelOutput DiskOutput::sink() {
    return {path_, [this](std::span<const std::uint8_t> bytes) { model_.write(bytes); },
            [this](std::string_view name, std::span<const std::uint8_t> bytes) { return add_beside(name, bytes); }};
}

bool DiskOutput::was_the_old_models(const fs::path& file) {
    if (!old_sources_) {
        add_sources_of(path_, old_sources_.emplace());
    }
    const fs::path real = real_path(file);
    if (!old_sources_->contains(real) || file.extension() == ".bin" || file.extension() == ".mtl") {
        return old_sources_->contains(real);
    }
    // leaf.gltf may only have borrowed leaf_colour.png from the leaf.obj that it was made from.
    if (!namesake_sources_) {
        namesake_sources_.emplace();
        for (const Format& format : builtin_formats()) {
            for (const std::string& extension : format.extensions) {
                if (const fs::path other = fs::path(path_).replace_extension(extension);
                    real_path(other) != real_path(path_)) {
                    add_sources_of(other, *namesake_sources_);
                }
            }
        }
    }
    return !namesake_sources_->contains(real);
}

std::string DiskOutput::add_beside(std::string_view name, std::span<const std::uint8_t> bytes) {
    const std::uint64_t content =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    for (std::size_t number = 1;; ++number) {
        std::string candidate =
            number == 1 ? std::string(name) : fmt::format("{}_{}{}", name.substr(0, dot), number, name.substr(dot));
        const fs::path file = path_.parent_path() / to_path(candidate);
        std::error_code ignored;
        const bool is_taken = fs::exists(file, ignored) || fs::is_symlink(file, ignored);
        const bool changes = !is_taken || !holds_bytes(file, bytes);
        if ((is_taken && changes && !was_the_old_models(file)) ||
            !plan_.claim_side_file(path_, file, content, changes)) {
            continue;
        }
        if (changes) {
            others_.emplace_back(file).write(bytes);
            others_.back().close();
        }
        return candidate;
    }
}

void DiskOutput::commit() {
    model_.close();
    for (OutputFile& other : others_) {
        other.commit();
    }
    model_.commit();
}

} // namespace sinew
