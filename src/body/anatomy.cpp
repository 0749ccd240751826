// The public view of a body.
#include "body/body.h"

namespace sinew {

std::vector<JointChain> anatomy(const Character& character) {
    const Body& body = character.body();
    std::vector<JointChain> chains;
    for (const Chain& chain : body.chains) {
        chains.push_back({chain.kind,
                          chain.side,
                          chain.twin,
                          chain.anchor == none ? none : body.skeleton[chain.anchor].node,
                          {},
                          thickness(body, chain)});
        for (const Index joint : chain.joints) {
            chains.back().joints.push_back(body.skeleton[joint].node);
        }
    }
    return chains;
}

std::string_view to_string(ChainKind kind) {
    constexpr std::array<std::string_view, 13> names{"trunk", "neck", "head", "jaw", "eye",    "ear",  "tail",
                                                     "leg",   "arm",  "wing", "fin", "finger", "loose"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(BodySide side) {
    return side == BodySide::middle ? "middle" : (side == BodySide::left ? "left" : "right");
}

} // namespace sinew
