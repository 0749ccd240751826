// From the measures to one confidence, and to doubts.
#include "motion/editing/analysis.h"
#include "motion/editing/footwork.h"
#include "platform/fail.h"
#include "quality/patches.h"
#include "quality/tuning.h"

#include <sinew/quality.h>

namespace sinew {
namespace quality {
namespace {

struct Measure {
    float value;
    float limit;
    std::string complaint;

    /// In halvings of the confidence. What is not a number costs all.
    [[nodiscard]] float cost() const {
        const float ratio = value == 0 ? 0 : value / limit;
        return std::isnan(ratio) ? std::numeric_limits<float>::infinity() : ratio * ratio;
    }
};

/// The confidence that the measures of one thing leave. Below a half it is a doubt, which names the costliest.
float weigh(std::string_view subject, std::initializer_list<Measure> measures, Warnings& doubts) {
    float cost = 0;
    for (const Measure& measure : measures) {
        cost += measure.cost();
    }
    if (cost > 1) {
        const Measure* worst = std::ranges::max_element(measures, {}, &Measure::cost);
        warn(doubts, WarningKind::unsure, "unsure of {}: {}", subject, worst->complaint);
    }
    return std::exp2(-cost);
}

/// Half-way between the mean chain and the worst of those that carry the body or swing from it.
float fit_confidence(const RigReport& fit) {
    float mean = fit.chains.empty() ? 1 : 0;
    float least = 1;
    for (const ChainVerdict& chain : fit.chains) {
        mean += chain.confidence / static_cast<float>(fit.chains.size());
        least = std::min(least, chain.confidence);
    }
    const auto doubts = std::ranges::count(fit.warnings, WarningKind::unsure, &Warning::kind);
    return (mean + least) / 2 * std::pow(tuning::each_doubt, static_cast<float>(doubts));
}

/// Twins go opposite ways about the side axis, and mirrored ways about the others.
Frame trial_frame(const Body& body, const glm::vec3& axis) {
    Frame frame = rest_frame(body);
    for (const Chain& chain : body.chains) {
        const glm::vec3 own = chain.side == BodySide::right ? -axis : axis;
        if (chain.limb.upper != none || chain.kind == ChainKind::wing) {
            const Index first = chain.limb.upper != none ? chain.limb.upper : chain.joints[0];
            turn_branch(body, first, glm::angleAxis(tuning::trial::limb, own), frame);
            if (chain.limb.lower != none) {
                turn_branch(body, chain.limb.lower, glm::angleAxis(tuning::trial::limb, own), frame);
            }
        } else if (chain.kind <= ChainKind::head || chain.kind == ChainKind::tail) {
            const float angle = tuning::trial::back / static_cast<float>(chain.joints.size());
            for (const Index joint : chain.joints) {
                turn_branch(body, joint, glm::angleAxis(angle, own), frame);
            }
        }
    }
    return frame;
}

float trial_stretch(const Body& body, Patches& patches) {
    const std::array axes{leftward, -leftward, upward, -upward, forward, -forward};
    float sum = 0;
    for (const glm::vec3& axis : axes) {
        patches.pose(trial_frame(body, axis));
        sum += patches.stretch();
    }
    return sum / axes.size();
}

ClipQuality measure_clip(const Character& character, Patches& patches, const Clip& clip, Warnings& doubts) {
    const Body& body = character.body();
    ClipQuality found{.name = clip.name, .loops = is_loop(character.scene(), body, clip), .events = clip.events};
    if (clip.layering != Layering::whole) { // It is never seen alone.
        return found;
    }
    const Footwork footwork = measure_footwork(character, clip);
    found.foot_slide = footwork.slide;
    found.floor_penetration = footwork.depth;
    found.speed = footwork.speed;
    const auto keep_worse = [](float& worst, float now) { worst = now > worst || std::isnan(now) ? now : worst; };
    for (const Frame& frame : sample_frames(character.scene(), body, clip, tuning::surface::frames - 1)) {
        patches.pose(frame);
        keep_worse(found.stretch, patches.stretch());
        keep_worse(found.body_penetration, patches.buried());
    }
    namespace limit = tuning::limit;
    found.confidence =
        weigh(fmt::format("clip \"{}\"", clip.name),
              {{found.stretch, limit::stretch, fmt::format("it stretches the skin by {:.0f}%", 100 * found.stretch)},
               {found.foot_slide, limit::foot_slide * body.size,
                fmt::format("its feet slide at {:.3g} m a second", found.foot_slide)},
               {footwork.on_foot ? found.floor_penetration : 0, limit::floor_penetration * body.size,
                fmt::format("it goes {:.3g} m into the floor", found.floor_penetration)},
               {found.body_penetration, limit::body_penetration,
                fmt::format("{:.0f}% of the lower limbs go into the body", 100 * found.body_penetration)}},
              doubts);
    return found;
}

} // namespace
} // namespace quality

Quality measure_quality(const Character& character, const QualityOptions& options) {
    namespace limit = quality::tuning::limit;
    const Scene& scene = character.scene();
    const Body& body = character.body();
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "there is no skeleton to measure");
    }
    quality::Patches patches(scene, body);
    Quality found{.stretch = quality::trial_stretch(body, patches), .stray_joints = patches.stray_joints()};
    const float of_rig =
        quality::weigh("the rig",
                       {{found.stretch, limit::trial_stretch,
                         fmt::format("bending its joints stretches the skin by {:.0f}%", 100 * found.stretch)},
                        {found.stray_joints, limit::stray_joints,
                         fmt::format("{:.0f}% of its joints lie outside the mesh", 100 * found.stray_joints)}},
                       found.warnings);
    float worst_clip = 1;
    for (std::size_t i = std::max(options.first_clip, 0); i < scene.clips.size(); ++i) {
        report(options.progress, "measuring", static_cast<float>(i) / static_cast<float>(scene.clips.size()));
        found.clips.push_back(quality::measure_clip(character, patches, scene.clips[i], found.warnings));
        worst_clip = std::min(worst_clip, found.clips.back().confidence);
    }
    report(options.progress, "measuring", 1);
    found.confidence = (options.fit != nullptr ? quality::fit_confidence(*options.fit) : 1) * of_rig * worst_clip;
    return found;
}

} // namespace sinew
