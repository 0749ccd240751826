// A scene's meshes on a device, placed in a pose by one of the skinning modes.
#pragma once

#include "render/deformer.h"
#include "render/parts.h"

#include <sinew/crowd.h>

#include <map>

namespace sinew::drawing {

/// One part of one node in a pose.
struct Piece {
    Part* part = nullptr;
    std::size_t node = 0;
    glm::vec3 centre{0.0F}; ///< Roughly, in the scene's space.
    Draw draw{};            ///< What places the vertices, and no more.
};

class Figure {
public:
    Figure(Device& device, const Scene& scene);

    /// Uploads what the deformer's pose needs. The pieces last until the next call.
    [[nodiscard]] std::vector<Piece> pieces(Deformer& deformer, SkinningMode mode, Warnings& warnings);

    /// The same for a crowd, with one instance a member. The deformer's pose gives only morph weights and winding.
    [[nodiscard]] std::vector<Piece> pieces(Deformer& deformer, const Crowd& crowd);

private:
    /// The vertices of a piece that the CPU morphed or skinned.
    struct Deformed {
        BufferSlot positions;
        BufferSlot normals;
        BufferSlot tangents;
        std::vector<float> morph_weights; ///< What they hold, where they are morphed and no more.
    };

    void upload_palettes(const Deformer& deformer, SkinningMode mode);
    void upload_texels();
    [[nodiscard]] MeshParts& parts_of(Index mesh);
    void deform(Deformer& deformer, bool skinned, Piece& piece);
    void use_palette(std::size_t first_texel, Program skinning, Piece& piece) const;
    void set_skinning(const Deformer& deformer, SkinningMode mode, Piece& piece) const;

    Device* device_;
    const Scene* scene_;
    std::map<Index, MeshParts> meshes_;
    std::map<std::pair<std::size_t, const Part*>, Deformed> deformed_;
    std::vector<std::size_t> palette_starts_; ///< Each skin's first texel.
    std::vector<glm::vec4> texels_;
    std::unique_ptr<GpuTexture> palette_;
    BufferSlot palette_offsets_;
};

} // namespace sinew::drawing
