// From a scene in a pose to its draws: materials, sorting, shadow casters and overlays.
#pragma once

#include "render/figure.h"
#include "render/markings.h"
#include "render/materials.h"
#include "render/studio.h"

namespace sinew::drawing {

/// One scene on a device.
class Casting {
public:
    /// `warnings` takes what is left out, now and later.
    Casting(Device& device, const Scene& scene, TextureStock& stock, Warnings& warnings);

    [[nodiscard]] Deformer& deformer() { return deformer_; }

    /// The draws of the deformer's pose, which last until the next call. `height` is the picture's, in pixels.
    [[nodiscard]] Cast cast(const StagedShot& shot, const Look& look, int height);
    [[nodiscard]] Cast cast(const Crowd& crowd, const StagedShot& shot, const Look& look, int height);

private:
    struct MarkingBuffers {
        [[nodiscard]] Draw draw(Device& device, const Marking& marking);

        BufferSlot positions;
        BufferSlot normals;
        BufferSlot colours;
    };

    struct WeightColours {
        BufferSlot buffer;
        Index joint = none;
    };

    [[nodiscard]] Draw dressed(const Piece& piece, const Material& material, const Look& look);
    void add_surfaces(Cast& cast, std::span<const Piece> pieces, const StagedShot& shot, const Look& look);
    [[nodiscard]] Cast surfaces(std::span<const Piece> pieces, const StagedShot& shot, const Look& look, int height);
    void add_bones(Cast& cast, const Look& look, bool alone);

    Device* device_;
    const Scene* scene_;
    Warnings* warnings_;
    Deformer deformer_;
    Materials materials_;
    Figure figure_;
    std::optional<Bones> bones_;
    MarkingBuffers bone_buffers_;
    MarkingBuffers normal_buffers_;
    std::map<std::pair<std::size_t, const Part*>, WeightColours> weight_colours_;
};

} // namespace sinew::drawing
