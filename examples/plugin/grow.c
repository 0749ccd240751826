/* The smallest useful plugin: one menu entry, which scales the model, and one variable, which says by how much. */
#include <sinew/plugin.h>

static const SinewHost* host;
static float factor = 2.0F;

static bool grow(void* context, SinewJob* job) {
    (void)context;
    for (SinewIndex i = 0; i < host->count(job, SINEW_NODES, SINEW_NONE); ++i) {
        SinewNode node = {.size = sizeof node};
        if (host->get_node(job, i, &node) && node.parent == SINEW_NONE) {
            for (int axis = 0; axis < 3; ++axis) {
                node.local.translation[axis] *= factor;
                node.local.scale[axis] *= factor;
            }
            host->set_node(job, i, &node);
        }
    }
    return true;
}

const SinewPluginInfo* GetInfo(void) {
    static const SinewPluginInfo info = {
        .size = sizeof info,
        .magic = SINEW_PLUGIN_MAGIC,
        .interface_version = SINEW_PLUGIN_INTERFACE,
        .name = "example",
        .author = "Sinew",
        .version = "1.0",
        .description = "Scales the model",
    };
    return &info;
}

const char* Init(void) {
    return NULL;
}

const char* Setup(const SinewHost* given, const SinewWindow* window) {
    const SinewAction action = {.size = sizeof action, .name = "grow", .label = "Grow", .run = grow};
    const SinewVariable variable = {
        .size = sizeof variable, .name = "factor", .type = SINEW_FLOAT, .value = &factor, .least = 0.01, .most = 100};
    (void)window;
    host = given;
    host->add_action(host, &action);
    host->add_variable(host, &variable);
    return NULL;
}

void Exit(void) {}
