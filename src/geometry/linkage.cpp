#include "geometry/linkage.h"

#include <glm/matrix.hpp>
#include <vector>

namespace sinew {
namespace {

/// Times a vector, it gives the cross product of `v` with that.
glm::mat3 crossing(const glm::vec3& v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

/// The normal equations for a small turn and shift of a link about its joint, with all that hangs from it.
struct Equations {
    glm::mat3 inertia{0.0F};
    glm::mat3 coupling{0.0F};
    glm::mat3 mass{0.0F};
    glm::vec3 torque{0.0F};
    glm::vec3 force{0.0F};

    explicit Equations(const Link& link) {
        const glm::mat3 turn = glm::mat3_cast(link.turn);
        const glm::mat3 spread = turn * glm::mat3(link.shape) * glm::transpose(turn);
        const glm::vec3 lever = turn * glm::vec3(link.shape[3]);
        const glm::mat3 pull = glm::mat3(link.pull) * glm::transpose(turn);
        const float weight = link.shape[3][3];
        inertia = glm::mat3(trace(spread)) - spread;
        coupling = crossing(lever);
        mass = glm::mat3(weight);
        torque = glm::vec3(pull[1][2] - pull[2][1], pull[2][0] - pull[0][2], pull[0][1] - pull[1][0]) -
                 glm::cross(lever, link.position);
        force = glm::vec3(link.pull[3]) - weight * link.position - lever;
    }

    /// Lets the link turn freely. `coupling` and `torque` then give that turn from the shift.
    void free_turn() {
        const glm::mat3 ease = glm::inverse(inertia);
        const glm::mat3 back = glm::transpose(coupling);
        coupling = ease * coupling;
        torque = ease * torque;
        mass -= back * coupling;
        force -= back * torque;
    }

    /// A freely turning child acts as a point at `arm`. Its tension stiffens the turn, which keeps a step from
    /// overshooting where a goal is out of reach.
    void carry(const Equations& child, const glm::vec3& arm) {
        const glm::mat3 lever = crossing(arm);
        inertia += glm::mat3(glm::length(arm) * glm::length(child.force)) - lever * child.mass * lever;
        coupling += lever * child.mass;
        mass += child.mass;
        torque += glm::cross(arm, child.force);
        force += child.force;
    }
};

void join_up(std::span<Link> links) {
    for (Link& link : links.subspan(1)) {
        link.position = links[link.parent].position + links[link.parent].turn * link.offset;
    }
}

} // namespace

void relax(std::span<Link> links, int steps) {
    std::vector<glm::vec3> shifts(links.size());
    std::vector<glm::vec3> turns(links.size());
    join_up(links);
    for (int step = 0; step < steps; ++step) {
        std::vector<Equations> all(links.begin(), links.end());
        const auto arm = [&](std::size_t i) { return links[i].position - links[links[i].parent].position; };
        for (std::size_t i = links.size() - 1; i > 0; --i) {
            all[i].free_turn();
            all[links[i].parent].carry(all[i], arm(i));
        }
        all[0].free_turn();
        for (std::size_t i = 0; i < links.size(); ++i) {
            const std::ptrdiff_t parent = links[i].parent;
            shifts[i] =
                i == 0 ? glm::inverse(all[0].mass) * all[0].force : shifts[parent] + glm::cross(turns[parent], arm(i));
            turns[i] = all[i].torque - all[i].coupling * shifts[i];
            links[i].turn = glm::normalize(turn_by(turns[i]) * links[i].turn);
        }
        links[0].position += shifts[0];
        join_up(links);
    }
}

} // namespace sinew
