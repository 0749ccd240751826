#include "motion/directing.h"
#include "motion/editing/springs.h"
#include "motion/face/face_keys.h"
#include "motion/retargeting/capture_faults.h"
#include "motion/retargeting/copying.h"
#include "motion/retargeting/end_poses.h"
#include "motion/retargeting/following.h"
#include "motion/retargeting/planting.h"
#include "motion/retargeting/scaling.h"
#include "motion/retargeting/touches.h"
#include "motion/retargeting/transfer.h"
#include "platform/fail.h"
#include "platform/parallel.h"

#include <sinew/clips.h>
#include <sinew/directing.h>

#include <utility>

namespace sinew {
namespace retargeting {
namespace {

void check_options(const Scene& motion, std::span<const Index> clips, const RetargetOptions& options) {
    for (const Index clip : clips) {
        if (clip < 0 || clip >= std::ssize(motion.clips)) {
            fail(ErrorKind::bad_argument, "no clip {}: the motion has {} clips", clip, motion.clips.size());
        }
    }
    check_ranges(options);
}

bool moves_body(const Body& body, const Clip& clip) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
        const Index joint = body.skeleton.joint_of_node[track.node];
        return track.property != Property::morph_weights && joint != none &&
               body.skeleton[joint].use != JointUse::helper;
    });
}

const AlignedBody& aligned_body(const Character& character) {
    return character.cached(+[](const Character& each) { return align(each.body(), nullptr); });
}

const Solid& solid_of(const Character& character) {
    return character.cached(+[](const Character& each) { return make_solid(each.scene(), each.body()); });
}

void swap_sides(ClipEvent& event) {
    for (const auto& [from, to] : {std::pair<std::string_view, std::string_view>{"left", "right"}, {"right", "left"}}) {
        if (const std::size_t at = event.part.find(from); at != std::string::npos) {
            event.part.replace(at, from.size(), to);
            return;
        }
    }
}

/// One motion file on one character. What does not depend on the clip is found once, when it is first needed.
class Retargeter {
public:
    /// With `same_model`, the character is the motion's own model with a new rig.
    Retargeter(const Scene& motion, const Character& character, const RetargetOptions& options, bool same_model,
               Warnings& warnings)
        : motion_(motion), character_(character), scene_(character.scene()), options_(options), same_model_(same_model),
          warnings_(warnings), target_(aligned_body(character)) {}

