// The rig of an Inter-Quake Model, version 2, by the layout in the format's own iqm.txt. Assimp reads only its meshes.
#include "mending.h"

#include <assimp/IOStream.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <set>
#include <span>
#include <stdexcept>
#include <vector>

namespace assimp_plugin {
namespace {

using Word = std::uint32_t;

struct IqmList {
    Word count;
    Word offset;
};

struct IqmHeader {
    std::array<char, 16> magic;
    Word version, file_size, flags;
    IqmList text, meshes;
    Word array_count, vertex_count, arrays;
    Word triangle_count, triangles, adjacency;
    IqmList joints, poses, clips;
    Word frame_count, channel_count, frames;
};

struct IqmMesh {
    Word name, material, first_vertex, vertex_count, first_triangle, triangle_count;
};

struct IqmArray {
    Word type, flags, format, width, offset;
};

/// A translation, a rotation as x, y, z, w, and a scale.
using Channels = std::array<float, 10>;

struct IqmJoint {
    Word name;
    std::int32_t parent;
    Channels rest;
};

struct IqmPose {
    std::int32_t parent;
    Word mask; ///< A bit for each channel that the frames hold.
    Channels offsets, scales;
};

struct IqmClip {
    Word name, first_frame, frame_count;
    float rate;
    Word flags;
};

aiVector3D translation_in(const Channels& values) {
    return {values[0], values[1], values[2]};
}

aiQuaternion rotation_in(const Channels& values) {
    return aiQuaternion(values[6], values[3], values[4], values[5]).Normalize();
}

aiVector3D scale_in(const Channels& values) {
    return {values[7], values[8], values[9]};
}

/// An array that Assimp's scene will own.
template <typename Item>
void hand_over(const std::vector<Item>& items, Item*& array, unsigned& count) {
    array = items.empty() ? nullptr : new Item[items.size()];
    std::ranges::copy(items, array);
    count = static_cast<unsigned>(items.size());
}

class IqmRig {
public:
    explicit IqmRig(std::vector<char> bytes) : bytes_(std::move(bytes)), header_(at<IqmHeader>(0, 0)) {}

    void add_joints(aiNode& root) {
        std::set<std::string> names{root.mName.C_Str()};
        for (Word i = 0; i < header_.joints.count; ++i) {
            const auto joint = at<IqmJoint>(header_.joints.offset, i);
            require(joint.parent < std::ssize(joints_), "a joint comes before its parent");
            std::string name = text(joint.name);
            while (name.empty() || !names.insert(name).second) { // Assimp finds joints by name.
                name += "_" + std::to_string(i);
            }
            aiNode* node = joints_.emplace_back(new aiNode(name));
            node->mTransformation = {scale_in(joint.rest), rotation_in(joint.rest), translation_in(joint.rest)};
            (joint.parent < 0 ? &root : joints_[joint.parent])->addChildren(1, &node);
            binds_.push_back((joint.parent < 0 ? aiMatrix4x4() : binds_[joint.parent]) * node->mTransformation);
        }
    }

    void add_weights(Word index, aiMesh& mesh) const {
        constexpr Word joints_type = 4;
        constexpr Word weights_type = 5;
        IqmArray joints{};
        IqmArray weights{};
        for (Word i = 0; i < header_.array_count; ++i) {
            const auto array = at<IqmArray>(header_.arrays, i);
            joints = array.type == joints_type ? array : joints;
            weights = array.type == weights_type ? array : weights;
        }
        const std::size_t first = at<IqmMesh>(header_.meshes.offset, index).first_vertex;
        std::vector<std::vector<aiVertexWeight>> pulls(joints_.size());
        for (unsigned vertex = 0; vertex < mesh.mNumVertices && !pulls.empty(); ++vertex) {
            for (Word slot = 0; slot < std::min(joints.width, weights.width); ++slot) {
                if (const float weight = component(weights, first + vertex, slot, true); weight > 0) {
                    const float joint = component(joints, first + vertex, slot, false);
                    require(joint >= 0 && joint < static_cast<float>(pulls.size()), "a vertex names no joint");
                    pulls[static_cast<std::size_t>(joint)].emplace_back(vertex, weight);
                }
            }
        }
        std::vector<aiBone*> bones;
        for (std::size_t joint = 0; joint < pulls.size(); ++joint) {
            if (!pulls[joint].empty()) {
                aiBone& bone = *bones.emplace_back(new aiBone);
                bone.mName = joints_[joint]->mName;
                bone.mOffsetMatrix = aiMatrix4x4(binds_[joint]).Inverse();
                hand_over(pulls[joint], bone.mWeights, bone.mNumWeights);
            }
        }
        hand_over(bones, mesh.mBones, mesh.mNumBones);
    }

