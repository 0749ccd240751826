// Assimp has a mesh for each material, each with bones of its own. Sinew has primitives, and skins that meshes share.
#include "conversion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace assimp_plugin {
namespace {

/// For each joint's node, its inverse bind matrix.
using Bindings = std::map<SinewIndex, aiMatrix4x4>;

struct Skin {
    std::vector<SinewIndex> joints;
    std::vector<aiMatrix4x4> inverse_binds;
    std::map<SinewIndex, std::size_t> position;
};

/// For each vertex, the weight and the node of each joint that pulls on it.
using Pulls = std::vector<std::vector<std::pair<float, SinewIndex>>>;

struct Piece {
    const aiMesh* mesh;
    Pulls pulls{};
};

/// Fills in the piece's pulls. A vertex that no bone moves follows `node`, which holds the mesh.
Bindings bind_piece(Conversion& conversion, Piece& piece, SinewIndex node) {
    Bindings bindings;
    piece.pulls.resize(piece.mesh->mNumVertices);
    for (const aiBone* bone : std::span(piece.mesh->mBones, piece.mesh->mNumBones)) {
        const auto joint = conversion.node_by_name.find(bone->mName.C_Str());
        if (joint == conversion.node_by_name.end()) {
            conversion.out.warn("the bone \"" + std::string(bone->mName.C_Str()) +
                                "\" is in no skeleton, and is left out");
            continue;
        }
        bindings.emplace(joint->second, bone->mOffsetMatrix);
        for (const aiVertexWeight& pull : std::span(bone->mWeights, bone->mNumWeights)) {
            if (pull.mWeight > 0 && pull.mVertexId < piece.pulls.size()) {
                piece.pulls[pull.mVertexId].emplace_back(pull.mWeight, joint->second);
            }
        }
    }
    std::size_t most = 0;
    for (auto& pulls : piece.pulls) {
        std::ranges::sort(pulls, std::greater());
        most = std::max(most, pulls.size());
        if (pulls.empty()) {
            pulls.emplace_back(1.0F, bindings.try_emplace(node).first->first);
        }
    }
    if (most > 8) {
        conversion.out.warn("a vertex has " + std::to_string(most) + " influences, and keeps the strongest 8");
    }
    return bindings;
}

/// Adds the bindings to the first skin that agrees with them, or to a new one.
SinewIndex join_skin(std::vector<Skin>& skins, const Bindings& bindings) {
    const auto agrees = [&bindings](const Skin& skin) {
        return std::ranges::all_of(bindings, [&skin](const auto& binding) {
            const auto known = skin.position.find(binding.first);
            return known == skin.position.end() || skin.inverse_binds[known->second].Equal(binding.second, 1e-5F);
        });
    };
    const auto index = static_cast<std::size_t>(std::ranges::find_if(skins, agrees) - skins.begin());
    skins.resize(std::max(skins.size(), index + 1));
    Skin& skin = skins[index];
    for (const auto& [joint, inverse_bind] : bindings) {
        if (skin.position.try_emplace(joint, skin.joints.size()).second) {
            skin.joints.push_back(joint);
            skin.inverse_binds.push_back(inverse_bind);
        }
    }
    return static_cast<SinewIndex>(index);
}

/// One value of `width` floats for each of Assimp's vertices, or none.
struct Stream {
    std::size_t width = 0;
    std::vector<float> values{};

