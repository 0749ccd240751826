// The two rules of finishing, on random rigs and on real ones.
#include "random_rigs.h"

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include <map>

namespace sinew::test {
namespace {

constexpr std::uint64_t rig_count = 60;
constexpr std::array engines{Engine::godot, Engine::unity, Engine::unreal, Engine::web};

/// The socket, and every vertex with the hidden mask's last, while the first `clips` clips play together.
std::vector<glm::vec3> points_at(const Scene& scene, std::size_t clips, float time) {
    Clip together;
    for (const Clip& clip : std::span(scene.clips).first(clips)) {
        together.tracks.insert(together.tracks.end(), clip.tracks.begin(), clip.tracks.end());
    }
    Pose pose;
    sample(scene, together, time, pose);
    std::vector<Mesh> meshes = posed(scene, pose).meshes;
    std::ranges::stable_sort(meshes, {}, [](const Mesh& mesh) { return mesh.name == "Mask"; });
    std::vector<glm::vec3> points{translation(local_to_model(scene, pose).at(find_node(scene, "SocketTip")))};
    for (const Mesh& mesh : meshes) {
        points.insert(points.end(), mesh.primitives[0].positions.begin(), mesh.primitives[0].positions.end());
    }
    return points;
}

/// The furthest that a point is from where it was, at the frames and for stepped keys between them too.
float largest_gap(const Scene& before, const Scene& after, std::size_t clips) {
    const bool stepped = before.clips[0].tracks[0].interpolation == Interpolation::step;
    float largest = 0;
    for (const int frame : {0, 4, 11, 14, 23, 29}) {
        const float time = (static_cast<float>(frame) + (stepped ? 0.5F : 0.0F)) / 30;
        const std::vector<glm::vec3> was = points_at(before, clips, time);
        const std::vector<glm::vec3> is = points_at(after, clips, time);
        for (std::size_t i = 0; i < was.size(); ++i) {
            const float gap = glm::distance(was[i], is.at(i));
            largest = gap <= largest ? largest : gap;
        }
    }
    return largest;
}

/// Whether the mask hangs from the node that is hidden, and the walk's channel still shows that one.
testing::AssertionResult keeps_the_mask_hidden(const Scene& scene) {
    const Scratch scratch;
    save(scene, scratch / "a.gltf");
    const nlohmann::json file = nlohmann::json::parse(scratch.read("a.gltf"));
    const Index parent = scene.nodes.at(find_node(scene, "Mask")).parent;
    if (parent == none || !file["nodes"][parent].contains("extensions")) {
        return testing::AssertionFailure() << "the mask is shown";
    }
    return contains(file["animations"][0]["channels"].dump(), "/nodes/" + std::to_string(parent) + "/extensions");
}

template <typename Value>
bool nearly_equal(const std::vector<Value>& a, const std::vector<Value>& b) {
    return std::ranges::equal(a, b, [](const Value& x, const Value& y) {
        return glm::distance(x, y) <= 1e-6F * std::max(1.0F, glm::length(x));
    });
}

std::vector<glm::vec4> columns_of(const std::vector<glm::mat4>& matrices) {
    std::vector<glm::vec4> columns;
    for (const glm::mat4& matrix : matrices) {
        columns.insert(columns.end(), {matrix[0], matrix[1], matrix[2], matrix[3]});
    }
    return columns;
}

/// The first thing in which two scenes differ by more than a float's last digits, or nothing.
std::string difference(const Scene& a, const Scene& b) {
    if (a.nodes.size() != b.nodes.size() || a.meshes.size() != b.meshes.size()) {
        return "the number of nodes or meshes";
    }
    for (std::size_t i = 0; i < a.nodes.size(); ++i) {
        const Node& node = a.nodes[i];
        if (node.name != b.nodes[i].name || node.parent != b.nodes[i].parent ||
            !nearly_equal(columns_of({to_matrix(node.local)}), columns_of({to_matrix(b.nodes[i].local)}))) {
            return "node " + node.name;
        }
    }
    const auto same_skin = [](const Skin& x, const Skin& y) {
        return x.joints == y.joints && nearly_equal(columns_of(x.inverse_binds), columns_of(y.inverse_binds));
    };
    const auto same_mesh = [](const Mesh& x, const Mesh& y) {
        return std::ranges::equal(x.primitives, y.primitives, [](const Primitive& p, const Primitive& q) {
            return nearly_equal(p.positions, q.positions) &&
                   std::ranges::equal(p.influences, q.influences, {}, &Influences::joints, &Influences::joints);
        });
    };
    const auto same_clip = [](const Clip& x, const Clip& y) {
        return x.name == y.name && std::ranges::equal(x.tracks, y.tracks, [](const Track& s, const Track& t) {
                   return s.node == t.node && s.times == t.times && nearly_equal(s.values, t.values);
               });
    };
    if (!std::ranges::equal(a.skins, b.skins, same_skin) || !std::ranges::equal(a.meshes, b.meshes, same_mesh)) {
        return "a skin or a mesh";
    }
    return std::ranges::equal(a.clips, b.clips, same_clip) ? "" : "a clip";
}

/// Options that go over the engine's.
struct Extras {
    bool keeps_names = false;
    bool merge = false;
    std::optional<int> keep_joints{};
    bool clips_only = false;
};

std::string change_of_second_finishing(const Scene& scene, Engine engine, const Extras& extras = {}) {
    const auto once_more = [&](const Scene& from) {
        FinishOptions options = options_for(engine, from);
        options.names = extras.keeps_names ? std::nullopt : options.names;
        options.merge = extras.merge;
        options.keep_joints = extras.keep_joints;
        options.clips_only = extras.clips_only;
        return through_file(finished(from, options));
    };
    const Scene once = once_more(scene);
    return difference(once, once_more(once));
}

TEST(Finishing, LeavesEveryClipOfARandomRigAsItLooked) {
    for (std::uint64_t seed = 1; seed <= rig_count; ++seed) {
        const RandomRig rig = random_rig(seed);
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + rig.oddities);
        FinishOptions options = options_for(engines[seed % engines.size()], rig.scene);
        options.centre = options.face_front = false; // These are asked to move it.
        options.merge = seed % 3 == 0;
        const Scene after = through_file(finished(rig.scene, options));
        const glm::vec3 box = bounds(rig.scene, default_pose(rig.scene)).size();
        const float allowed = 3e-3F * std::max({box.x, box.y, box.z});
        EXPECT_LT(largest_gap(rig.scene, after, 1), allowed);
        EXPECT_LT(largest_gap(rig.scene, after, 2), allowed) << "with the blink over it";
        EXPECT_EQ(after.clips[1].tracks.size(), 1U);
        EXPECT_TRUE(keeps_the_mask_hidden(after));
    }
}

TEST(Finishing, MovesARandomRigWithFewerJointsAsFarAsItSays) {
    for (std::uint64_t seed = 1; seed <= rig_count / 4; ++seed) {
        const RandomRig rig = random_rig(seed);
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + rig.oddities);
        Scene after = rig.scene;
        const FinishReport report = finish(after, {.root = true, .keep_joints = 8});
        EXPECT_LE(joint_nodes(after).size(), 8U);
        const float size = glm::length(bounds(rig.scene, default_pose(rig.scene)).size());
        EXPECT_LT(largest_gap(rig.scene, through_file(after), 1), 1.1F * report.largest_shift + 3e-3F * size);
    }
}

