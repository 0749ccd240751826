#include "faces/curves.h"

#include "animation/interpolation.h"
#include "animation/merged_times.h"
#include "faces/vocabulary.h"
#include "scene/face_channels.h"
#include "scene/keys.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace sinew::faces {
namespace {

constexpr float faintest_weight = 1e-3F; ///< A curve that stays below this shows nothing.
constexpr float turning_rate = 30;       ///< Keys a second, where a turn and a weight are not proportional.
constexpr float switching_rate = 60;     ///< Keys a second, where one expression switches itself or another.

const Track* find_track(std::span<const Track> tracks, Index node, Property property) {
    const auto found = std::ranges::find_if(
        tracks, [&](const Track& track) { return track.node == node && track.property == property; });
    return found == tracks.end() ? nullptr : &*found;
}

Track empty_keys(const MergedTimes& when, Index node = none, Property property = Property::morph_weights) {
    return {node, property, when.interpolation};
}

void add_weight(Track& keys, float time, float weight) {
    keys.times.push_back(time);
    keys.values.push_back(weight);
}

/// The gaze of a VRM Animation is its node's whole rotation.
glm::quat rest_rotation(const Node& node) {
    return is_face_channel(node) ? unturned : node.local.rotation;
}

Track channel_keys(const Track& track) {
    Track keys{none, Property::morph_weights, track.interpolation, track.times};
    for (std::size_t i = 0; i < track.values.size(); i += 3) {
        keys.values.push_back(track.values[i]);
    }
    return keys;
}

/// The mean of what each joint's turn says.
Track turn_keys(const Scene& scene, const FaceControl& control, const Clip& clip) {
    std::vector<const Track*> tracks;
    std::vector<const JointTurn*> turns;
    for (const JointTurn& turn : control.turns) {
        if (const Track* track = find_track(clip.tracks, turn.node, Property::rotation);
            track != nullptr && turn.angle > 0) {
            tracks.push_back(track);
            turns.push_back(&turn);
        }
    }
    const MergedTimes when = merged_times(tracks, tracks.size(), turning_rate);
    Track keys = empty_keys(when);
    for (const float time : when.times) {
        float sum = 0;
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            Transform local;
            sample_track(*tracks[i], time, local);
            const glm::quat turn = local.rotation * glm::conjugate(rest_rotation(scene.nodes[turns[i]->node]));
            sum += twist_angle(turn, turns[i]->axis) / turns[i]->angle;
        }
        add_weight(keys, time, std::max(0.0F, sum / static_cast<float>(tracks.size())));
    }
    return keys;
}

/// Takes the most of a control that the weights of the shapes hold out of them.
float take_weight(const FaceControl& control, std::map<Index, std::vector<float>>& weights) {
    const auto held = [&](const ShapeBind& bind) {
        return weights.contains(bind.node) ? weights[bind.node][bind.shape] / bind.weight : 0.0F;
    };
    float weight = held(control.shapes[0]);
    for (const ShapeBind& bind : control.shapes) {
        weight = control.declared ? std::min({weight, held(bind), 1.0F}) : std::max(weight, held(bind));
    }
    weight = std::isfinite(weight) ? std::max(weight, 0.0F) : 0.0F;
    for (const ShapeBind& bind : control.shapes) {
        if (weight > 0 && weights.contains(bind.node)) {
            weights[bind.node][bind.shape] -= weight * bind.weight;
        }
    }
    return control.gain > 0 ? weight / control.gain : 0.0F;
}

/// A VRM's expressions explain the shapes first, and of those the ones with the most shapes.
void read_shapes(const Face& face, const Clip& clip, const ShapeSet& shapes, std::vector<Track>& keys) {
    std::vector<const Track*> tracks;
    for (const Track& track : clip.tracks) {
        const auto first = shapes.lower_bound({track.node, 0});
        if (track.property == Property::morph_weights && first != shapes.end() && first->first == track.node) {
            tracks.push_back(&track);
        }
    }
    std::vector<std::size_t> order;
    const auto counts = [&](const ShapeBind& bind) { return shapes.contains({bind.node, bind.shape}); };
    const MergedTimes when = merged_times(tracks, face.size());
    for (std::size_t i = 0; i < face.size(); ++i) {
        if (std::ranges::any_of(face[i].shapes, counts)) {
            order.push_back(i);
            keys[i] = empty_keys(when);
        }
    }
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t i) {
        return std::tuple(face[i].declared, face[i].shapes.size(), face[i].shapes[0].weight);
    });
    std::map<Index, std::vector<float>> weights;
    for (const float time : when.times) {
        for (const Track* track : tracks) {
            std::vector<float>& now = weights[track->node];
            now.resize(value_width(*track));
            sample_track(*track, time, now);
            for (std::size_t shape = 0; shape < now.size(); ++shape) {
                now[shape] = shapes.contains({track->node, shape}) ? now[shape] : 0.0F;
            }
        }
        for (const std::size_t i : order) {
            add_weight(keys[i], time, take_weight(face[i], weights));
        }
    }
}

