// The node tree, and the clips that move it.
#include "conversion.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace assimp_plugin {
namespace {

void append_value(std::vector<float>& values, const aiVector3D& vector) {
    values.insert(values.end(), {vector.x, vector.y, vector.z});
}

aiQuaternion unit_rotation(aiQuaternion q) {
    return std::isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w) ? q.Normalize() : aiQuaternion();
}

void append_value(std::vector<float>& values, const aiQuaternion& rotation) {
    const aiQuaternion q = unit_rotation(rotation);
    values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

/// Writes one clip's tracks.
class TrackWriter {
public:
    TrackWriter(RecordWriter& out, const aiAnimation& animation)
        : out_(out), rate_(animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : usual_rate) {}

    /// `append(values, key)` adds a key's numbers. A key that is not later than the one before replaces it.
    template <typename Key, typename Append>
    void write(SinewIndex node, std::uint32_t property, std::span<Key> keys, const Append& append) {
        std::vector<float> times;
        std::vector<float> values;
        for (const Key& key : keys) {
            const auto time = static_cast<float>(std::clamp(key.mTime / rate_, 0.0, 1e30));
            if (times.empty() || time > times.back()) {
                times.push_back(time);
            } else {
                values.resize(values.size() - values.size() / times.size());
            }
            append(values, key);
        }
        if (!values.empty() && written_.emplace(node, property).second) {
            out_.write(Tag::track, SinewTrack{sizeof(SinewTrack), node, property, SINEW_LINEAR, times.size(),
                                              times.data(), values.size(), values.data()});
        }
    }

private:
    static constexpr double usual_rate = 25; ///< Ticks a second where a file names none.

    RecordWriter& out_;
    double rate_;
    std::set<std::pair<SinewIndex, std::uint32_t>> written_;
};

void write_morph_track(const Conversion& conversion, TrackWriter& tracks, const aiMeshMorphAnim& channel) {
    const std::string name = channel.mName.C_Str(); // A node's, perhaps with a star and a number after it.
    const auto named = conversion.node_by_name.find(name.substr(0, name.rfind('*')));
    for (SinewIndex i = 0; named != conversion.node_by_name.end() && i < std::ssize(conversion.nodes); ++i) {
        const Node& node = conversion.nodes[i];
        if ((node.source != nullptr ? i : node.parent) != named->second) {
            continue;
        }
        tracks.write(i, SINEW_MORPH_WEIGHTS, std::span(channel.mKeys, channel.mNumKeys),
                     [&node](std::vector<float>& values, const aiMeshMorphKey& key) {
                         const std::size_t first = values.size();
                         values.resize(first + node.morph_weights.size());
                         for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
                             if (key.mValues[k] < node.morph_weights.size()) {
                                 values[first + key.mValues[k]] = static_cast<float>(key.mWeights[k]);
                             }
                         }
                     });
    }
}

bool has_shear(const aiMatrix4x4& m) {
    const aiVector3D x = aiVector3D(m.a1, m.b1, m.c1).NormalizeSafe();
    const aiVector3D y = aiVector3D(m.a2, m.b2, m.c2).NormalizeSafe();
    const aiVector3D z = aiVector3D(m.a3, m.b3, m.c3).NormalizeSafe();
    return std::max({std::abs(x * y), std::abs(y * z), std::abs(z * x)}) > 0.01F;
}

} // namespace

void list_nodes(Conversion& conversion) {
    const SinewIndex above_root = conversion.nodes.empty() ? SINEW_NONE : 0;
    std::vector<std::pair<const aiNode*, SinewIndex>> waiting{{conversion.scene.mRootNode, above_root}};
    while (!waiting.empty()) {
        const auto [source, parent] = waiting.back();
        waiting.pop_back();
        const auto index = static_cast<SinewIndex>(conversion.nodes.size());
        conversion.nodes.push_back({source->mName.C_Str(), parent, source});
        conversion.node_by_name.try_emplace(source->mName.C_Str(), index);
        for (unsigned child = source->mNumChildren; child-- > 0;) {
            waiting.emplace_back(source->mChildren[child], index);
        }
    }
}

void write_nodes(Conversion& conversion) {
    bool sheared = false;
    for (const Node& node : conversion.nodes) {
        const aiMatrix4x4 matrix = node.source != nullptr ? node.source->mTransformation : aiMatrix4x4();
        aiVector3D s;
        aiQuaternion r;
        aiVector3D t;
        matrix.Decompose(s, r, t);
        r = unit_rotation(r);
        sheared = sheared || has_shear(matrix);
        conversion.out.write(Tag::node, SinewNode{sizeof(SinewNode),
                                                  node.name.c_str(),
                                                  node.parent,
                                                  {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}},
                                                  node.mesh,
                                                  node.skin,
                                                  static_cast<std::uint32_t>(node.morph_weights.size()),
                                                  node.morph_weights.data()});
    }
    if (sheared) {
        conversion.out.warn("the shear in a node's transform is left out");
    }
}

void write_clips(Conversion& conversion) {
    const auto append = [](std::vector<float>& values, const auto& key) { append_value(values, key.mValue); };
    for (unsigned i = 0; i < conversion.scene.mNumAnimations; ++i) {
        const aiAnimation& animation = *conversion.scene.mAnimations[i];
        const std::string name = animation.mName.length > 0 ? animation.mName.C_Str() : "Clip " + std::to_string(i);
        conversion.out.write(Tag::clip, SinewClip{sizeof(SinewClip), name.c_str()});
        TrackWriter tracks(conversion.out, animation);
        for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
            if (const auto node = conversion.node_by_name.find(channel->mNodeName.C_Str());
                node != conversion.node_by_name.end()) {
                tracks.write(node->second, SINEW_TRANSLATION,
                             std::span(channel->mPositionKeys, channel->mNumPositionKeys), append);
                tracks.write(node->second, SINEW_ROTATION, std::span(channel->mRotationKeys, channel->mNumRotationKeys),
                             append);
                tracks.write(node->second, SINEW_SCALE, std::span(channel->mScalingKeys, channel->mNumScalingKeys),
                             append);
            } else {
                conversion.out.warn("the clip \"" + name + "\" moves \"" + channel->mNodeName.C_Str() +
                                    "\", which is no node");
            }
        }
        for (const aiMeshMorphAnim* channel :
             std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
            write_morph_track(conversion, tracks, *channel);
        }
    }
}

} // namespace assimp_plugin
