#include "motion/retargeting/chain_mapping.h"

#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

std::vector<glm::vec3> bone_middles(const Skeleton& skeleton, const Joints& joints, const glm::vec3& end) {
    std::vector<glm::vec3> middles;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        middles.push_back((skeleton.at(joints[i]) + (i + 1 < joints.size() ? skeleton.at(joints[i + 1]) : end)) / 2.0F);
    }
    return middles;
}

/// How far each point lies along the line from `start`, through them all, to `end`.
std::vector<float> places_along(glm::vec3 start, std::span<const glm::vec3> points, const glm::vec3& end) {
    std::vector<float> places;
    float length = 0;
    for (const glm::vec3& point : points) {
        places.push_back(length += glm::distance(start, point));
        start = point;
    }
    length += glm::distance(start, end);
    for (float& place : places) {
        place = length > 0 ? place / length : 1.0F;
    }
    return places;
}

void start_at(Run& run, Index joint) {
    run.joints.insert(run.joints.begin(), joint);
    run.places.insert(run.places.begin(), 0.0F);
}

/// A person's back is measured from the hips to the shoulders. What lies at the legs' level moves the pelvis.
Run back_of(const Body& body, bool is_source) {
    const Skeleton& skeleton = body.skeleton;
    const Frame rest = rest_frame(body);
    const glm::vec3 hips = middle(body, rest, ChainKind::leg);
    const glm::vec3 shoulders = middle(body, rest, ChainKind::arm);
    const Joints& trunk = body.trunk().joints;
    const auto fork = std::ranges::find(trunk, leg_fork(body));
    Run run{Joints(fork + 1, trunk.end())};
    run.places = places_along(hips, bone_middles(skeleton, run.joints, shoulders), shoulders);
    if (run.joints.size() > 1 &&
        skeleton.at(run.joints[0]).y < glm::mix(hips.y, shoulders.y, tuned::transfer::pelvis_level)) {
        run.places[0] = 0;
    }
    if (!is_source && !run.joints.empty()) {
        run.places.back() = 1;
    }
    start_at(run, *fork);
    if (!is_source) {
        std::for_each(trunk.begin(), fork, [&](Index joint) { start_at(run, joint); });
        run.places.back() = trunk.size() == 1 ? 0.5F : run.places.back();
    }
    return run;
}

Run neck_of(const Body& body) {
    Joints joints;
    for (const ChainKind kind : {ChainKind::neck, ChainKind::head}) {
        if (const Chain* chain = body.find(kind)) {
            joints.insert(joints.end(), chain->joints.begin(),
                          kind == ChainKind::head ? chain->joints.begin() + 1 : chain->joints.end());
        }
    }
    return joints.empty() ? Run{} : run_of(body.skeleton, joints, joints.back());
}

Run whole_backbone(const Body& body) {
    const Skeleton& skeleton = body.skeleton;
    Run run;
    std::vector<glm::vec3> middles;
    glm::vec3 start = skeleton.at(body.pelvis());
    glm::vec3 end = start;
    for (const ChainKind kind : {ChainKind::tail, ChainKind::trunk, ChainKind::neck, ChainKind::head}) {
        if (const Chain* chain = body.find(kind)) {
            const std::vector<glm::vec3> own = bone_middles(skeleton, chain->joints, skeleton.at(chain->tip));
            middles.insert(middles.end(), own.begin(), own.end());
            run.joints.insert(run.joints.end(), chain->joints.begin(), chain->joints.end());
            (kind == ChainKind::tail ? start : end) = skeleton.at(chain->tip);
        }
        if (kind == ChainKind::tail) {
            std::ranges::reverse(middles);
            std::ranges::reverse(run.joints);
        }
    }
    run.places = places_along(start, middles, end);
    return run;
}

} // namespace

Run run_of(const Skeleton& skeleton, const Joints& joints, Index tip) {
    return {joints,
            places_along(skeleton.at(joints[0]), bone_middles(skeleton, joints, skeleton.at(tip)), skeleton.at(tip))};
}

std::vector<std::array<Run, 2>> backbone_runs(const Body& source, const Body& target) {
    if (source.leg_length == 0 || target.leg_length == 0) {
        return {{whole_backbone(source), whole_backbone(target)}};
    }
    const auto trunk = [](const Body& body, bool is_source) {
        return is_biped(body) ? back_of(body, is_source) : run_of(body.skeleton, body.trunk().joints, body.trunk().tip);
    };
    std::vector<std::array<Run, 2>> runs{{trunk(source, true), trunk(target, false)},
                                         {neck_of(source), neck_of(target)}};
    start_at(runs.back()[0], source.chest());
    const Chain* from = source.find(ChainKind::tail);
    const Chain* to = target.find(ChainKind::tail);
    if (from != nullptr && to != nullptr) {
        runs.push_back(
            {run_of(source.skeleton, from->joints, from->tip), run_of(target.skeleton, to->joints, to->tip)});
    }
    return runs;
}

} // namespace sinew::retargeting
