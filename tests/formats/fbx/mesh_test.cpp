#include "files.h"

namespace sinew::test {
namespace {

std::string layer(const std::string& element, const std::string& mapping, const std::string& arrays) {
    const std::string reference = arrays.find("Index") == std::string::npos ? "Direct" : "IndexToDirect";
    return "LayerElement" + element + ": 0 { MappingInformationType: \"" + mapping +
           "\"\nReferenceInformationType: \"" + reference + "\"\n" + arrays + "}\n";
}

/// A square of two triangles, whose corners are the points 0 1 2 and 0 2 3.
int add_square(FbxText& file, const std::string& layers) {
    const int model = file.model("Square");
    file.add("Geometry", "", "Mesh",
             numbers("Vertices", "0,0,0,1,0,0,1,1,0,0,1,0") + numbers("PolygonVertexIndex", "0,1,-3,0,2,-4") + layers,
             model);
    return model;
}

std::string translation_matrix(const std::string& name, const std::string& offset) {
    return numbers(name, "1,0,0,0,0,1,0,0,0,0,1,0," + offset + ",1");
}

TEST(FbxMeshes, AConcavePolygonKeepsItsArea) {
    FbxText file;
    file.add("Geometry", "", "Mesh",
             numbers("Vertices", "2,1,0,1,1,0,1,2,0,0,2,0,0,0,0,2,0,0") +
                 numbers("PolygonVertexIndex", "0,1,2,3,4,-6,0,-2"),
             file.model("L"));
    const Scene scene = file.load();
    const std::vector<glm::vec3> points = corners(scene, default_pose(scene));
    float area = 0;
    for (std::size_t i = 0; i < points.size(); i += 3) {
        area += glm::length(glm::cross(points[i + 1] - points[i], points[i + 2] - points[i])) / 2;
    }
    EXPECT_FLOAT_EQ(area, 3);
    EXPECT_TRUE(contains(scene.warnings, "loose points and edges"));
}

TEST(FbxMeshes, EveryMappingAndReferenceReachesItsCorners) {
    struct Case {
        std::string mapping, values, indices, wanted;
        std::size_t vertices;
    };
    for (const Case& c : std::vector<Case>{{"ByPolygonVertex", "1,0,2,0,3,0,1,0,5,0,6,0", "", "123156", 5},
                                           {"ByPolygonVertex", "1,0,2,0", "1,0,1,1,1,-1", "212220", 4},
                                           {"ByVertice", "1,0,2,0,3,0,4,0", "", "123134", 4},
                                           {"ByControlPoint", "1,0,2,0", "1,1,0,0", "221211", 4},
                                           {"ByPolygon", "1,0,2,0", "", "111222", 6},
                                           {"ByPolygon", "1,0,2,0", "1,0", "222111", 6},
                                           {"AllSame", "7,0", "", "777777", 4}}) {
        FbxText file;
        add_square(file, layer("UV", c.mapping,
                               numbers("UV", c.values) + (c.indices.empty() ? "" : numbers("UVIndex", c.indices))));
        const Primitive primitive = file.load().meshes.at(0).primitives.at(0);
        std::string found;
        for (const std::uint32_t index : primitive.indices) {
            found += std::to_string(static_cast<int>(primitive.texcoords[0].at(index).x));
            EXPECT_EQ(primitive.texcoords[0][index].y, 1);
        }
        EXPECT_EQ(found, c.wanted) << c.mapping;
        EXPECT_EQ(primitive.positions.size(), c.vertices) << c.mapping;
    }
}

TEST(FbxMeshes, NormalsAreOfUnitLengthAndColoursLinear) {
    FbxText file;
    add_square(file, layer("Normal", "ByPolygon", numbers("Normals", "0,3,4,-1.#IND,0,0")) +
                         layer("Color", "AllSame", numbers("Colors", "0.5,0,1,0.5")));
    const Primitive primitive = file.load().meshes.at(0).primitives.at(0);
    EXPECT_TRUE(close_to(primitive.normals[primitive.indices[0]], {0, 0.6, 0.8}));
    EXPECT_TRUE(close_to(primitive.normals[primitive.indices[3]], {0, 0, 1}));
    EXPECT_TRUE(close_to(glm::vec3(primitive.colours.at(0)), {0.214, 0, 1}, 1e-3F));
    EXPECT_EQ(primitive.colours[0].a, 0.5F);
}

TEST(FbxMeshes, PolygonsAreSplitByMaterial) {
    FbxText file;
    const int model = add_square(file, layer("Material", "ByPolygon", numbers("Materials", "2,0")));
    for (const char* name : {"Red", "Unused", "Blue"}) {
        file.add("Material", name, "", "", model);
    }
    const Scene scene = file.load();
    const std::vector<Primitive>& primitives = scene.meshes.at(0).primitives;
    ASSERT_EQ(primitives.size(), 2U);
    EXPECT_EQ(scene.materials.at(primitives[1].material).name, "Blue");
    EXPECT_EQ(primitives[1].positions[1], glm::vec3(1, 0, 0));
}

TEST(FbxMeshes, AnIndexPastTheVerticesIsRefused) {
    FbxText file;
    file.add("Geometry", "Torn", "Mesh", numbers("Vertices", "0,0,0") + numbers("PolygonVertexIndex", "0,0,-10"),
             file.model("A"));
    EXPECT_TRUE(contains(error_of([&] { (void)file.load(); }), "mesh \"Torn\" uses vertex 9, but has only 1"));
}

TEST(FbxMeshes, BonesMoveTheirVerticesAndTheRestFollowTheModel) {
    FbxText file;
    const int model =
        file.model("Body", setting("Lcl Translation", "0,0,7") + setting("GeometricTranslation", "0,0,1"));
    const int skin = file.add("Deformer", "", "Skin", "", file.triangle(model));
    // The mesh was bound at z = 5, and the bones at x = 1.
    const std::string bound = translation_matrix("Transform", "-1,0,5") + translation_matrix("TransformLink", "1,0,0");
    file.model(
        "Up", setting("Lcl Translation", "1,4,0"),
        file.add("Deformer", "", "Cluster", numbers("Indexes", "0,1") + numbers("Weights", "0.2,0.1") + bound, skin));
    file.model("Still", setting("Lcl Translation", "1,0,0"),
               file.add("Deformer", "", "Cluster", numbers("Indexes", "1") + numbers("Weights", "0.3") + bound, skin));
    const Scene scene = file.load();
    EXPECT_TRUE(close_to(corners(scene, default_pose(scene)), {{0, 4, 6}, {1, 1, 6}, {0, 1, 8}}));
    EXPECT_TRUE(close_to(corners(scene, bind_pose(scene)), {{0, 0, 6}, {1, 0, 6}, {0, 1, 6}}));
}

/// A triangle under a group, bound at the origin to a bone under that group.
struct SkinnedTriangle {
    SkinnedTriangle(const std::string& group_place, const std::string& own_place)
        : group(file.model("Group", setting("Lcl Translation", group_place))),
          model(file.model("Body", setting("Lcl Translation", own_place), group)), geometry(file.triangle(model)) {
        const int cluster =
            file.add("Deformer", "", "Cluster",
                     numbers("Indexes", "0,1,2") + numbers("Weights", "1,1,1") +
                         translation_matrix("Transform", "0,0,0") + translation_matrix("TransformLink", "0,0,0"),
                     file.add("Deformer", "", "Skin", "", geometry));
        file.connect(file.model("Bone", "", group), cluster);
    }

