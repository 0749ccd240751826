#include "motion/directing.h"

#include "motion/editing/editor.h"
#include "motion/named_motions.h"
#include "platform/fail.h"

#include <sinew/directing.h>
#include <sinew/motions.h>

namespace sinew {
namespace {

/// The clip that `over` names. Finishing may have marked it as a loop.
Retargeted base_clip(const Character& character, const RetargetOptions& options) {
    for (const Clip& clip : character.scene().clips) {
        if (clip.name == options.over || clip.name == options.over + "-loop") {
            return {clip};
        }
    }
    if (find_named_motion(options.over) == nullptr) {
        fail(ErrorKind::bad_argument,
             "no clip \"{}\" to lay it over: name a built-in motion, or a clip that the character has by then",
             options.over);
    }
    return make_motion(
        options.over, character,
        {.fps = options.fps, .literal = options.literal, .arm_space = options.arm_space, .springs = options.springs});
}

} // namespace

Warnings direct(const Character& character, const RetargetOptions& options, Clip& clip) {
    Warnings warnings;
    if (options.additive) {
        make_additive(character.scene(), clip);
    }
    if (!options.over.empty()) {
        Retargeted base = base_clip(character, options);
        warnings = std::move(base.warnings);
        clip = lay_over(character, clip, base, options.part);
        edit_clip(character, {.in_place = options.in_place}, clip);
    } else if (!options.part.empty()) {
        limit_to_part(character, options.part, clip);
    }
    std::erase_if(clip.events, [&](const ClipEvent& event) {
        return std::ranges::count(options.events, event.name, &ClipEvent::name) > 0;
    });
    for (const ClipEvent& event : options.events) {
        if (!(event.time >= 0 && event.time <= duration(clip))) {
            fail(ErrorKind::bad_argument, R"(the event "{}" is at {} s, but clip "{}" ends at {:.2f} s)", event.name,
                 event.time, clip.name, duration(clip));
        }
        clip.events.insert(std::ranges::upper_bound(clip.events, event.time, {}, &ClipEvent::time), event);
    }
    return warnings;
}

} // namespace sinew
