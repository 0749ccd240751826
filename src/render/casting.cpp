#include "render/casting.h"

#include "platform/fail.h"

#include <algorithm>

namespace sinew::drawing {
namespace {

/// The share of the depth range, nearest to the camera, that is kept for bones seen through the skin.
constexpr float bone_depths = 0.125F;
/// The alpha from which a blended surface hides what is behind it, and so can write depth.
constexpr float solid_alpha = 0.99F;
/// The share of light from which glass casts no shadow, as a blended surface casts none below half alpha.
constexpr float shadowless_transmission = 0.5F;
constexpr float normal_length = 0.02F; ///< In radii of the stage.
constexpr glm::vec4 wire_colour{0.004F, 0.006F, 0.012F, 0.75F};

Draw caster_of(Draw draw, const Material& material) {
    constexpr Program placing =
        feature::palette | feature::geometry_blend | feature::eight_influences | feature::strokes | feature::instanced;
    const Program cutting = material.alpha_mode == AlphaMode::opaque ? 0 : feature::base_map | feature::vertex_colours;
    draw.program = (draw.program & (placing | cutting)) | feature::heights;
    draw.faces = Faces::any;
    draw.blend = Blend::minimum;
    if (material.alpha_mode == AlphaMode::blend) {
        draw.constants.alpha_cutoff = 0.5F;
    }
    return draw;
}

/// Draws the solid texels of a blended surface first, which then need no sorting. Exporters often mark a whole
/// character as blended for the sake of its eyelashes.
Draw solid_part_of(Draw draw) {
    draw.blend = Blend::cut_out;
    draw.constants.alpha_cutoff = solid_alpha;
    return draw;
}

void add_blended(Cast& cast, Draw draw) {
    draw.blend = Blend::over;
    if (draw.faces == Faces::each) {
        draw.faces = Faces::back;
        cast.visible.push_back(draw);
        draw.faces = Faces::front;
    }
    cast.visible.push_back(draw);
}

Draw wireframe_of(Device& device, const Piece& piece, float pull) {
    Draw draw = piece.draw;
    draw.fill = Fill::wireframe;
    draw.blend = Blend::over;
    draw.constants.base_colour = wire_colour;
    draw.constants.alpha_blends = 1;
    draw.constants.pull = pull;
    piece.part->bind(device, draw);
    return draw;
}

} // namespace

Casting::Casting(Device& device, const Scene& scene, TextureStock& stock, Warnings& warnings)
    : device_(&device), scene_(&scene), warnings_(&warnings), deformer_(scene),
      materials_(device, scene, stock, warnings), figure_(device, scene) {}

Cast Casting::cast(const StagedShot& shot, const Look& look, int height) {
    const std::vector<Piece> pieces = figure_.pieces(deformer_, look.skinning, *warnings_);
    Cast cast = surfaces(pieces, shot, look, height);
    if (look.overlays.normals) {
        Draw draw = normal_buffers_.draw(*device_, normal_lines(deformer_, normal_length * shot.radius));
        draw.fill = Fill::lines;
        if (draw.count > 0) {
            cast.visible.push_back(draw);
        }
    }
    for (Draw& draw : cast.visible) {
        draw.constants.depth_start = bone_depths;
        draw.constants.depth_extent = 1 - bone_depths;
    }
    if (look.overlays.skeleton || pieces.empty()) {
        add_bones(cast, look, pieces.empty());
    }
    return cast;
}

Cast Casting::cast(const Crowd& crowd, const StagedShot& shot, const Look& look, int height) {
    if (&crowd.scene() != scene_) {
        fail(ErrorKind::bad_argument, "the crowd is not of the renderer's scene");
    }
    const Pose pose = default_pose(*scene_);
    deformer_.set_pose(pose);
    return surfaces(figure_.pieces(deformer_, crowd), shot, look, height);
}

Cast Casting::surfaces(std::span<const Piece> pieces, const StagedShot& shot, const Look& look, int height) {
    Cast cast;
    add_surfaces(cast, pieces, shot, look);
    if (look.overlays.wireframe) {
        constexpr float pulled_pixels = 2.5F; // Enough for a line to win over the slope of its own triangles.
        const float pull = pulled_pixels * 2 * shot.slope.y / static_cast<float>(height) *
                           (shot.camera.orthographic ? shot.camera.distance : 1.0F);
        for (const Piece& piece : pieces) {
            if (piece.part->source_topology == Topology::triangles) {
                cast.visible.push_back(wireframe_of(*device_, piece, pull));
            }
        }
    }
    return cast;
}

Draw Casting::dressed(const Piece& piece, const Material& material, const Look& look) {
    const Primitive& primitive = *piece.part->primitive;
    Draw draw = piece.draw;
    materials_.apply(material, primitive, draw);
    if (look.overlays.weights) {
        const Index joint = std::max(look.overlays.joint, none);
        WeightColours& colours = weight_colours_[{piece.node, piece.part}];
        if (colours.buffer.get() == nullptr || colours.joint != joint) {
            colours.buffer.fill(*device_, weight_colours(*scene_, piece.node, *piece.part, joint));
            colours.joint = joint;
        }
        draw.streams[stream::colours] = colours.buffer.get();
        draw.program |= feature::vertex_colours | (joint == none ? 0 : feature::heat_map);
    } else if (!primitive.colours.empty()) {
        draw.program |= feature::vertex_colours;
    }
    if (look.floor && !look.draft && (draw.program & feature::lit) != 0) {
        draw.program |= feature::shadowed;
    }
    if (piece.part->source_topology == Topology::triangles) {
        draw.faces = material.double_sided ? Faces::each : Faces::front;
    }
    if (material.alpha_mode == AlphaMode::mask) {
        draw.blend = Blend::cut_out;
        draw.constants.alpha_cutoff = material.alpha_cutoff;
    }
    piece.part->bind(*device_, draw);
    return draw;
}

void Casting::add_surfaces(Cast& cast, std::span<const Piece> pieces, const StagedShot& shot, const Look& look) {
    const Material plain{.roughness = 0.7F, .double_sided = true};
    std::vector<Draw> blended;
    std::vector<std::pair<float, std::size_t>> farthest_first;
    for (const Piece& piece : pieces) {
        const Material& material = look.overlays.weights ? plain : materials_.of(*piece.part->primitive);
        Draw draw = dressed(piece, material, look);
        const bool is_glass = draw.constants.transmission > 0;
        if (look.floor && draw.constants.transmission * (1 - draw.constants.metallic) < shadowless_transmission) {
            cast.casters.push_back(caster_of(draw, material));
        }
        if (material.alpha_mode != AlphaMode::blend && !is_glass) {
            cast.visible.push_back(draw);
            continue;
        }
        if (material.base_colour.a >= solid_alpha && !is_glass) {
            cast.visible.push_back(solid_part_of(draw));
        }
        const float nearness = glm::dot(piece.centre - shot.origin, shot.axes[2]);
        farthest_first.emplace_back(std::isfinite(nearness) ? nearness : 0.0F, blended.size());
        draw.constants.alpha_blends = material.alpha_mode == AlphaMode::blend ? 1 : 0;
        blended.push_back(draw);
    }
    std::sort(farthest_first.begin(), farthest_first.end());
    for (const auto& [nearness, index] : farthest_first) {
        add_blended(cast, blended[index]);
    }
}

void Casting::add_bones(Cast& cast, const Look& look, bool alone) {
    if (!bones_) {
        bones_.emplace(*scene_);
    }
    Draw draw = bone_buffers_.draw(*device_, bones_->posed(deformer_.model(), look.overlays.joint));
    if (draw.count == 0) {
        return;
    }
    draw.program |= feature::lit;
    draw.faces = Faces::front;
    draw.constants.roughness = 0.45F;
    draw.constants.depth_extent = bone_depths;
    if (alone && look.floor) {
        cast.casters.push_back(caster_of(draw, {}));
    }
    cast.visible.push_back(draw);
}

Draw Casting::MarkingBuffers::draw(Device& device, const Marking& marking) {
    Draw result{.program = feature::vertex_colours, .count = marking.positions.size()};
    result.streams[stream::positions] = positions.fill(device, marking.positions);
    result.streams[stream::normals] = normals.fill(device, marking.normals);
    result.streams[stream::colours] = colours.fill(device, marking.colours);
    return result;
}

} // namespace sinew::drawing
