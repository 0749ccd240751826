// The table of options. A row gives the flag, the member of a recipe file, Python's keyword and the panels' control.
#include "platform/fail.h"
#include "recipe/option_rows.h"
#include "recipe/plan.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace sinew {
namespace recipe {
namespace {

constexpr unsigned in_finishers = in_convert | in_rig | in_animate;
constexpr double any_time = 1e9; // Seconds.

void reading_rows(OptionRows& rows, Plan& plan) {
    rows.section("Reading", in_any_task);
    rows.choice("up", plan.load.up, {"x", "y", "z", "-x", "-y", "-z"}, "The input's up axis, where it is not y");
    rows.number("scale", "FACTOR", plan.load.scale, 1e-9, 1e9, "Multiplies the input's lengths: 0.01 for centimetres");
    rows.flag("allow-outside-buffers", plan.load.allow_outside_buffers,
              "Lets a glTF file read buffers from outside its folder");
    rows.flag("plugins", plan.plugins, "Loads the plugins");
    rows.texts("set", "NAME=VALUE", plan.plugin_variables, "Sets a plugin's variable");
    rows.texts("run-first", "ACTION", plan.first_actions,
               "Runs a plugin's action on the input, such as simplify+ratio=0.5");
    rows.texts("run-last", "ACTION", plan.last_actions, "Runs a plugin's action once the character has its clips");
}

void rigging_rows(OptionRows& rows, Plan& plan) {
    rows.section("Rigging", in_bind);
    rows.input("skeleton", "FILE", plan.skeleton, "The skeleton: glTF, FBX or BVH. Without it, the mesh's own");
    rows.input("from", "BODY", plan.body, "Takes the skeleton and the weights from a skinned character, for a garment");
    rows.choice("method", plan.method, {"heat", "distance"},
                "Measures nearness through the body (heat, the default) or in a straight line");

    rows.section("Rigging", in_rig | in_animate);
    rows.input("template", "NAME|FILE", plan.skeleton_template,
               "The kind of body, or a file with the skeleton to fit. Without it, the best fit", rig_templates());
    rows.input("markers", "FILE", plan.markers, "Pins the joints in this marker file, and makes its corrections");
    rows.flag("keep-fused", plan.rig.keep_fused, "Does not cut limbs free where the mesh fuses them to the body");
    rows.output("save-markers", "FILE", plan.save_markers,
                "Writes every joint to a marker file, to edit and give back");

    rows.section("Rigging", in_bind | in_rig | in_animate);
    const auto attach = [&plan](const std::string& text) {
        const bool has_both = !text.starts_with('=') && !text.ends_with('=');
        const auto [piece, joint] =
            sides_at(text, has_both ? text.rfind('=') : std::string::npos, "PIECE=JOINT, such as Sword=RightHand");
        plan.rig.attach.push_back({piece, joint});
    };
    rows.texts("attach", "PIECE=JOINT", attach, "Fixes a named object or material to one joint");
}

void dressing_rows(OptionRows& rows, Plan& plan) {
    const auto three_numbers = [](glm::vec3& target, double most) {
        return [&target, most](const std::string& text) {
            const std::vector<float> numbers = numbers_in(text, -most, most);
            if (numbers.size() != 3) {
                fail(ErrorKind::bad_argument, "\"{}\" is not three numbers, X,Y,Z", text);
            }
            target = {numbers[0], numbers[1], numbers[2]};
        };
    };
    rows.section("Props and garments", on_prop);
    rows.text("socket", "NAME", plan.prop.socket,
              "right-hand, left-hand, head, back, left-hip, right-hip, mouth, saddle, or a joint");
    rows.text("offset", "X,Y,Z", three_numbers(plan.prop.offset, 1e6), "Moves the prop in its socket, in metres");
    rows.text("turn", "X,Y,Z", three_numbers(plan.prop.turn, 360),
              "Turns the prop about its socket's axes, in degrees");
    rows.number("size", "FACTOR", plan.prop.size, 1e-6, 1e6, "Multiplies the prop's lengths");

    rows.section("Props and garments", in_finishers | on_garment);
    rows.flag("hide-skin", plan.hide_skin, "Removes the skin that a garment covers");

    rows.section("Props and garments", in_finishers);
    rows.flag("split-garments", plan.split_garments, "Also writes each garment to a file of its own, OUT_GARMENT");
    rows.flag("sockets", plan.sockets, "Adds a named node for each place where a prop can go");
}

void read_trim(const std::string& text, RetargetOptions& options) {
    const auto [start, end] = sides_at(text, text.find(':'), "START:END in seconds, such as 0.5:2");
    options.trim_start = start.empty() ? 0 : static_cast<float>(number_in(start, 0, any_time));
    options.trim_end = end.empty() ? std::nullopt : std::optional(static_cast<float>(number_in(end, 0, any_time)));
    if (options.trim_end && *options.trim_end <= options.trim_start) {
        fail(ErrorKind::bad_argument, "the end must come after the start");
    }
}

void motion_rows(OptionRows& rows, Plan& plan) {
    RetargetOptions& motion = plan.motion;
    rows.section("Motions", in_convert | in_animate | on_motion);
    rows.texts("clip", "NAME|INDEX", plan.clips,
               "Takes only this clip of the motion files, or of the input where there are none");

    rows.section("Motions", in_animate | on_motion);
    rows.flag("in-place", motion.in_place, "Takes out the travel over the floor");
    rows.flag("loop", motion.loop, "Makes each clip end in its first pose");
    const auto trim = [&motion](const std::string& text) { read_trim(text, motion); };
    rows.text("trim", "A:B", trim, "Keeps each clip from A to B seconds; either may be left out");
    rows.number("speed", "FACTOR", motion.speed, 0.05, 20, "Plays each clip so many times as fast");
    rows.flag("mirror", motion.mirror, "Swaps left and right");
    rows.flag("literal", motion.literal, "Points each limb as the motion does, even into the body");
    rows.add({.name = "arm-space",
              .type = OptionType::number,
              .value = "DEGREES",
              .help = "Holds the arms further from the body",
              .fallback = "0",
              .least = -45,
              .most = 45},
             [&motion](const std::string& text) {
                 motion.arm_space = glm::radians(static_cast<float>(number_in(text, -45, 45)));
             });
    rows.flag("springs", motion.springs, "Swings tails, ears, hair and cloth");
    rows.options.back().uses |= on_garment;
    rows.input("cues", "FILE", plan.cues, "For talk: the mouth cues of a recording, from Rhubarb Lip Sync");
    rows.input("map", "FILE", plan.map, "A joint map, which overrides the automatic match");

    rows.section("Motions", on_motion);
    rows.text("name", "NAME", plan.clip_name, "Names the new clip");
    rows.flag("drop", plan.drop_clip, "Leaves the clip out; the motion @own stands for the clips of the input");

    rows.section("Motions", in_animate);
    rows.output("save-map", "FILE", plan.save_map, "Writes the joint map of the first motion");
}

void finishing_rows(OptionRows& rows, Plan& plan) {
    FinishOptions& finish = plan.finish;
    rows.section("Finishing", in_finishers | on_finish);
    rows.choice("for", plan.engine, {"godot", "unity", "unreal", "web"},
                "Sets what that engine wants; any other option overrides it");
    rows.flag("root", finish.root, "Adds a root joint on the floor, which carries the root motion");
    rows.choice("rest", finish.rest, {"t", "a", "keep"}, "Gives a humanoid a T-pose or an A-pose as its rest pose");
    rows.choice("names", finish.names, {"mixamo", "unreal", "godot", "vrm", "sinew", "keep"},
                "Renames a humanoid's joints");
    rows.flag("humanoid", finish.humanoid, "Gives a humanoid the bones and the hierarchy that engines need");
    rows.flag("standard-skeleton", finish.standard_skeleton,
              "Gives every humanoid the same bones and axes, so that they can share clips");
    rows.flag("drop-ends", finish.drop_ends, "Removes the nodes that only mark a bone's end");
    rows.number("height", "METRES", finish.height, 1e-4, 1e6, "Scales the character to this height");
    rows.flag("centre", finish.centre, "Stands the character on the origin");
    rows.options.back().alias = "center";
    rows.flag("face-front", finish.face_front, "Turns the character to face +Z");
}

void clip_rows(OptionRows& rows, Plan& plan) {
    rows.section("Clips", in_finishers | on_motion | on_finish);
    rows.number("fps", "N", plan.finish.fps, 1, 240, "Keys each clip at this rate; the default is the motion's own");

    rows.section("Clips", in_finishers);
    rows.texts("keep-clip", "NAME|INDEX", plan.kept_clips, "Writes only this clip");
    const auto rename = [&plan](const std::string& text) {
        plan.renamed_clips.push_back(sides_at(text, text.rfind('='), "OLD=NEW"));
    };
    rows.texts("rename-clip", "OLD=NEW", rename, "Renames a clip");

    rows.section("Clips", in_finishers | on_finish);
    rows.flag("mark-loops", plan.finish.mark_loops, "Ends each looping clip's name with -loop, as Godot reads it");
    rows.flag("clips-only", plan.finish.clips_only, "Writes the skeleton and the clips, without the mesh");

    rows.section("Clips", in_finishers);
    rows.flag("split-clips", plan.split_clips, "Writes each clip to a file of its own, OUT@CLIP");

    rows.section("Clips", in_convert);
    rows.number("time", "SECONDS", plan.time, -any_time, any_time,
                "Makes that moment of the clip the default pose, and keeps no clip");
}

void file_rows(OptionRows& rows, Plan& plan) {
    rows.section("Sizes and files", in_any_task | on_finish);
    rows.number("influences", "N", plan.finish.influences, 1, 8, "Keeps the N strongest joints of each vertex");

    rows.section("Sizes and files", in_finishers | on_finish);
    rows.number("max-texture", "PIXELS", plan.finish.max_texture, 1, 65536, "Shrinks each image with a longer side");
    rows.flag("merge", plan.finish.merge, "Makes one mesh with one material and a texture atlas");
    rows.number("keep-joints", "N", plan.finish.keep_joints, 1, 65536,
                "Folds the joints that matter least into their parents, until N are left");

    rows.section("Sizes and files", in_finishers);
    const auto shares = [&plan](const std::string& text) { plan.lods = numbers_in(text, 1e-4, 1); };
    rows.text("lod", "SHARE,...", shares, "Also writes OUT_LOD1 and on, with these shares of the triangles");
    const auto joints = [&plan](const std::string& text) { plan.lod_joints = numbers_in(text, 1, 65536); };
    rows.text("lod-joints", "N,...", joints, "Keeps so many joints in each level of detail");
    const auto sides = [&plan](const std::string& text) { plan.lod_textures = numbers_in(text, 1, 65536); };
    rows.text("lod-texture", "PIXELS,...", sides, "Shrinks each level of detail's images to this side");
    const auto term = [&plan](const std::string& text) {
        const auto [name, value] = sides_at(text, text.find('='), "TERM=VALUE");
        plan.terms.push_back({name, value});
    };
    rows.texts("vrm-meta", "TERM=VALUE", term, "For a .vrm: its authors, its name or a term of its licence");
    rows.choice("vrm-version", plan.vrm_version, {"0", "1"}, "For a new .vrm: 0 writes VRM 0.x, which VSeeFace needs");
    rows.flag("compress", plan.compress, "Writes glTF with EXT_meshopt_compression");

    rows.section("Sizes and files", in_convert);
    rows.number("max-joints", "N", plan.max_joints, 3, 65536, "Splits each skin of more than N joints into several");
    rows.flag("left-handed", plan.left_handed, "Mirrors Z and reverses the winding, for Direct3D");
    rows.flag("optimize", plan.optimize, "Reorders for the vertex cache, and drops redundant keys");
}

void checking_rows(OptionRows& rows, Plan& plan) {
    rows.section("Checking", in_any_task);
    rows.flag("strict", plan.strict, "Fails on any doubt, and leaves the old output alone");

    rows.section("Checking", in_animate);
    rows.output("preview", "FILM", plan.preview,
                "Also draws the first new clip; with --out-dir, give a folder or DIR/{}.webp");
}

void setting_rows(OptionRows& rows, MotionSettings& settings) {
    rows.section("Motions", on_motion);
    rows.number("ground-speed", "M/S", settings.ground_speed, 0.01, 100,
                "Sets how fast a built-in or .motion loop travels, by its stride and its cadence");
    rows.number("energy", "FACTOR", settings.energy, 0.25, 2,
                "Swings its trunk, head, arms, wings and tail so much further");
    rows.number("stance", "FACTOR", settings.stance, 0.5, 2.5, "Sets its feet about so many times as far apart");
    rows.number("crouch", "SHARE", settings.crouch, 0, 0.4, "Lowers its body by this share of the legs' length");
}

void directing_rows(OptionRows& rows, RetargetOptions& motion) {
    rows.section("Motions", on_motion);
    rows.text("part", "PART", motion.part, "Keeps only a part, such as upper-body, left-arm or a joint's name");
    rows.text("over", "CLIP", motion.over,
              "Lays its upper body, or its part, over an earlier clip or a built-in motion");
    rows.flag("additive", motion.additive, "Writes only how the clip differs from its first pose");
    const auto event = [&motion](const std::string& text) {
        const auto [name, time] = sides_at(text, text.rfind('='), "blow=0.4");
        motion.events.push_back({name, static_cast<float>(number_in(time, 0, 1e6))});
    };
    rows.texts("event", "NAME=SECONDS", event, "Marks a moment of the new clip, in place of any others of that name");
}

std::vector<Option> run_rows(OptionRows rows, Plan& plan) {
    reading_rows(rows, plan);
    rigging_rows(rows, plan);
    dressing_rows(rows, plan);
    motion_rows(rows, plan);
    setting_rows(rows, plan.settings);
    directing_rows(rows, plan.motion);
    finishing_rows(rows, plan);
    clip_rows(rows, plan);
    file_rows(rows, plan);
    checking_rows(rows, plan);
    return std::move(rows.options);
}

} // namespace

Plan read_plan(const OptionValues& values, Plan start) {
    run_rows(OptionRows(values), start);
    start.rig.upright = start.load.up.has_value();
    start.motion.fps = start.finish.fps;
    if (values.contains("names") && !start.finish.names) {
        start.finish.root_name.clear();
    }
    return start;
}

} // namespace recipe

