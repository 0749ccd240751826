// The lights, the shadows and the backdrop, and the passes that draw a model among them.
#pragma once

#include "render/device.h"
#include "render/stage.h"

namespace sinew::drawing {

/// A model's draws, in their order.
struct Cast {
    std::vector<Draw> visible{};
    std::vector<Draw> casters{}; ///< Of shadows, with `feature::heights`.
};

/// The casters are drawn once, along the key light onto the floor, keeping the highest and the lowest surface. The
/// first, blurred, shadows the model. The second is cut into layers by height, each with its own blur, so that the
/// floor's shadow is sharp at the feet and soft at the head.
class Studio {
public:
    explicit Studio(Device& device);

    [[nodiscard]] Frame frame(Cast cast, const StagedShot& shot, const Look& look, glm::ivec2 pixels);

private:
    /// The part of the floor that the shadow maps cover.
    struct Footprint {
        glm::vec2 corner;
        glm::vec2 extent;
    };

    void add_shadows(Frame& frame, std::vector<Draw> casters, const PassConstants& constants,
                     const Footprint& footprint, bool coarse);
    /// Blurs `map` in place, each channel by its own deviation in stage space.
    void add_blur(Frame& frame, const GpuTexture* map, TargetSlot& scratch, const glm::vec4& deviations,
                  const Footprint& footprint);
    [[nodiscard]] Pass screen_pass(Program program, const Binding& source, const GpuTexture* target,
                                   const PassConstants& constants) const;

    Device* device_;
    BufferSlot screen_triangle_;
    BufferSlot changed_part_;
    TargetSlot model_;
    TargetSlot draft_model_;
    TargetSlot draft_;
    TargetSlot no_shadow_;
    TargetSlot heights_;
    TargetSlot moments_;
    TargetSlot moments_scratch_;
    TargetSlot layers_;
    TargetSlot layers_scratch_;
    Binding model_shadow_;
    Binding floor_shadow_;
};

} // namespace sinew::drawing
