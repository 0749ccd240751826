// Lets the trainer call the product's own code for the network's input, so that the two cannot drift apart.
#include "perception/patches.h"

#include <glm/gtc/type_ptr.hpp>

#include <cstring>

using namespace sinew::perception;

extern "C" {

/// The size of a cloud, the counts of patches, features and heads, and the bytes of `Patches`.
void sizes(int* out) {
    const std::array values{cloud_size, patch_count, feature_count, attention_heads, int{sizeof(Patches)}};
    std::memcpy(out, values.data(), sizeof(values));
}

/// `indices` gets each patch's point.
void cut(const glm::vec3* cloud, int count, Patches* patches, int* indices) {
    cut_patches({cloud, cloud + count}, *patches);
    for (const Patch& patch : patches->patches) {
        *indices++ = patch.index;
    }
}

/// `to_frame` is by rows. Returns the size.
float describe(const Patches* patches, const float* to_frame, float* features, float* biases) {
    static Input input;
    describe_patches(*patches, glm::transpose(glm::make_mat3(to_frame)), input);
    std::memcpy(features, input.features.data(), sizeof(input.features));
    std::memcpy(biases, input.biases.data(), sizeof(input.biases));
    return input.size;
}
}
