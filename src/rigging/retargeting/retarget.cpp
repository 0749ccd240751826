#include "platform/fail.h"
#include "platform/parallel.h"
#include "rigging/body/springs.h"
#include "rigging/retargeting/copying.h"
#include "rigging/retargeting/following.h"
#include "rigging/retargeting/planting.h"
#include "rigging/retargeting/touches.h"
#include "rigging/retargeting/transfer.h"

namespace sinew {
namespace rigging::retargeting {
namespace {

void check_options(const Scene& motion, std::span<const Index> clips, const RetargetOptions& options) {
    for (const Index clip : clips) {
        if (clip < 0 || clip >= std::ssize(motion.clips)) {
            fail(ErrorKind::bad_argument, "no clip {}: the motion has {} clips", clip, motion.clips.size());
        }
    }
    if (options.fps && !(*options.fps >= 1 && *options.fps <= 240)) {
        fail(ErrorKind::bad_argument, "a clip has 1 to 240 keys a second, not {}", *options.fps);
    }
    if (!(std::abs(options.arm_space) <= pi / 4 + degree / 2)) {
        fail(ErrorKind::bad_argument, "arms can be held up to 45 degrees further out or in, not {:.0f}",
             options.arm_space / degree);
    }
    if (!(options.speed >= 0.05F && options.speed <= 20)) {
        fail(ErrorKind::bad_argument, "a clip plays at 0.05 to 20 times its speed, not {}", options.speed);
    }
}

/// One motion file on one character. What does not depend on the clip is found once, when it is first needed.
class Retargeter {
public:
    Retargeter(const Scene& motion, const Scene& character, const RetargetOptions& options, Warnings& warnings)
        : motion_(motion), character_(character), options_(options), warnings_(warnings),
          target_(align(read_mapped(character, nullptr, options.map, &JointMatch::character), nullptr)) {}

    Clip operator()(const Clip& original, const Progress& progress) {
        const bool as_it_is = options_.map.empty() && !options_.mirror;
        std::optional<Clip> copy = as_it_is ? copy_clip(motion_, original, character_, warnings_) : std::nullopt;
        // A skeleton without a pose to measure from is measured in each clip.
        if (!source_ || !(source_->neutral || source_->skeleton.has_flesh)) {
            source_ = read_performer(motion_, original, options_.map, target_.body);
        }
        const Body& source = *source_;
        const Timing timing = plan_timing(original, options_,
                                          copy ? 0 : std::max(source.skeleton.joints.size(), motion_.nodes.size() / 8));
        const std::optional<Clip> mended =
            source.skeleton.has_flesh ? std::nullopt : bridge_bad_rows(motion_, original, source, timing, warnings_);
        warn_of_guesses(source, original, copy.has_value());
        if (copy) {
            Warnings repeated;
            Clip clip = mended ? copy_clip(motion_, *mended, character_, repeated).value_or(*copy) : std::move(*copy);
            edit_clip(character_, target_.body, options_, clip);
            return clip;
        }

        Clip clip = transfer_clip(source, mended ? *mended : original, timing, progress);
        clip.name = original.name;
        if (options_.springs) {
            bake_springs(character_, target_.body, clip);
        }
        return clip;
    }

    /// Of what held for several clips.
    void warn_at_last() const {
        if (source_) {
            warn_of_unfollowed(motion_, *source_, unfollowed_, warnings_);
        }
    }

private:
    void warn_of_guesses(const Body& source, const Clip& clip, bool copied) {
        const auto moves_joint = [&](const Track& track) {
            return copied ||
                   (track.property != Property::morph_weights && source.skeleton.joint_of_node[track.node] != none);
        };
        if (std::ranges::none_of(clip.tracks, moves_joint)) {
            warn(warnings_, WarningKind::left_out, "clip \"{}\" moves no joint of the body; it becomes a still pose",
                 clip.name);
        }
        if (!copied && std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) > 0) {
            warn(warnings_, WarningKind::left_out, "clip \"{}\" has morph target keys, which do not carry over",
                 clip.name);
        }
        if (!copied && is_biped(target_.body) && !target_.body.neutral && !target_.body.stands_in_scene) {
            warn(warnings_, WarningKind::guessed,
                 "the character has no straight, symmetric rest pose; its head and feet may be tilted");
        }
    }

    void measure_flesh() {
        const Body& body = target_.body;
        hulls_ = joint_hulls(character_, body);
        if (options_.literal) {
            return;
        }
        if (auto likeness = options_.map.empty() ? find_likeness(motion_, *source_, character_, body, options_.mirror)
                                                 : std::nullopt) {
            follower_.emplace(*source_, body, std::move(*likeness));
        } else {
            solid_ = make_solid(character_, body);
            source_solid_ = options_.mirror ? Solid{} : make_solid(motion_, *source_);
        }
    }

