#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/unicode.h"
#include "scene/geometry.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <algorithm>

namespace sinew {
namespace {

/// The first format with the path's extension that has `function`, which is `read` or `write`.
template <typename Function>
const Format& pick_format(const std::filesystem::path& path, std::span<const Format> extra, Function Format::*function,
                          std::string_view verb) {
    const std::string extension = lower_case(to_utf8(path.extension()));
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
    std::ranges::transform(scene.warnings, scene.warnings.begin(), valid_utf8);
    scene.copyright = valid_utf8(scene.copyright);
}

void validate_naming(const Scene& scene, const std::filesystem::path& path) {
    try {
        validate(scene);
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", to_utf8(path), error.what());
    }
}

} // namespace

Scene load(const std::filesystem::path& path, const LoadOptions& options) {
    const std::uint64_t size = InputFile(path).size();
    const Format& format = pick_format(path, options.extra_formats, &Format::read, "read");
    if (size == 0) {
        fail(ErrorKind::bad_input, "{}: the file is empty", to_utf8(path));
    }
    report(options.progress, "reading", 0);
    Scene scene = format.read(path, options);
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

Warnings save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options) {
    const Format& format = pick_format(path, options.extra_formats, &Format::write, "write");
    validate_naming(scene, path);
    return format.write(scene, path, options);
}

} // namespace sinew
