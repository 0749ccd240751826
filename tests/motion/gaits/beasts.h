// Small creatures whose chains are stated, not guessed, and a way to watch one play a gait.
#pragma once

#include "motion/gaits/gaits.h"

namespace sinew::test {

/// A ball of flesh sits at each joint. Joints are named after their chain and counted from 0, as in "LeftFore2", and a
/// chain's last is its tip.
struct Beast {
    Scene scene{.meshes = {{.primitives = {{}}}}, .skins = {{}}};
    Body body{};

    void add(const std::string& name, ChainKind kind, std::string_view anchor, const std::vector<glm::vec3>& points,
             BodySide side = BodySide::middle, const glm::vec3& radii = glm::vec3(0.02F));
    /// On the left, at `points`, and on the right.
    void add_pair(const std::string& name, ChainKind kind, std::string_view anchor, std::vector<glm::vec3> points);
    [[nodiscard]] Beast finished(float scale = 1);
};

struct HoundBuild {
    float scale = 1;
    ChainKind forelegs = ChainKind::leg;
    bool mid_stride = false; ///< The left forefoot is lifted and ahead.
    bool stiff = false;      ///< Each leg is one bone.
    bool sitting = false;
    bool fused_haunch = false; ///< The bones of a sitting hind leg cut across its folds.
    bool level_tail = false;   ///< It sticks straight out.
    bool broad = false;        ///< Its hind legs stand out from its flanks.
    bool open_mouth = false;
    bool bare = false; ///< No neck, head, jaw or tail.
};

[[nodiscard]] Beast hound(const HoundBuild& build = {});
/// With a front knee, and a neck that is short for its legs.
[[nodiscard]] Beast horse();
/// Its legs are "LeftLegA" at the front, "LeftLegB" and so on.
[[nodiscard]] Beast bug(int pairs);
/// On two legs, with a level spine.
[[nodiscard]] Beast bird(ChainKind wings = ChainKind::wing, bool in_flight = false);
/// Upright and legless, with bent arms. Its wings hang round it like a cloak.
[[nodiscard]] Beast imp();
[[nodiscard]] Beast penguin();
/// On two legs, with a level spine, a long tail and small arms.
[[nodiscard]] Beast theropod();
[[nodiscard]] Beast snake();
[[nodiscard]] Beast fish(bool flukes);
[[nodiscard]] Beast blob();

/// A gait, sampled evenly from its start to its end.
class Film {
public:
    static constexpr int steps = 120;

    Film(const Beast& beast, std::string_view gait, const MotionSettings& settings = {});
    Film(const Beast& beast, const motions::KeyPoses& gait, const MotionSettings& settings = {});

    [[nodiscard]] std::vector<glm::vec3> track(std::string_view joint) const;
    /// The middle of the time for which a joint is down on the floor, as a share of the loop.
    [[nodiscard]] float stance(std::string_view joint) const;
    /// When a joint is farthest along `direction`, as a share of the clip, and how far it goes from end to end.
    [[nodiscard]] float peak(std::string_view joint, const glm::vec3& direction) const;
    [[nodiscard]] float range(std::string_view joint, const glm::vec3& direction) const;
    /// Metres a second.
    [[nodiscard]] float speed() const;
    /// How far a joint goes over the floor in all, while it is as low as it gets.
    [[nodiscard]] float slide(std::string_view joint) const;

    const Scene scene;
    Clip clip;
    std::vector<std::vector<glm::vec3>> nodes;
    std::vector<float> lowest; ///< Of the flesh.
};

} // namespace sinew::test
