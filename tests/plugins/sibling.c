/* A library that is no plugin, and that one depends on. */
#include <sinew/plugin.h>

SINEW_PLUGIN_EXPORT int sibling_answer(void) {
    return 42;
}
