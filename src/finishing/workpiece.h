// A scene on its way through `finish`, with what the steps have to tell each other.
#pragma once

#include "body/body.h"

#include <optional>

namespace sinew::finishing {

class Workpiece {
public:
    explicit Workpiece(const Scene& original);

    /// The scene's body. It is read again after `changed` or `arrange`, which end the life of the last one.
    [[nodiscard]] const Body& body();
    void changed() { body_.reset(); }

    /// As `finishing::arrange`, and keeps `places` true.
    void arrange(std::vector<bool> dropped = {});

    Scene scene;
    Warnings warnings;
    std::vector<Index> places; ///< Where each of the original's nodes is now, or `none`.
    glm::mat4 placing{1};      ///< The turn, the size and the shift that the whole scene was asked to get.
    std::vector<bool> layers;  ///< For each clip, whether it leaves the body to a rest pose that has changed.

private:
    std::optional<Body> body_;
};

} // namespace sinew::finishing