/// Which of `FaceControl::overrides` holds for it, or one past them.
std::size_t overridden_as(const FaceControl& control) {
    constexpr std::array<std::string_view, 5> vowels{"aa", "ih", "ou", "ee", "oh"};
    if (std::ranges::count(vowels, control.meaning) > 0) {
        return 0;
    }
    return control.meaning.starts_with("blink") ? 1 : (control.meaning.starts_with("look") ? 2 : 3);
}

/// Plays curves on a face, as VRMC_vrm's expressions.md has it.
class FacePlayer {
public:
    FacePlayer(const Scene& scene, const Face& face) : scene_(scene), face_(face) {
        for (std::size_t i = 0; i < face.size(); ++i) {
            by_name_.try_emplace(plain_shape_name(face[i].name), i);
        }
        by_name_.erase("");
    }

    /// Returns whether the face can show it.
    bool add(const FaceCurve& curve, bool mirror) {
        std::vector<ControlShare> shares =
            controls_for(face_, mirror ? mirrored_meaning(curve.meaning) : curve.meaning);
        if (const auto named = by_name_.find(plain_shape_name(curve.name, mirror));
            curve.meaning.empty() && named != by_name_.end()) {
            const FaceControl& control = face_[named->second];
            shares.assign(!curve.is_shape || control.declared || control.channel != none ? 1 : 0, {named->second});
        }
        for (const ControlShare& share : shares) {
            inputs_[share.control].emplace_back(&curve.keys, share.share);
        }
        return !shares.empty();
    }

    void key(std::vector<Track>& tracks) {
        std::vector<const Track*> sources;
        std::size_t width = 0;
        float rate = 0;
        for (const auto& [index, inputs] : inputs_) {
            const FaceControl& control = face_[index];
            for (const auto& [keys, share] : inputs) {
                sources.push_back(keys);
            }
            for (const ShapeBind& bind : control.shapes) {
                under_.try_emplace(bind.node, find_track(tracks, bind.node, Property::morph_weights));
            }
            const bool switches = control.binary || control.overrides != std::array<Override, 3>{} || control.gain != 1;
            rate = std::max({rate, switches ? switching_rate : 0.0F, control.turns.empty() ? 0.0F : turning_rate});
            width += 4 * control.turns.size() + 3;
        }
        for (const auto& [node, track] : under_) {
            sources.insert(sources.end(), track != nullptr ? 1 : 0, track);
            width += scene_.nodes[node].morph_weights.size();
        }
        when_ = merged_times(sources, width, rate);
        for (const float time : when_.times) {
            key_moment(time);
        }
        std::erase_if(tracks, [&](const Track& track) { return made_.contains({track.node, track.property}); });
        for (auto& [target, track] : made_) {
            tracks.push_back(std::move(track));
        }
    }

private:
    [[nodiscard]] std::map<std::size_t, float> weights_at(float time) const {
        std::map<std::size_t, float> weights;
        std::array<float, 4> hidden{};
        for (const auto& [index, inputs] : inputs_) {
            const FaceControl& control = face_[index];
            float& weight = weights[index];
            for (const auto& [keys, share] : inputs) {
                float value = 0;
                sample_track(*keys, time, {&value, 1});
                weight += share * std::clamp(value, 0.0F, pi / full_gaze);
            }
            weight = control.binary ? std::floor(std::min(weight, 1.0F) + 0.499F) : weight;
            for (std::size_t kind = 0; kind < control.overrides.size(); ++kind) {
                const Override rule = kind == overridden_as(control) ? Override::leave : control.overrides[kind];
                hidden[kind] +=
                    rule == Override::blend ? weight : static_cast<float>(rule == Override::block && weight > 0);
            }
        }
        for (auto& [index, weight] : weights) {
            const float share = face_[index].declared ? std::min(hidden[overridden_as(face_[index])], 1.0F) : 0.0F;
            weight *= 1 - (face_[index].binary ? std::ceil(share) : share);
        }
        return weights;
    }

