#include "mending.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

namespace assimp_plugin {
namespace {

template <typename Visit>
void for_each_key_time(aiAnimation& animation, const Visit& visit) {
    const auto visit_all = [&visit](auto* keys, unsigned count) {
        for (auto& key : std::span(keys, count)) {
            visit(key.mTime);
        }
    };
    for (aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        visit_all(channel->mPositionKeys, channel->mNumPositionKeys);
        visit_all(channel->mRotationKeys, channel->mNumRotationKeys);
        visit_all(channel->mScalingKeys, channel->mNumScalingKeys);
    }
}

/// Each node with its transform in the scene's space, parents first.
std::vector<std::pair<aiNode*, aiMatrix4x4>> placed_nodes(const aiScene& scene) {
    std::vector<std::pair<aiNode*, aiMatrix4x4>> nodes{{scene.mRootNode, scene.mRootNode->mTransformation}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto [node, model] = nodes[i];
        for (aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
            nodes.emplace_back(child, model * child->mTransformation);
        }
    }
    return nodes;
}

aiMatrix4x4 mirror_if(bool mirrors) {
    aiMatrix4x4 matrix;
    matrix.a1 = mirrors ? -1 : 1;
    return matrix;
}

/// Exporters differ in whether they wind the faces for the mirror, so the normals say which side is the outside.
void mirror_mesh(aiMesh& mesh) {
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        mesh.mVertices[i].x *= -1;
        if (mesh.HasNormals()) {
            mesh.mNormals[i].x *= -1;
        }
    }
    const std::span faces(mesh.mFaces, mesh.mNumFaces);
    double agreement = 0;
    for (const aiFace& face : faces) {
        for (unsigned i = 2; mesh.HasNormals() && i < face.mNumIndices; ++i) {
            const auto side = [&](unsigned k) {
                return mesh.mVertices[face.mIndices[k]] - mesh.mVertices[face.mIndices[0]];
            };
            agreement += (side(i - 1) ^ side(i)) * mesh.mNormals[face.mIndices[0]];
        }
    }
    for (aiFace& face : agreement < 0 ? faces : std::span<aiFace>()) {
        std::reverse(face.mIndices, face.mIndices + face.mNumIndices);
    }
}

void mirror_keys(aiNodeAnim& channel, bool parent, bool own) {
    for (aiVectorKey& key : std::span(channel.mPositionKeys, parent ? channel.mNumPositionKeys : 0)) {
        key.mValue.x *= -1;
    }
    for (aiQuatKey& key : std::span(channel.mRotationKeys, parent ? channel.mNumRotationKeys : 0)) {
        key.mValue.y *= -1;
        key.mValue.z *= -1;
    }
    for (aiVectorKey& key : std::span(channel.mScalingKeys, parent != own ? channel.mNumScalingKeys : 0)) {
        key.mValue.x *= -1;
    }
}

} // namespace

void cover_last_keys(aiScene& scene) {
    for (aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        for_each_key_time(*animation,
                          [animation](double time) { animation->mDuration = std::max(animation->mDuration, time); });
    }
}

void mend_b3d(aiScene& scene) {
    for (aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        bool has_frame_0 = false; // Assimp also puts a key there for what has none.
        for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            const auto starts_at_0 = [](const auto* keys, unsigned count) { return count > 1 && keys[0].mTime < 1; };
            has_frame_0 = has_frame_0 || starts_at_0(channel->mPositionKeys, channel->mNumPositionKeys) ||
                          starts_at_0(channel->mRotationKeys, channel->mNumRotationKeys) ||
                          starts_at_0(channel->mScalingKeys, channel->mNumScalingKeys);
        }
        for_each_key_time(*animation, [&](double& time) { time = has_frame_0 ? time : std::max(time - 1, 0.0); });
    }
    for (const auto& [node, model] : placed_nodes(scene)) {
        for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
            for (aiBone* bone : std::span(scene.mMeshes[mesh]->mBones, scene.mMeshes[mesh]->mNumBones)) {
                bone->mOffsetMatrix *= model;
            }
        }
    }
}

void take_out_mirrors(aiScene& scene) {
    const auto nodes = placed_nodes(scene);
    std::set<const aiNode*> mirrored;
    std::map<std::string, const aiNode*> named;
    for (const auto& [node, model] : nodes) {
        if (model.Determinant() < 0) {
            mirrored.insert(node);
        }
        named.try_emplace(node->mName.C_Str(), node);
    }
    for (const auto& [node, model] : nodes) {
        const bool own = mirrored.contains(node);
        node->mTransformation = mirror_if(mirrored.contains(node->mParent)) * node->mTransformation * mirror_if(own);
        for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
            aiMesh& mesh = *scene.mMeshes[index];
            const std::span bones(mesh.mBones, mesh.mNumBones);
            const auto in_mirror = [&](const aiBone* bone) { return mirrored.contains(named[bone->mName.C_Str()]); };
            // The joints alone place a skinned mesh.
            const bool turned =
                bones.empty() ? own : in_mirror(bones[0]) != (bones[0]->mOffsetMatrix.Determinant() < 0);
            for (aiBone* bone : bones) {
                bone->mOffsetMatrix = mirror_if(in_mirror(bone)) * bone->mOffsetMatrix * mirror_if(turned);
            }
            if (turned) {
                mirror_mesh(mesh);
            }
        }
    }
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        for (aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            if (const aiNode* node = named[channel->mNodeName.C_Str()]) {
                mirror_keys(*channel, mirrored.contains(node->mParent), mirrored.contains(node));
            }
        }
    }
}

} // namespace assimp_plugin
