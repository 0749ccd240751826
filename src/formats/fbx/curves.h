// One animated number. Times are ticks, which a double holds exactly.
#pragma once

#include "formats/fbx/source.h"

namespace sinew::fbx {

/// The bits of KeyAttrFlags.
namespace key_flags {
inline constexpr std::uint32_t constant = 0x2;
inline constexpr std::uint32_t linear = 0x4;
inline constexpr std::uint32_t cubic = 0x8;
inline constexpr std::uint32_t constant_next = 0x100; ///< On a constant key: it jumps at once to the next value.
inline constexpr std::uint32_t tcb = 0x200;
inline constexpr std::uint32_t user = 0x400;
inline constexpr std::uint32_t clamp = 0x1000;
inline constexpr std::uint32_t time_independent = 0x2000;
inline constexpr std::uint32_t clamp_progressive = 0x4000;
inline constexpr std::uint32_t weighted_out = 0x1000000;
inline constexpr std::uint32_t weighted_in = 0x2000000;
} // namespace key_flags

/// A key, and the segment from it to the next one.
struct Key {
    static constexpr float plain_weight = 1.0F / 3;

    double time = 0;
    float value = 0;
    std::uint32_t flags = key_flags::linear;
    /// For each second. Until `solve_tangents`, an automatic key has its bias here, and a TCB key its tension and
    /// continuity.
    float out_slope = 0;
    float in_slope = 0; ///< At the next key.
    float tcb_bias = 0;
    /// The lengths of the Bezier handles, as shares of the segment's time.
    float out_weight = plain_weight;
    float in_weight = plain_weight;
};

/// What a curve does before its first key or after its last.
struct Extrapolation {
    enum Mode : char { hold = 'C', slope = 'K', repeat = 'R', accumulate = 'A', mirror = 'M' };

    Mode mode = hold;
    std::int32_t cycles = -1; ///< Negative for no end.

    [[nodiscard]] bool is_cyclic() const { return mode != hold && mode != slope && cycles != 0; }
};

struct Curve {
    std::vector<Key> keys{}; ///< In rising time: two or more, or none where the value never changes.
    double value = 0;        ///< Without keys.
    double ticks_a_second = 1;
    Extrapolation before{};
    Extrapolation after{};
    bool bends = false;  ///< Whether any segment is cubic.
    bool jumps = false;  ///< Whether it may be discontinuous.
    bool slides = false; ///< Whether it changes other than by jumps.

    [[nodiscard]] double at(double time) const;

    /// Appends the times of its keys, and of their repeats, that lie between `start` and `stop`.
    void add_key_times(double start, double stop, Budget& budget, std::vector<double>& times) const;
};

/// Works out the slopes of the automatic and TCB keys.
void solve_tangents(std::span<Key> keys, double ticks_a_second);

/// Reads curves, with buffers that it keeps between them.
class CurveReader {
public:
    explicit CurveReader(const Source& source) : source_(source) {}

    /// `record` is an AnimationCurve, or a Channel of version 6100. Without keys, `curve` keeps its value.
    void read(const Record& record, Curve& curve);

    /// The times of the earliest and the latest key so far. The first is the larger while there has been none.
    [[nodiscard]] double first_time() const { return first_time_; }
    [[nodiscard]] double last_time() const { return last_time_; }

private:
    void read_arrays(const Record& record);
    void read_attribute_words(const Record& record);
    void read_legacy(const Record& list);
    void finish(const Record& record, Curve& curve);

    const Source& source_;
    double first_time_ = 1e300;
    double last_time_ = -1e300;
    std::vector<Key> keys_;
    std::vector<std::int64_t> times_, flags_, runs_;
    std::vector<float> values_, attributes_;
    std::string_view stored_times_, stored_values_; ///< The records that `times_` and `values_` were read from.
    std::vector<Value> tokens_;
};

} // namespace sinew::fbx