    [[nodiscard]] const float* first() const { return values.empty() ? nullptr : values.data(); }
};

template <typename Vector>
Stream stream_of(const Vector* vectors, unsigned count, unsigned width, const Vector* base = nullptr) {
    Stream stream{vectors != nullptr ? width : 0};
    for (std::size_t i = 0; i < stream.width * count; ++i) {
        stream.values.push_back(vectors[i / width][i % width] - (base != nullptr ? base[i / width][i % width] : 0));
    }
    return stream;
}

/// Assimp marks a missing normal with NaN or zero. Without any, the host makes them.
bool has_normals(const aiMesh& mesh) {
    return mesh.HasNormals() &&
           std::ranges::all_of(std::span(mesh.mNormals, mesh.mNumVertices),
                               [](const aiVector3D& normal) { return std::isnormal(normal.SquareLength()); });
}

/// Positions, normals, colours, two sets of texture coordinates, and then positions and normals for each morph target.
std::vector<Stream> streams_of(const aiMesh& mesh) {
    const unsigned count = mesh.mNumVertices;
    const aiVector3D* normals = has_normals(mesh) ? mesh.mNormals : nullptr;
    std::vector<Stream> streams{stream_of(mesh.mVertices, count, 3), stream_of(normals, count, 3),
                                stream_of(mesh.mColors[0], count, 4), stream_of(mesh.mTextureCoords[0], count, 2),
                                stream_of(mesh.mTextureCoords[1], count, 2)};
    // Colours and texture coordinates that a file leaves out for some vertices are NaN too.
    for (Stream& stream : std::span(streams).subspan(2)) {
        std::ranges::replace_if(
            stream.values, [](float value) { return !std::isfinite(value); }, stream.width == 4 ? 1.0F : 0.0F);
    }
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        const bool whole = target->mNumVertices == count;
        streams.push_back(stream_of(whole ? target->mVertices : nullptr, count, 3, mesh.mVertices));
        streams.push_back(stream_of(whole && normals != nullptr ? target->mNormals : nullptr, count, 3, normals));
    }
    return streams;
}

/// Keeps one of each set of equal vertices, and returns where each went.
std::vector<std::uint32_t> weld(std::vector<Stream>& streams, Pulls& pulls) {
    std::unordered_map<std::string, std::uint32_t> known;
    std::vector<std::uint32_t> places(streams[0].values.size() / 3);
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
        std::string key;
        for (const Stream& stream : streams) {
            key.append(reinterpret_cast<const char*>(stream.values.data() + vertex * stream.width),
                       stream.width * sizeof(float));
        }
        if (!pulls.empty()) {
            key.append(reinterpret_cast<const char*>(pulls[vertex].data()), std::span(pulls[vertex]).size_bytes());
        }
        const std::uint32_t place = places[vertex] = known.try_emplace(std::move(key), known.size()).first->second;
        for (Stream& stream : streams) {
            for (std::size_t i = 0; i < stream.width; ++i) {
                stream.values[place * stream.width + i] = stream.values[vertex * stream.width + i];
            }
        }
        if (!pulls.empty()) {
            pulls[place] = pulls[vertex];
        }
    }
    return places;
}

void write_primitive(RecordWriter& out, Piece& piece, const Skin* skin) {
    const aiMesh& mesh = *piece.mesh;
    std::vector<Stream> streams = streams_of(mesh);
    const std::vector<std::uint32_t> places = weld(streams, piece.pulls);
    const std::uint32_t count = std::ranges::max(places) + 1;

    const unsigned corners = mesh.mFaces[0].mNumIndices;
    std::vector<std::uint32_t> indices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices == corners ? corners : 0)) {
            indices.push_back(places.at(vertex));
        }
    }
    std::vector<SinewInfluences> influences(2ULL * count);
    for (std::size_t vertex = 0; skin != nullptr && vertex < count; ++vertex) {
        for (std::size_t i = 0; i < std::min<std::size_t>(8, piece.pulls[vertex].size()); ++i) {
            SinewInfluences& four = influences[i / 4 * count + vertex];
            four.weights[i % 4] = piece.pulls[vertex][i].first;
            four.joints[i % 4] = static_cast<std::uint16_t>(skin->position.at(piece.pulls[vertex][i].second));
        }
    }
    const std::uint32_t topology = corners == 1 ? SINEW_POINTS : (corners == 2 ? SINEW_LINES : SINEW_TRIANGLES);
    out.write(Tag::primitive, SinewPrimitive{sizeof(SinewPrimitive),
                                             topology,
                                             static_cast<SinewIndex>(mesh.mMaterialIndex),
                                             count,
                                             indices.size(),
                                             indices.data(),
                                             streams[0].first(),
                                             streams[1].first(),
                                             nullptr,
                                             streams[2].first(),
                                             {streams[3].first(), streams[4].first()},
                                             {skin != nullptr ? influences.data() : nullptr,
                                              skin != nullptr ? &influences[count] : nullptr}});
    for (std::uint32_t i = 0; i < mesh.mNumAnimMeshes; ++i) {
        out.write(Tag::morph_target,
                  SinewMorphTarget{sizeof(SinewMorphTarget), mesh.mAnimMeshes[i]->mName.C_Str(), count,
                                   streams[5 + 2 * i].first(), streams[6 + 2 * i].first()},
                  i);
    }
}