    /// A clip that stays on its own body and is not edited keeps its times. Any other starts at 0.
    Clip operator()(const Clip& original, const Progress& progress) {
        const bool as_it_is = options_.map.empty() && !options_.mirror && !original.tracks.empty();
        std::optional<Clip> copy = as_it_is ? copy_clip(motion_, original, scene_, warnings_) : std::nullopt;
        const float start = copy && !edits(options_) ? 0.0F : start_time(original);
        Clip shifted;
        if (start > 0) {
            shift_keys(shifted = original, -start);
        }
        const Clip& source = start > 0 ? shifted : original;
        Clip clip;
        if (copy) {
            shift_keys(*copy, -start);
            clip = finish_copy(source, std::move(*copy));
        } else {
            clip = same_model_ ? move_or_leave(source, progress) : play(source, progress);
        }
        clip.name = original.name;
        if (!edits(options_) && (same_model_ || follower_)) {
            shift_keys(clip, start);
        }
        if (!edits(options_) && same_model_) {
            clip.kept = original.kept;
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
    /// A skeleton without a pose to measure from is measured in each clip.
    const Body& performer_of(const Clip& clip) {
        if (!source_ || !(source_->neutral || source_->skeleton.has_flesh)) {
            source_ = read_performer(motion_, clip, options_.map, target_.body);
        }
        return *source_;
    }

    std::optional<Clip> mend(const Body& source, const Clip& clip, const Timing& timing) {
        return source.skeleton.has_flesh ? std::nullopt : bridge_bad_rows(motion_, clip, source, timing, warnings_);
    }

    /// A model's own clips gain nothing from a new rig.
    void mark_events(Clip& clip) const {
        if (!same_model_ && !faces::keys_only_face(scene_, clip)) {
            add_events(character_, clip);
        }
    }

    Clip finish_copy(const Clip& original, Clip copy) {
        if (const auto mended = mend(performer_of(original), original, plan_timing(original, options_, 0))) {
            Warnings repeated;
            copy = copy_clip(motion_, *mended, scene_, repeated).value_or(copy);
        }
        set_tracks(copy, faces::carry_face({motion_, original}, character_, copy, warnings_));
        mark_events(copy);
        edit_clip(character_, options_, copy);
        return copy;
    }

    /// Whether it is a layer for the face. A joint map may pair joints of the face that nothing else would.
    [[nodiscard]] bool is_of_face(const Clip& clip) const {
        return options_.map.empty() ? faces::keys_only_face(motion_, clip) : keys_no_joint(clip);
    }

    [[nodiscard]] bool keys_no_joint(const Clip& clip) const {
        return std::ranges::all_of(clip.tracks,
                                   [&](const Track& track) { return faces::keys_no_joint(motion_, track); });
    }

    /// Adds the keys of the face. They stay as they are, if that is what the timing asks.
    void add_face(const Clip& original, const Timing* timing, Clip& clip) {
        std::vector<Track> tracks = faces::carry_face(
            {motion_, original, source_ ? &*source_ : nullptr, options_.mirror}, character_, clip, warnings_);
        for (Track& track : tracks) {
            if (timing != nullptr && (retimes(options_) || options_.loop || track.times.back() > timing->duration)) {
                track = retimed(track, *timing);
            }
            if (options_.loop) {
                close_track(track);
            }
        }
        set_tracks(clip, std::move(tracks));
    }

    /// `face_alone`, for a clip that is no more than that.
    Clip face_layer(const Clip& original) {
        if (!keys_no_joint(original)) {
            performer_of(original);
        }
        return face_alone(original);
    }

    /// A clip that keys only the face, so that it can play over another.
    Clip face_alone(const Clip& original) {
        Clip clip;
        if (retimes(options_) || options_.loop) {
            const Timing timing = plan_timing(original, options_, scene_.nodes.size());
            add_face(original, &timing, clip);
        } else {
            add_face(original, nullptr, clip);
        }
        return clip;
    }

    /// What does not fit the new skeleton is left out.
    Clip move_or_leave(const Clip& original, const Progress& progress) {
        std::string cause = "it moves no part of the body";
        try {
            if (is_of_face(original)) {
                return face_layer(original);
            }
            if (moves_body(performer_of(original), original)) {
                return play(original, progress);
            }
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::failed && error.kind() != ErrorKind::limit) {
                throw;
            }
            cause = error.what();
        }
        warn(warnings_, WarningKind::left_out, "clip \"{}\" does not fit the new skeleton: {}", original.name, cause);
        return face_alone(original);
    }

    Clip play(const Clip& original, const Progress& progress) {
        if (Clip face = is_of_face(original) ? face_layer(original) : Clip(); !face.tracks.empty()) {
            return face;
        }
        const Body& source = performer_of(original);
        const Timing timing =
            plan_timing(original, options_, std::max(source.skeleton.joints.size(), motion_.nodes.size() / 8));
        const std::optional<Clip> mended = mend(source, original, timing);
        if (!moves_body(source, original)) {
            warn(warnings_, WarningKind::left_out, "clip \"{}\" moves no joint of the body; it becomes a still pose",
                 original.name);
        }
        if (is_biped(target_.body) && !target_.body.neutral && !target_.body.stands_in_scene) {
            warn(warnings_, WarningKind::guessed,
                 "the character has no straight, symmetric rest pose; its head and feet may be tilted");
        }
        return transfer_clip(source, mended ? *mended : original, timing, progress);
    }

    void compare_shapes() {
        if (std::exchange(compared_, true) || options_.literal) {
            return;
        }
        if (auto likeness = options_.map.empty()
                                ? find_likeness(motion_, *source_, scene_, target_.body, options_.mirror)
                                : std::nullopt) {
            follower_.emplace(*source_, target_.body, std::move(*likeness));
        } else if (!options_.mirror) {
            source_solid_ = make_solid(motion_, *source_);
        }
    }

    /// The character's frames, and which of its joints have turns of their own, and the source's joint for each.
    struct Poses {
        std::vector<Frame> frames;
        std::vector<bool> steered;
        Joints partners;
    };

    Poses follow_skin(const Follower& follower, const Performance& performance) {
        std::vector<Frame> frames(performance.frames.size());
        parallel_for(frames.size(), 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                frames[i] = follower(performance.frames[i]);
            }
        });
        for (const Index joint : follower.unfollowed(performance.kept(performance.frames), performance.kept(frames))) {
            if (std::ranges::count(unfollowed_, joint) == 0) {
                unfollowed_.push_back(joint);
            }
        }
        space_arms(target_.body, options_.arm_space, frames);
        lift_feet(target_.body, joint_hulls(character_), performance.rate, frames);
        return {std::move(frames), follower.steered(), follower.partners(*source_)};
    }

    Poses follow_chains(Body performer, const Performance& performance, const Clip& original,
                        const Progress& progress) {
        const Body& body = target_.body;
        const AlignedBody source = align(std::move(performer), &performance);
        Match match = match_chains(source.body, body);
        add_pairs(match, motion_, source.body, scene_, body, options_.map);
        warn_of_unmatched(match, source.body, body, original, warnings_);
        const Transfer transfer(source, target_, match, performance);
        const auto fit = [&](const Performance& played) {
            std::vector<Frame> frames;
            frames.reserve(played.frames.size());
            for (const Frame& frame : played.frames) {
                frames.push_back(transfer(frame));
            }
            space_arms(body, options_.arm_space, frames);
            if (!options_.literal) {
                const Solid& solid = solid_of(character_);
                if (match.bipeds) {
                    keep_touches({source, source_solid_, played.frames}, {target_, solid, frames}, match, played.rate,
                                 frames);
                }
                keep_clear(body, solid, ChainKind::leg, played, frames);
                keep_clear(body, solid, ChainKind::arm, played, frames);
            }
            plant(source, played, target_, joint_hulls(character_), match, options_.literal, frames);
            return frames;
        };
        report(progress, "planting feet", 0.5F);
        std::vector<Frame> frames = fit(performance);
        pin_end_poses(source.body, performance, fit, frames);
        return {std::move(frames), transfer.steered(), same_parts(source.body, body, match)};
    }

    Clip transfer_clip(Body performer, const Clip& original, Timing timing, const Progress& progress) {
        const Body& body = target_.body;
        report(progress, "retargeting", 0.1F);
        compare_shapes();
        const std::optional<Clip> plain = without_scale(motion_, original, performer, timing);
        Performance performance =
            perform(motion_, plain ? *plain : original, performer, timing, options_.loop, follower_.has_value());
        if (performance.loops) {
            timing.stretch_to_end();
        }
        if (options_.mirror) {
            mirror(performer, performance);
        }
        auto [frames, steered, partners] = follower_
                                               ? follow_skin(*follower_, performance)
                                               : follow_chains(std::move(performer), performance, original, progress);

        report(progress, "writing keys", 0.8F);
        const auto kept = performance.kept(frames);
        std::vector<Frame> keys;
        for (std::size_t i = 0; i < kept.size(); i += timing.stride) {
            follow_parents(body, steered, kept[i]);
            keys.push_back(std::move(kept[i]));
        }
        Clip clip = bake(scene_, body, steered, keys, timing.duration);
        clip.name = original.name;
        clip.events = retimed(original.events, timing);
        if (options_.mirror) {
            std::ranges::for_each(clip.events, swap_sides);
        }
        mark_events(clip); // Before the travel goes, against which feet are seen to rest.
        loop_and_hold(character_, timing, performance.loops, options_.in_place, clip);
        if (options_.springs) {
            bake_springs(scene_, body, clip);
        }
        if (plain) {
            carry_scale({motion_, *source_, original, *plain, options_.mirror}, timing, options_.loop, partners, scene_,
                        body, clip, warnings_);
        }
        add_face(original, &timing, clip);
        return clip;
    }

    const Scene& motion_;
    const Character& character_;
    const Scene& scene_; ///< The character's.
    const RetargetOptions& options_;
    bool same_model_;
    Warnings& warnings_;
    const AlignedBody& target_;
    std::optional<Body> source_;
    std::optional<Follower> follower_; ///< Where the two have one shape.
    Joints unfollowed_;                ///< Of the source, in any clip so far.
    bool compared_ = false;            ///< Whether the two shapes have been.
    Solid source_solid_;
};

