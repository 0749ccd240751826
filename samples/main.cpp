// Writes the sample models into a folder.
#include "chest.h"
#include "creatures.h"
#include "figure.h"
#include "hero.h"
#include "outfit.h"

#include <sinew/bind.h>
#include <sinew/formats.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

#include <cstdio>

namespace sinew::samples {
namespace {

/// Adds a built-in motion, played on the spot, with one blink and a steady smile.
void add_clip(Scene& hero, const char* name, const char* motion, float smile) {
    constexpr float blink_seconds = 0.2F;
    Clip clip = make_motion(motion, hero, {.in_place = true, .loop = true});
    clip.name = name;
    const float blink = 0.6F * duration(clip);
    Track& face =
        clip.tracks.emplace_back(Track{.node = find_node(hero, "Face"),
                                       .property = Property::morph_weights,
                                       .times = {blink, blink + 0.4F * blink_seconds, blink + blink_seconds}});
    for (const float shut : {0.0F, 1.0F, 0.0F}) {
        face.values.insert(face.values.end(), {shut, smile});
        face.values.resize(face.values.size() + hero.nodes[face.node].morph_weights.size() - 2);
    }
    hero.clips.push_back(std::move(clip));
}

void write_samples(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    save(treasure_chest(), folder / "prop.obj");
    save(fox(), folder / "fox.obj");
    save(dragon(), folder / "dragon.obj");
    save(ant(), folder / "ant.obj");
    save(sword(), folder / "sword.glb");
    save(skirt(), folder / "skirt.glb");
    save(cape(), folder / "cape.glb");
    Scene hero = bare_hero();
    save(hero, folder / "hero.obj");
    sinew::bind(hero, figure::skeleton());
    add_clip(hero, "Walk", "walk", 0);
    add_clip(hero, "Wave", "wave", 1);
    save(hero, folder / "hero.glb");
}

} // namespace
} // namespace sinew::samples

int main(int count, char** words) {
    if (count != 2) {
        std::fputs("usage: sinew_samples FOLDER\n", stderr);
        return 2;
    }
    try {
        sinew::samples::write_samples(words[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sinew_samples: error: %s\n", error.what());
        return 1;
    }
}
