// Cutting a skinned mesh into batches by a table of joint combinations.
#include "platform/fail.h"
#include "scene/geometry.h"
#include "scene/influences.h"

#include <sinew/skinning.h>

#include <algorithm>
#include <map>

namespace sinew {
namespace {

using JointSet = std::vector<std::uint16_t>; ///< Sorted.

/// The weights of a mesh's vertices. Copies of a vertex, across seams and primitives, share one entry.
class SharedWeights {
public:
    explicit SharedWeights(const Mesh& mesh) {
        std::vector<glm::vec3> positions;
        for (const Primitive& primitive : mesh.primitives) {
            starts_.push_back(positions.size());
            positions.insert(positions.end(), primitive.positions.begin(), primitive.positions.end());
            for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
                weights_.push_back(vertex_weights(primitive, vertex));
            }
        }
        // Vertices that only touch have weights of their own, so a position can have a chain of entries.
        constexpr int longest_chain = 32;
        entries_ = first_copies(positions);
        std::vector<std::uint32_t> next(entries_.size(), 0);
        for (std::uint32_t vertex = 0; vertex < entries_.size(); ++vertex) {
            std::uint32_t& entry = entries_[vertex];
            for (int step = 0; !alike(weights_[entry], weights_[vertex]); ++step) {
                next[entry] = next[entry] == 0 ? vertex : next[entry];
                entry = step < longest_chain ? next[entry] : vertex;
            }
        }
    }

    [[nodiscard]] VertexWeights& of(std::size_t primitive, std::uint32_t vertex) {
        return weights_[entries_[starts_[primitive] + vertex]];
    }

private:
    static bool alike(const VertexWeights& a, const VertexWeights& b) {
        return std::ranges::equal(a, b, [](const JointWeight& x, const JointWeight& y) {
            return x.joint == y.joint && std::abs(x.weight - y.weight) < 1e-4F;
        });
    }

    std::vector<std::size_t> starts_;
    std::vector<std::uint32_t> entries_;
    std::vector<VertexWeights> weights_;
};

/// The weights at the corners of one triangle, line or point.
class Face {
public:
    Face(SharedWeights& weights, const Mesh& mesh, std::size_t primitive, std::size_t first_index) {
        const Primitive& source = mesh.primitives[primitive];
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            corners_[i] = &weights.of(primitive, source.indices[first_index + i % corner_count(source.topology)]);
        }
    }

    void list_joints(JointSet& joints) const {
        joints.clear();
        for (const VertexWeights* corner : corners_) {
            for (const JointWeight& influence : *corner) {
                joints.push_back(influence.joint);
            }
        }
        std::ranges::sort(joints);
        joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
    }

    /// Takes the joint that matters least out of every corner. No corner loses its strongest.
    void drop_weakest(const JointSet& joints) {
        const std::uint16_t weakest = *std::ranges::min_element(joints, {}, [this](auto joint) { return pull(joint); });
        for (VertexWeights* corner : corners_) {
            const auto is_weakest = [weakest](const JointWeight& influence) { return influence.joint == weakest; };
            corner->count = std::remove_if(corner->begin(), corner->end(), is_weakest) - corner->begin();
        }
    }

private:
    [[nodiscard]] float pull(std::uint16_t joint) const {
        float most = 0;
        for (const VertexWeights* corner : corners_) {
            for (const JointWeight& influence : *corner) {
                const float weight = &influence == corner->begin() ? 2.0F : influence.weight;
                most = influence.joint == joint ? std::max(most, weight) : most;
            }
        }
        return most;
    }

    std::array<VertexWeights*, 3> corners_{};
};

template <typename Visit>
void for_each_face(const Mesh& mesh, SharedWeights& weights, Visit visit) {
    for (std::size_t primitive = 0; primitive < mesh.primitives.size(); ++primitive) {
        const Primitive& source = mesh.primitives[primitive];
        for (std::size_t first = 0; first < source.indices.size(); first += corner_count(source.topology)) {
            visit(Face(weights, mesh, primitive, first), primitive, first);
        }
    }
}

std::size_t count_missing(const JointSet& palette, const JointSet& joints) {
    return std::ranges::count_if(joints, [&](auto joint) { return !std::ranges::binary_search(palette, joint); });
}