class MeshWriter {
public:
    explicit MeshWriter(Conversion& conversion) : conversion_(conversion) {}

    /// A node's pieces make one mesh for each skin and number of morph targets. Further meshes go to new children.
    void write_node(SinewIndex index) {
        const aiNode& source = *conversion_.nodes[index].source;
        std::map<std::pair<SinewIndex, unsigned>, std::vector<Piece>> groups;
        for (const unsigned mesh : std::span(source.mMeshes, source.mNumMeshes)) {
            Piece piece{conversion_.scene.mMeshes[mesh]};
            if (piece.mesh->HasFaces() && piece.mesh->HasPositions()) {
                const SinewIndex skin =
                    piece.mesh->HasBones() ? join_skin(skins_, bind_piece(conversion_, piece, index)) : SINEW_NONE;
                groups[{skin, piece.mesh->mNumAnimMeshes}].push_back(std::move(piece));
            }
        }
        for (auto& [kind, pieces] : groups) {
            const aiMesh& first = *pieces.front().mesh;
            Node& node = conversion_.nodes[index].mesh == SINEW_NONE
                             ? conversion_.nodes[index]
                             : conversion_.nodes.emplace_back(Node{first.mName.C_Str(), index});
            node.skin = kind.first;
            node.mesh = write_mesh(pieces, node.skin);
            for (const aiAnimMesh* target : std::span(first.mAnimMeshes, first.mNumAnimMeshes)) {
                node.morph_weights.push_back(target->mWeight);
            }
        }
    }

    void write_skins() {
        for (Skin& skin : skins_) {
            for (aiMatrix4x4& matrix : skin.inverse_binds) {
                matrix.Transpose();
            }
            conversion_.out.write(Tag::skin,
                                  SinewSkin{sizeof(SinewSkin), "", static_cast<std::uint32_t>(skin.joints.size()),
                                            skin.joints.data(), skin.inverse_binds[0][0]});
        }
    }

private:
    SinewIndex write_mesh(std::vector<Piece>& pieces, SinewIndex skin) {
        std::vector<const aiMesh*> sources(pieces.size());
        std::ranges::transform(pieces, sources.begin(), &Piece::mesh);
        if (skin == SINEW_NONE) {
            if (const auto [known, is_new] = instanced_.try_emplace(sources, count_); !is_new) {
                return known->second;
            }
        }
        conversion_.out.write(Tag::mesh,
                              SinewMesh{sizeof(SinewMesh), sources[0]->mName.C_Str(), sources[0]->mNumAnimMeshes});
        for (Piece& piece : pieces) {
            write_primitive(conversion_.out, piece, skin != SINEW_NONE ? &skins_[skin] : nullptr);
        }
        return count_++;
    }

    Conversion& conversion_;
    std::vector<Skin> skins_;
    std::map<std::vector<const aiMesh*>, SinewIndex> instanced_;
    SinewIndex count_ = 0;
};

} // namespace

void write_meshes(Conversion& conversion) {
    MeshWriter writer(conversion);
    const auto count = static_cast<SinewIndex>(conversion.nodes.size());
    for (SinewIndex node = 0; node < count; ++node) {
        writer.write_node(node);
    }
    writer.write_skins();
}

} // namespace assimp_plugin
