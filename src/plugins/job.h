// The host's side of one call into a plugin.
#pragma once

#include "formats/textures.h"
#include "platform/fail.h"

#include <sinew/files.h>
#include <sinew/plugin.h>

#include <exception>

struct SinewJob {
    std::string subject; ///< The file or the action, which leads each message.
    const sinew::Scene& scene;
    sinew::Scene* changeable = nullptr; ///< The same scene, unless it is read-only.
    sinew::Progress progress{};
    sinew::ErrorKind kind_of_failure = sinew::ErrorKind::failed;
    sinew::OutputFile* output = nullptr; ///< An exporter's.
    std::filesystem::path model{};       ///< An importer's.

    std::optional<sinew::SideFiles> side_files{};
    std::optional<sinew::TextureLoader> textures{};
    std::map<const std::uint8_t*, std::vector<std::uint8_t>> pngs{}; ///< Of the images that are none, by their bytes.
    sinew::Warnings warnings{};
    std::exception_ptr failure{};
};

namespace sinew::plugins {

/// Each fills its part of the host's table.
void offer_job_functions(SinewHost& host);
void offer_list_functions(SinewHost& host);
void offer_item_functions(SinewHost& host);

/// Throws where the job failed. Otherwise a scene that could change is validated, and gets the normals that it lacks.
void finish(SinewJob& job, bool succeeded);

/// A plugin's text, which may be null and need not be UTF-8.
[[nodiscard]] std::string text_of(const char* text);

/// Throws `failed`, blaming the plugin.
[[noreturn]] void misuse(std::string_view fault);

[[nodiscard]] Scene& changeable_scene(SinewJob& job);

/// Does a host function's `work`. An exception may not cross into the plugin, so it fails the job instead.
template <typename Work>
bool guarded(SinewJob* job, const Work& work) noexcept {
    if (job == nullptr || job->failure) {
        return false;
    }
    try {
        work();
    } catch (...) {
        job->failure = std::current_exception();
    }
    return !job->failure;
}

void check_position(SinewIndex index, std::size_t count, const char* kind);

template <typename Items>
auto& item_at(Items& items, SinewIndex index, const char* kind) {
    check_position(index, items.size(), kind);
    return items[static_cast<std::size_t>(index)];
}

/// A plugin's struct, once it is known to hold every member of this version.
template <typename Struct>
Struct& sized(Struct* given) {
    if (given == nullptr || given->size < sizeof(Struct)) {
        misuse("handed over a struct that is null, or whose size is not set");
    }
    return *given;
}

} // namespace sinew::plugins
