// The two ways that keys are stored: parallel arrays, and the mixed list of version 6100.
#include "formats/fbx/curves.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::fbx {
namespace {

float handle_weight(double share) {
    constexpr double shortest = 1e-4; // The format's own step.
    return std::abs(share - Key::plain_weight) < 2 * shortest ? Key::plain_weight
                                                              : static_cast<float>(std::clamp(share, shortest, 1.0));
}

/// `data` is two slopes, then two weights in ten-thousandths that share the bits of one float.
Key key_of_attributes(std::int64_t flags, const float* data) {
    const auto finite = [](float number) { return std::isfinite(number) ? number : 0; };
    Key key{.flags = static_cast<std::uint32_t>(flags), .out_slope = finite(data[0]), .in_slope = finite(data[1])};
    const auto weights = std::bit_cast<std::uint32_t>(data[2]);
    if ((key.flags & key_flags::tcb) != 0) {
        key.tcb_bias = finite(data[2]);
        return key;
    }
    if ((key.flags & key_flags::weighted_out) != 0) {
        key.out_weight = handle_weight((weights & 0xFFFFU) / 1e4);
    }
    if ((key.flags & key_flags::weighted_in) != 0) {
        key.in_weight = handle_weight((weights >> 16U) / 1e4);
    }
    return key;
}

/// `tail` follows the letter U: a letter and numbers for the tangents, then the same for the weights.
void read_legacy_cubic(std::span<const Value> tail, Key& key) {
    const auto number = [tail](std::size_t i) { return i < tail.size() ? static_cast<float>(tail[i].number()) : 0; };
    const char mode = tail.empty() ? '\0' : tail[0].letter();
    if (mode == 's' || mode == 'b' || mode == 't') {
        key.flags = key_flags::cubic | (mode == 't' ? key_flags::tcb : key_flags::user);
        key.out_slope = number(1);
        key.in_slope = number(2);
        key.tcb_bias = mode == 't' ? number(3) : 0;
    } else {
        key.flags = key_flags::cubic | key_flags::time_independent | key_flags::clamp_progressive;
    }
    for (std::size_t i = 1; i < tail.size(); ++i) {
        const char sides = tail[i].letter();
        if (sides == 'a' || sides == 'r') {
            key.out_weight = handle_weight(number(i + 1));
        }
        if (sides == 'a' || sides == 'l') {
            key.in_weight = handle_weight(number(sides == 'a' ? i + 2 : i + 1));
        }
        if (sides != '\0') {
            break;
        }
    }
}

Extrapolation read_extrapolation(const Record& record) {
    const Value type = record["Type"].value();
    const auto mode = static_cast<char>(type.is_text() ? type.letter() : type.integer());
    if (std::string_view("KRAM").find(mode) == std::string_view::npos) {
        return {};
    }
    return {static_cast<Extrapolation::Mode>(mode),
            static_cast<std::int32_t>(record["Repetition"].value().integer(-1))};
}

/// A baked take gives one curve after another the same times, and often the same values, which need inflating once.
template <typename Number>
void read_if_new(const Record& record, std::string_view& last, std::vector<Number>& numbers) {
    if (const std::string_view stored(record.bytes, record.size); stored != last) {
        read_numbers(record, numbers);
        last = stored;
    }
}

} // namespace

void CurveReader::read(const Record& record, Curve& curve) {
    keys_.clear();
    if (record.name() == "Channel") {
        curve.value = record["Default"].value().number(curve.value);
        read_legacy(record["Key"]);
    } else {
        read_arrays(record);
    }
    source_.budget.spend(static_cast<double>(keys_.size() * sizeof(Key)) / sizeof(float));
    // A key that is out of order, or has no value, cannot be played.
    double latest = -HUGE_VAL;
    std::erase_if(keys_, [&latest](const Key& key) {
        const bool is_playable = key.time > latest && std::isfinite(key.value);
        latest = is_playable ? key.time : latest;
        return !is_playable;
    });
    if (!keys_.empty()) {
        finish(record, curve);
    }
}

