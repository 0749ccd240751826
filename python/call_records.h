// What Python sees of the options and the reports. Options travel in a plain namespace.
#pragma once

#include "scene_records.h"

#include <sinew/finishing.h>
#include <sinew/motions.h>
#include <sinew/quality.h>
#include <sinew/render.h>
#include <sinew/retarget.h>

namespace sinew::python {

/// A `Pose`, as arrays.
struct PoseArrays {
    std::vector<glm::vec3> translations{};
    std::vector<glm::vec4> rotations{};
    std::vector<glm::vec3> scales{};
    std::vector<std::vector<float>> morph_weights{};
};

template <>
struct Words<ErrorKind> {
    static constexpr std::array words{"io",           "bad_input", "unsupported", "limit",
                                      "bad_argument", "failed",    "device",      "cancelled"};
};

template <>
struct Words<Engine> {
    static constexpr std::array words{"godot", "unity", "unreal", "web", "vrm"};
};

template <>
struct Words<View> {
    static constexpr std::array words{"three_quarter", "front", "back", "left", "right", "top"};
};

template <>
struct Record<PoseArrays> {
    static constexpr const char* name = "Pose";
    static void members(const auto& visit, auto& value) {
        visit("translations", value.translations);
        visit("rotations", value.rotations);
        visit("scales", value.scales);
        visit("morph_weights", value.morph_weights);
    }
};

template <>
struct Record<LicenceTerm> {
    static constexpr const char* name = "Options";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("value", value.value);
    }
};

template <>
struct Record<Marker> {
    static constexpr const char* name = "Marker";
    static void members(const auto& visit, auto& value) {
        visit("joint", value.joint);
        visit("position", value.position);
    }
};

template <>
struct Record<Attachment> {
    static constexpr const char* name = "Options";
    static void members(const auto& visit, auto& value) {
        visit("piece", value.piece);
        visit("joint", value.joint);
    }
};

template <>
struct Record<RigOptions> {
    static constexpr const char* name = "Options";
    static void members(const auto& visit, auto& value) {
        visit("template", value.template_name);
        visit("markers", value.markers);
        visit("height", value.height);
        visit("centre", value.centre);
        visit("attach", value.attach);
        visit("upright", value.upright);
        visit("keep_fused", value.keep_fused);
    }
};

template <>
struct Record<ChainVerdict> {
    static constexpr const char* name = "ChainVerdict";
    static void members(const auto& visit, auto& value) {
        visit("chain", value.chain);
        visit("joint", value.joint);
        visit("confidence", value.confidence);
    }
};

template <>
struct Record<RigReport> {
    static constexpr const char* name = "RigReport";
    static void members(const auto& visit, auto& value) {
        visit("template", value.template_name);
        visit("markers", value.markers);
        visit("chains", value.chains);
        visit("warnings", value.warnings);
    }
};

template <>
struct Record<NamedMotion> {
    static constexpr const char* name = "Motion";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("about", value.about);
        visit("suits", value.suits);
        visit("loops", value.loops);
    }
};

template <>
struct Record<ClipQuality> {
    static constexpr const char* name = "ClipQuality";
    static void members(const auto& visit, auto& value) {
        visit("name", value.name);
        visit("confidence", value.confidence);
        visit("stretch", value.stretch);
        visit("foot_slide", value.foot_slide);
        visit("floor_penetration", value.floor_penetration);
        visit("body_penetration", value.body_penetration);
        visit("speed", value.speed);
        visit("loops", value.loops);
        visit("events", value.events);
    }
};

template <>
struct Record<Quality> {
    static constexpr const char* name = "Quality";
    static void members(const auto& visit, auto& value) {
        visit("confidence", value.confidence);
        visit("stretch", value.stretch);
        visit("stray_joints", value.stray_joints);
        visit("clips", value.clips);
        visit("doubts", value.warnings);
    }
};

template <>
struct Record<RenderOptions> {
    static constexpr const char* name = "Options";
    static void members(const auto& visit, auto& value) {
        visit("width", value.width);
        visit("height", value.height);
        visit("view", value.view);
        visit("background", value.look.background);
        visit("skeleton", value.look.overlays.skeleton);
        visit("weights", value.look.overlays.weights);
        visit("wireframe", value.look.overlays.wireframe);
        visit("time", value.time);
        visit("turntable", value.turntable);
        visit("fps", value.frames_per_second);
        visit("camera", value.angles);
        visit("sheet", value.sheet);
    }
};

} // namespace sinew::python
