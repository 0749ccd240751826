#include "render/studio.h"

#include "scene/srgb.h"

#include <algorithm>
#include <cmath>

namespace sinew::drawing {
namespace {

struct Light {
    float azimuth;    ///< Radians to the right of the camera, about the model.
    float elevation;  ///< Radians.
    glm::vec3 colour; ///< What a white surface that faces it reflects.
};

/// A warm key, a cool fill, a rim from behind, and a weak light at the lens that keeps hollows readable.
constexpr std::array<Light, 4> lights{{{-0.72F, 0.84F, {0.92F, 0.87F, 0.79F}},
                                       {1.05F, 0.15F, {0.17F, 0.2F, 0.25F}},
                                       {2.45F, 0.45F, {0.62F, 0.68F, 0.78F}},
                                       {-0.15F, 0.1F, {0.12F, 0.115F, 0.11F}}}};

/// Deviations of the blur of the floor's layers, in sizes of the model: low, middle and high casters, and contact.
constexpr glm::vec4 layer_blur{0.012F, 0.04F, 0.09F, 0.06F};
constexpr float model_shadow_blur = 0.007F; ///< The same for the shadows on the model.
constexpr int layer_side = 192;             ///< Texels. The layers are smooth, so more would not show.
constexpr float widest_tap_blur = 2.0F;     ///< The deviation, in taps, that nine taps can hold.
constexpr float longest_stride = 4.0F;      ///< Texels. Past twice the first blur, the taps would show as copies.

/// Turns the lights with the camera, so that every side of a model is lit alike. Over a floor the key light and the
/// room stay upright.
void set_lights(PassConstants& constants, const Camera& camera, bool floor) {
    const glm::mat3 upright = orbit_axes(camera.yaw, 0);
    const glm::mat3 tilted = orbit_axes(camera.yaw, camera.pitch - Camera().pitch);
    const glm::mat3& room = floor ? upright : tilted;
    for (int i = 0; i < 4; ++i) {
        const glm::vec3 direction = (i == 0 ? room : tilted) * orbit_axes(lights[i].azimuth, lights[i].elevation)[2];
        for (int axis = 0; axis < 3; ++axis) {
            constants.light_directions[axis][i] = direction[axis];
            constants.light_colours[axis][i] = lights[i].colour[axis];
        }
    }
    constants.studio_axes = {glm::vec4(room[0], 0), glm::vec4(room[1], 0), glm::vec4(room[2], 0)};
}

void set_background(PassConstants& constants, const Look& look) {
    const glm::vec4 colour = glm::clamp(look.background.value_or(glm::vec4(1.0F)), 0.0F, 1.0F);
    constants.background = {linear_from_srgb(colour.r), linear_from_srgb(colour.g), linear_from_srgb(colour.b),
                            colour.a};
    constants.backdrop.x = look.background ? 0.0F : 1.0F;
}

/// A Gaussian's weights for the middle tap and the four on either side.
std::array<glm::vec4, 5> gaussian_taps(const glm::vec4& deviations) {
    const glm::vec4 spread = glm::clamp(deviations, 0.1F, 1.25F * widest_tap_blur);
    std::array<glm::vec4, 5> taps{};
    glm::vec4 total(-1.0F);
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
        taps[tap] = glm::exp(glm::max(-0.5F * static_cast<float>(tap * tap) / (spread * spread), -40.0F));
        total += 2.0F * taps[tap];
    }
    for (glm::vec4& tap : taps) {
        tap /= total;
    }
    return taps;
}

/// The part of the floor that the shadow of `box` falls on, with its blur.
std::array<glm::vec2, 2> shadow_of(const Bounds& box, const glm::vec2& lean, float size) {
    const glm::vec2 foot = lean * box.min.y;
    const glm::vec2 top = lean * box.max.y;
    const float blur = 3.0F * layer_blur.z * size;
    return {glm::vec2(box.min.x, box.min.z) + glm::min(foot, top) - blur,
            glm::vec2(box.max.x, box.max.z) + glm::max(foot, top) + blur};
}

/// Triangles that cover what changes in the picture: the model, and a part of the floor. None stand for all of it.
std::vector<glm::vec3> changed_part(const StagedShot& shot, const std::array<glm::vec2, 2>& floor, glm::ivec2 pixels) {
    constexpr float margin = 8; // Pixels, for the width of lines and points.
    bool in_front = true;
    const auto seen = [&](const glm::vec3& point) {
        const glm::vec4 clip = shot.to_clip * glm::vec4(point, 1);
        in_front = in_front && clip.w > 0.01F;
        return glm::vec3(clip.x / clip.w, clip.y / clip.w, 0);
    };
    Bounds model;
    for (const glm::vec3& corner : corners_of(shot.changes)) {
        model.add(seen(corner));
    }
    const glm::vec3 slack(margin * std::max(1.0F, static_cast<float>(pixels.y) / 600) / glm::vec2(pixels), 0);
    std::vector<glm::vec3> corners;
    for (const unsigned i : {0, 1, 2, 2, 1, 3}) {
        corners.push_back(glm::mix(model.min - slack, model.max + slack, glm::bvec3(i & 1U, i & 2U, false)));
    }
    for (const unsigned i : {0, 1, 2, 2, 1, 3}) {
        corners.push_back(seen({floor[i % 2].x, 0, floor[i / 2].y}));
    }
    return in_front && !shot.changes.empty() ? corners : std::vector<glm::vec3>();
}

} // namespace

