/* A plugin that notes each call in the file that SINEW_PROBE_LOG names, and misbehaves on request. */
#include <sinew/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef VERSION
#define VERSION "1"
#endif
#ifndef MAGIC
#define MAGIC SINEW_PLUGIN_MAGIC
#endif
#ifndef INTERFACE
#define INTERFACE SINEW_PLUGIN_INTERFACE
#endif

int sibling_answer(void);

static const SinewHost* host;
static void* owned;
static bool flag;
static int32_t runs;
static float amount = 1;
static float point[3];
static char fault[16];

static void note(const char* call) {
    const char* path = getenv("SINEW_PROBE_LOG");
    FILE* file = path != NULL ? fopen(path, "ab") : NULL;
    if (file != NULL) {
        fprintf(file, "%s:%s ", NAME, call);
        fclose(file);
    }
}

__attribute__((destructor)) static void unloaded(void) {
    note("unloaded");
}

static bool wants(const char* name) {
    return strcmp(fault, name) == 0;
}

/* Renames the first node and moves it to `point`, then commits the fault that was asked for. */
static bool edit(void* context, SinewJob* job) {
    SinewNode node = {.size = sizeof node};
    ++runs;
    host->get_node(job, 0, &node);
    node.name = context;
    memcpy(node.local.translation, point, sizeof point);
    node.parent = wants("cycle") ? 0 : node.parent;
    node.size = wants("size") ? 0 : node.size;
    host->set_node(job, wants("index") ? 99 : 0, &node);
    host->warn(job, flag ? "flag on" : "flag off");
    host->progress(job, "Editing", 0.5F);
    if (wants("late")) {
        const SinewAction late = {.size = sizeof late, .name = "late", .run = edit};
        host->add_action(host, &late);
    }
    return wants("fail") ? host->fail(job, "on purpose") : !wants("silent");
}

/* Sets an item from a view of itself. */
#define ROUND_TRIP(Type, kind, ...)                                                                                    \
    do {                                                                                                               \
        Type view = {.size = sizeof view};                                                                             \
        host->get_##kind(job, __VA_ARGS__, &view);                                                                     \
        host->set_##kind(job, __VA_ARGS__, &view);                                                                     \
    } while (0)

/* Hands every item back as it came. */
static bool echo(void* context, SinewJob* job) {
    (void)context;
    ROUND_TRIP(SinewNode, node, 3);
    ROUND_TRIP(SinewMesh, mesh, 0);
    ROUND_TRIP(SinewPrimitive, primitive, 0, 0);
    ROUND_TRIP(SinewMorphTarget, morph_target, 0, 0, 0);
    ROUND_TRIP(SinewMaterial, material, 1);
    ROUND_TRIP(SinewTexture, texture, 1, SINEW_TEXTURE_BASE_COLOUR);
    ROUND_TRIP(SinewSkin, skin, 0);
    ROUND_TRIP(SinewClip, clip, 0);
    ROUND_TRIP(SinewTrack, track, 0, 0);
    return true;
}

static bool drop_material(void* context, SinewJob* job) {
    (void)context;
    return host->remove(job, SINEW_MATERIALS, SINEW_NONE, 0);
}

/* Whatever the file holds: one triangle without normals, with weights out of order that sum to 4 times `amount`. */
static bool read_triangle(void* context, SinewJob* job, const char* path) {
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    const SinewInfluences pull = {{5, 6}, {amount, 3 * amount}};
    const SinewInfluences influences[] = {pull, pull, pull};
    const SinewPrimitive primitive = {.size = sizeof primitive,
                                      .material = SINEW_NONE,
                                      .vertex_count = 3,
                                      .index_count = 3,
                                      .indices = indices,
                                      .positions = positions,
                                      .influences = {influences}};
    SinewNode node = {.size = sizeof node};
    (void)context;
    host->get_node(job, host->add(job, SINEW_NODES, SINEW_NONE), &node);
    node.name = path;
    node.mesh = host->add(job, SINEW_MESHES, SINEW_NONE);
    host->set_node(job, 0, &node);
    host->load_image(job, "missing.png");
    return host->set_primitive(job, 0, host->add(job, SINEW_PRIMITIVES, 0), &primitive);
}

static bool write_name(void* context, SinewJob* job, const char* path) {
    SinewNode node = {.size = sizeof node, .name = ""};
    (void)context;
    (void)path;
    host->get_node(job, 0, &node);
    host->write(job, node.name, strlen(node.name));
    return !wants("change") || host->set_node(job, 0, &node);
}

static bool lift(void* context, SinewJob* job, SinewPose* pose) {
    (void)context;
    (void)job;
    pose->locals[0].translation[1] = amount * pose->camera[1];
    pose->locals[0].rotation[3] = wants("rotation") ? 9.0F : 1.0F;
    pose->morph_weights[3][0] = pose->clip_time;
    pose->another_frame = flag;
    return true;
}

const SinewPluginInfo* GetInfo(void) {
    static const SinewPluginInfo info = {sizeof info, MAGIC, INTERFACE, NAME, "Tester", VERSION, NULL};
    note("GetInfo");
    return &info;
}

const char* Init(void) {
    note("Init");
#if defined(FAIL_INIT)
    return "no licence server";
#elif defined(DEPENDENT)
    return sibling_answer() == 42 ? NULL : "the wrong sibling";
#else
    owned = malloc(4096);
    return NULL;
#endif
}

const char* Setup(const SinewHost* given, const SinewWindow* window) {
    static char new_name[] = "edited by " VERSION;
    const SinewAction actions[] = {{sizeof(SinewAction), "edit", "Edit it", NULL, new_name, edit},
                                   {sizeof(SinewAction), "echo", NULL, NULL, NULL, echo},
                                   {sizeof(SinewAction), "drop-material", NULL, NULL, NULL, drop_material}};
    const uint32_t size = sizeof(SinewVariable);
    const SinewVariable variables[] = {{size, "flag", NULL, NULL, SINEW_BOOL, &flag},
                                       {size, "runs", NULL, NULL, SINEW_INT, &runs, 0, 1000},
                                       {size, "amount", NULL, NULL, SINEW_FLOAT, &amount, -1, 10},
                                       {size, "point", NULL, NULL, SINEW_VECTOR, point, -9, 9},
                                       {size, "fault", NULL, NULL, SINEW_TEXT, fault, 0, sizeof fault - 1}};
    const SinewFormat format = {sizeof format, "Probe",       ".Probe .prb", SINEW_FORMAT_CONCURRENT,
                                NULL,          read_triangle, write_name};
    const SinewPoseHook hook = {sizeof hook, NULL, lift};
    note("Setup");
    host = given;
    for (int i = 0; i < 3; ++i) {
        host->add_action(host, &actions[i]);
    }
    for (int i = 0; i < 5; ++i) {
        host->add_variable(host, &variables[i]);
    }
    host->add_format(host, &format);
    host->add_pose_hook(host, &hook);
    if (window != NULL) {
        char line[64];
        snprintf(line, sizeof line, "window %d of kind %d", (int)window->handle, (int)window->kind);
        host->log(host, SINEW_LOG_INFO, line);
    }
#ifdef BAD_VARIABLE
    host->add_variable(host, &variables[0]);
#endif
#ifdef FAIL_SETUP
    return "needs a window";
#else
    return NULL;
#endif
}

#ifdef NO_EXIT
void Leave(void)
#else
void Exit(void)
#endif
{
    note("Exit");
    free(owned);
}
