// From Assimp's scene to records.
#pragma once

#include "records.h"

#include <assimp/scene.h>

#include <map>
#include <vector>

namespace assimp_plugin {

struct Node {
    std::string name;
    SinewIndex parent = SINEW_NONE;
    const aiNode* source = nullptr; ///< Null for a child that holds a further mesh of its parent's.
    SinewIndex mesh = SINEW_NONE;
    SinewIndex skin = SINEW_NONE;
    std::vector<float> morph_weights{};
};

struct Conversion {
    const aiScene& scene;
    RecordWriter& out;
    std::vector<Node> nodes{}; ///< Parents first.
    std::map<std::string, SinewIndex> node_by_name{};
};

/// In this order, since meshes need the nodes' positions, and nodes their meshes'.
void list_nodes(Conversion& conversion);
void write_materials(Conversion& conversion);
void write_meshes(Conversion& conversion);
void write_nodes(Conversion& conversion);
void write_clips(Conversion& conversion);

} // namespace assimp_plugin