std::span<const Option> all_options() {
    static const std::vector<Option> options = [] {
        recipe::Plan defaults;
        return recipe::run_rows(recipe::OptionRows({}), defaults);
    }();
    return options;
}

const Option* option_named(std::string_view name, unsigned uses) {
    const auto found = std::ranges::find_if(all_options(), [&](const Option& option) {
        return (option.uses & uses) != 0 && (option.name == name || (option.alias == name && !name.empty()));
    });
    return found == all_options().end() ? nullptr : &*found;
}

const Option& find_option(std::string_view name, unsigned uses) {
    if (const Option* option = option_named(name, uses)) {
        return *option;
    }
    std::vector<std::string> names;
    for (const Option& option : all_options()) {
        if ((option.uses & uses) != 0) {
            names.push_back(option.name);
        }
    }
    fail(ErrorKind::bad_argument, "there is no option \"{}\" here; there are {}", name, fmt::join(names, ", "));
}

OptionUse use_of(Task task) {
    return std::array{in_convert, in_bind, in_rig, in_animate}[static_cast<std::size_t>(task)];
}

std::string_view to_string(Task task) {
    return std::array{"convert", "bind", "rig", "animate"}[static_cast<std::size_t>(task)];
}

void set_option(OptionValues& values, const Option& option, std::string_view value) {
    const OptionValues one{{option.name, recipe::spelled(option, value)}};
    recipe::Plan trial;
    recipe::run_rows(recipe::OptionRows(one, false), trial);
    if (!option.repeats) {
        values.erase(option.name);
    }
    values.insert(*one.begin());
}

LoadOptions load_options(const OptionValues& values) {
    return recipe::read_plan(values).load;
}

RetargetOptions motion_options(const OptionValues& values) {
    return recipe::read_plan(values).motion;
}

} // namespace sinew
