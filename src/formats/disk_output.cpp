#include "formats/disk_output.h"

#include "formats/gltf/gltf.h"

#include <sinew/error.h>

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

} // namespace

ModelOutput DiskOutput::sink() {
    return {path_, [this](std::span<const std::uint8_t> bytes) { model_.write(bytes); },
            [this](std::string_view name, std::span<const std::uint8_t> bytes) { return add_beside(name, bytes); }};
}

bool DiskOutput::is_the_old_models_alone(const fs::path& file) {
    // An OBJ names its textures through its library.
    const auto is_own = [&](const fs::path& user) {
        return user == real_path(path_) ||
               (user.extension() == ".mtl" && file.extension() != ".mtl" && is_the_old_models_alone(user));
    };
    return outputs_.wrote_before(file) && std::ranges::all_of(plan_.neighbours_naming(file), is_own);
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
        if ((is_taken && changes && !is_the_old_models_alone(file)) ||
            !plan_.claim_side_file(path_, file, content, changes)) {
            continue;
        }
        if (changes) {
            outputs_.add_unnamed(file);
            write_file(file, bytes);
        } else {
            outputs_.add_source(file);
        }
        return candidate;
    }
}

void DiskOutput::commit() {
    model_.commit();
    outputs_.commit();
}

Warnings save_without_loss(const Scene& scene, const fs::path& path, const std::function<Warnings()>& write) {
    OutputSet outputs(path);
    Warnings warnings = write();
    const bool keeps_links = gltf::keeps_links(path);
    const auto is_loss = [keeps_links](const Warning& line) {
        return line.kind == WarningKind::left_out || (line.kind == WarningKind::missing_file && !keeps_links);
    };
    Warnings losses;
    std::ranges::copy_if(scene.warnings, std::back_inserter(losses), is_loss);
    std::ranges::copy_if(warnings, std::back_inserter(losses), is_loss);
    if (!scene.sources.empty()) {
        refuse_loss_in_place(to_path(scene.sources.front()), path, losses);
    }
    outputs.commit();
    return warnings;
}

} // namespace sinew
