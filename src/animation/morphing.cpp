#include "platform/fail.h"
#include "scene/geometry.h"

#include <sinew/skinning.h>

#include <algorithm>

namespace sinew {
namespace {

void add_weighted(std::span<const glm::vec3> offsets, float weight, std::span<glm::vec3> out) {
    // As one array of floats, which the compiler can vectorise.
    const auto* const from = reinterpret_cast<const float*>(offsets.data());
    auto* const to = reinterpret_cast<float*>(out.data());
    for (std::size_t i = 0; i < 3 * offsets.size(); ++i) {
        to[i] += weight * from[i];
    }
}

void add_weighted(std::span<const glm::vec3> offsets, float weight, std::span<glm::vec4> out) {
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) {
        out[vertex] += glm::vec4(weight * offsets[vertex], 0);
    }
}

/// Returns whether any target moved the values.
template <typename Vector>
bool add_targets(const Primitive& primitive, std::span<const float> weights, const std::vector<Vector>& base,
                 std::vector<glm::vec3> MorphTarget::*attribute, std::span<Vector> out) {
    if (out.empty()) {
        return false;
    }
    if (out.size() != base.size()) {
        fail(ErrorKind::bad_argument, "morphing {} values needs a span of as many", base.size());
    }
    std::ranges::copy(base, out.begin());
    bool moved = false;
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morph_targets.size()); ++target) {
        const std::vector<glm::vec3>& offsets = primitive.morph_targets[target].*attribute;
        if (weights[target] != 0 && !offsets.empty()) {
            add_weighted(offsets, weights[target], out);
            moved = true;
        }
    }
    return moved;
}

} // namespace

void morph(const Primitive& primitive, std::span<const float> weights, SkinnedVertices out) {
    add_targets(primitive, weights, primitive.positions, &MorphTarget::positions, out.positions);
    if (add_targets(primitive, weights, primitive.normals, &MorphTarget::normals, out.normals)) {
        for (std::size_t vertex = 0; vertex < out.normals.size(); ++vertex) {
            out.normals[vertex] = unit_or(out.normals[vertex], primitive.normals[vertex]);
        }
    }
    if (add_targets(primitive, weights, primitive.tangents, &MorphTarget::tangents, out.tangents)) {
        for (std::size_t vertex = 0; vertex < out.tangents.size(); ++vertex) {
            glm::vec4& tangent = out.tangents[vertex];
            tangent = {unit_or(tangent, primitive.tangents[vertex]), tangent.w};
        }
    }
}

} // namespace sinew