    FbxText file;
    int group;
    int model;
    int geometry;
};

TEST(FbxMeshes, ASkinnedMeshThatMovesWithItsSkeletonNeedsNoWarning) {
    SkinnedTriangle skinned("3,0,0", "0,0,0");
    skinned.file.drive(skinned.file.take("Go", 0, 1), skinned.group, "Lcl Translation", "X", curve({0, 1}, "3,5"));
    const Scene scene = skinned.file.load();
    EXPECT_EQ(scene.warnings, Warnings());
    EXPECT_TRUE(close_to(corners(scene, pose_at(scene, 1))[0], {5, 0, 0}));
}

TEST(FbxMeshes, OneThatMovesAloneOrIsInstancedIsNamed) {
    EXPECT_TRUE(contains(SkinnedTriangle("0,0,0", "2,0,0").file.load().warnings, "\"Body\": its own node has moved"));

    SkinnedTriangle animated("0,0,0", "0,0,0");
    animated.file.drive(animated.file.take("Go", 0, 1), animated.model, "Lcl Translation", "X", curve({0, 1}, "0,2"));
    EXPECT_TRUE(contains(animated.file.load().warnings, "\"Body\": its own node is animated"));

    SkinnedTriangle instanced("0,0,0", "0,0,0");
    instanced.file.connect(instanced.geometry, instanced.file.model("Twin", setting("Lcl Translation", "4,0,0")));
    EXPECT_TRUE(contains(instanced.file.load().warnings, "is an instance of the skinned mesh"));
}

TEST(FbxMeshes, ASkeletonAloneIsASkinInItsBindPose) {
    FbxText file;
    const int hips = file.model("Hips", setting("Lcl Translation", "9,9,9"), file.model("Rig"), "LimbNode");
    file.model("Spine", setting("Lcl Translation", "0,0.5,0"), hips, "LimbNode");
    file.add("Pose", "", "BindPose",
             "PoseNode: { Node: " + std::to_string(hips) + "\n" + translation_matrix("Matrix", "0,1,0") + "}");
    const Scene scene = file.load();
    EXPECT_EQ(scene.skins.at(0).joints, (std::vector<Index>{1, 2}));
    EXPECT_TRUE(close_to(glm::vec3(scene.skins[0].inverse_binds[1][3]), {0, -1.5, 0}));
}

TEST(FbxMeshes, InBetweensTakeOverFromEachOther) {
    FbxText file;
    const int deformer = file.add("Deformer", "Face", "BlendShape", "", file.triangle(file.model("A")));
    const int channel = file.add("Deformer", "Face.Smile", "BlendShapeChannel",
                                 "DeformPercent: 25\n" + numbers("FullWeights", "50,100"), deformer);
    file.add("Geometry", "", "Shape", numbers("Indexes", "0") + numbers("Vertices", "0,0,1"), channel);
    file.add("Geometry", "", "Shape", numbers("Indexes", "0") + numbers("Vertices", "-2,0,0"), channel);
    file.drive(file.take("Grin", 0, 3), channel, "DeformPercent", "DeformPercent", curve({0, 3}, "0,150"));
    const Scene scene = file.load();
    EXPECT_EQ(scene.meshes.at(0).morph_names, (std::vector<std::string>{"Smile@50", "Smile"}));
    EXPECT_TRUE(close_to(corners(scene, default_pose(scene))[0], {0, 0, 0.5}));
    EXPECT_TRUE(close_to(corners(scene, pose_at(scene, 1))[0], {0, 0, 1}));
    EXPECT_TRUE(close_to(corners(scene, pose_at(scene, 1.5F))[0], {-1, 0, 0.5}));
    EXPECT_TRUE(close_to(corners(scene, pose_at(scene, 3))[0], {-4, 0, -1}));
}

TEST(FbxMeshes, AShapeTurnsTheNormalsWithTheSurface) {
    FbxText file;
    const int geometry = file.triangle(file.model("A"), layer("Normal", "AllSame", numbers("Normals", "0,0,1")));
    const int channel =
        file.add("Deformer", "Tilt", "BlendShapeChannel", "", file.add("Deformer", "", "BlendShape", "", geometry));
    file.add("Geometry", "", "Shape", numbers("Indexes", "2") + numbers("Vertices", "0,-1,1"), channel);
    const Primitive primitive = file.load().meshes.at(0).primitives.at(0);
    EXPECT_TRUE(close_to(primitive.normals[0] + primitive.morph_targets.at(0).normals.at(0), {0, -1, 0}));
}

} // namespace
} // namespace sinew::test
