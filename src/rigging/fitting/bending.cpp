// A fit is tried as a rigger would try it: each joint is bent in turn, to see what tears and what stays behind.
#include "fit.h"
#include "platform/fail.h"

#include <fmt/ranges.h>

#include <utility>

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float angle = 45 * degree;          // By which each joint is bent.
    float slack = 0.01F;                // Of the size. An edge is torn where it doubles and grows by this too.
    float halving = 0.1F;               // The torn share of a chain's flesh that halves its confidence,
    float doubtful = 0.15F;             // and the share that is doubted.
    float faintest = 0.05F;             // A joint with no stronger weight moves nothing,
    float idle = 0.4F;                  // and leaves its limb this share of its confidence.
    std::size_t most_triangles = 40000; // Of a primitive. Of more, a sample is taken.
} trial;

/// What bending one joint does.
struct Bend {
    float moved = 0;     ///< The area that goes with it.
    float torn = 0;      ///< The area that tears.
    float strongest = 0; ///< Of its own weights.
};

class Bender {
public:
    Bender(const Scene& scene, const Body& body)
        : body_(body), bends_(body.skeleton.joints.size()), shares_(bends_.size(), glm::vec3(0)) {
        for (const Index node : scene.skins[0].joints) {
            joint_of_slot_.push_back(node < std::ssize(body.skeleton.joint_of_node) ? body.skeleton.joint_of_node[node]
                                                                                    : none);
        }
        for (const Mesh& mesh : scene.meshes) {
            for (const Primitive& primitive : mesh.primitives) {
                add(primitive);
            }
        }
    }

    [[nodiscard]] const Bend& operator[](Index joint) const { return bends_[joint]; }

private:
    void add(const Primitive& primitive) {
        for (const Influences& influence : primitive.influences) {
            for (int k = 0; k < 4; ++k) {
                if (const Index joint = joint_of_slot_[influence.joints[k]]; joint != none) {
                    bends_[joint].strongest = std::max(bends_[joint].strongest, influence.weights[k]);
                }
            }
        }
        const bool bound = primitive.topology == Topology::triangles && !primitive.influences.empty();
        const std::size_t count = bound ? primitive.indices.size() / 3 : 0;
        const std::size_t stride = count / trial.most_triangles + 1;
        for (std::size_t i = 0; i < count; i += stride) {
            std::array<glm::vec3, 3> corners{};
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t vertex = primitive.indices[3 * i + corner];
                corners[corner] = primitive.positions[vertex] - body_.stage.translation;
                share_out(primitive.influences[vertex], corner);
            }
            bend(corners, static_cast<float>(stride));
        }
    }

    /// A joint's share of a corner is its own weight and that of all below it.
    void share_out(const Influences& influence, int corner) {
        for (int k = 0; k < 4 && influence.weights[k] > 0; ++k) {
            for (Index joint = joint_of_slot_[influence.joints[k]]; joint != none;
                 joint = body_.skeleton[joint].parent) {
                if (shares_[joint] == glm::vec3(0)) {
                    touched_.push_back(joint);
                }
                shares_[joint][corner] += influence.weights[k];
            }
        }
    }

    /// An edge grows by the difference of its ends' shares, times the arc that the bend gives it.
    void bend(const std::array<glm::vec3, 3>& corners, float stands_for) {
        const float area = stands_for * glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        for (const Index joint : touched_) {
            const glm::vec3 shares = std::exchange(shares_[joint], glm::vec3(0));
            const float arc = trial.angle * glm::distance(corners[0], body_.skeleton.at(joint));
            const auto tears = [&](int a, int b) {
                return std::abs(shares[a] - shares[b]) * arc >
                       glm::distance(corners[a], corners[b]) + trial.slack * body_.size;
            };
            bends_[joint].moved += area * (shares.x + shares.y + shares.z) / 3;
            bends_[joint].torn += tears(0, 1) || tears(1, 2) || tears(2, 0) ? area : 0;
        }
        touched_.clear();
    }

    const Body& body_;
    std::vector<Bend> bends_;
    std::vector<glm::vec3> shares_;
    Joints touched_;
    Joints joint_of_slot_;
};

} // namespace

void try_bending(const Scene& scene, const Body& body, RigReport& report) {
    const Bender bends(scene, body);
    std::vector<std::string> tearing;
    std::vector<std::string> idle;
    for (std::size_t i = 1; i < body.chains.size(); ++i) {
        const Chain& chain = body.chains[i];
        const bool is_limb = chain.kind >= ChainKind::leg && chain.kind <= ChainKind::wing;
        if (!is_limb && chain.kind > ChainKind::head) { // An ear, a fin or a stub of a tail never bends so far.
            continue;
        }
        float torn = 0;
        for (const Index joint : chain.joints) {
            torn = std::max(torn, joint == chain.limb.girdle ? 0 : bends[joint].torn);
        }
        const float share = torn > 0 ? std::min(torn / bends[chain.joints[0]].moved, 1.0F) : 0;
        const Index hinge = chain.limb.lower != none ? chain.limb.lower : chain.joints.back();
        const bool rigid = chain.limb.upper != none && bends[hinge].strongest < trial.faintest;
        report.chains[i].confidence *= std::exp2(-share / trial.halving) * (rigid ? trial.idle : 1);
        report.chains[i].doubted |= rigid || share > trial.doubtful;
        if (rigid) {
            idle.push_back(body.skeleton[hinge].name);
        } else if (share > trial.doubtful) {
            tearing.push_back(describe(body, chain));
        }
    }
    if (!tearing.empty()) {
        warn(report.warnings, WarningKind::unsure,
             "unsure of the {}: bending tears the skin there; markers for its joints, or --attach, settle it",
             fmt::join(tearing, " and the "));
    }
    if (!idle.empty()) {
        warn(report.warnings, WarningKind::unsure,
             "unsure of {}: no part of the mesh follows that joint; a marker for it settles it",
             fmt::join(idle, " and "));
    }
}

} // namespace sinew::rigging::fitting
