#include "motion/face/body_face.h"

#include "body/frames.h"
#include "formats/gltf/vrm_face.h"

#include <sinew/animation.h>
#include <sinew/faces.h>

namespace sinew {

faces::FaceJoints faces::face_joints(const Scene& scene, const Body& body) {
    const Chain* head = body.find(ChainKind::head);
    if (head == nullptr) {
        return {};
    }
    const auto node = [&](ChainKind kind, BodySide side) {
        const Chain* chain = body.find(kind, side);
        return chain != nullptr ? body.skeleton[chain->joints[0]].node : none;
    };
    return {node(ChainKind::head, BodySide::middle),
            {node(ChainKind::eye, BodySide::left), node(ChainKind::eye, BodySide::right)},
            node(ChainKind::jaw, BodySide::middle),
            frame_at(body, local_to_model(scene, default_pose(scene)))[head->joints[0]].turn};
}

const faces::Face& faces::face_of(const Character& character) {
    return character.cached(
        +[](const Character& each) { return gltf::read_face(each.scene(), face_joints(each.scene(), each.body())); });
}

std::vector<Expression> expressions(const Character& character) {
    std::vector<Expression> found;
    for (const faces::FaceControl& control : faces::face_of(character)) {
        if (!control.vocabulary.empty()) {
            found.push_back({control.meaning, control.name, std::string(control.vocabulary)});
        }
    }
    return found;
}

} // namespace sinew