void CurveReader::read_attribute_words(const Record& record) {
    // From version 7200 on, a text file prints these floats' bits as integers.
    if (source_.document.is_binary || source_.document.version < 7200) {
        read_numbers(record, attributes_);
        return;
    }
    attributes_.clear();
    for (Values values = record.values(); !values.empty();) {
        const Value word = values.next();
        attributes_.push_back(word.type == 'D' ? static_cast<float>(word.number())
                                               : std::bit_cast<float>(static_cast<std::uint32_t>(word.integer())));
    }
}

void CurveReader::read_arrays(const Record& record) {
    read_if_new(record["KeyTime"], stored_times_, times_);
    read_if_new(record["KeyValueFloat"], stored_values_, values_);
    if (times_.size() != values_.size()) {
        throw Fault(record.place, fmt::format("a curve has {} times, but {} values", times_.size(), values_.size()));
    }
    read_numbers(record["KeyAttrFlags"], flags_);
    runs_.clear();
    attributes_.clear();
    if (flags_.size() != 1 || (flags_[0] & key_flags::cubic) != 0) { // Baked curves need no more.
        read_numbers(record["KeyAttrRefCount"], runs_);
        read_attribute_words(record["KeyAttrDataFloat"]);
    }
    runs_.resize(flags_.size(), 1);
    attributes_.resize(4 * flags_.size());

    // Each set of attributes serves a run of keys, and the last set any that remain.
    Key key;
    std::size_t set = 0;
    std::int64_t left = 0;
    keys_.resize(times_.size());
    for (std::size_t i = 0; i < times_.size(); ++i, --left) {
        if (left <= 0 && set < flags_.size()) {
            key = key_of_attributes(flags_[set], &attributes_[4 * set]);
            left = std::max<std::int64_t>(runs_[set++], 1);
        }
        keys_[i] = key;
        keys_[i].time = static_cast<double>(times_[i]);
        keys_[i].value = values_[i];
    }
}

void CurveReader::read_legacy(const Record& list) {
    tokens_.clear();
    for (Values values = list.values(); !values.empty();) {
        tokens_.push_back(values.next());
    }
    // A key is a time, a value and a capital letter. What follows varies with the version, and has no capitals.
    const auto starts_key = [this](std::size_t at) {
        const char mode = at + 2 < tokens_.size() ? tokens_[at + 2].letter() : '\0';
        return mode == 'C' || mode == 'L' || mode == 'U';
    };
    if (!tokens_.empty() && !starts_key(0)) {
        throw Fault(list.place, "a key lacks its time, value or interpolation");
    }
    for (std::size_t at = 0, end = 0; at < tokens_.size(); at = end) {
        for (end = at + 3; end < tokens_.size() && !starts_key(end);) {
            ++end;
        }
        const std::span<const Value> tail = std::span(tokens_).subspan(at + 3, end - at - 3);
        Key key{.time = static_cast<double>(tokens_[at].integer()),
                .value = static_cast<float>(tokens_[at + 1].number())};
        if (const char mode = tokens_[at + 2].letter(); mode == 'U') {
            read_legacy_cubic(tail, key);
        } else if (mode == 'C') {
            key.flags = key_flags::constant | (!tail.empty() && tail[0].letter() == 'n' ? key_flags::constant_next : 0);
        }
        keys_.push_back(key);
    }
}

void CurveReader::finish(const Record& record, Curve& curve) {
    first_time_ = std::min(first_time_, keys_.front().time);
    last_time_ = std::max(last_time_, keys_.back().time);
    solve_tangents(keys_, source_.ticks_a_second);
    curve = {.value = keys_.front().value, .ticks_a_second = source_.ticks_a_second};
    for (std::size_t i = 0; i + 1 < keys_.size(); ++i) {
        const Key& key = keys_[i];
        if (key.value != keys_[i + 1].value || key.out_slope != 0 || key.in_slope != 0) {
            const bool is_constant = (key.flags & key_flags::constant) != 0;
            (is_constant ? curve.jumps : curve.slides) = true;
            curve.bends = curve.bends || (!is_constant && (key.flags & key_flags::cubic) != 0);
        }
    }
    if (curve.jumps || curve.slides) {
        curve.keys = keys_;
        curve.before = read_extrapolation(record["Pre-Extrapolation"]);
        curve.after = read_extrapolation(record["Post-Extrapolation"]);
        curve.jumps = curve.jumps || curve.before.is_cyclic() || curve.after.is_cyclic();
    }
}

} // namespace sinew::fbx