Studio::Studio(Device& device) : device_(&device) {
    screen_triangle_.fill(device, std::array<glm::vec3, 3>{{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}});
}

Frame Studio::frame(Cast cast, const StagedShot& shot, const Look& look, glm::ivec2 pixels) {
    pixels = look.draft ? (pixels + 2) / 3 : pixels;
    PassConstants constants = view_constants(shot, pixels);
    set_lights(constants, shot.camera, look.floor);
    set_background(constants, look);
    Frame frame;
    std::array<glm::vec2, 2> changed_floor{};
    if (look.floor && look.draft) {
        floor_shadow_ = {no_shadow_.shaped(*device_, {PixelFormat::rgba8, 1, 1, TextureUse::target})};
        frame.push_back({floor_shadow_.texture, glm::vec4(0.0F)});
    } else if (look.floor) {
        // A character that walks far is small on its stage, so softness goes by the height.
        const float size = std::clamp(0.6F * shot.size.y, 0.2F, 1.0F);
        const auto& key = constants.light_directions;
        const glm::vec2 lean = -glm::vec2(key[0].x, key[2].x) / key[1].x;
        const glm::vec3 half = 0.5F * glm::vec3(shot.size.x, 0, shot.size.z);
        const auto [low, high] = shadow_of({-half, half + glm::vec3(0, shot.size.y, 0)}, lean, size);
        const Footprint footprint{low, high - low};
        changed_floor = shot.changes.empty() ? changed_floor : shadow_of(shot.changes, lean, size);
        constants.shadow_uv = {glm::vec4(1, lean.x, 0, -footprint.corner.x) / footprint.extent.x,
                               glm::vec4(0, lean.y, 1, -footprint.corner.y) / footprint.extent.y};
        constants.shadow_shape = {2.0F * model_shadow_blur * size, 0.002F * size, size, 0};
        add_shadows(frame, std::move(cast.casters), constants, footprint, look.coarse_shadows);
        for (Draw& draw : cast.visible) {
            if ((draw.program & feature::shadowed) != 0) {
                draw.textures[slot::shadow] = model_shadow_;
            }
        }
    }
    const GpuTexture* model =
        (look.draft ? draft_model_ : model_)
            .shaped(*device_, {PixelFormat::srgba8, pixels.x, pixels.y, TextureUse::multisampled_target});
    frame.push_back({model, glm::vec4(0.0F), constants, std::move(cast.visible)});
    const GpuTexture* half =
        look.draft ? draft_.shaped(*device_, {PixelFormat::rgba8, pixels.x, pixels.y, TextureUse::target}) : nullptr;
    frame.push_back(screen_pass(feature::finish | (look.floor ? feature::shadowed : 0), {model}, half, constants));
    if (look.floor) {
        frame.back().draws[0].textures[slot::shadow] = floor_shadow_;
    }
    if (const std::vector<glm::vec3> part = changed_part(shot, changed_floor, pixels); !part.empty()) {
        frame.back().draws[0].streams[stream::positions] = changed_part_.fill(*device_, part);
        frame.back().draws[0].count = part.size();
    }
    if (look.draft) {
        frame.push_back(screen_pass(feature::enlarge, {half, {Filter::bilinear}}, nullptr, constants));
    }
    return frame;
}

