// A scene on its way through `finish`, with what the steps have to tell each other.
#pragma once

#include "body/body.h"

#include <sinew/character.h>

#include <optional>

namespace sinew::finishing {

class Workpiece {
public:
    explicit Workpiece(const Character& original);

    /// The scene's body. It goes along when the scene is moved, sized or posed, and is read again only after `changed`
    /// or `arrange`, which end the life of the last one.
    [[nodiscard]] const Body& body();
    void changed();
    void set_body(Body body) { body_ = std::move(body); }

    /// Records that the whole scene was scaled evenly, turned and moved.
    void placed(const Transform& change);

    /// As `finishing::arrange`, and keeps `places` and `root` true, and each clip as long as it was.
    std::vector<Index> arrange(std::vector<bool> dropped = {});

    Scene scene;
    Warnings warnings;
    std::vector<Index> places; ///< Where each of the original's nodes is now, or `none`.
    Index root = none;         ///< The joint on the floor, once `add_root` has run.
    bool keeps_pose = false;   ///< Whether it was asked for a rest pose that it could not take.
    glm::mat4 placing{1};      ///< The turn, the size and the shift that the whole scene was asked to get.
    std::vector<bool> layers;  ///< For each clip, whether it leaves the body to a rest pose that has changed.

private:
    const Character* original_; ///< Null once its body is not the scene's.
    std::optional<Body> body_;
};

} // namespace sinew::finishing
