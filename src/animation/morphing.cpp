#include "platform/fail.h"
#include "scene/geometry.h"

#include <sinew/skinning.h>

#include <algorithm>

namespace sinew {
namespace {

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
        for (std::size_t vertex = 0; weights[target] != 0 && vertex < offsets.size(); ++vertex) {
            for (int axis = 0; axis < 3; ++axis) {
                out[vertex][axis] += weights[target] * offsets[vertex][axis];
            }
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
