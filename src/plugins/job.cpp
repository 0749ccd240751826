#include "plugins/job.h"

#include "platform/unicode.h"
#include "scene/geometry.h"

#include <algorithm>

#include <sinew/finishing.h>

namespace sinew::plugins {
namespace {

bool fail_job(SinewJob* job, const char* cause) {
    return guarded(job, [&] { throw Error(job->kind_of_failure, text_of(cause)); });
}

void warn_of(SinewJob* job, const char* warning) {
    guarded(job, [&] { job->warnings.push_back({.text = job->subject + ": " + text_of(warning)}); });
}

bool report_progress(SinewJob* job, const char* stage, float done) {
    return guarded(job, [&] { report(job->progress, text_of(stage), done > 0 ? std::min(done, 1.0F) : 0.0F); });
}

bool write_output(SinewJob* job, const void* bytes, std::size_t count) {
    return guarded(job, [&] {
        if (job->output == nullptr || (bytes == nullptr && count > 0)) {
            misuse("wrote outside an exporter, or from a null pointer");
        }
        if (count > 0) {
            job->output->write({static_cast<const std::uint8_t*>(bytes), count});
        }
    });
}

/// Lets `take` add an image through the job's loader, whose warnings become the job's.
SinewIndex take_image(SinewJob* job, const std::function<Index(TextureLoader&)>& take) {
    Index image = none;
    guarded(job, [&] {
        Scene& scene = changeable_scene(*job);
        if (!job->textures) {
            job->textures.emplace(scene, job->side_files ? *job->side_files : job->side_files.emplace(job->model),
                                  job->model);
        }
        scene.warnings.swap(job->warnings);
        image = take(*job->textures);
        job->side_files->add_found(scene.sources);
        scene.warnings.swap(job->warnings);
    });
    return image;
}

SinewIndex add_image(SinewJob* job, const SinewImage* given) {
    return take_image(job, [job, given](TextureLoader& loader) {
        const SinewImage& image = sized(given);
        const std::size_t count = image.bytes != nullptr ? image.byte_count : 0;
        return loader.embed({text_of(image.name), {image.bytes, image.bytes + count}}, job->subject);
    });
}

SinewIndex load_image(SinewJob* job, const char* path) {
    return take_image(job, [job, path](TextureLoader& loader) {
        if (job->model.empty()) {
            misuse("loaded an image outside an importer");
        }
        return loader.load(text_of(path), job->subject);
    });
}

bool simplify_meshes(SinewJob* job, float ratio, float max_error) {
    return guarded(job, [&] {
        Scene& scene = changeable_scene(*job);
        validate(scene);
        simplify(scene, ratio, max_error);
    });
}

void accept_scene(Scene& scene) {
    try {
        validate(scene);
    } catch (const Error& error) {
        fail(error.kind(), "the plugin's result is not a valid scene: {}", error.what());
    }
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.topology == Topology::triangles && primitive.normals.empty()) {
                make_normals(primitive);
            }
        }
    }
}

} // namespace

void offer_job_functions(SinewHost& host) {
    host.fail = fail_job;
    host.warn = warn_of;
    host.progress = report_progress;
    host.write = write_output;
    host.add_image = add_image;
    host.load_image = load_image;
    host.simplify = simplify_meshes;
}

void finish(SinewJob& job, bool succeeded) {
    try {
        if (job.failure) {
            std::rethrow_exception(job.failure);
        }
        if (!succeeded) {
            fail(job.kind_of_failure, "the plugin failed, and gave no reason");
        }
        if (job.changeable != nullptr) {
            accept_scene(*job.changeable);
        }
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(job.subject + ": ")) {
            throw;
        }
        fail(error.kind(), "{}: {}", job.subject, error.what());
    }
}

std::string text_of(const char* text) {
    return text != nullptr ? valid_utf8(text) : "";
}

void misuse(std::string_view fault) {
    fail(ErrorKind::failed, "the plugin {}", fault);
}

Scene& changeable_scene(SinewJob& job) {
    if (job.changeable == nullptr) {
        misuse("tried to change a scene that is read-only");
    }
    return *job.changeable;
}

void check_position(SinewIndex index, std::size_t count, const char* kind) {
    if (index < 0 || static_cast<std::size_t>(index) >= count) {
        misuse(fmt::format("asked for {} {}, but there are {}", kind, index, count));
    }
}

} // namespace sinew::plugins