    /// The character's frames, and which of its joints have turns of their own.
    struct Poses {
        std::vector<Frame> frames;
        std::vector<bool> steered;
    };

    Poses follow_skin(const Follower& follower, const Performance& performance) {
        std::vector<Frame> frames(performance.frames.size());
        parallel_for(frames.size(), 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                frames[i] = follower(performance.frames[i]);
            }
        });
        for (const Index joint : follower.unfollowed(performance.kept(performance.frames), performance.kept(frames))) {
            unfollowed_.insert(unfollowed_.end(), std::ranges::count(unfollowed_, joint) == 0 ? 1 : 0, joint);
        }
        space_arms(target_.body, options_.arm_space, frames);
        lift_feet(target_.body, hulls_, performance.rate, frames);
        return {std::move(frames), follower.steered()};
    }

    Poses follow_chains(Body performer, const Performance& performance, const Clip& original,
                        const Progress& progress) {
        const Body& body = target_.body;
        const AlignedBody source = align(std::move(performer), &performance);
        Match match = match_chains(source.body, body);
        add_pairs(match, motion_, source.body, character_, body, options_.map);
        warn_of_unmatched(match, source.body, body, original, warnings_);
        const Transfer transfer(source, target_, match, performance);
        std::vector<Frame> frames;
        frames.reserve(performance.frames.size());
        for (const Frame& frame : performance.frames) {
            frames.push_back(transfer(frame));
        }

        report(progress, "planting feet", 0.5F);
        space_arms(body, options_.arm_space, frames);
        if (match.bipeds && !options_.literal) {
            keep_touches({source, source_solid_, performance.frames}, {target_, solid_, frames}, match,
                         performance.rate, frames);
        }
        keep_clear(body, solid_, ChainKind::leg, performance.rate, frames);
        keep_clear(body, solid_, ChainKind::arm, performance.rate, frames);
        plant(source, performance, target_, hulls_, match, frames);
        return {std::move(frames), transfer.steered()};
    }

    Clip transfer_clip(Body performer, const Clip& original, const Timing& timing, const Progress& progress) {
        const Body& body = target_.body;
        report(progress, "retargeting", 0.1F);
        if (hulls_.empty()) {
            measure_flesh();
        }
        Performance performance = perform(motion_, original, performer, timing, options_.loop, follower_.has_value());
        if (options_.mirror) {
            mirror(performer, performance);
        }
        auto [frames, steered] = follower_ ? follow_skin(*follower_, performance)
                                           : follow_chains(std::move(performer), performance, original, progress);

        report(progress, "writing keys", 0.8F);
        const auto kept = performance.kept(frames);
        if (performance.loops) {
            close_loop(body, kept, performance.rate);
        }
        const std::vector<glm::vec3> path =
            options_.in_place ? travel(body, kept, performance.rate) : std::vector<glm::vec3>(kept.size());
        std::vector<Frame> keys;
        for (std::size_t i = 0; i < kept.size(); i += timing.stride) {
            follow_parents(body, steered, kept[i]);
            shift(kept[i], -path[i]);
            keys.push_back(std::move(kept[i]));
        }
        return bake(character_, body, steered, keys, timing.duration);
    }

    const Scene& motion_;
    const Scene& character_;
    const RetargetOptions& options_;
    Warnings& warnings_;
    AlignedBody target_;
    std::optional<Body> source_;
    std::optional<Follower> follower_; ///< Where the two have one shape.
    Joints unfollowed_;                ///< Of the source, in any clip so far.
    std::vector<Hull> hulls_;
    Solid solid_;
    Solid source_solid_;
};

} // namespace
} // namespace rigging::retargeting

std::vector<Clip> retarget_clips(const Scene& motion, std::span<const Index> clips, const Scene& character,
                                 const RetargetOptions& options) {
    using namespace rigging::retargeting;
    check_options(motion, clips, options);
    report(options.progress, "matching joints", 0);
    Warnings warnings;
    Retargeter retargeter(motion, character, options, warnings);
    std::vector<Clip> results;
    const Progress of_clip = [&](std::string_view stage, float done) {
        return !options.progress ||
               options.progress(stage, (static_cast<float>(results.size()) + done) / static_cast<float>(clips.size()));
    };
    for (const Index clip : clips) {
        Clip result = retargeter(motion.clips[clip], of_clip);
        report(of_clip, "writing keys", 1);
        results.push_back(std::move(result));
    }
    retargeter.warn_at_last();
    for (auto line = warnings.begin(); line != warnings.end() && options.warnings != nullptr; ++line) {
        if (std::find(warnings.begin(), line, *line) == line) {
            options.warnings->push_back(*line);
        }
    }
    return results;
}

Clip retarget(const Scene& motion, const Scene& character, const RetargetOptions& options) {
    return std::move(retarget_clips(motion, {&options.clip, 1}, character, options).front());
}

} // namespace sinew
