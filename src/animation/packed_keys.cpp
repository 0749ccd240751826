// Packing a clip into few bits. Each joint is rounded after its parent, and turns back by what the parent is off, so
// that its precision depends on its own bone's length and not on the whole limb's. Each segment is then played and
// measured on the skin, and takes the coarsest unit that passes.
#include "animation/bit_rows.h"
#include "animation/interpolation.h"
#include "animation/skin_gauge.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// These only steer the search for the fewest bytes. The error is measured whatever they are.
namespace packing {
constexpr float first_step = 0.2F;      ///< Of the error: how far one step of a curve moves the skin.
constexpr float finer_step = 0.25F;     ///< The factor on that, after a segment has failed.
constexpr int most_tries = 5;           ///< Finer steps than these are lost in a float's rounding.
constexpr float still_steps = 0.5F;     ///< A track that strays less than this from its first key is held there.
constexpr float identity_steps = 0.02F; ///< A still value as near as this to the identity's is not stored.
constexpr float least_lever = 0.15F;    ///< Of a limb's lever. What a joint is off is noise in its children's curves.
constexpr float coarsest = 6;           ///< Steps in an offset's unit, for the first try.
constexpr float finest = 0.7F;          ///< The same, for the last.
constexpr float shrinking = 0.94F;      ///< From one try at a segment to the next.
constexpr float regrowth = 1.3F;        ///< From one segment's unit to the first try at the next.
constexpr float least_w = -0.5F;        ///< Below this a rotation takes its other sign, as its parameters grow fast.
constexpr float slack = 0x1p-21F;       ///< Of the duration: how far rounding leaves a key off an even spacing.
constexpr std::size_t most_resampling = 64; ///< Times the keys, past which tracks are too unalike to share times.
} // namespace packing

constexpr std::array transform_properties{Property::rotation, Property::translation, Property::scale};

Place place_of(Index node, Property property) {
    constexpr std::array<Place, 3> parts{translation_and_x, rotation_xyzw, w_and_scale + 1};
    return static_cast<Place>(node) * transform_floats + parts[static_cast<std::size_t>(property)];
}

/// Of a rotation's two sets of parameters, the one nearer to `guess`.
glm::vec3 parameters_near(const glm::quat& turn, const glm::vec3& guess) {
    const glm::vec3 axis(turn.x, turn.y, turn.z);
    if (std::abs(turn.w) > -packing::least_w) {
        return turn.w > 0 ? axis / (1 + turn.w) : -axis / (1 - turn.w);
    }
    const glm::vec3 first = axis / (1 + turn.w);
    const glm::vec3 second = -axis / (1 - turn.w);
    return glm::distance(first, guess) <= glm::distance(second, guess) ? first : second;
}

glm::quat turn_of(const glm::vec3& parameters) {
    const float factor = 2 / (1 + glm::dot(parameters, parameters));
    return {factor - 1, factor * parameters};
}

/// One try at a clip, with one size of step.
class Packer {
public:
    Packer(const Scene& scene, const Clip& clip, const SkinGauge& gauge, float step)
        : scene_(scene), clip_(clip), gauge_(gauge), still_(default_pose(scene)), pose_(still_),
          curve_of_(scene.nodes.size(), {none, none, none}), drifts_(scene.nodes.size()), model_(scene.nodes.size()) {
        sort_tracks(step);
        add_stills(step);
        add_curves(step);
    }

    [[nodiscard]] std::optional<PackedKeys> pack() {
        std::vector<float> times = shared_times(curves_);
        std::size_t source_keys = 0;
        for (const Track* track : curves_) {
            source_keys += track->times.size();
        }
        if (times.size() * curves_.size() > packing::most_resampling * source_keys) {
            return std::nullopt;
        }
        times.resize(std::max<std::size_t>(times.size(), 2));
        const float slack = packing::slack * times.back();
        keys_.timeline = Timeline(std::move(times), slack);
        if (!add_knots()) {
            return std::nullopt;
        }
        keys_.segments.reserve(knots_.size() - 1);
        while (keys_.segments.size() + 1 < knots_.size()) {
            if (!add_segment()) {
                return std::nullopt;
            }
        }
        keys_.offsets.shrink_to_fit();
        return std::move(keys_);
    }

private:
    void sort_tracks(float step) {
        for (const Track& track : clip_.tracks) {
            if (!is_plain(track)) {
                others_.push_back(&track);
                continue;
            }
            Transform& first = still_.locals[track.node];
            sample_track(track, 0, first);
            const float allowed = packing::still_steps * step / gauge_.lever(track.node, track.property);
            if (std::ranges::any_of(track.times, [&, local = first](float time) mutable {
                    sample_track(track, time, local);
                    return change(first, local, track.property) > allowed;
                })) {
                curves_.push_back(&track);
            }
        }
        const auto vectors = std::stable_partition(
            curves_.begin(), curves_.end(), [](const Track* track) { return track->property == Property::rotation; });
        keys_.turn_count = static_cast<std::uint32_t>(vectors - curves_.begin());
        keys_.curve_count = static_cast<std::uint32_t>(curves_.size());
        for (Index curve = 0; curve < std::ssize(curves_); ++curve) {
            curve_of_[curves_[curve]->node][static_cast<std::size_t>(curves_[curve]->property)] = curve;
        }
    }

