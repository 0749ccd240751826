// Fast winding numbers (Barill et al. 2018) of a surface of discs that bends.
#pragma once

#include <sinew/scene.h>

#include <span>

namespace sinew::quality {

/// A piece of surface.
struct Disc {
    glm::vec3 centre{0.0F};
    glm::vec3 area{0.0F}; ///< Along the normal.
};

/// A hierarchy of discs, in which a far branch counts as one disc. It is built once, and fitted to each pose.
class WindingTree {
public:
    /// So many points are asked about at once.
    static constexpr std::size_t lanes = 8;

    WindingTree() = default;

    /// One centre and one group a disc. `softness` is the square of a disc's radius.
    WindingTree(std::span<const glm::vec3> centres, std::span<const Index> groups, float softness);

    /// The discs, such that each group is one run and neighbours lie close.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

    /// Takes the discs of a pose, in `order`.
    void fit(std::vector<Disc> discs);

    /// The winding number at each of 1 to `lanes` points, without its sign and without the discs of one group. No disc
    /// is left out for `none`. It is the quicker the closer the points lie.
    [[nodiscard]] std::array<float, lanes> windings(std::span<const glm::vec3> points, Index without) const;

private:
    struct Branch {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        std::uint32_t after = 0; ///< The first branch that is not below it. Those that are follow it directly.
        Index group = none;
        Disc whole{};
        Bounds box{};
    };

    void split(std::span<const glm::vec3> centres, std::uint32_t begin, std::uint32_t end, Index group);

    std::vector<std::uint32_t> order_;
    std::vector<Branch> branches_;
    std::vector<Disc> discs_;
    float softness_ = 0;
};

} // namespace sinew::quality
