// playback_benchmark: skinning and sampling against plain GLM loops, and a crowd.
#include "playback.h"

int main() {
    sinew::bench::compare_skinning();
    sinew::bench::compare_sampling();
    sinew::bench::time_crowd();
}
