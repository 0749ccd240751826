#include "formats/disk_output.h"
#include "io/table.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/geometry.h"

#include <sinew/constraints.h>
#include <sinew/files.h>
#include <sinew/formats.h>

#include <algorithm>

namespace sinew {
namespace {

/// The first format with the path's extension that has `function`, which is `read` or `write`.
template <typename Function>
const Format& pick_format(const std::filesystem::path& path, std::span<const Format> extra, Function Format::*function,
                          std::string_view verb) {
    const std::string extension = extension_of(path);
    for (const std::span<const Format> formats : {builtin_formats(), extra}) {
        for (const Format& format : formats) {
            if (format.*function && std::ranges::count(format.extensions, extension) > 0) {
                return format;
            }
        }
    }
    std::string known;
    for (const Format& format : builtin_formats()) {
        for (const std::string& other : format.extensions) {
            known += format.*function ? " " + other : "";
        }
    }
    fail(ErrorKind::unsupported, "{}: cannot {} {}; the built-in formats are{}", to_utf8(path), verb,
         extension.empty() ? "a file without an extension" : extension + " files", known);
}

glm::quat turn_to_up(Axis up) {
    const float half = std::sqrt(0.5F);
    switch (up) {
    case Axis::x: return {half, 0, 0, half};
    case Axis::negative_x: return {half, 0, 0, -half};
    case Axis::z: return {half, -half, 0, 0};
    case Axis::negative_z: return {half, half, 0, 0};
    case Axis::negative_y: return {0, 0, 0, 1};
    case Axis::y: break;
    }
    return {1, 0, 0, 0};
}

template <typename Named>
void make_names_utf8(std::vector<Named>& items) {
    for (Named& item : items) {
        item.name = valid_utf8(item.name);
    }
}

void make_text_utf8(Scene& scene) {
    make_names_utf8(scene.nodes);
    make_names_utf8(scene.meshes);
    make_names_utf8(scene.materials);
    make_names_utf8(scene.images);
    make_names_utf8(scene.skins);
    make_names_utf8(scene.clips);
    for (Mesh& mesh : scene.meshes) {
        std::ranges::transform(mesh.morph_names, mesh.morph_names.begin(), valid_utf8);
    }
    for (Warning& warning : scene.warnings) {
        warning.text = valid_utf8(warning.text);
    }
    scene.name = valid_utf8(scene.name);
    scene.copyright = valid_utf8(scene.copyright);
}

void validate_naming(const Scene& scene, const std::filesystem::path& path) {
    try {
        validate(scene);
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", to_utf8(path), error.what());
    }
}

/// Null for a plugin's format.
const BuiltinFormat* as_builtin(const Format& format) {
    for (std::size_t row = 0; row < format_table().size(); ++row) {
        if (&builtin_formats()[row] == &format) {
            return &format_table()[row];
        }
    }
    return nullptr;
}

template <typename Function>
const BuiltinFormat& pick_builtin(const std::filesystem::path& path, Function Format::*function,
                                  std::string_view verb) {
    return *as_builtin(pick_format(path, {}, function, verb));
}

/// What `load` does around any reader.
Scene read_scene(const ModelInput& input, const LoadOptions& options, const std::function<Scene()>& read) {
    const std::filesystem::path& path = input.path();
    if (input.size() == 0) {
        fail(ErrorKind::bad_input, "{}: the file is empty", to_utf8(path));
    }
    report(options.progress, "reading", 0);
    Scene scene = read();
    make_text_utf8(scene);
    validate_naming(scene, path);
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.topology == Topology::triangles && primitive.normals.empty()) {
                make_normals(primitive);
            }
        }
    }
    if (options.up) {
        rotate(scene, turn_to_up(*options.up));
    }
    if (options.scale) {
        rescale(scene, *options.scale);
        validate_naming(scene, path); // A length may have overflowed.
    }
    report(options.progress, "reading", 1);
    return scene;
}

Scene read_with_sources(const BuiltinFormat& format, ModelInput& input, const LoadOptions& options) {
    Scene scene = format.read(input, options);
    input.side_files().add_found(scene.sources);
    return scene;
}