void Studio::add_shadows(Frame& frame, std::vector<Draw> casters, const PassConstants& constants,
                         const Footprint& footprint, bool coarse) {
    const int coarseness = coarse ? 2 : 1;
    const float longest = std::max(constants.viewport.x, constants.viewport.y);
    const int side = (longest <= 640 ? 512 : (longest <= 1600 ? 1024 : 2048)) / coarseness;
    const GpuTexture* heights = heights_.shaped(*device_, {PixelFormat::rg32f, side, side, TextureUse::target});
    constexpr float nothing = 100.0F; // Above any caster, as the shaders know.
    Pass& casting = frame.emplace_back(Pass{heights, glm::vec4(nothing), constants, std::move(casters)});
    const glm::vec4 w(0, 0, 0, 1);
    casting.constants.clip = {2.0F * constants.shadow_uv[0] - w, w - 2.0F * constants.shadow_uv[1], 0.5F * w, w};
    casting.constants.viewport = {side, side, 1, 0};

    const auto gather = [&](TargetSlot& target, int map_side, const glm::vec2& shares) {
        const GpuTexture* map = target.shaped(*device_, {PixelFormat::rgba32f, map_side, map_side, TextureUse::target});
        frame.push_back(screen_pass(feature::gather, {heights}, map, constants));
        // A little under a quarter of a texel, which keeps each tap off the borders between the heights.
        frame.back().constants.filter_step = {glm::vec2(0.24F / static_cast<float>(map_side)), shares};
        return Binding{map, {Filter::bilinear}};
    };
    const float size = constants.shadow_shape.z;
    const float least_blur = 1.6F * std::max(footprint.extent.x, footprint.extent.y) / static_cast<float>(side);
    model_shadow_ = gather(moments_, side / 2, {0.25F, 0});
    add_blur(frame, model_shadow_.texture, moments_scratch_, glm::vec4(std::max(model_shadow_blur * size, least_blur)),
             footprint);
    floor_shadow_ = gather(layers_, layer_side / coarseness, {0, 0.25F});
    add_blur(frame, floor_shadow_.texture, layers_scratch_, glm::max(layer_blur * size, least_blur), footprint);
}

void Studio::add_blur(Frame& frame, const GpuTexture* map, TargetSlot& scratch, const glm::vec4& deviations,
                      const Footprint& footprint) {
    const GpuTexture* between = scratch.shaped(*device_, map->shape);
    const auto side = static_cast<float>(map->shape.width);
    std::array<glm::vec4, 2> left{deviations * side / footprint.extent.x, deviations * side / footprint.extent.y};
    // The first round takes every texel. The second strides over what the first has smoothed.
    for (const bool striding : {false, true}) {
        const glm::vec4 most = glm::max(left[0], left[1]);
        if (striding && std::max({most.x, most.y, most.z, most.w}) < widest_tap_blur) {
            break;
        }
        for (int axis = 0; axis < 2; ++axis) {
            const glm::vec4 now = striding ? left[axis] : glm::min(left[axis], widest_tap_blur);
            const float widest = std::max({now.x, now.y, now.z, now.w, 1.0F});
            const float stride = std::min(std::ceil(widest / widest_tap_blur), longest_stride);
            PassConstants constants;
            constants.filter_step[axis] = stride / side;
            constants.filter_weights = gaussian_taps(now / stride);
            frame.push_back(
                screen_pass(feature::blur, {axis == 0 ? map : between}, axis == 0 ? between : map, constants));
            left[axis] = glm::sqrt(glm::max(left[axis] * left[axis] - now * now, 0.0F));
        }
    }
}

Pass Studio::screen_pass(Program program, const Binding& source, const GpuTexture* target,
                         const PassConstants& constants) const {
    Draw draw{.program = program, .streams = {screen_triangle_.get()}, .count = 3};
    draw.textures[slot::source] = source;
    return {target, std::nullopt, constants, {draw}};
}

} // namespace sinew::drawing
