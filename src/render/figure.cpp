#include "render/figure.h"

#include "platform/fail.h"

#include <algorithm>

namespace sinew::drawing {
namespace {

constexpr float line_width = 1.6F;  ///< Pixels, in a picture up to 600 high.
constexpr float point_width = 3.0F; ///< The same.

bool mirrors(const Affine& affine) {
    return glm::determinant(
               glm::dmat3(glm::dvec3(affine.rows[0]), glm::dvec3(affine.rows[1]), glm::dvec3(affine.rows[2]))) < 0;
}

/// The transform that stands for a whole piece: its node's, or that of the joint that pulls most on its first corner.
const Affine& leading_transform(const Deformer& deformer, std::size_t node, const Part& part) {
    const Index skin = deformer.scene().nodes[node].skin;
    if (skin == none) {
        return deformer.model()[node];
    }
    const std::uint16_t joint = part.primitive->influences[part.primitive->indices[0]].joints[0];
    return deformer.palette(skin)[part.joints.empty() ? joint : part.joints[joint]];
}

Piece placed_rigidly(const Deformer& deformer, std::size_t node, Part& part) {
    const Affine& leading = leading_transform(deformer, node, part);
    Piece piece{&part, node, transform_point(leading, part.centre)};
    piece.draw.mirrored = mirrors(leading);
    piece.draw.constants.matrices[0] = deformer.placement(node);
    if (part.source_topology != Topology::triangles) {
        const bool line = part.source_topology == Topology::lines;
        piece.draw.program = feature::strokes;
        piece.draw.constants.stroke_width = line ? line_width : point_width;
        piece.draw.constants.stroke_turns = line ? 1.0F : 0.0F;
    }
    return piece;
}

void append_texels(std::vector<glm::vec4>& texels, const DualQuaternion& joint) {
    const glm::mat3 rows = glm::transpose(joint.stretch);
    texels.insert(texels.end(), {{rows[0], 0},
                                 {rows[1], 0},
                                 {rows[2], 0},
                                 {joint.real.x, joint.real.y, joint.real.z, joint.real.w},
                                 {joint.dual.x, joint.dual.y, joint.dual.z, joint.dual.w}});
}

} // namespace

Figure::Figure(Device& device, const Scene& scene) : device_(&device), scene_(&scene) {}

std::vector<Piece> Figure::pieces(Deformer& deformer, SkinningMode mode, Warnings& warnings) {
    if (mode == SkinningMode::indexed || mode == SkinningMode::dual_quaternion) {
        upload_palettes(deformer, mode);
    }
    std::vector<Piece> result;
    for (std::size_t index = 0; index < scene_->nodes.size(); ++index) {
        const Node& node = scene_->nodes[index];
        if (node.mesh == none) {
            continue;
        }
        const bool skinned = node.skin != none;
        MeshParts& parts = parts_of(node.mesh);
        for (Part& part : skinned&& mode == SkinningMode::geometry ? parts.batches(warnings) : parts.whole()) {
            Piece& piece = result.emplace_back(placed_rigidly(deformer, index, part));
            deform(deformer, skinned && mode == SkinningMode::cpu, piece);
            if (skinned && mode != SkinningMode::cpu) {
                set_skinning(deformer, mode, piece);
            }
        }
    }
    return result;
}

std::vector<Piece> Figure::pieces(Deformer& deformer, const Crowd& crowd) {
    constexpr std::size_t texels_per_matrix = 3;
    if (crowd.matrices().empty()) {
        return {};
    }
    const glm::vec4* rows = crowd.matrices().front().rows.data();
    texels_.assign(rows, rows + texels_per_matrix * crowd.matrices().size());
    upload_texels();
    std::vector<float> offsets(crowd.size());
    for (std::size_t member = 0; member < offsets.size(); ++member) {
        offsets[member] = static_cast<float>(texels_per_matrix * crowd.stride() * member);
    }
    palette_offsets_.fill(*device_, offsets);

    std::vector<Piece> result;
    for (Index index = 0; index < std::ssize(scene_->nodes); ++index) {
        const Node& node = scene_->nodes[index];
        for (Part& part : node.mesh == none ? std::span<Part>() : parts_of(node.mesh).whole()) {
            Piece& piece = result.emplace_back(placed_rigidly(deformer, index, part));
            deform(deformer, false, piece);
            use_palette(texels_per_matrix * crowd.first_matrix(index), node.skin == none ? 0 : feature::indexed, piece);
            piece.draw.program |= feature::instanced;
            piece.draw.streams[stream::palette_offsets] = palette_offsets_.get();
            piece.draw.instances = crowd.size();
        }
    }
    return result;
}

MeshParts& Figure::parts_of(Index mesh) {
    return meshes_.try_emplace(mesh, *scene_, scene_->meshes[mesh]).first->second;
}

void Figure::upload_palettes(const Deformer& deformer, SkinningMode mode) {
    texels_.clear();
    palette_starts_.clear();
    for (Index skin = 0; skin < std::ssize(scene_->skins); ++skin) {
        palette_starts_.push_back(texels_.size());
        if (mode == SkinningMode::dual_quaternion) {
            for (const DualQuaternion& joint : deformer.dual_palette(skin)) {
                append_texels(texels_, joint);
            }
        } else {
            for (const Affine& joint : deformer.palette(skin)) {
                texels_.insert(texels_.end(), joint.rows.begin(), joint.rows.end());
            }
        }
    }
    upload_texels();
}

void Figure::upload_texels() {
    const std::size_t rows = (texels_.size() + palette_width - 1) / palette_width;
    if (rows > largest_side) {
        fail(ErrorKind::limit, "the palettes need {} texels, past the limit of {} in one texture", texels_.size(),
             palette_width * largest_side);
    }
    texels_.resize(rows * palette_width);
    const TextureShape shape{PixelFormat::rgba32f, palette_width, static_cast<int>(rows)};
    if (palette_ && palette_->shape == shape) {
        device_->update(*palette_, texels_.data());
    } else if (rows > 0) {
        palette_ = device_->create(shape, std::array<const void*, 1>{texels_.data()});
    }
}

void Figure::deform(Deformer& deformer, bool skinned, Piece& piece) {
    const std::span<const float> weights = deformer.morph_weights(piece.node);
    if (!skinned && weights.empty()) {
        return;
    }
    Deformed& held = deformed_[{piece.node, piece.part}];
    if (skinned || !std::equal(weights.begin(), weights.end(), held.morph_weights.begin(), held.morph_weights.end())) {
        const Primitive& primitive = *piece.part->primitive;
        const SkinnedMesh vertices =
            skinned ? deformer.deformed(piece.node, primitive, true) : deformer.morphed(piece.node, primitive, true);
        held.positions.fill(*device_, vertices.positions);
        held.normals.fill(*device_, vertices.normals);
        held.tangents.fill(*device_, vertices.tangents);
        held.morph_weights.assign(weights.begin(), skinned ? weights.begin() : weights.end());
    }
    piece.draw.streams[stream::positions] = held.positions.get();
    piece.draw.streams[stream::normals] = held.normals.get();
    piece.draw.streams[stream::tangents] = held.tangents.get();
}

void Figure::set_skinning(const Deformer& deformer, SkinningMode mode, Piece& piece) const {
    const Index skin = scene_->nodes[piece.node].skin;
    Draw& draw = piece.draw;
    if (mode == SkinningMode::geometry) {
        draw.program |= feature::geometry_blend;
        for (std::size_t i = 0; i < piece.part->joints.size(); ++i) {
            draw.constants.matrices[i] = deformer.palette(skin)[piece.part->joints[i]];
        }
        return;
    }
    use_palette(palette_starts_[skin], mode == SkinningMode::indexed ? feature::indexed : feature::dual_quaternion,
                piece);
}

void Figure::use_palette(std::size_t first_texel, Program skinning, Piece& piece) const {
    Draw& draw = piece.draw;
    draw.program |= skinning;
    draw.program |= skinning == 0 || piece.part->primitive->extra_influences.empty() ? 0 : feature::eight_influences;
    draw.textures[slot::palette].texture = palette_.get();
    draw.constants.palette_start = static_cast<float>(first_texel);
    draw.constants.texels_per_joint = skinning == feature::dual_quaternion ? 5 : 3;
}

} // namespace sinew::drawing
