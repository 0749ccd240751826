// Stands animated characters side by side in one scene, for the README's picture.
#include <sinew/animation.h>
#include <sinew/formats.h>

#include <cstdio>

namespace {

using namespace sinew;

constexpr float turn = 0.85F; // Radians to the left, so that a picture from the front shows each one's stride.
constexpr float gap = -0.1F;  // Metres between their boxes, whose corners are empty.

/// Adds `clip` to `target`, repeated and stretched so that a whole number of its loops last `seconds`.
void add_loops(Clip& target, const Clip& clip, Index first_node, float seconds) {
    const float loops = std::max(std::round(seconds / duration(clip)), 1.0F);
    for (const Track& track : clip.tracks) {
        Track& copy = target.tracks.emplace_back(Track{track.node + first_node, track.property, track.interpolation});
        const std::size_t width = track.values.size() / track.times.size();
        for (int loop = 0; loop < static_cast<int>(loops); ++loop) {
            for (std::size_t key = loop > 0 ? 1 : 0; key < track.times.size(); ++key) {
                copy.times.push_back((static_cast<float>(loop) + track.times[key] / duration(clip)) * seconds / loops);
                copy.values.insert(copy.values.end(), &track.values[key * width], &track.values[key * width] + width);
            }
        }
    }
}

/// Adds an untextured character that plays its first clip, from `left` on along X. Returns where it ends.
float add_character(Scene& lineup, Scene character, float left, float seconds) {
    if (character.clips.empty() || !character.images.empty()) {
        throw Error(ErrorKind::bad_argument, "a character needs a clip, and may have no textures");
    }
    rotate(character, glm::angleAxis(turn, glm::vec3(0, 1, 0)));
    const Bounds box = bounds(character, default_pose(character));
    const auto stand = static_cast<Index>(lineup.nodes.size());
    const auto moved = [](Index index, const auto& items) {
        return index == none ? none : index + static_cast<Index>(items.size());
    };
    lineup.nodes.push_back({.local = {.translation = {left - box.min.x, 0, -box.centre().z}}});
    for (Node& node : character.nodes) {
        node.parent += stand + 1;
        node.mesh = moved(node.mesh, lineup.meshes);
        node.skin = moved(node.skin, lineup.skins);
        lineup.nodes.push_back(std::move(node));
    }
    for (Mesh& mesh : character.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            primitive.material = moved(primitive.material, lineup.materials);
        }
        lineup.meshes.push_back(std::move(mesh));
    }
    for (Skin& skin : character.skins) {
        for (Index& joint : skin.joints) {
            joint += stand + 1;
        }
        lineup.skins.push_back(std::move(skin));
    }
    lineup.materials.insert(lineup.materials.end(), character.materials.begin(), character.materials.end());
    add_loops(lineup.clips.front(), character.clips.front(), stand + 1, seconds);
    return left + box.size().x + gap;
}

} // namespace

int main(int count, char** words) {
    if (count < 3) {
        std::fputs("usage: sinew_lineup OUT CHARACTER...\nThe first character's clip sets the length.\n", stderr);
        return 2;
    }
    try {
        Scene lineup{.clips = {{.name = "Lineup"}}};
        float left = 0;
        for (int i = 2; i < count; ++i) {
            const Scene character = load(words[i]);
            const Clip& timed = i == 2 && !character.clips.empty() ? character.clips.front() : lineup.clips.front();
            left = add_character(lineup, character, left, duration(timed));
        }
        save(lineup, words[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sinew_lineup: error: %s\n", error.what());
        return 1;
    }
}
