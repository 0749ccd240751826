#include "template.h"

#include "curve.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <sinew/animation.h>
#include <sinew/rig.h>

#include <algorithm>
#include <locale>
#include <sstream>

namespace sinew::fitting {
namespace {

struct TemplateFile {
    std::string_view name;
    std::string_view text;
};

constexpr std::array template_files{
#include "fitting_templates.inc"
};

constexpr std::size_t most_template_joints = 1024;

std::string on_the_right(const std::string& name) {
    return name.starts_with("Left") ? "Right" + name.substr(4) : name;
}

/// Y runs along the bone. Z points ahead, or to the belly along a level spine, and carries on down a limb untwisted.
void choose_axes(Template& shape) {
    for (TemplateJoint& joint : shape.joints) {
        const TemplateJoint* parent = joint.parent == none ? nullptr : &shape.joints[joint.parent];
        if (joint.aim == none) {
            joint.axes = parent != nullptr ? parent->axes : joint.axes;
            continue;
        }
        const glm::vec3 along = glm::normalize(shape.rest(joint.aim) - joint.rest);
        if (parent != nullptr && &shape.joints[parent->aim] == &joint) {
            joint.axes = swing(parent->axes * glm::vec3(0, 1, 0), along) * parent->axes;
        } else {
            const bool level = joint.twin == none && std::abs(along.z) > std::abs(along.y);
            const glm::vec3 across =
                glm::normalize(glm::cross(along, level ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, 1)));
            joint.axes = glm::quat_cast(glm::mat3(across, along, glm::cross(across, along)));
        }
    }
}

Template read_template(const TemplateFile& file) {
    constexpr float file_height = 100;
    Template shape{.name = std::string(file.name)};
    std::istringstream lines{std::string(file.text)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        words.imbue(std::locale::classic());
        std::string name;
        std::string parent;
        glm::vec3 rest(0.0F);
        if (line.starts_with('#') || !(words >> name >> parent >> rest.x >> rest.y >> rest.z)) {
            continue;
        }
        shape.joints.push_back({.name = name,
                                .parent = shape.find(parent),
                                .rest = rest / file_height,
                                .deforms = !name.ends_with("_End")});
    }
    for (const TemplateJoint& left : std::vector(shape.joints)) {
        if (left.name.starts_with("Left")) {
            shape.joints.push_back({.name = on_the_right(left.name),
                                    .parent = shape.find(on_the_right(shape.joints[left.parent].name)),
                                    .rest = mirrored(left.rest),
                                    .deforms = left.deforms});
        }
    }
    find_anatomy(shape);
    choose_axes(shape);
    return shape;
}

/// Scales the joints to a height of 1 and centres them. They stand on Y = 0 where they are just above it.
void normalise(Template& shape) {
    constexpr float ankle_height = 0.2F; // Of the height, at most.
    Bounds box;
    std::vector<float> xs;
    for (const TemplateJoint& joint : shape.joints) {
        box.add(joint.rest);
        xs.push_back(joint.rest.x);
    }
    std::sort(xs.begin(), xs.end());
    const float midline = xs[xs.size() / 2];
    const float floor = box.min.y > 0 && box.min.y < ankle_height * box.max.y ? 0 : box.min.y;
    const float height = box.max.y - floor;
    if (!std::isnormal(height) || !(height > 1e-3F * glm::length(box.size()))) {
        fail(ErrorKind::bad_argument, "the template's skeleton has no height; it must stand upright, along +Y");
    }
    for (TemplateJoint& joint : shape.joints) {
        joint.rest = (joint.rest - glm::vec3(midline, floor, box.centre().z)) / height;
    }
}

} // namespace

Index Template::find(std::string_view joint) const {
    const auto found = std::find_if(joints.begin(), joints.end(), [&](const auto& j) { return j.name == joint; });
    return found == joints.end() ? none : static_cast<Index>(found - joints.begin());
}

std::vector<float> Template::distances(const Chain& chain) const {
    constexpr float least_bone = 1e-5F; // So that shares of a chain are always defined.
    std::vector<float> result(chain.size(), 0.0F);
    for (std::size_t i = 1; i < chain.size(); ++i) {
        result[i] = result[i - 1] + std::max(glm::distance(rest(chain[i - 1]), rest(chain[i])), least_bone);
    }
    return result;
}

std::vector<Template> builtin_templates() {
    std::vector<Template> shapes;
    shapes.reserve(template_files.size());
    for (const TemplateFile& file : template_files) {
        shapes.push_back(read_template(file));
    }
    return shapes;
}

Template template_from(const Scene& skeleton) {
    const std::vector<Index> deforming = joint_nodes(skeleton);
    if (deforming.size() < 2) {
        fail(ErrorKind::bad_argument, "the template has no skeleton");
    }
    if (deforming.size() > most_template_joints) {
        fail(ErrorKind::limit, "the template has {} joints, and the limit is {}", deforming.size(),
             most_template_joints);
    }
    const std::vector<Affine> model = local_to_model(skeleton, bind_pose(skeleton));
    std::vector<bool> deforms(skeleton.nodes.size(), false);
    for (const Index node : deforming) {
        deforms[node] = true;
    }
    Template shape;
    std::vector<Index> joint_above(skeleton.nodes.size(), none); // The node's own, or its nearest ancestor's.
    for (std::size_t i = 0; i < skeleton.nodes.size(); ++i) {
        const Node& node = skeleton.nodes[i];
        const Index parent = node.parent == none ? none : joint_above[node.parent];
        joint_above[i] = parent;
        const bool is_end = parent != none && deforms[node.parent] && node.mesh == none &&
                            shape.joints.size() < 2 * most_template_joints;
        if (deforms[i] || is_end) {
            joint_above[i] = static_cast<Index>(shape.joints.size());
            const bool named = !node.name.empty() && shape.find(node.name) == none;
            shape.joints.push_back({.name = named ? node.name : fmt::format("{}_{}", node.name, i),
                                    .parent = parent,
                                    .rest = translation(model[i]),
                                    .axes = to_transform(to_matrix(model[i])).rotation,
                                    .deforms = deforms[i]});
        }
    }
    normalise(shape);
    find_anatomy(shape);
    return shape;
}

} // namespace sinew::fitting

std::vector<std::string> sinew::rig_templates() {
    std::vector<std::string> names;
    names.reserve(fitting::template_files.size());
    for (const fitting::TemplateFile& file : fitting::template_files) {
        names.emplace_back(file.name);
    }
    return names;
}
