// Changing how the skeleton is fitted. Each action is one step of the history. Places are in the bind pose of the
// current revision.
#pragma once

#include "picking.h"
#include "session.h"

namespace sinew::viewer {

/// Fits a skeleton in place of any that the model has, and shows it for correcting. Its clips move to the new one.
void rig_model(Session& session);

/// Each of these forgets the markers and the deleted chains, which were for another reading of the body. An empty name
/// takes the template that fits best, and one with an extension is a file.
void choose_template(Session& session, const std::string& name);
void turn_model(Session& session, const glm::vec3& up, const glm::vec3& front);

/// The file whose skeleton is fitted, or empty.
[[nodiscard]] std::filesystem::path template_file(const Revision& revision);

/// Takes what a marker file holds in place of the edits so far.
void use_markers(Session& session, RigOptions markers);

void set_height(Session& session, std::optional<float> metres);

/// Says what the picked pieces are.
void use_pieces_as(Session& session, PieceUse use);

/// Makes an edit of what has moved in `Session::joints`: each joint gets a marker. A skeleton that came with the
/// file keeps its weights.
void keep_moved_joints(Session& session);

/// Ends a drag that was seen along `view`. A joint that has left the body in depth goes back to its middle.
void drop_joint(Session& session, Index handle, const glm::vec3& view, bool branch);

/// Puts a joint in the middle of the limb that the ray meets. Returns whether it meets any.
bool place_joint(Session& session, Index handle, const Ray& ray);

/// The chain's joints are then found again.
void unpin_chain(Session& session, Index chain);

/// The kinds of chain that can be drawn.
inline constexpr std::array drawn_kinds{ChainKind::tail, ChainKind::wing, ChainKind::leg, ChainKind::arm,
                                        ChainKind::fin,  ChainKind::ear,  ChainKind::jaw, ChainKind::loose};

/// These three do the same on the other side while `Tools::mirrored` is set. They need a built-in template.
void draw_chain(Session& session, ChainKind kind, const Inside& root, const Inside& tip);
void delete_chain(Session& session, Index chain);
void change_chain(Session& session, Index chain, ChainKind kind);

} // namespace sinew::viewer
