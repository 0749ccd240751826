// Telling a limb's own flesh from what only lies near it.
#pragma once

#include "rigging/weights/bones.h"

namespace sinew::rigging::weights {

/// The body in a few large parts, each known by its first joint: the trunk, the head, the halves of an arm or a leg,
/// and each tail, wing or fin.
class Sections {
public:
    explicit Sections(const Body& body) : body_(body), of_(body.skeleton.joints.size(), body.pelvis()) {
        for (const Index joint : body.skeleton.order) {
            const Chain& own = chain(joint);
            const Index parent = body.skeleton[joint].parent;
            const bool major =
                own.kind == ChainKind::head || (own.kind >= ChainKind::tail && own.kind <= ChainKind::fin);
            if (major && (joint == own.joints[0] || joint == own.limb.lower)) {
                of_[joint] = joint;
            } else if (own.kind != ChainKind::trunk && parent != none) {
                of_[joint] = of_[parent];
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return of_.size(); }
    [[nodiscard]] Index operator[](Index joint) const { return of_[joint]; }
    [[nodiscard]] const Chain& chain(Index joint) const { return body_.chains[std::max(body_.chain_of[joint], 0)]; }

    /// Whether their flesh may well meet. That of two legs does, in a long skirt.
    [[nodiscard]] bool are_kin(Index a, Index b) const {
        return a == b || above(a) == b || above(b) == a ||
               (chain(a).kind == ChainKind::leg && chain(a).twin == body_.chain_of[b]);
    }

    /// With its hand.
    [[nodiscard]] bool is_forearm(Index section) const {
        return chain(section).kind == ChainKind::arm && chain(section).limb.lower == section;
    }

private:
    [[nodiscard]] Index above(Index section) const {
        const Index parent = body_.skeleton[section].parent;
        return parent == none ? none : of_[parent];
    }

    const Body& body_;
    Joints of_;
};

/// The vertices that are not their sections' own. `axial` says for each piece whether it holds the trunk or the head.
[[nodiscard]] std::vector<std::uint32_t> find_strays(const Surface& surface, const Sections& sections,
                                                     std::span<const Index> section_at, const std::vector<bool>& axial);

} // namespace sinew::rigging::weights
