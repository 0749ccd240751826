// The joints of one revision in its bind pose, as the user drags and places them.
#pragma once

#include "document.h"

namespace sinew::viewer {

struct Handle {
    std::string name{};
    Index node = none;
    glm::vec3 position{0.0F};
    Index parent = none; ///< These two are handles.
    Index twin = none;
    Index chain = none;
    bool pinned = false; ///< By a marker.
    bool moved = false;  ///< Since `take_moved`.
};

struct HandleChain {
    std::string name{};
    std::vector<Index> handles{}; ///< Parents first.
    bool doubted = false;
    bool backbone = false; ///< The trunk, the neck or the head, which every body keeps.
};

class JointEditor {
public:
    JointEditor() = default;
    /// The revision must have its measures.
    explicit JointEditor(const Revision& revision);

    [[nodiscard]] const std::vector<Handle>& handles() const { return handles_; }
    [[nodiscard]] const std::vector<HandleChain>& chains() const { return chains_; }

    /// The chains that have joints: the backbone, what hangs from it, and what hangs from that, each by name. Neither a
    /// doubt nor a new fit changes the order.
    [[nodiscard]] std::vector<Index> listed_chains() const;

    /// The handle of that name, or `none`.
    [[nodiscard]] Index find(std::string_view name) const;

    /// How far a place lies to the left of the plane between the body's sides, and its image in that plane.
    [[nodiscard]] float leftward(const glm::vec3& place) const { return glm::dot(place, left_) - midline_; }
    [[nodiscard]] glm::vec3 image_of(const glm::vec3& place) const { return place - 2 * leftward(place) * left_; }

    /// False where the joint's limb and its twin end in different places, as in a stride, and must not be mirrored.
    [[nodiscard]] bool posed_alike(Index handle) const;

    /// Moves a joint, and with `branch` all below it. Where `mirrored`, twins move as its image, and the backbone
    /// keeps its distance from the midline.
    void move(Index handle, glm::vec3 offset, bool branch, bool mirrored);

    /// Puts a joint at `place`. Where `mirrored`, its twin goes to the image, and the backbone onto the midline.
    void put(Index handle, const glm::vec3& place, bool mirrored);

    [[nodiscard]] std::vector<Handle> take_moved();

private:
    void add_handles(const Revision& revision, std::vector<Index>& handle_of);
    void read_fitting(const RigReport& fitting);
    void read_anatomy(std::span<const JointChain> chains, std::span<const Index> handle_of);

    std::vector<Handle> handles_;
    std::vector<HandleChain> chains_;
    glm::vec3 left_{1, 0, 0};
    float midline_ = 0;
};

} // namespace sinew::viewer
