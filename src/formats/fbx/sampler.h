// Turning curves into a track: a key at each of theirs, and more only where a straight line between those would stray.
#pragma once

#include "formats/fbx/takes.h"

#include <sinew/animation.h>

#include <functional>

namespace sinew::fbx {

/// One property of one node, as a function of time.
struct Signal {
    Index node = none;
    Property property = Property::translation;
    std::size_t width = 3;
    std::span<const Channels> inputs{};
    bool is_proportional = false; ///< To its inputs, so that it is linear wherever they are.
    std::function<void(double time, float* value)> evaluate{};
};

class KeyBaker {
public:
    KeyBaker(const Source& source, const Take& take, const KeyTolerance& tolerance);

    /// A step or linear track from 0 to the take's end. It has one key where no input changes.
    [[nodiscard]] Track sample(const Signal& signal);

private:
    struct Sample {
        double time = 0;
        std::vector<float> value;
    };

    void study_inputs();
    void study_curve(const Curve& curve);
    void evaluate(double time, Sample& sample) const;
    [[nodiscard]] bool strays(const Sample& from, const Sample& to, float share, const Sample& wanted) const;
    void refine(const Sample& from, const Sample& to);
    void add_jumping_key(double time);
    void add_key(double time, const Sample& sample);

    const Source& source_;
    const Take& take_;
    KeyTolerance tolerance_;
    double frame_; ///< Ticks.

    const Signal* signal_ = nullptr;
    Track track_;
    std::vector<double> times_;
    bool bends_ = false;
    bool jumps_ = false;
    bool slides_ = false;
    Sample previous_, next_, probe_;
};

} // namespace sinew::fbx