RetargetedClips retarget_each(const Scene& motion, std::span<const Index> clips, const Character& character,
                              const RetargetOptions& options, bool same_model) {
    check_options(motion, clips, options);
    report(options.progress, "matching joints", 0);
    Warnings warnings;
    const std::optional<Character> by_map = mapped(character, options.map);
    Retargeter retargeter(motion, by_map ? *by_map : character, options, same_model, warnings);
    std::vector<Clip> results;
    const Progress of_clip = [&](std::string_view stage, float done) {
        return !options.progress ||
               options.progress(stage, (static_cast<float>(results.size()) + done) / static_cast<float>(clips.size()));
    };
    for (const Index clip : clips) {
        Clip result = retargeter(motion.clips[clip], of_clip);
        append(warnings, direct(by_map ? *by_map : character, options, result));
        report(of_clip, "writing keys", 1);
        results.push_back(std::move(result));
    }
    retargeter.warn_at_last();
    RetargetedClips made{std::move(results)};
    for (const Warning& warning : warnings) {
        if (std::ranges::count(made.warnings, warning) == 0) {
            made.warnings.push_back(warning);
        }
    }
    return made;
}

} // namespace
} // namespace retargeting

RetargetedClips retarget_clips(const Scene& motion, std::span<const Index> clips, const Character& character,
                               const RetargetOptions& options) {
    return retargeting::retarget_each(motion, clips, character, options, false);
}

RetargetedClips move_clips(const Scene& before, std::span<const Index> clips, const Character& rigged,
                           const RetargetOptions& options) {
    return retargeting::retarget_each(before, clips, rigged, options, true);
}

Retargeted retarget(const Scene& motion, const Character& character, const RetargetOptions& options) {
    RetargetedClips made = retarget_clips(motion, {&options.clip, 1}, character, options);
    return {std::move(made.clips.front()), std::move(made.warnings)};
}

} // namespace sinew
