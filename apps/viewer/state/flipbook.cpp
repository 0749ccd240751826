#include "flipbook.h"

#include <sinew/clips.h>
#include <sinew/motions.h>
#include <sinew/render.h>
#include <sinew/retarget.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

constexpr struct {
    float pages_a_second = 24;
    float most_pages = 240;
    float yaw = 0.95F;   // Radians. Nearer the side than the front, since most motions go forward.
    float fill = 0.84F;  // Of the square.
    float limb = 0.03F;  // These radii are shares of the figure's size.
    float trunk = 0.06F; // The head's too.
    float thin = 0.012F;
} flipping;

struct DrawnBone {
    Index from;
    Index to;
    float radius;
    BodySide side;
};

float radius_of(ChainKind kind) {
    switch (kind) {
    case ChainKind::trunk:
    case ChainKind::head: return flipping.trunk;
    case ChainKind::neck:
    case ChainKind::leg:
    case ChainKind::arm: return flipping.limb;
    default: return flipping.thin;
    }
}

std::vector<DrawnBone> drawn_bones(const Scene& scene) {
    std::vector<DrawnBone> bones;
    for (const JointChain& chain : anatomy(scene)) {
        if (chain.kind == ChainKind::finger || chain.joints.empty()) {
            continue;
        }
        Index last = chain.anchor;
        for (const Index joint : chain.joints) {
            const bool joins = last == chain.anchor && chain.kind == ChainKind::head;
            if (last != none) {
                bones.push_back({last, joint, joins ? flipping.limb : radius_of(chain.kind), chain.side});
            }
            last = joint;
        }
        const auto is_end = [&](const Node& node) { return node.parent == last && node.name.ends_with("_End"); };
        const auto end = std::ranges::find_if(scene.nodes, is_end);
        const Index tip = end == scene.nodes.end() ? last : static_cast<Index>(end - scene.nodes.begin());
        bones.push_back({last, tip, radius_of(chain.kind), chain.side});
    }
    return bones;
}

/// Centres the figure's whole sweep in the square.
void fit_square(Flipbook& book, const Bounds& sweep) {
    const float size = std::max({sweep.size().x, sweep.size().y, 1e-9F});
    const auto placed = [&](const glm::vec2& at) {
        return 2 * flipping.fill * (at - glm::vec2(sweep.centre())) / size;
    };
    book.floor = placed(sweep.min).y;
    for (std::vector<Stroke>& page : book.pages) {
        for (Stroke& stroke : page) {
            stroke = {placed(stroke.from), placed(stroke.to), 2 * flipping.fill * stroke.radius, stroke.depth,
                      stroke.side};
        }
        std::ranges::sort(page, {}, &Stroke::depth);
    }
}

} // namespace

std::span<const Stroke> Flipbook::at(double time) const {
    const double turns = seconds > 0 ? time / seconds : 0;
    const auto page = static_cast<std::size_t>(turns * static_cast<double>(pages.size()));
    return pages.empty() ? std::span<const Stroke>() : pages[page % pages.size()];
}

Flipbook flipbook_of(const Scene& scene, const Clip& clip) {
    const std::vector<DrawnBone> bones = drawn_bones(scene);
    if (bones.empty()) {
        return {};
    }
    Flipbook book{.seconds = duration(clip) - start_time(clip)};
    Pose pose;
    const auto model_at = [&](float share) {
        sample(scene, clip, start_time(clip) + share * book.seconds, pose);
        return local_to_model(scene, pose);
    };
    const Index hips = bones[0].from;
    const glm::vec3 travel = (translation(model_at(1)[hips]) - translation(model_at(0)[hips])) * glm::vec3(1, 0, 1);
    const glm::mat3 axes(camera_to_scene({.yaw = flipping.yaw, .pitch = 0.15F}));
    const float pages = std::clamp(std::round(book.seconds * flipping.pages_a_second), 1.0F, flipping.most_pages);
    Bounds sweep;
    for (int number = 0; number < static_cast<int>(pages); ++number) {
        const float share = static_cast<float>(number) / pages;
        const std::vector<Affine> model = model_at(share);
        std::vector<Stroke>& page = book.pages.emplace_back();
        for (const DrawnBone& bone : bones) {
            const glm::vec3 from = (translation(model[bone.from]) - share * travel) * axes;
            const glm::vec3 to = (translation(model[bone.to]) - share * travel) * axes;
            if (std::isfinite(glm::distance(from, to))) {
                sweep.add(from);
                sweep.add(to);
                page.push_back({from, to, bone.radius, from.z + to.z, bone.side});
            }
        }
    }
    fit_square(book, sweep);
    return book;
}

Flipbook flipbook_of_file(const std::filesystem::path& file) {
    const Scene scene = load(file);
    return scene.clips.empty() ? Flipbook{.refusal = "it has no clip"} : flipbook_of(scene, scene.clips[0]);
}

Flipbook flipbook_on(const Scene& character, std::string_view motion) {
    static const Scene person = motion_from_text(named_motion("idle").text, "idle");
    const bool bare = is_bare(character);
    try {
        const Scene scene = motion_for(motion, bare ? person : character);
        return flipbook_of(scene, scene.clips.at(0));
    } catch (const Error& error) {
        return {.refusal = bare ? "" : error.what()}; // A bare mesh may yet turn out to have wings.
    }
}

const Flipbook* Flipbooks::get(const std::string& key, const std::function<Flipbook()>& make) {
    if (running_.valid() && running_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        made_[making_] = running_.get();
    }
    if (const auto found = made_.find(key); found != made_.end()) {
        return &found->second;
    }
    if (!running_.valid()) {
        making_ = key;
        running_ = std::async(std::launch::async, [make] {
            try {
                return make();
            } catch (const std::exception& error) {
                return Flipbook{.refusal = error.what()};
            }
        });
    }
    return nullptr;
}

void Flipbooks::keep_for(const std::string& body) {
    if (body_ != body) {
        body_ = body;
        made_.clear();
        making_.clear();
    }
}

} // namespace sinew::viewer
