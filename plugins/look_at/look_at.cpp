// Turns a character's head, and its neck a little, towards the camera or a point.
#include <sinew/plugin.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <exception>
#include <span>
#include <string>
#include <vector>

namespace {

const SinewHost* host = nullptr;

struct Settings {
    bool enabled = false;
    bool follow_camera = true;
    float target[3] = {0.0F, 1.6F, 2.0F};
    char joint[256] = "";
    float weight = 1;
    float limit = 70; ///< Degrees.
} settings;

constexpr float neck_share = 0.35F; ///< Of the turn. A head that turns alone wrings the skin under the jaw.
constexpr float nod_share = 0.6F;   ///< Of the limit: a head turns further sideways than up or down.
constexpr float fade_from = 2.3F;   ///< Radians to the side. Behind this the turn fades, so that it never flips sides.

/// The scene's nodes, and their transforms in the pose that is being changed.
struct Body {
    std::vector<SinewNode> nodes;
    std::span<SinewTransform> locals{};
};

std::vector<SinewNode> read_nodes(SinewJob* job) {
    std::vector<SinewNode> nodes(host->count(job, SINEW_NODES, SINEW_NONE), {sizeof(SinewNode)});
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        host->get_node(job, static_cast<SinewIndex>(i), &nodes[i]);
    }
    return nodes;
}

std::string lowered(std::string name) {
    for (char& c : name) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return name;
}

/// The joint that `settings` names, or else the first called a head. A joint of a skin beats a rig's control.
/// Where there is none, the last joint of the neck carries the head.
SinewIndex find_head(SinewJob* job, const std::vector<SinewNode>& nodes) {
    std::vector<bool> is_joint(nodes.size());
    for (SinewIndex i = 0; i < host->count(job, SINEW_SKINS, SINEW_NONE); ++i) {
        SinewSkin skin{sizeof skin};
        host->get_skin(job, i, &skin);
        for (const SinewIndex joint : std::span(skin.joints, skin.joint_count)) {
            is_joint[joint] = true;
        }
    }
    SinewIndex best = SINEW_NONE;
    SinewIndex last_neck = SINEW_NONE;
    int best_score = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::string name = lowered(nodes[i].name);
        const bool fits = settings.joint[0] != '\0' ? std::string_view(settings.joint) == nodes[i].name
                                                    : name.find("head") != std::string::npos;
        const int score = fits ? 1 + int(name.ends_with("head")) + 2 * int(is_joint[i]) : 0;
        if (score > best_score) {
            best = static_cast<SinewIndex>(i);
            best_score = score;
        }
        if (is_joint[i] && name.find("neck") != std::string::npos) {
            last_neck = static_cast<SinewIndex>(i);
        }
    }
    return best == SINEW_NONE && settings.joint[0] == '\0' ? last_neck : best;
}

