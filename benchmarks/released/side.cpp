#include "side.h"

#include <sinew/formats.h>
#include <sinew/mixer.h>

#include <algorithm>

namespace sinew::bench {
namespace {

constexpr float blend_amount = 0.4F;
constexpr int repeats = 100;
constexpr SkinTolerance exact{.error = 0};
constexpr SkinTolerance packed{.error = 0.001F};

void append(std::vector<float>& numbers, const glm::vec3& vector) {
    numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
}

/// Each node's origin, and a point 1 cm along each of its axes.
void append(std::vector<float>& numbers, std::span<const Affine> model) {
    for (const Affine& node : model) {
        append(numbers, translation(node));
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec3 direction(node.rows[0][axis], node.rows[1][axis], node.rows[2][axis]);
            append(numbers, translation(node) + 0.01F * glm::normalize(direction));
        }
    }
}

/// Every triangle's corners in the default pose, and each clip's skeleton at a third of its length.
std::vector<float> contents(const Scene& scene, bool with_normals) {
    std::vector<float> numbers;
    Pose pose = default_pose(scene);
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (const std::uint32_t vertex : primitive.indices) {
                append(numbers, primitive.positions[vertex]);
                append(numbers, with_normals ? primitive.normals.at(vertex) : glm::vec3(0));
                append(numbers, {primitive.texcoords[0].empty() ? glm::vec2(0) : primitive.texcoords[0][vertex], 0});
            }
        }
    }
    for (const Clip& clip : scene.clips) {
        sample(scene, clip, duration(clip) / 3, pose);
        append(numbers, local_to_model(scene, pose));
    }
    return numbers;
}

template <bool with_normals>
Job load_job(const std::filesystem::path& file) {
    return {[file] { const Scene scene = load(file); }, [file] { return contents(load(file), with_normals); }};
}

Scene longest_first(Scene scene) {
    std::ranges::stable_sort(scene.clips, std::greater(), [](const Clip& clip) { return duration(clip); });
    return scene;
}

struct Player {
    Player(const std::filesystem::path& file, const SkinTolerance& tolerance)
        : scene(longest_first(load(file))), clip(scene, scene.clips.at(0), tolerance),
          other(scene, scene.clips[scene.clips.size() > 1 ? 1 : 0], tolerance) {}

    Scene scene;
    PreparedClip clip;
    PreparedClip other;
    Mixer mixer{scene};
    Pose pose;
    Pose other_pose;
    std::vector<Affine> model{scene.nodes.size()};
};

/// `step(player, time, other_time)` fills the player's model transforms.
template <typename Step>
Job playing(const std::filesystem::path& file, const SkinTolerance& tolerance, Step step) {
    const auto player = std::make_shared<Player>(file, tolerance);
    std::vector<std::array<float, 2>> times;
    for (int i = 0; i < repeats; ++i) {
        const float phase = (static_cast<float>(i) + 0.37F) / repeats;
        times.push_back({phase * player->clip.duration(), looped(phase + 0.5F, 1) * player->other.duration()});
    }
    return {[=]() mutable {
                for (const auto [time, other_time] : times) {
                    step(*player, time, other_time);
                }
            },
            [=]() mutable {
                std::vector<float> numbers;
                for (const auto [time, other_time] : times) {
                    step(*player, time, other_time);
                    append(numbers, player->model);
                }
                return numbers;
            },
            repeats};
}

template <const SkinTolerance& tolerance>
Job play_job(const std::filesystem::path& file) {
    return playing(file, tolerance, [](Player& player, float time, float /*other_time*/) {
        sample(player.clip, time, player.pose);
        local_to_model(player.scene, player.pose, player.model);
    });
}

Job blend_job(const std::filesystem::path& file) {
    return playing(file, packed, [](Player& player, float time, float other_time) {
        sample(player.clip, time, player.pose);
        sample(player.other, other_time, player.other_pose);
        blend(player.pose, player.other_pose, blend_amount);
        local_to_model(player.scene, player.pose, player.model);
    });
}

Job mix_job(const std::filesystem::path& file) {
    return playing(file, packed, [](Player& player, float time, float other_time) {
        const std::array<ClipLayer, 2> layers{{{&player.clip, time}, {&player.other, other_time, blend_amount}}};
        player.mixer.mix(layers, player.model);
    });
}

struct Piece {
    Primitive source;
    PreparedMesh mesh;
    std::vector<Affine> palette;
    Primitive out;
};

/// Each skinned primitive, with its palette at a third of the longest clip.
std::vector<Piece> pieces_of(const std::filesystem::path& file, bool sorted) {
    const Scene scene = longest_first(load(file));
    Pose pose;
    sample(scene, scene.clips.at(0), duration(scene.clips[0]) / 3, pose);
    std::vector<Piece> pieces;
    for (const Node& node : scene.nodes) {
        if (node.skin == none) {
            continue;
        }
        std::vector<Affine> palette(scene.skins[node.skin].joints.size());
        make_palette(scene.skins[node.skin], local_to_model(scene, pose), palette);
        for (Primitive primitive : scene.meshes[node.mesh].primitives) {
            if (sorted) {
                sort_by_joints(primitive);
            }
            pieces.push_back({primitive, PreparedMesh(skinned_mesh(primitive)), palette, primitive});
        }
    }
    return pieces;
}

/// Positions and normals.
template <bool prepared>
Job skin_job(const std::filesystem::path& file) {
    const auto pieces = std::make_shared<std::vector<Piece>>(pieces_of(file, prepared));
    const auto run = [pieces] {
        for (int i = 0; i < repeats; ++i) {
            for (Piece& piece : *pieces) {
                const SkinnedVertices out{piece.out.positions, piece.out.normals};
                prepared ? skin(piece.mesh, piece.palette, out) : skin(skinned_mesh(piece.source), piece.palette, out);
            }
        }
    };
    const auto result = [=] {
        run();
        std::vector<float> numbers;
        for (const Piece& piece : *pieces) {
            for (const std::uint32_t vertex : piece.out.indices) {
                append(numbers, piece.out.positions[vertex]);
                append(numbers, piece.out.normals[vertex]);
            }
        }
        return numbers;
    };
    return {run, result, repeats};
}

std::vector<PackedSize> packed_sizes(const std::filesystem::path& file) {
    const Scene scene = load(file);
    std::vector<PackedSize> sizes;
    sizes.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) {
        sizes.push_back({duration(clip), PreparedClip(scene, clip, packed).bytes()});
    }
    return sizes;
}

} // namespace

Side SINEW_SIDE() {
    return {load_job<true>,   load_job<false>, skin_job<true>, skin_job<false>, play_job<exact>,
            play_job<packed>, blend_job,       mix_job,        packed_sizes};
}

} // namespace sinew::bench