    [[nodiscard]] Index curve_of(std::size_t node, Property property) const {
        return curve_of_[node][static_cast<std::size_t>(property)];
    }

    void add_stills(float step) {
        for (Index node = 0; node < std::ssize(still_.locals); ++node) {
            const Transform& local = still_.locals[node];
            for (const Property property : transform_properties) {
                if (curve_of(node, property) != none ||
                    change({}, local, property) * gauge_.lever(node, property) <= packing::identity_steps * step) {
                    continue;
                }
                if (const glm::quat& turn = local.rotation; property == Property::rotation) {
                    keys_.still_turns.push_back({place_of(node, property), {turn.x, turn.y, turn.z, turn.w}});
                } else {
                    const glm::vec3& value = property == Property::scale ? local.scale : local.translation;
                    keys_.still_vectors.push_back({place_of(node, property), {value.x, value.y, value.z}});
                }
            }
        }
        keys_.still_turns.shrink_to_fit();
        keys_.still_vectors.shrink_to_fit();
    }

    void add_curves(float step) {
        std::vector<bool> righted(curve_of_.size());
        for (std::size_t node = 0; node < righted.size(); ++node) {
            righted[node] = curve_of(node, Property::rotation) != none;
        }
        const std::vector<float> own_levers = gauge_.own_levers(righted);
        keys_.groups.resize((curves_.size() + group_size - 1) / group_size);
        for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
            const Track& track = *curves_[curve];
            float lever = gauge_.lever(track.node, track.property);
            if (track.property == Property::rotation) { // A parameter is a quarter of the angle.
                lever = 4 * std::max(own_levers[track.node], packing::least_lever * lever);
            }
            keys_.groups[curve / group_size].steps[curve % group_size] = step / lever;
            keys_.groups[curve / group_size].places[curve % group_size] = place_of(track.node, track.property);
        }
    }

    /// The source at that key.
    [[nodiscard]] const std::vector<Transform>& source_at(std::size_t key) {
        sample(scene_, clip_, keys_.timeline.sampling_time(key), pose_);
        return pose_.locals;
    }

    /// Each curve's offset from its guess, in whole units of `coarseness` steps.
    [[nodiscard]] CurveRow rounded(std::span<const Transform> source, const CurveRow& guesses, float coarseness) {
        CurveRow offsets(curves_.size());
        const auto step_of = [this](std::size_t curve) {
            return keys_.groups[curve / group_size].steps[curve % group_size];
        };
        const auto round = [&](std::size_t curve, const glm::vec3& wanted) {
            offsets[curve] = glm::floor((wanted / step_of(curve) - guesses[curve]) / coarseness + 0.5F);
            return step_of(curve) * (guesses[curve] + coarseness * offsets[curve]);
        };
        for (std::size_t node = 0; node < source.size(); ++node) {
            const Index parent = scene_.nodes[node].parent;
            const glm::quat above = parent == none ? Transform().rotation : drifts_[parent];
            glm::quat found = source[node].rotation;
            if (const Index curve = curve_of(node, Property::rotation); curve != none) {
                const glm::quat wanted = glm::normalize(glm::conjugate(above) * found);
                found = turn_of(round(curve, parameters_near(wanted, step_of(curve) * guesses[curve])));
            }
            drifts_[node] = glm::conjugate(source[node].rotation) * above * found;
        }
        for (std::size_t curve = keys_.turn_count; curve < curves_.size(); ++curve) {
            const Transform& local = source[curves_[curve]->node];
            round(curve, curves_[curve]->property == Property::scale ? local.scale : local.translation);
        }
        return offsets;
    }

    bool add_knots() {
        const std::size_t last = keys_.timeline.size() - 1;
        CurveRow knot(curves_.size(), glm::vec3(0));
        for (std::size_t key = 0; key < last + PackedKeys::segment_keys; key += PackedKeys::segment_keys) {
            const CurveRow offsets = rounded(source_at(std::min(key, last)), knot, 1);
            std::ranges::transform(knot, offsets, knot.begin(), std::plus());
            knots_.push_back(knot);
        }
        std::vector<CurveRow> lifted = knots_;
        const auto widths = lift(lifted, curves_.size(), Lift::from_least);
        if (!widths) {
            return false;
        }
        for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
            PackedKeys::Group& group = keys_.groups[curve / group_size];
            group.knot_widths = (*widths)[curve / group_size];
            for (int component = 0; component < 3; ++component) {
                group.origins[component][curve % group_size] =
                    group.steps[curve % group_size] * (knots_[0][curve] - lifted[0][curve])[component];
            }
        }
        keys_.knot_row_bytes = append_rows(lifted, *widths, keys_.knots);
        keys_.knots.resize(keys_.knots.size() + PackedKeys::overread);
        keys_.knots.shrink_to_fit();
        return true;
    }

    /// The keys between two knots, and the source at the times to measure.
    struct Stretch {
        std::vector<std::vector<Transform>> sources;
        std::vector<CurveRow> guesses;
        std::vector<std::pair<float, std::vector<Affine>>> wanted;
    };

    [[nodiscard]] Stretch next_stretch() {
        const Timeline& timeline = keys_.timeline;
        const std::size_t segment = keys_.segments.size();
        const std::size_t first = segment * PackedKeys::segment_keys;
        const std::size_t last = std::min(first + PackedKeys::segment_keys, timeline.size() - 1);
        Stretch stretch;
        for (std::size_t key = first + 1; key < last; ++key) {
            stretch.sources.push_back(source_at(key));
            const float along = timeline.share(first, key, last);
            CurveRow& guesses = stretch.guesses.emplace_back(curves_.size());
            std::ranges::transform(knots_[segment], knots_[segment + 1], guesses.begin(),
                                   [along](const glm::vec3& a, const glm::vec3& b) { return a + (b - a) * along; });
        }
        for (; measured_ < gauge_.times().size(); ++measured_) {
            const float time = gauge_.times()[measured_];
            if (time >= timeline.time(last) && last + 1 < timeline.size()) {
                break;
            }
            sample(scene_, clip_, time, pose_);
            stretch.wanted.emplace_back(time, local_to_model(scene_, pose_));
        }
        return stretch;
    }

    bool plays_well(const Stretch& stretch) {
        return std::ranges::all_of(stretch.wanted, [this](const auto& wanted) {
            sample_keys(keys_, wanted.first, pose_.locals);
            for (const Track* track : others_) {
                sample_track(*track, wanted.first, pose_);
            }
            local_to_model(scene_, pose_, model_);
            return gauge_.accepts(wanted.second, model_);
        });
    }

    bool add_segment() {
        const Stretch stretch = next_stretch();
        const std::size_t first_byte = keys_.offsets.size() - (keys_.segments.empty() ? 0 : PackedKeys::overread);
        float coarseness = keys_.segments.empty()
                               ? packing::coarsest
                               : std::min(packing::coarsest, packing::regrowth * keys_.segments.back().coarseness);
        keys_.segments.emplace_back();
        while (coarseness >= packing::finest && first_byte <= std::numeric_limits<std::uint32_t>::max()) {
            std::vector<CurveRow> rows;
            for (std::size_t i = 0; i < stretch.sources.size(); ++i) {
                rows.push_back(rounded(stretch.sources[i], stretch.guesses[i], coarseness));
            }
            const auto widths = lift(rows, curves_.size(), Lift::by_half);
            if (!widths) {
                break;
            }
            keys_.offsets.resize(first_byte);
            for (const PackedKeys::Widths& group : *widths) {
                for (const auto& component : group) {
                    keys_.offsets.insert(keys_.offsets.end(), component.begin(), component.end());
                }
            }
            keys_.segments.back() = {static_cast<std::uint32_t>(first_byte), append_rows(rows, *widths, keys_.offsets),
                                     coarseness};
            keys_.offsets.resize(keys_.offsets.size() + PackedKeys::overread);
            if (plays_well(stretch)) {
                return true;
            }
            coarseness *= packing::shrinking;
        }
        return false;
    }

    const Scene& scene_;
    const Clip& clip_;
    const SkinGauge& gauge_;
    PackedKeys keys_;
    Pose still_;
    Pose pose_;
    std::vector<const Track*> curves_;
    std::vector<const Track*> others_;
    std::vector<std::array<Index, 3>> curve_of_; ///< By node and `Property`.
    std::vector<CurveRow> knots_;                ///< In steps.
    std::vector<glm::quat> drifts_;              ///< How each node is turned from the source's, in its own space.
    std::vector<Affine> model_;
    std::size_t measured_ = 0; ///< Of the gauge's times, those that belong to the segments so far.
};

} // namespace

std::optional<PackedKeys> packed_keys(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance) {
    const SkinGauge gauge(scene, clip, tolerance);
    float step = packing::first_step * tolerance.error;
    for (int tries = 0; tries < packing::most_tries && step > 0; ++tries, step *= packing::finer_step) {
        if (std::optional<PackedKeys> keys = Packer(scene, clip, gauge, step).pack()) {
            return keys;
        }
    }
    return std::nullopt;
}

} // namespace sinew