    Track& made(Index node, Property property) {
        return made_.try_emplace({node, property}, empty_keys(when_, node, property)).first->second;
    }

    void key_moment(float time) {
        std::map<Index, std::vector<float>> shapes;
        std::map<Index, Transform> joints;
        for (const auto& [node, track] : under_) {
            shapes[node] = scene_.nodes[node].morph_weights;
            if (track != nullptr) {
                sample_track(*track, time, shapes[node]);
            }
        }
        for (const auto& [index, weight] : weights_at(time)) {
            const FaceControl& control = face_[index];
            for (const ShapeBind& bind : control.shapes) {
                float& value = shapes[bind.node][bind.shape];
                value = std::min(value + std::min(weight, control.most) * control.gain * bind.weight,
                                 std::max(value, 1.0F));
            }
            for (const JointTurn& turn : control.turns) {
                const Node& node = scene_.nodes[turn.node];
                Transform& local =
                    joints.try_emplace(turn.node, Transform{node.local.translation, rest_rotation(node)}).first->second;
                const glm::quat rotation = glm::angleAxis(std::min(weight, turn.most) * turn.angle, turn.axis);
                local.rotation = glm::normalize(rotation * local.rotation);
                if (turn.pivot != node.local.translation) {
                    add_key(made(turn.node, Property::translation), time,
                            turn.pivot + rotation * (node.local.translation - turn.pivot));
                }
            }
            if (control.channel != none) {
                add_key(made(control.channel, Property::translation), time, leftward * std::min(weight, 1.0F));
            }
        }
        for (const auto& [node, values] : shapes) {
            Track& track = made(node, Property::morph_weights);
            track.times.push_back(time);
            track.values.insert(track.values.end(), values.begin(), values.end());
        }
        for (const auto& [node, local] : joints) {
            add_key(made(node, Property::rotation), time, local.rotation);
        }
    }

    const Scene& scene_;
    const Face& face_;
    std::map<std::string, std::size_t> by_name_;
    std::map<std::size_t, std::vector<std::pair<const Track*, float>>> inputs_; ///< By control: keys and their share.
    std::map<Index, const Track*> under_; ///< The nodes whose shapes move, each with the keys that it has, if any.
    MergedTimes when_;
    std::map<std::pair<Index, Property>, Track> made_;
};

} // namespace

ShapeSet moving_shapes(const Scene& scene, const Clip& clip) {
    ShapeSet shapes;
    for (const Track& track : clip.tracks) {
        const std::vector<float>& defaults = scene.nodes[track.node].morph_weights;
        const std::size_t per_key = values_per_key(track);
        for (std::size_t shape = 0; track.property == Property::morph_weights && shape < defaults.size(); ++shape) {
            for (std::size_t key = 0; key < track.times.size(); ++key) {
                if (track.values[(key * per_key + per_key / 2) * defaults.size() + shape] != defaults[shape]) {
                    shapes.emplace(track.node, shape);
                    break;
                }
            }
        }
    }
    return shapes;
}

std::vector<FaceCurve> read_curves(const Scene& scene, const Face& face, const Clip& clip, const ShapeSet& shapes) {
    std::vector<Track> keys(face.size());
    read_shapes(face, clip, shapes, keys);
    std::vector<FaceCurve> curves;
    for (std::size_t i = 0; i < face.size(); ++i) {
        if (const Track* track =
                face[i].channel == none ? nullptr : find_track(clip.tracks, face[i].channel, Property::translation)) {
            keys[i] = channel_keys(*track);
        } else if (!face[i].turns.empty()) {
            keys[i] = turn_keys(scene, face[i], clip);
        }
        if (std::ranges::any_of(keys[i].values, [](float weight) { return weight > faintest_weight; })) {
            curves.push_back({face[i].turns.empty() ? face[i].name : face[i].meaning, face[i].meaning,
                              std::move(keys[i]), !face[i].shapes.empty() && !face[i].declared});
        }
    }
    return curves;
}

std::vector<std::string> key_curves(const Scene& scene, const Face& face, std::span<const FaceCurve> curves,
                                    bool mirror, std::vector<Track>& tracks) {
    FacePlayer player(scene, face);
    std::vector<std::string> lost;
    for (const FaceCurve& curve : curves) {
        if (!player.add(curve, mirror)) {
            lost.push_back(curve.name);
        }
    }
    player.key(tracks);
    return lost;
}

} // namespace sinew::faces
