#include "side.h"

#include "render/gif.h"

#include <sinew/formats.h>
#include <sinew/prepared.h>
#include <sinew/render.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

#ifndef SINEW_RELEASED
#include <sinew/mixer.h>
#endif

#include <gif_lib.h>

#include <algorithm>

namespace sinew::bench {
namespace {

constexpr float blend_amount = 0.4F;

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
std::vector<float> contents(const Scene& scene) {
    std::vector<float> numbers;
    Pose pose = default_pose(scene);
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (const std::uint32_t vertex : primitive.indices) {
                append(numbers, primitive.positions[vertex]);
                append(numbers, primitive.normals.empty() ? glm::vec3(0) : primitive.normals[vertex]);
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

Job load_job(const std::filesystem::path& file) {
    return {[file] { const Scene scene = load(file); }, [file] { return contents(load(file)); }};
}

Scene longest_first(Scene scene) {
    std::ranges::stable_sort(scene.clips, std::greater(), [](const Clip& clip) { return duration(clip); });
    return scene;
}

struct Player {
    explicit Player(const std::filesystem::path& file) : scene(longest_first(load(file))) {}

    Scene scene;
    PreparedClip clip{scene, scene.clips.at(0)};
    PreparedClip other{scene, scene.clips[scene.clips.size() > 1 ? 1 : 0]};
    Pose pose;
    Pose other_pose;
    std::vector<Affine> model{scene.nodes.size()};
};

/// `step(player, time, other_time)` fills the player's model transforms.
template <typename Step>
Job playing(const std::shared_ptr<Player>& player, Step step) {
    std::vector<std::array<float, 2>> times;
    for (int i = 0; i < poses_a_run; ++i) {
        const float phase = (static_cast<float>(i) + 0.37F) / poses_a_run;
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
            }};
}

Job sampling(const std::shared_ptr<Player>& of) {
    return playing(of, [](Player& player, float time, float /*other_time*/) {
        sample(player.clip, time, player.pose);
        local_to_model(player.scene, player.pose, player.model);
    });
}

Job sample_job(const std::filesystem::path& file) {
    return sampling(std::make_shared<Player>(file));
}

Job blend_job(const std::filesystem::path& file) {
    return playing(std::make_shared<Player>(file), [](Player& player, float time, float other_time) {
        sample(player.clip, time, player.pose);
        sample(player.other, other_time, player.other_pose);
        blend(player.pose, player.other_pose, blend_amount);
        local_to_model(player.scene, player.pose, player.model);
    });
}

/// Positions and normals of every skinned primitive, in one pose.
Job skin_job(const std::filesystem::path& file) {
    struct Piece {
        PreparedMesh mesh;
        std::vector<Affine> palette;
        Primitive out;
    };
    Player player(file);
    sample(player.scene, player.scene.clips[0], player.clip.duration() / 3, player.pose);
    local_to_model(player.scene, player.pose, player.model);
    const auto pieces = std::make_shared<std::vector<Piece>>();
    for (const Node& node : player.scene.nodes) {
        if (node.skin == none) {
            continue;
        }
        std::vector<Affine> palette(player.scene.skins[node.skin].joints.size());
        make_palette(player.scene.skins[node.skin], player.model, palette);
        for (Primitive primitive : player.scene.meshes[node.mesh].primitives) {
            sort_by_joints(primitive);
            pieces->push_back({PreparedMesh(skinned_mesh(primitive)), palette, primitive});
        }
    }
    const auto run = [pieces] {
        for (Piece& piece : *pieces) {
            skin(piece.mesh, piece.palette, {piece.out.positions, piece.out.normals});
        }
    };
    return {run, [=] {
                run();
                std::vector<float> numbers;
                for (const Piece& piece : *pieces) {
                    for (const std::uint32_t vertex : piece.out.indices) {
                        append(numbers, piece.out.positions[vertex]);
                        append(numbers, piece.out.normals[vertex]);
                    }
                }
                return numbers;
            }};
}

/// The mean colour of each 8 x 8 pixels of each frame, from 0 to 1, which leaves out the dither.
std::vector<float> gif_contents(const std::filesystem::path& path) {
    constexpr int block = 8;
    GifFileType* gif = DGifOpenFileName(path.c_str(), nullptr);
    std::vector<float> numbers;
    if (gif != nullptr && DGifSlurp(gif) == GIF_OK) {
        const int across = gif->SWidth / block;
        std::vector<glm::vec3> canvas(static_cast<std::size_t>(gif->SWidth) * gif->SHeight);
        for (const SavedImage& image : std::span(gif->SavedImages, gif->ImageCount)) {
            const GifImageDesc& box = image.ImageDesc;
            for (int at = 0; at < box.Width * box.Height; ++at) {
                if (const GifByteType index = image.RasterBits[at]; index != drawing::ColourTable::clear) {
                    const GifColorType& colour = gif->SColorMap->Colors[index];
                    canvas[(box.Top + at / box.Width) * gif->SWidth + box.Left + at % box.Width] =
                        glm::vec3(colour.Red, colour.Green, colour.Blue) / (255.0F * block * block);
                }
            }
            std::vector<glm::vec3> means(canvas.size() / block / block, glm::vec3(0));
            for (int at = 0; at < std::ssize(canvas); ++at) {
                means[at / gif->SWidth / block * across + at % gif->SWidth / block] += canvas[at];
            }
            for (const glm::vec3& mean : means) {
                append(numbers, mean);
            }
        }
    }
    DGifCloseFile(gif, nullptr);
    return numbers;
}

/// As `render_to_file` does it, with the colours of eight of the frames.
Job encode_job(const Frames& frames, const std::filesystem::path& gif) {
    std::vector<Picture> pictures;
    std::vector<Picture> samples;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        pictures.push_back({frame_side, frame_side, frames[i]});
        if (i % ((frames.size() + 7) / 8) == 0) {
            samples.push_back(pictures.back());
        }
    }
    const auto run = [=] {
        OutputFile file(gif);
        drawing::GifWriter writer(file, samples, false);
        for (const Picture& picture : pictures) {
            writer.add(picture, 4);
        }
        writer.finish();
        file.commit();
    };
    return {run, [=] {
                run();
                return gif_contents(gif);
            }};
}

std::vector<float> levels_of(const Picture& picture) {
    std::vector<float> numbers(picture.rgba.size());
    std::ranges::transform(picture.rgba, numbers.begin(), [](float level) { return level / 255; });
    return numbers;
}

/// A still, or for a `.gif` the first clip.
Job draw_job(const std::filesystem::path& file, const std::filesystem::path& picture) {
    const auto scene = std::make_shared<Scene>(load(file));
    return {[=] { render_to_file(*scene, picture); },
            [=] { return levels_of(render(*scene, {.width = 64, .height = 64})); }};
}

/// The result is where the knees and the wrists lie, as a share of the height.
Job rig_job(const std::filesystem::path& file) {
    const auto rigged = [bare = load(file)] {
        Scene scene = bare;
        rig(scene, {.height = 1.0F});
        return scene;
    };
    return {rigged, [=] {
                const Scene scene = rigged();
                const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
                std::vector<float> numbers;
                for (const char* joint : {"LeftLeg", "RightLeg", "LeftHand", "RightHand"}) {
                    append(numbers, translation(model.at(find_node(scene, joint))));
                }
                return numbers;
            }};
}

/// The result is the clip's length, since contacts move its joints.
Job retarget_job(const std::filesystem::path& motion, const std::filesystem::path& character) {
    const auto seconds = [from = load(motion), to = load(character)] {
        return std::vector{duration(retarget(from, to))};
    };
    return {seconds, seconds};
}

/// At the size of the viewer's window.
Job view_job(const std::filesystem::path& file) {
    const auto player = std::make_shared<Player>(file);
    const auto renderer = std::make_shared<Renderer>(RendererOptions{.width = 1280, .height = 800});
    renderer->set_scene(player->scene);
    sample(player->clip, 0, player->pose);
    Shot shot{.stage = bounds(player->scene, player->pose)};
    shot.camera = fit(shot.camera, shot.stage, 1.6F);
#ifndef SINEW_RELEASED
    shot.look.draft = true;
#endif
    const auto draw = [=] {
        renderer->draw(player->pose, shot);
        return renderer->read_pixels();
    };
    return {draw, [=] { return levels_of(draw()); }};
}

#ifndef SINEW_RELEASED

Job sample_packed_job(const std::filesystem::path& file) {
    const auto player = std::make_shared<Player>(file);
    player->clip = PreparedClip(player->scene, player->scene.clips[0], {.error = 0.001F});
    return sampling(player);
}

Job mix_job(const std::filesystem::path& file) {
    const auto of = std::make_shared<Player>(file);
    return playing(of, [mixer = Mixer(of->scene)](Player& player, float time, float other_time) mutable {
        const std::array<ClipLayer, 2> layers{{{&player.clip, time}, {&player.other, other_time, blend_amount}}};
        mixer.mix(layers, player.model);
    });
}

#endif

} // namespace

#ifdef SINEW_RELEASED
Side released_side() {
    return {load_job, sample_job, sample_job, blend_job,    blend_job, skin_job,
            draw_job, encode_job, rig_job,    retarget_job, view_job};
}
#else
Side current_side() {
    return {load_job, sample_job, sample_packed_job, blend_job,    mix_job, skin_job,
            draw_job, encode_job, rig_job,           retarget_job, view_job};
}
#endif

} // namespace sinew::bench