    void add_clips(aiScene& scene) const {
        require(header_.clips.count == 0 || header_.poses.count == joints_.size(),
                "its clips are for a skeleton that is not in it");
        std::vector<aiAnimation*> animations;
        for (Word i = 0; i < header_.clips.count && !joints_.empty(); ++i) {
            const auto clip = at<IqmClip>(header_.clips.offset, i);
            require(std::size_t{clip.first_frame} + clip.frame_count <= header_.frame_count, "a clip lacks frames");
            if (clip.frame_count > 0) {
                aiAnimation& animation = *animations.emplace_back(new aiAnimation);
                animation.mName = text(clip.name);
                animation.mTicksPerSecond = clip.rate;
                hand_over(channels_of(clip), animation.mChannels, animation.mNumChannels);
            }
        }
        hand_over(animations, scene.mAnimations, scene.mNumAnimations);
    }

private:
    static void require(bool holds, const char* cause) {
        if (!holds) {
            throw std::runtime_error(cause);
        }
    }

    template <typename Item>
    [[nodiscard]] Item at(std::size_t offset, std::size_t index) const {
        require(offset <= bytes_.size() && index < (bytes_.size() - offset) / sizeof(Item),
                "a part of its rig lies past the end of the file");
        Item item{};
        std::memcpy(&item, &bytes_[offset + index * sizeof(Item)], sizeof item);
        return item;
    }

    [[nodiscard]] std::string text(Word offset) const {
        std::string letters;
        while (const char letter = at<char>(header_.text.offset, offset + letters.size())) {
            letters += letter;
        }
        return letters;
    }

    /// With `share`, an integer counts in parts of its largest value.
    [[nodiscard]] float component(const IqmArray& array, std::size_t vertex, Word slot, bool share) const {
        const auto read = [&]<typename Number>(Number most) {
            return static_cast<float>(at<Number>(array.offset, vertex * array.width + slot)) /
                   (share ? static_cast<float>(most) : 1.0F);
        };
        switch (array.format) {
        case 0: return read(std::int8_t{INT8_MAX});
        case 1: return read(std::uint8_t{UINT8_MAX});
        case 2: return read(std::int16_t{INT16_MAX});
        case 3: return read(std::uint16_t{UINT16_MAX});
        case 4: return read(std::int32_t{INT32_MAX});
        case 5: return read(std::uint32_t{UINT32_MAX});
        case 7: return read(1.0F);
        case 8: return read(1.0);
        default: throw std::runtime_error("its skin is stored in a number format that is not supported");
        }
    }

    [[nodiscard]] std::vector<aiNodeAnim*> channels_of(const IqmClip& clip) const {
        std::vector<aiNodeAnim*> channels;
        std::size_t first_column = 0;
        for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
            const auto pose = at<IqmPose>(header_.poses.offset, joint);
            std::vector<aiVectorKey> translations;
            std::vector<aiQuatKey> rotations;
            std::vector<aiVectorKey> scales;
            std::size_t column = first_column;
            for (std::size_t frame = 0; frame < (pose.mask != 0 ? clip.frame_count : 1); ++frame) {
                const std::size_t row = (clip.first_frame + frame) * header_.channel_count;
                Channels values = pose.offsets;
                column = first_column;
                for (std::size_t k = 0; k < values.size(); ++k) {
                    if ((pose.mask >> k & 1U) != 0) {
                        values[k] +=
                            pose.scales[k] * static_cast<float>(at<std::uint16_t>(header_.frames, row + column++));
                    }
                }
                translations.emplace_back(frame, translation_in(values));
                rotations.emplace_back(frame, rotation_in(values));
                scales.emplace_back(frame, scale_in(values));
            }
            first_column = column;
            aiNodeAnim& channel = *channels.emplace_back(new aiNodeAnim);
            channel.mNodeName = joints_[joint]->mName;
            hand_over(translations, channel.mPositionKeys, channel.mNumPositionKeys);
            hand_over(rotations, channel.mRotationKeys, channel.mNumRotationKeys);
            hand_over(scales, channel.mScalingKeys, channel.mNumScalingKeys);
        }
        return channels;
    }

    std::vector<char> bytes_;
    IqmHeader header_;
    std::vector<aiNode*> joints_;
    std::vector<aiMatrix4x4> binds_; ///< In the meshes' space.
};

} // namespace

void add_iqm_rig(aiScene& scene, const std::string& path, Assimp::IOSystem& files) {
    const std::unique_ptr<Assimp::IOStream> file(files.Open(path));
    std::vector<char> bytes(file ? file->FileSize() : 0);
    bytes.resize(file ? file->Read(bytes.data(), 1, bytes.size()) : 0);
    IqmRig rig(std::move(bytes));
    rig.add_joints(*scene.mRootNode);
    for (unsigned mesh = 0; mesh < scene.mNumMeshes; ++mesh) {
        rig.add_weights(mesh, *scene.mMeshes[mesh]);
    }
    rig.add_clips(scene);
}

} // namespace assimp_plugin