glm::vec3 vector_of(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

glm::quat rotation_of(const SinewTransform& local) {
    return {local.rotation[3], local.rotation[0], local.rotation[1], local.rotation[2]};
}

glm::mat4 model_of(const Body& body, SinewIndex node, bool in_default_pose) {
    glm::mat4 model(1.0F);
    for (; node != SINEW_NONE; node = body.nodes[node].parent) {
        const SinewTransform& local = in_default_pose ? body.nodes[node].local : body.locals[node];
        glm::mat4 step = glm::mat4_cast(rotation_of(local));
        for (int axis = 0; axis < 3; ++axis) {
            step[axis] *= local.scale[axis];
        }
        step[3] = glm::vec4(vector_of(local.translation), 1);
        model = step * model;
    }
    return model;
}

/// Where a joint's left, up and forward point now, given that the default pose faces +Z.
glm::mat3 facing(const Body& body, SinewIndex joint) {
    const glm::mat3 moved =
        glm::mat3(model_of(body, joint, false)) * glm::inverse(glm::mat3(model_of(body, joint, true)));
    const glm::vec3 forward = glm::normalize(moved[2]);
    const glm::vec3 left = glm::normalize(glm::cross(moved[1], forward));
    return {left, glm::cross(forward, left), forward};
}

/// The turn to the left and the tilt upwards, in radians, that take +Z to `direction`.
glm::vec2 angles_to(const glm::vec3& direction) {
    return {std::atan2(direction.x, direction.z), std::atan2(direction.y, std::hypot(direction.x, direction.z))};
}

/// Tilts, then turns, which keeps the eyes level.
glm::mat3 turn_by(const glm::vec2& angles) {
    return glm::mat3_cast(glm::angleAxis(angles.x, glm::vec3(0, 1, 0)) * glm::angleAxis(angles.y, glm::vec3(-1, 0, 0)));
}

/// Turns a joint by `share` of the way to the orientation `wanted`.
void turn_joint(Body& body, SinewIndex joint, const glm::mat3& wanted, float share) {
    const glm::mat3 parent(model_of(body, body.nodes[joint].parent, false));
    const glm::mat3 turn = glm::inverse(parent) * wanted * glm::transpose(facing(body, joint)) * parent;
    const glm::quat part = glm::slerp(glm::quat(1, 0, 0, 0), glm::normalize(glm::quat_cast(turn)), share);
    const glm::quat rotation = glm::normalize(part * rotation_of(body.locals[joint]));
    if (std::isfinite(glm::dot(rotation, rotation))) { // A joint that is scaled to nothing faces nowhere.
        for (int i = 0; i < 4; ++i) {
            body.locals[joint].rotation[i] = glm::vec4(rotation.x, rotation.y, rotation.z, rotation.w)[i];
        }
    }
}

bool look_at(SinewJob* job, Body& body, const glm::vec3& target) {
    const SinewIndex head = find_head(job, body.nodes);
    if (head == SINEW_NONE) {
        return host->fail(job, settings.joint[0] != '\0'
                                   ? ("there is no joint \"" + std::string(settings.joint) + '"').c_str()
                                   : "no joint is called a head; name one in look-at.joint");
    }
    const glm::mat3 before = facing(body, head);
    const glm::vec2 angles = angles_to(glm::transpose(before) * (target - glm::vec3(model_of(body, head, false)[3])));
    const glm::vec2 limit = glm::radians(settings.limit) * glm::vec2(1, nod_share);
    const float fade = 1 - glm::smoothstep(fade_from, glm::pi<float>(), std::abs(angles.x));
    const glm::mat3 wanted = before * turn_by(settings.weight * fade * glm::clamp(angles, -limit, limit));

    const SinewIndex neck = body.nodes[head].parent;
    if (neck != SINEW_NONE && lowered(body.nodes[neck].name).find("neck") != std::string::npos) {
        turn_joint(body, neck, wanted * glm::transpose(before) * facing(body, neck), neck_share);
    }
    turn_joint(body, head, wanted, 1);
    return true;
}

bool adjust_frame(void* /*context*/, SinewJob* job, SinewPose* pose) try {
    if (!settings.enabled) {
        return true;
    }
    Body body{read_nodes(job), {pose->locals, pose->node_count}};
    return look_at(job, body, vector_of(settings.follow_camera ? pose->camera : settings.target));
} catch (const std::exception& error) {
    return host->fail(job, error.what());
}

bool turn_default_pose(void* /*context*/, SinewJob* job) try {
    Body body{read_nodes(job)};
    std::vector<SinewTransform> locals(body.nodes.size());
    std::ranges::transform(body.nodes, locals.begin(), &SinewNode::local);
    body.locals = locals;
    look_at(job, body, vector_of(settings.target));
    for (SinewIndex i = 0; i < std::ssize(locals); ++i) {
        SinewNode node{sizeof node};
        host->get_node(job, i, &node);
        node.local = locals[i];
        host->set_node(job, i, &node);
    }
    return true;
} catch (const std::exception& error) {
    return host->fail(job, error.what());
}

} // namespace

const SinewPluginInfo* GetInfo() {
    static const SinewPluginInfo info{sizeof info,
                                      SINEW_PLUGIN_MAGIC,
                                      SINEW_PLUGIN_INTERFACE,
                                      "look-at",
                                      "Sinew",
                                      SINEW_VERSION,
                                      "Turns the head towards the camera or a point"};
    return &info;
}

const char* Init() {
    return nullptr;
}

const char* Setup(const SinewHost* given, const SinewWindow* /*window*/) {
    host = given;
    constexpr uint32_t size = sizeof(SinewVariable);
    const SinewVariable variables[] = {
        {size, "enabled", "Look at", "Turns the head in each frame", SINEW_BOOL, &settings.enabled},
        {size, "follow-camera", "Follow the camera", "Looks at the camera in each frame, and not at the target",
         SINEW_BOOL, &settings.follow_camera},
        {size, "target", "Target", "The point to look at, in the scene's space", SINEW_VECTOR, settings.target, -1000,
         1000},
        {size, "joint", "Joint", "The head's name; found by itself where this is empty", SINEW_TEXT, settings.joint, 0,
         sizeof settings.joint - 1},
        {size, "weight", "Weight", "How much of the turn is made", SINEW_FLOAT, &settings.weight, 0, 1},
        {size, "limit", "Limit", "The widest turn to the side, in degrees", SINEW_FLOAT, &settings.limit, 0, 120}};
    for (const SinewVariable& variable : variables) {
        host->add_variable(host, &variable);
    }
    const SinewPoseHook hook{sizeof hook, nullptr, adjust_frame};
    const SinewAction action{sizeof action,
                             "turn-head",
                             "Turn the head to the target",
                             "Turns the head in the default pose; clips keep their keys",
                             nullptr,
                             turn_default_pose};
    host->add_pose_hook(host, &hook);
    host->add_action(host, &action);
    return nullptr;
}

void Exit() {}
