#include "bodies.h"

#include <sinew/formats.h>

#include <algorithm>

namespace sinew::test {
namespace {

std::string matched(const JointMap& map, const std::string& role) {
    const auto found = std::ranges::find(map, role, &JointMatch::role);
    return found == map.end() ? "-" : found->character;
}

std::string index_of(const Scene& scene, const std::string& name) {
    return "#" + std::to_string(find_node(scene, name));
}

TEST(Matching, FindsNamelessJointsByShape) {
    const Scene walk = builtin_motion("walk");
    for (const Build& build :
         {Build{}, Build{.leg = 0.3F, .half_hips = 0.16F, .spine_joints = 1},
          Build{.arm_droop = 80, .spine_joints = 6, .twist_joints = true}, Build{.loose_feet = true},
          Build{.arm_droop = 45, .ornaments = true}, Build{.flesh = false}}) {
        for (const float facing : {0.0F, 90.0F, 180.0F}) {
            Scene body = biped(build);
            rotate(body, turn_about(y_axis, facing));
            const JointMap map = match_joints(walk, nameless(body));
            for (const std::string role : {"Hips", "Neck", "Head", "LeftShoulder", "LeftArm", "LeftForeArm", "LeftHand",
                                           "RightHand", "LeftHandThumb1", "RightHandIndex2", "LeftUpLeg", "LeftLeg",
                                           "LeftFoot", "RightFoot", "RightToeBase"}) {
                EXPECT_EQ(matched(map, role), index_of(body, role))
                    << role << ", facing " << facing << ", leg " << build.leg << ", droop " << build.arm_droop
                    << ", flesh " << build.flesh;
            }
        }
    }
}

TEST(Matching, NamesOutweighAMisleadingShape) {
    // The twist joint is moved to where an elbow would be, so only a name can tell the true one.
    Scene body = biped({.twist_joints = true});
    body.skins.clear();
    body.meshes.clear();
    body.nodes.pop_back();
    for (const std::string side : {"Left", "Right"}) {
        body.nodes[find_node(body, side + "ForeArm")].local.translation *= 0.45F;
    }
    const Scene walk = builtin_motion("walk");
    ASSERT_EQ(matched(match_joints(walk, nameless(body)), "LeftForeArm"), index_of(body, "LeftForeArmTwist"));

    const std::array<std::string, 6> roles{"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"};
    using Names = std::array<std::string, 6>; // % is L or R, and $ is Left or Right.
    for (const Names& family :
         {Names{"mixamorig:$Arm", "mixamorig:$ForeArm", "mixamorig:$Hand", "mixamorig:$UpLeg", "mixamorig:$Leg",
                "mixamorig:$Foot"},
          Names{"$Shoulder", "$Elbow", "$Wrist", "$Hip", "$Knee", "$Ankle"},
          Names{"%ShldrBend", "%ForearmBend", "%Hand", "%ThighBend", "%Shin", "%Foot"},
          Names{"upperarm_%", "lowerarm_%", "hand_%", "thigh_%", "calf_%", "foot_%"},
          Names{"DEF-upper_arm.%", "DEF-forearm.%", "DEF-hand.%", "DEF-thigh.%", "DEF-shin.%", "DEF-foot.%"},
          Names{"Bip01 % UpperArm", "Bip01 % Forearm", "Bip01 % Hand", "Bip01 % Thigh", "Bip01 % Calf", "Bip01 % Foot"},
          Names{"J_Bip_%_UpperArm", "J_Bip_%_LowerArm", "J_Bip_%_Hand", "J_Bip_%_UpperLeg", "J_Bip_%_LowerLeg",
                "J_Bip_%_Foot"}}) {
        Scene renamed = nameless(body);
        for (const std::string side : {"Left", "Right"}) {
            for (std::size_t i = 0; i < roles.size(); ++i) {
                std::string name = family[i];
                const std::size_t mark = name.find_first_of("%$");
                renamed.nodes[find_node(body, side + roles[i])].name =
                    name.replace(mark, 1, name[mark] == '$' ? side : side.substr(0, 1));
            }
        }
        const JointMap map = match_joints(walk, renamed);
        for (const std::string& role : roles) {
            EXPECT_EQ(matched(map, "Right" + role), renamed.nodes[find_node(body, "Right" + role)].name) << family[0];
        }
    }
}

TEST(Matching, FindsAQuadrupedsLegsHeadAndTail) {
    const Scene dog = quadruped(0.4F, 0.6F);
    const JointMap map = match_joints(dog, nameless(dog));
    for (const auto& [role, joint] : {std::pair{"LeftArm", "LeftFront1"},
                                      {"RightHand", "RightFront3"},
                                      {"LeftLeg", "LeftHind2"},
                                      {"Chest", "Back2"},
                                      {"Neck", "Scruff"},
                                      {"Head", "Head"},
                                      {"Tail", "Brush1"}}) {
        EXPECT_EQ(matched(map, role), index_of(dog, joint)) << role;
    }
}

TEST(Matching, AMotionThatDoesNotFitNamesWhatIsMissing) {
    const Scene walk = builtin_motion("walk");
    const Scene dog = holding(quadruped(0.4F, 0.6F), "Head", 10, y_axis);
    EXPECT_TRUE(
        contains(error_of([&] { (void)retarget(walk, dog); }), "the motion is a biped's, and has no front legs"));
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(dog, biped()); }), "the character has no front legs"));
    Scene stick;
    stick.nodes = {{.name = "a"}, {.name = "b", .parent = 0, .local = {.translation = y_axis}}};
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(holding(stick, "a", 5, x_axis), biped()); }),
                         "the motion has no arms and no legs"));
    EXPECT_TRUE(contains(error_of([&] { (void)retarget(walk, posed(dog, default_pose(dog))); }),
                         "the character has no skeleton"));
    const Warnings warnings = retarget(walk, biped(), {.map = {{"LeftArm", "", "-"}}}).warnings;
    EXPECT_TRUE(contains(warnings, "the character has no partner for the motion's left arm"));
}

