#include "files.h"

#include <glm/ext/matrix_transform.hpp>

namespace sinew::test {
namespace {

glm::mat4 moved(const glm::vec3& offset) {
    return glm::translate(glm::mat4(1.0F), offset);
}

glm::mat4 scaled(const glm::vec3& scale) {
    return glm::scale(glm::mat4(1.0F), scale);
}

glm::mat4 turned(const glm::vec3& degrees, std::string_view order = "XYZ") {
    glm::mat4 matrix(1.0F);
    for (const char axis : order) {
        matrix = glm::rotate(glm::mat4(1.0F), glm::radians(degrees[axis - 'X']), glm::mat3(1.0F)[axis - 'X']) * matrix;
    }
    return matrix;
}

const glm::vec3 probe(0.3F, -0.7F, 1.1F);

glm::vec3 probed(const glm::mat4& matrix) {
    return matrix * glm::vec4(probe, 1);
}

TEST(FbxTransforms, PivotsOffsetsAndEveryOrderMakeOneNode) {
    int index = 0;
    for (const std::string_view order : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
        FbxText file;
        file.model("A", setting("Lcl Translation", "1,2,3") + setting("Lcl Rotation", "20,50,-70") +
                            setting("Lcl Scaling", "2,3,-4") + setting("PreRotation", "10,20,30") +
                            setting("PostRotation", "40,-50,60") + setting("RotationOffset", "0.1,0.2,0.3") +
                            setting("RotationPivot", "-1,0,1") + setting("ScalingOffset", "0,0.5,0") +
                            setting("ScalingPivot", "2,1,0") + setting("RotationOrder", std::to_string(index++)));
        const glm::mat4 wanted = moved({1, 2, 3}) * moved({0.1, 0.2, 0.3}) * moved({-1, 0, 1}) * turned({10, 20, 30}) *
                                 turned({20, 50, -70}, order) * glm::inverse(turned({40, -50, 60})) *
                                 moved({1, 0, -1}) * moved({0, 0.5, 0}) * moved({2, 1, 0}) * scaled({2, 3, -4}) *
                                 moved({-2, -1, 0});
        const Scene scene = file.load();
        EXPECT_EQ(scene.nodes.size(), 1U);
        EXPECT_TRUE(close_to(place(scene, "A", -1, probe), probed(wanted))) << order;
    }
}

TEST(FbxTransforms, ATemplateGivesDefaultsAndCanSwitchPreRotationOff) {
    FbxText file;
    file.definitions = R"(ObjectType: "Model" { PropertyTemplate: "FbxNode" {)" +
                       settings(setting("Lcl Translation", "0,5,0") + setting("RotationActive", "0")) + "} }";
    file.model("Off", setting("PreRotation", "0,0,90"));
    file.model("On",
               setting("PreRotation", "0,0,90") + setting("RotationActive", "1") + setting("Lcl Translation", "0,0,0"));
    const Scene scene = file.load();
    EXPECT_TRUE(close_to(place(scene, "Off", -1, {1, 0, 0}), {1, 5, 0}));
    EXPECT_TRUE(close_to(place(scene, "On", -1, {1, 0, 0}), {0, 1, 0}));
}

TEST(FbxTransforms, InheritModesNeedAHelperOnlyUnderAnUnevenScale) {
    for (const glm::vec3 scale : {glm::vec3(2, 3, 5), glm::vec3(2)}) {
        const glm::mat4 origin = turned({0, 30, 0}) * moved(scale * glm::vec3(1, 1, 0));
        const glm::mat4 own = scaled({1, 0.5, 2});
        const std::array wanted{origin * turned({10, 20, 40}) * scaled(scale) * own,
                                origin * scaled(scale) * turned({10, 20, 40}) * own,
                                origin * turned({10, 20, 40}) * own};
        for (std::size_t mode = 0; mode < wanted.size(); ++mode) {
            FbxText file;
            const std::string scaling = scale.y == 3 ? "2,3,5" : "2,2,2";
            const int arm = file.model("Arm", setting("Lcl Rotation", "0,30,0") + setting("Lcl Scaling", scaling),
                                       file.model("Root"));
            file.model("Hand",
                       setting("Lcl Translation", "1,1,0") + setting("Lcl Rotation", "10,20,40") +
                           setting("Lcl Scaling", "1,0.5,2") + setting("InheritType", std::to_string(mode)),
                       arm);
            const Scene scene = file.load();
            EXPECT_TRUE(close_to(place(scene, "Hand", -1, probe), probed(wanted[mode]))) << mode;
            EXPECT_EQ(scene.nodes.size(), scale.y == 3 && mode != 1 ? 4U : 3U);
        }
    }
}

TEST(FbxTransforms, ScaleCompensationFollowsAParentsKeys) {
    FbxText file;
    const int arm = file.model("Arm");
    file.model("Hand",
               setting("Lcl Translation", "1,0,0") + setting("Lcl Rotation", "0,0,90") + setting("InheritType", "2"),
               arm);
    file.drive(file.take("Stretch", 0, 2), arm, "Lcl Scaling", "X", curve({0, 2}, "1,3"));
    EXPECT_TRUE(close_to(place(file.load(), "Hand", 0.7F, {1, 1, 0}), {0.7, 1, 0}, 1e-3F));
}

TEST(FbxTransforms, AGeometricTransformMovesTheMeshButNotItsInstancesOrChildren) {
    FbxText file;
    const int mirrored =
        file.model("Mirrored", setting("GeometricTranslation", "0,0,3") + setting("GeometricScaling", "-2,1,1"));
    file.model("Child", "", mirrored);
    const int geometry = file.triangle(mirrored);
    file.connect(geometry, file.model("Plain"));
    file.connect(geometry, file.model("Twin", setting("Lcl Scaling", "2,2,2")));
    const Scene scene = file.load();
    EXPECT_TRUE(close_to(place(scene, "Child"), {0, 0, 0}));
    EXPECT_EQ(scene.meshes.size(), 2U);
    EXPECT_TRUE(
        close_to(corners(scene, default_pose(scene)),
                 {{0, 0, 3}, {0, 1, 3}, {-2, 0, 3}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {2, 0, 0}, {0, 2, 0}}));
}

TEST(FbxTransforms, AxesAndUnitsAreConvertedAndLeaveNoScale) {
    FbxText file;
    file.settings = setting("UnitScaleFactor", "2.54") + setting("UpAxis", "2") + setting("FrontAxis", "1") +
                    setting("FrontAxisSign", "-1");
    const int armature = file.model("Armature", setting("Lcl Scaling", "100,100,100"));
    file.triangle(file.model("Bone", setting("Lcl Translation", "0,0,1"), armature));
    const Scene scene = file.load();
    EXPECT_TRUE(close_to(corners(scene, default_pose(scene)), {{0, 2.54, 0}, {2.54, 2.54, 0}, {0, 2.54, -2.54}}));
    for (const Node& node : scene.nodes) {
        EXPECT_EQ(node.local.scale, glm::vec3(1.0F));
    }
}

TEST(FbxTransforms, ALeftHandedFileIsMirroredWithItsFacesStillOutwards) {
    FbxText file;
    file.settings = setting("FrontAxisSign", "-1");
    file.triangle(file.model("A", setting("Lcl Translation", "0,0,2")));
    const Scene scene = file.load();
    EXPECT_TRUE(close_to(corners(scene, default_pose(scene)), {{0, 0, -2}, {0, 1, -2}, {1, 0, -2}}));
    EXPECT_EQ(scene.nodes[0].local.scale, glm::vec3(1.0F));
}

} // namespace
} // namespace sinew::test
