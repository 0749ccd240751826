// A scene's surface as the tools see it: its pieces, and the places that stretch when it moves.
#pragma once

#include <sinew/corrections.h>

#include <map>

namespace sinew::viewer {

struct SurveyedPiece {
    std::string name{};     ///< Of its object.
    Index node = none;      ///< That object.
    std::size_t vertex = 0; ///< One of its own. Rigging and binding keep the order of vertices.
    glm::vec3 place{0.0F};  ///< On its surface, in the bind pose.
    float area = 0;
    std::map<Index, float> pulls{}; ///< For each joint, its share of the piece's weight.
};

struct Stretch {
    std::uint32_t point = 0;
    std::array<Index, 2> joints{none, none}; ///< Those that pull it apart. They may be the same.
    float factor = 0;
};

struct Survey : WeldedSurface {
    float size = 0;                       ///< The diagonal of its box.
    std::vector<std::size_t> vertex_of{}; ///< For each point, one of its vertices.
    std::vector<Index> leading_joints{};  ///< For each point, the node that pulls it most, or `none`.
    std::vector<SurveyedPiece> pieces{};
    std::vector<Stretch> stretches{}; ///< The worst few in the test pose and the latest clips, the worst first.
};

/// `bends` are those of `test_bends`.
[[nodiscard]] Survey survey_of(const Scene& scene, std::span<const glm::vec3> bends);

/// Where the survey's points lie for these transforms of the nodes. Morph targets are left out.
[[nodiscard]] std::vector<glm::vec3> posed_points(const Scene& scene, const Survey& survey,
                                                  std::span<const Affine> model);

} // namespace sinew::viewer