/// Puts each combination into the palette that it adds least to, largest first. Fills in their palettes' numbers.
std::vector<JointSet> pack_palettes(std::map<JointSet, std::size_t>& combinations, std::size_t limit) {
    constexpr std::size_t recent_palettes = 64; // How many are tried for each joint, which bounds the time.
    std::vector<std::pair<const JointSet, std::size_t>*> order;
    order.reserve(combinations.size());
    for (auto& combination : combinations) {
        order.push_back(&combination);
    }
    // Small combinations keep their order, which follows the skeleton, and that fills a roomy palette best.
    std::ranges::stable_sort(order, std::greater(),
                             [limit](const auto* entry) { return std::max(entry->first.size(), limit / 2); });

    std::vector<JointSet> palettes;
    std::map<std::uint16_t, std::vector<std::size_t>> palettes_with;
    for (auto* entry : order) {
        const JointSet& joints = entry->first;
        std::size_t best = palettes.size();
        std::size_t fewest = joints.size() + 1;
        const auto consider = [&](std::size_t palette) {
            const std::size_t missing = count_missing(palettes[palette], joints);
            if (missing < fewest && palettes[palette].size() + missing <= limit) {
                best = palette;
                fewest = missing;
            }
        };
        for (const std::uint16_t joint : joints) {
            const std::span<const std::size_t> users = palettes_with[joint];
            std::ranges::for_each(users.last(std::min(users.size(), recent_palettes)), consider);
        }
        if (!palettes.empty()) {
            consider(palettes.size() - 1);
        }
        palettes.resize(std::max(palettes.size(), best + 1));
        for (const std::uint16_t joint : joints) {
            const auto place = std::ranges::lower_bound(palettes[best], joint);
            if (place == palettes[best].end() || *place != joint) {
                palettes[best].insert(place, joint);
                palettes_with[joint].push_back(best);
            }
        }
        entry->second = best;
    }
    return palettes;
}

/// Gives a batch, which holds its source's indices so far, its own vertices. Returns the largest loss of weight.
float fill_batch(Batch& batch, const Primitive& source, SharedWeights& weights) {
    std::vector<std::uint32_t> indices = std::move(batch.primitive.indices);
    batch.vertices = indices;
    std::ranges::sort(batch.vertices);
    batch.vertices.erase(std::unique(batch.vertices.begin(), batch.vertices.end()), batch.vertices.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(batch.vertices, index) - batch.vertices.begin());
    }
    batch.primitive = gather_vertices(source, batch.vertices);
    batch.primitive.indices = std::move(indices);
    batch.primitive.extra_influences.clear();

    float largest_loss = 0;
    for (std::size_t vertex = 0; vertex < batch.vertices.size(); ++vertex) {
        VertexWeights kept = weights.of(batch.source, batch.vertices[vertex]);
        float loss = 1;
        for (JointWeight& influence : kept) {
            loss -= influence.weight;
            influence.joint = static_cast<std::uint16_t>(std::ranges::lower_bound(batch.joints, influence.joint) -
                                                         batch.joints.begin());
        }
        if (kept.count < vertex_weights(source, batch.vertices[vertex]).count) {
            largest_loss = std::max(largest_loss, loss);
        }
        set_influences(batch.primitive, vertex, kept);
    }
    return largest_loss;
}

} // namespace

Partition partition(const Mesh& mesh, int max_joints) {
    if (max_joints < 3) {
        fail(ErrorKind::bad_argument, "a batch needs room for 3 joints or more, not {}", max_joints);
    }
    if (std::ranges::any_of(mesh.primitives, [](const Primitive& primitive) { return primitive.influences.empty(); })) {
        fail(ErrorKind::bad_argument, "mesh \"{}\" has no influences to partition by", mesh.name);
    }
    const auto limit = static_cast<std::size_t>(max_joints);
    SharedWeights weights(mesh);
    JointSet joints;
    // Dropping a weight only shrinks the other faces' sets, so one pass is enough.
    for_each_face(mesh, weights, [&](Face face, std::size_t, std::size_t) {
        for (face.list_joints(joints); joints.size() > limit; face.list_joints(joints)) {
            face.drop_weakest(joints);
        }
    });
    std::map<JointSet, std::size_t> combinations;
    for_each_face(mesh, weights, [&](const Face& face, std::size_t, std::size_t) {
        face.list_joints(joints);
        combinations.try_emplace(joints);
    });
    const std::vector<JointSet> palettes = pack_palettes(combinations, limit);

    std::map<std::pair<std::size_t, std::size_t>, std::vector<std::uint32_t>> indices;
    for_each_face(mesh, weights, [&](const Face& face, std::size_t primitive, std::size_t first) {
        face.list_joints(joints);
        const Primitive& source = mesh.primitives[primitive];
        const auto corners = std::span(source.indices).subspan(first, corner_count(source.topology));
        std::vector<std::uint32_t>& list = indices[{combinations[joints], primitive}];
        list.insert(list.end(), corners.begin(), corners.end());
    });
    Partition result;
    for (auto& [key, list] : indices) {
        Batch batch{.joints = palettes[key.first], .primitive = {.indices = std::move(list)}, .source = key.second};
        result.largest_loss = std::max(result.largest_loss, fill_batch(batch, mesh.primitives[batch.source], weights));
        result.batches.push_back(std::move(batch));
    }
    return result;
}

} // namespace sinew