Scene read_from_disk(const BuiltinFormat& format, const std::filesystem::path& path, const LoadOptions& options) {
    ModelInput input(path);
    return read_with_sources(format, input, options);
}

Warnings write_to_disk(const BuiltinFormat& format, const Scene& scene, const std::filesystem::path& path,
                       const SaveOptions& options) {
    OutputPlan own_plan(options.plan == nullptr ? scene.sources : std::span<const std::string>());
    if (options.plan == nullptr && !scene.sources.empty()) {
        own_plan.add_output(path, "the output", to_path(scene.sources.front()));
    }
    DiskOutput output(path, options.plan != nullptr ? *options.plan : own_plan);
    Warnings warnings = format.write(scene, output.sink(), options);
    output.commit();
    return warnings;
}

/// Only a VRM's players know its constraints, so for any other file they become keys.
std::optional<Scene> with_constraints_baked(const Scene& scene, const std::filesystem::path& path) {
    const bool is_needless = scene.clips.empty() || extension_of(path).starts_with(".vrm");
    const std::vector<Constraint> constraints = is_needless ? std::vector<Constraint>() : vrm_constraints(scene);
    if (constraints.empty()) {
        return std::nullopt;
    }
    Scene baked = scene;
    for (Clip& clip : baked.clips) {
        bake_constraints(baked, constraints, clip);
    }
    return baked;
}

} // namespace

std::span<const Format> builtin_formats() {
    static const std::vector<Format> on_disk = [] {
        std::vector<Format> formats;
        for (const BuiltinFormat& row : format_table()) {
            formats.push_back({row.name, row.extensions, std::bind_front(read_from_disk, row)});
            if (row.write != nullptr) {
                formats.back().write = std::bind_front(write_to_disk, row);
            }
        }
        return formats;
    }();
    return on_disk;
}

Scene load(const std::filesystem::path& path, const LoadOptions& options) {
    ModelInput input(path);
    const Format& format = pick_format(path, options.extra_formats, &Format::read, "read");
    const BuiltinFormat* builtin = as_builtin(format);
    Scene scene = read_scene(input, options, [&] {
        return builtin != nullptr ? read_with_sources(*builtin, input, options) : format.read(path, options);
    });
    scene.sources.insert(scene.sources.begin(), to_utf8(path));
    return scene;
}

Scene load(std::span<const std::uint8_t> bytes, const std::filesystem::path& name, const ReadSideFile& side_files,
           const LoadOptions& options) {
    ModelInput input(bytes, name, side_files);
    const BuiltinFormat& format = pick_builtin(name, &Format::read, "read");
    return read_scene(input, options, [&] { return format.read(input, options); });
}

Warnings save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options) {
    const Format& format = pick_format(path, options.extra_formats, &Format::write, "write");
    validate_naming(scene, path);
    const std::optional<Scene> baked = with_constraints_baked(scene, path);
    return save_without_loss(scene, path, [&] { return format.write(baked ? *baked : scene, path, options); });
}

Warnings save(const Scene& scene, std::vector<std::uint8_t>& bytes, const std::filesystem::path& name,
              const WriteSideFile& side_files, const SaveOptions& options) {
    const BuiltinFormat& format = pick_builtin(name, &Format::write, "write");
    validate_naming(scene, name);
    std::vector<std::uint8_t> whole;
    const auto append = [&whole](std::span<const std::uint8_t> more) {
        whole.insert(whole.end(), more.begin(), more.end());
    };
    const auto beside = [&](std::string_view side_name, std::span<const std::uint8_t> content) {
        if (!side_files) {
            fail(ErrorKind::bad_argument, "{}: has the side file \"{}\", and nothing was given to take it",
                 to_utf8(name), side_name);
        }
        return side_files(side_name, content);
    };
    const std::optional<Scene> baked = with_constraints_baked(scene, name);
    Warnings warnings = format.write(baked ? *baked : scene, {name, append, beside}, options);
    bytes = std::move(whole);
    return warnings;
}

} // namespace sinew