TEST(JointMaps, OverrideTheMatchAndPairFurtherJoints) {
    const Scene motion = holding(biped(), "Head", 40, y_axis);
    const Scene body = biped({.ornaments = true});
    const Clip clip =
        retarget(motion, body, {.map = {{"Head", "", "Neck"}, {"Neck", "", "-"}, {"", "Head", "LeftSkirt2"}}});
    const Moment moment(body, clip, 0.5F);
    EXPECT_LT(degrees_between(moment.turn("Neck"), turn_about(y_axis, 40)), 0.1F);
    EXPECT_LT(degrees_between(moment.turn("LeftSkirt2"), turn_about(y_axis, 40)), 0.1F);
    EXPECT_LT(degrees_between(moment.turn("RightSkirt2"), turn_about(y_axis, 0)), 0.1F);
    EXPECT_TRUE(contains(error_of([&] {
                             (void)match_joints(motion, body, {{"Head", "Nose", ""}});
                         }),
                         "\"Nose\", but the motion has no such joint"));
    EXPECT_TRUE(contains(error_of([&] {
                             (void)match_joints(motion, body, {{"Wing", "", "Neck"}});
                         }),
                         "unknown role \"Wing\""));
}

TEST(JointMaps, ASavedMapGivesTheSameClip) {
    const Scratch scratch;
    const Scene walk = builtin_motion("walk");
    const Scene body = nameless(biped({.loose_feet = true}));
    save_joint_map(match_joints(walk, body), scratch / "map.json");
    const JointMap map = load_joint_map(scratch / "map.json").map;
    EXPECT_EQ(map, match_joints(walk, body));
    const Clip plain = retarget(walk, body);
    const Clip mapped = retarget(walk, body, {.map = map});
    ASSERT_EQ(mapped.tracks.size(), plain.tracks.size());
    for (std::size_t i = 0; i < plain.tracks.size(); ++i) {
        EXPECT_EQ(mapped.tracks[i].values, plain.tracks[i].values);
    }
}

TEST(JointMaps, VersionOneOpensForEver) {
    const Scratch scratch;
    const auto file = scratch.write("v1.json", R"({"format": "sinew-joint-map", "version": 1, "note": 3, "joints": [
        {"role": "Head", "character": "#4"}, {"motion": "ear", "character": "Öhr", "note": []}]})");
    EXPECT_EQ(load_joint_map(file).map, (JointMap{{"Head", "", "#4"}, {"", "ear", "Öhr"}}));
}

TEST(JointMaps, BadFilesAreRefusedWithTheirCause) {
    const Scratch scratch;
    const std::string start = R"({"format": "sinew-joint-map", "version": )";
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "map.json:1: not valid JSON"},
             {"{\n\n,", "map.json:3: not valid JSON"},
             {"[]", "not a joint map"},
             {std::string(9999, '['), "nests deeper"},
             {start + "1e999}", "number overflow"},
             {start + "1}", "joints: must be a list"},
             {start + "2, \"joints\": []}", "update Sinew"},
             {start + "1, \"joints\": [{\"role\": 4}]}", "joints[0].role: is not text"}}) {
        const auto file = scratch.write("map.json", text);
        EXPECT_TRUE(contains(error_of([&] { (void)load_joint_map(file); }), cause));
    }
}

TEST(Matching, TheCorpusMatchesAlikeWithAndWithoutNames) {
    SKIP_WITHOUT_SHARED();
    const Scene walk = builtin_motion("walk");
    for (const auto& entry : std::filesystem::directory_iterator(shared("corpus/characters"))) {
        const std::string name = entry.path().stem().string();
        const Scene body = load(entry.path());
        const Scene& motion = name.find("fox") != std::string::npos || name.ends_with("horse") ? body : walk;
        const JointMap named = match_joints(motion, body);
        const JointMap by_shape = match_joints(motion, nameless(body));
        for (const std::string role : {"Hips", "LeftArm", "LeftForeArm", "LeftHand", "RightArm", "RightHand",
                                       "LeftUpLeg", "LeftLeg", "LeftFoot", "RightFoot"}) {
            const std::string joint = matched(named, role);
            EXPECT_EQ(matched(by_shape, role), joint.starts_with('#') ? joint : index_of(body, joint))
                << name << " " << role;
        }
    }
}

} // namespace
} // namespace sinew::test
