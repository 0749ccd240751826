#include "mesh_tools.h"

#include <exception>
#include <string>

namespace mesh_tools {

std::vector<Patch> read_patches(const SinewHost& host, SinewJob* job, SinewIndex mesh) {
    std::vector<Patch> patches;
    std::size_t vertices = 0;
    for (SinewIndex i = 0; i < host.count(job, SINEW_PRIMITIVES, mesh); ++i) {
        Patch patch{i, vertices};
        if (host.get_primitive(job, mesh, i, &patch.primitive) && patch.primitive.topology == SINEW_TRIANGLES) {
            patches.push_back(patch);
            vertices += patch.primitive.vertex_count;
        }
    }
    return patches;
}

namespace {

struct SimplifySettings {
    float ratio = 0.5F;      ///< The share of the triangles to keep.
    float max_error = 0.02F; ///< How far the surface may move, as a share of its mesh's size.
};

std::size_t count_triangles(const SinewHost& host, SinewJob* job) {
    std::size_t count = 0;
    for (SinewIndex mesh = 0; mesh < host.count(job, SINEW_MESHES, SINEW_NONE); ++mesh) {
        for (const Patch& patch : read_patches(host, job, mesh)) {
            count += patch.primitive.index_count / 3;
        }
    }
    return count;
}

void simplify(const SinewHost& host, SinewJob* job, const SimplifySettings& settings) {
    const std::size_t before = count_triangles(host, job);
    if (host.size < offsetof(SinewHost, simplify) + sizeof host.simplify || before == 0) {
        host.fail(job, before == 0 ? "the model has no triangles" : "this needs a later Sinew");
        return;
    }
    if (!host.progress(job, "Simplifying", 0) || !host.simplify(job, settings.ratio, settings.max_error)) {
        return;
    }
    const std::size_t after = count_triangles(host, job);
    host.log(&host, SINEW_LOG_INFO,
             ("kept " + std::to_string(after) + " of " + std::to_string(before) + " triangles").c_str());
    constexpr double near_enough = 0.05;
    if (static_cast<double>(after) > (settings.ratio + near_enough) * static_cast<double>(before)) {
        host.warn(job, ("stopped at " + std::to_string(100 * after / before) +
                        "% of the triangles, held by texture seams or by max-error")
                           .c_str());
    }
}

const SinewHost* own_host = nullptr;
SimplifySettings simplify_settings;
SmoothSettings smooth_settings;

template <typename Settings, void (*tool)(const SinewHost&, SinewJob*, const Settings&)>
bool run_tool(void* settings, SinewJob* job) try {
    tool(*own_host, job, *static_cast<const Settings*>(settings));
    return true;
} catch (const std::exception& error) {
    return own_host->fail(job, error.what());
}

} // namespace
} // namespace mesh_tools

const SinewPluginInfo* GetInfo() {
    static const SinewPluginInfo info{sizeof info,
                                      SINEW_PLUGIN_MAGIC,
                                      SINEW_PLUGIN_INTERFACE,
                                      "mesh-tools",
                                      "Sinew",
                                      SINEW_VERSION,
                                      "Simplifies meshes and smooths skin weights"};
    return &info;
}

const char* Init() {
    return nullptr;
}

const char* Setup(const SinewHost* host, const SinewWindow* /*window*/) {
    using namespace mesh_tools;
    own_host = host;
    const SinewAction actions[] = {
        {sizeof(SinewAction), "simplify", "Simplify", "Removes triangles, and keeps the skin, seams and morph targets",
         &simplify_settings, run_tool<SimplifySettings, simplify>},
        {sizeof(SinewAction), "smooth-weights", "Smooth weights", "Blurs the skin weights along the surface",
         &smooth_settings, run_tool<SmoothSettings, smooth_weights>}};
    constexpr uint32_t size = sizeof(SinewVariable);
    const SinewVariable variables[] = {
        {size, "ratio", "Simplify: ratio", "The share of the triangles to keep", SINEW_FLOAT, &simplify_settings.ratio,
         0, 1},
        {size, "max-error", "Simplify: largest error", "How far the surface may move, as a share of its mesh's size",
         SINEW_FLOAT, &simplify_settings.max_error, 0, 1},
        {size, "passes", "Smooth: passes", "How many rings of neighbours a weight spreads to", SINEW_INT,
         &smooth_settings.passes, 1, 100},
        {size, "strength", "Smooth: strength", "How far each pass moves a vertex's weights towards its neighbours'",
         SINEW_FLOAT, &smooth_settings.strength, 0, 1}};
    for (const SinewAction& action : actions) {
        host->add_action(host, &action);
    }
    for (const SinewVariable& variable : variables) {
        host->add_variable(host, &variable);
    }
    return nullptr;
}

void Exit() {}