TEST(Finishing, ChangesNothingOfARandomRigTheSecondTime) {
    for (std::uint64_t seed = 1; seed <= rig_count; ++seed) {
        const RandomRig rig = random_rig(seed);
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + rig.oddities);
        EXPECT_EQ(change_of_second_finishing(rig.scene, engines[seed % engines.size()], {seed % 5 == 0}), "");
    }
}

TEST(Finishing, ChangesNothingOfALightenedRandomRigTheSecondTime) {
    const std::array<Extras, 3> extras{{{.merge = true}, {.merge = true, .keep_joints = 16}, {.clips_only = true}}};
    for (std::uint64_t seed = 1; seed <= rig_count / 2; ++seed) {
        const RandomRig rig = random_rig(seed);
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + rig.oddities);
        EXPECT_EQ(change_of_second_finishing(rig.scene, engines[seed % engines.size()], extras[seed % extras.size()]),
                  "");
    }
}

TEST(Finishing, ChangesNothingOfARealRigTheSecondTime) {
    SKIP_WITHOUT_SHARED();
    for (const auto& entry : std::filesystem::directory_iterator(shared("wild/characters"))) {
        if (entry.path().extension() == ".glb") {
            EXPECT_EQ(change_of_second_finishing(load(entry.path()), Engine::godot), "") << entry.path();
        }
    }
}

TEST(Finishing, SaysHowFarItMovedWhatCannotBeExact) {
    Scene scene = biped();
    const Index hips = find_node(scene, "Hips");
    const glm::vec3 at = scene.nodes[hips].local.translation;
    const glm::vec3 far = at + 0.4F * x_axis;
    // One frame a second misses this lunge, which is held for most of that second.
    scene.clips.push_back({"lunge",
                           {{hips,
                             Property::translation,
                             Interpolation::linear,
                             {0, 0.2F, 0.8F, 1},
                             {at.x, at.y, at.z, far.x, far.y, far.z, far.x, far.y, far.z, at.x, at.y, at.z}}}});
    Scene copy = scene;
    const FinishReport coarse = finish(copy, {.fps = 1});
    EXPECT_NEAR(coarse.largest_shift, 0.4F, 1e-4F);
    EXPECT_TRUE(contains(coarse.warnings, "\"lunge\" the surface is up to 0.4 m"));
    const FinishReport fine = finish(scene, {.height = 5, .centre = true, .fps = 30});
    EXPECT_LT(fine.largest_shift, 1e-4F);
    EXPECT_TRUE(fine.warnings.empty());
}

} // namespace
} // namespace sinew::test
