// Reads key-pose files. docs/reference/key-poses.md and creature-motions.md describe them.
#include "motion/key_poses/key_poses.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <fast_float/fast_float.h>

#include <optional>

namespace sinew::motions {
namespace {

constexpr std::size_t most_text_bytes = 1U << 20U;
constexpr std::size_t most_keys_and_poses = 4096;
constexpr std::size_t most_layers = 32;
constexpr std::size_t most_tests = 8; ///< In one condition.
constexpr int newest_version = 2;
constexpr float largest_value = 100'000; ///< A kilometre, at which a float still holds a tenth of a millimetre.
constexpr float steps_in_a_frame = 100;  ///< Keys are put on these, so no two are too near to divide by their gap.

constexpr std::array<std::string_view, 5> easing_words{"smooth", "ease", "hit", "burst", "sharp"};
constexpr std::array<std::string_view, 3> measure_words{"legs", "wings", "length"};

constexpr auto embedded_texts = std::to_array<KeyPoseText>({
#include "key_pose_set.inc"
});

using NamedPose = std::map<std::size_t, float>;

/// The dials of one control, on the sides that a line names.
struct Control {
    Dials dials;
    std::string_view name;
    bool left = true; ///< Also for the trunk.
    bool right = false;

    /// The channels of one of its values, or of all.
    [[nodiscard]] std::vector<std::size_t> channels(std::string_view value = {}) const {
        std::vector<std::size_t> found;
        for (std::size_t dial = 0; dial < dials.names.size(); ++dial) {
            if (dials.names[dial].control != name || !(value.empty() || dials.names[dial].value == value)) {
                continue;
            }
            if (left) {
                found.push_back(dial);
            }
            if (right) {
                found.push_back(dials.twin(dial));
            }
        }
        return found;
    }
};

/// The controls of some dials, with commas between them.
std::string controls_of(std::span<const DialName> dials) {
    std::string list;
    for (std::size_t i = 0; i < dials.size(); ++i) {
        if (i == 0 || dials[i].control != dials[i - 1].control) {
            list += fmt::format("{}{}", i == 0 ? "" : ", ", dials[i].control);
        }
    }
    return list;
}

class KeyPoseReader {
public:
    KeyPoses read(std::string_view text, std::string_view file) {
        file_ = file;
        if (text.size() > most_text_bytes) {
            fail(ErrorKind::limit, "{}: a key-pose file may have at most {} bytes", file, most_text_bytes);
        }
        start_motion(false);
        read_lines(embedded_texts.front().text);
        read_lines(text);
        if (motion_.frames == 0 && (motion_.alternatives.empty() || !motion_.alternatives.back().condition.empty())) {
            refuse("it does not say how long it is, as in \"frames 30\"");
        }
        if (!motion_.loops && (motion_.symmetric || motion_.travel != glm::vec3(0))) {
            refuse(R"("symmetric" and "travel" need "loop")");
        }
        if (motion_.loops && !(motion_.start.name.empty() && motion_.end.name.empty())) {
            refuse(R"(a loop takes no "starts" or "ends")");
        }
        if (motion_.symmetric && motion_.travel.x != 0) {
            refuse("a symmetric loop cannot travel sideways");
        }
        for (const auto& [channel, value] : motion_.for_creatures ? NamedPose() : poses_["stand"]) {
            motion_.unkeyed[channel] = value;
        }
        for (const Layer& layer : motion_.layers) {
            for (const std::map<float, Key>& keys : layer.keys) {
                if (!keys.empty()) {
                    check_frame(keys.rbegin()->first); // The length may have changed since.
                }
            }
        }
        for (const KeyEvent& event : motion_.events) {
            check_frame(event.frame);
        }
        return std::move(motion_);
    }

private:
    void start_motion(bool for_creatures) {
        motion_ = KeyPoses();
        motion_.for_creatures = for_creatures;
        motion_.unkeyed.resize(motion_.dials().channels());
        motion_.lag.resize(motion_.dials().channels());
        poses_.clear();
        start_layer({});
    }

    [[noreturn]] void refuse(std::string_view cause, ErrorKind kind = ErrorKind::bad_input) const {
        fail(kind, "{}:{}: {}", file_, line_number_, cause);
    }

    [[noreturn]] void refuse_word(std::string_view word, std::string_view expected) const {
        constexpr std::size_t longest_quote = 40;
        refuse(word.empty()
                   ? fmt::format("expected {}, but the line ends", expected)
                   : fmt::format("expected {}, not \"{}\"", expected, valid_utf8(word.substr(0, longest_quote))));
    }

    static bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

    std::string_view peek() {
        while (!line_.empty() && is_blank(line_.front())) {
            line_.remove_prefix(1);
        }
        return {line_.begin(), std::ranges::find_if(line_, is_blank)};
    }

    std::string_view word() {
        const std::string_view next = peek();
        line_.remove_prefix(next.size());
        return next;
    }

    bool accept(std::string_view wanted) { return peek() == wanted && !word().empty(); }

    float number(std::string_view what, float least = -largest_value, float most = largest_value) {
        const std::string_view text = word();
        const char* end = text.data() + text.size();
        float value = 0;
        const auto parsed = fast_float::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
        if (parsed.ec != std::errc() || parsed.ptr != end || !(value >= least && value <= most)) {
            refuse_word(text, fmt::format("a number from {} to {} for \"{}\"", least, most, what));
        }
        return value;
    }

    void read_lines(std::string_view text) {
        statements_ = 0;
        line_number_ = 0;
        do {
            const std::size_t end = std::min(text.find('\n'), text.size());
            line_ = text.substr(0, end);
            line_ = line_.substr(0, line_.find('#'));
            text.remove_prefix(std::min(end + 1, text.size()));
            ++line_number_;
            if (!peek().empty()) {
                ++statements_ == 1 ? read_version() : read_statement();
            }
            if (!peek().empty()) {
                refuse_word(peek(), "the end of the line");
            }
        } while (!text.empty());
        if (statements_ == 0) {
            read_version();
        }
        frame_.reset();
        pose_ = nullptr;
    }

    void read_version() {
        if (!accept("sinew-motion")) {
            refuse("a key-pose file starts with \"sinew-motion 1\"");
        }
        version_ = number("sinew-motion", 1);
        if (version_ != 1 && version_ != newest_version) {
            refuse(fmt::format("it has version {}, and this Sinew reads versions 1 and {}", version_, newest_version));
        }
        if (version_ > 1 && accept("creature") && !motion_.for_creatures) {
            start_motion(true);
        }
    }

    /// Returns false, having read nothing, for a statement that a humanoid's motion may have too.
    bool read_creature_statement() {
        if (accept("layer")) {
            start_layer(read_condition());
        } else if (accept("instead")) {
            count_block();
            motion_.alternatives.push_back({std::string(read_motion_name().name), read_condition()});
        } else if (accept("over")) {
            motion_.beneath = read_motion_name().name;
        } else if (accept("starts")) {
            read_junction(motion_.start);
        } else if (accept("ends")) {
            read_junction(motion_.end);
        } else if (accept("needs")) {
            count_block();
            motion_.needs.push_back(read_trait());
        } else if (accept("measure")) {
            const auto found = std::ranges::find(measure_words, peek());
            if (found == measure_words.end()) {
                refuse_word(peek(), "legs, wings or length");
            }
            word();
            motion_.measure = static_cast<creature::Measure>(found - measure_words.begin());
        } else {
            return false;
        }
        return true;
    }

    void read_junction(Junction& junction) {
        junction.name = read_motion_name().name;
        junction.frames = number("frames", 1, static_cast<float>(most_frames));
    }

    creature::Trait read_trait() {
        const std::string_view name = word();
        const auto found = std::ranges::find(creature::trait_names, name, &creature::TraitName::word);
        if (found == creature::trait_names.end()) {
            std::string names;
            for (const creature::TraitName& trait : creature::trait_names) {
                names += fmt::format("{}{}", names.empty() ? "" : ", ", trait.word);
            }
            refuse_word(name, fmt::format("a trait ({})", names));
        }
        return static_cast<creature::Trait>(found - creature::trait_names.begin());
    }

    /// Nothing, or "if" and some traits, each perhaps after "not".
    Condition read_condition() {
        Condition condition;
        for (bool more = accept("if"); more; more = !peek().empty()) {
            if (condition.size() == most_tests) {
                refuse(fmt::format("a condition may name at most {} traits", most_tests), ErrorKind::limit);
            }
            const bool wanted = !accept("not");
            condition.push_back({read_trait(), wanted});
        }
        return condition;
    }

    void start_layer(Condition condition) {
        if (motion_.layers.size() == most_layers) {
            refuse(fmt::format("a motion may have at most {} layers", most_layers), ErrorKind::limit);
        }
        motion_.layers.push_back({std::move(condition), std::vector<std::map<float, Key>>(motion_.dials().channels())});
        layer_ = motion_.layers.size() - 1;
        frame_.reset();
        pose_ = nullptr;
    }

    void read_event() {
        if (!frame_) {
            refuse(R"(an event belongs under a "key")");
        }
        if (peek().empty()) {
            refuse_word("", "a name for the event");
        }
        count_block();
        motion_.events.push_back({valid_utf8(word()), *frame_});
    }

    void read_statement() {
        if (motion_.for_creatures && read_creature_statement()) {
            return;
        }
        if (accept("from")) {
            read_base();
        } else if (version_ > 1 && accept("event")) {
            read_event();
        } else if (accept("about")) {
            motion_.about.clear();
            while (!peek().empty()) {
                motion_.about += (motion_.about.empty() ? "" : " ") + valid_utf8(word());
            }
        } else if (accept("frames")) {
            const float frames = number("frames", 1, static_cast<float>(most_frames));
            if (frames != std::floor(frames)) {
                refuse("a motion lasts a whole number of frames");
            }
            motion_.frames = static_cast<int>(frames);
            motion_.fixed_tempo = motion_.for_creatures && accept("fixed");
        } else if (accept("loop")) {
            motion_.loops = true;
        } else if (accept("symmetric")) {
            motion_.symmetric = true;
        } else if (accept("mirrored")) {
            motion_.mirrored = !motion_.mirrored;
        } else if (accept("travel")) {
            read_travel();
        } else if (accept("lag")) {
            const Control control = read_control();
            const float frames = number("lag", -frames_a_second, frames_a_second);
            for (const std::size_t channel : control.channels()) {
                motion_.lag[channel] = frames;
            }
        } else if (accept("key")) {
            start_key();
        } else if (accept("pose")) {
            start_pose();
        } else if (accept("use")) {
            use_pose();
        } else {
            read_values(read_control());
        }
    }

    const KeyPoseText& read_motion_name() {
        const std::span<const KeyPoseText> set = motion_.for_creatures ? creature_set() : key_pose_set();
        const std::string_view name = word();
        const auto found = std::ranges::find(set, name, &KeyPoseText::name);
        if (found == set.end()) {
            refuse_word(name, motion_.for_creatures ? "one of Sinew's motions for creatures"
                                                    : "a humanoid motion that \"sinew motions\" lists");
        }
        return *found;
    }

    void read_base() {
        if (statements_ != 2) {
            refuse("\"from\" comes straight after the version");
        }
        const KeyPoseText& base = read_motion_name();
        const auto place = std::tuple(line_, line_number_, statements_, version_);
        read_lines(base.text);
        std::tie(line_, line_number_, statements_, version_) = place;
        motion_.alternatives.clear(); // They would play in place of the keys that follow.
        layer_ = 0;
    }

    void read_travel() {
        do {
            const std::string_view way = word();
            if ((way != "left" || motion_.for_creatures) && way != "forward") {
                refuse_word(way, motion_.for_creatures ? "forward" : "left or forward");
            }
            motion_.travel[way == "left" ? 0 : 2] = number(way) * hundredth;
        } while (!peek().empty());
    }

    void check_frame(float frame) const {
        const auto frames = static_cast<float>(motion_.frames);
        if (frame > frames) {
            refuse(fmt::format("key {} is past the end, as \"frames\" is {}", frame, frames));
        }
        if (frame == frames && motion_.loops) {
            refuse(fmt::format("a loop of {0} frames has no key {0}: that is key 0 again", frames));
        }
    }

    void count_block() {
        if (++blocks_ > most_keys_and_poses) {
            refuse(fmt::format("a motion may have at most {} keys and poses", most_keys_and_poses), ErrorKind::limit);
        }
    }

    void start_key() {
        count_block();
        if (motion_.frames == 0) {
            refuse("\"frames\" comes before the first key");
        }
        frame_ = std::round(number("key", 0) * steps_in_a_frame) / steps_in_a_frame;
        check_frame(*frame_);
        pose_ = nullptr;
        easing_ = read_easing().value_or(Easing::smooth);
    }

    void start_pose() {
        count_block();
        if (peek().empty()) {
            refuse_word("", "a name for the pose");
        }
        pose_ = &poses_[std::string(word())];
        frame_.reset();
    }

    std::optional<Easing> read_easing() {
        for (std::size_t i = 0; i < easing_words.size(); ++i) {
            if (accept(easing_words[i])) {
                return static_cast<Easing>(i);
            }
        }
        return std::nullopt;
    }

    void use_pose() {
        const std::string_view name = word();
        const auto found = poses_.find(name);
        if (found == poses_.end()) {
            refuse_word(name, "the name of a pose that is given above or built in");
        }
        const NamedPose pose = found->second;
        const bool mirrored = accept("mirrored");
        const Dials& dials = motion_.dials();
        for (const auto& [channel, value] : pose) {
            set(mirrored ? dials.twin(channel) : channel, {value * (mirrored ? dials.sign(channel) : 1), easing_});
        }
    }

    Control read_control() {
        const bool both = accept("both");
        const bool right = !both && accept("right");
        const bool sided = both || right || accept("left");
        const std::string_view name = word();
        const Dials& dials = motion_.dials();
        const auto dial = std::ranges::find(dials.names, name, &DialName::control) - dials.names.begin();
        if (dial == std::ssize(dials.names)) {
            refuse_word(name, sided ? controls_of(dials.names.subspan(dials.unsided))
                                    : fmt::format("a statement such as \"key\", or {}, left, right or both",
                                                  controls_of(dials.names.first(dials.unsided))));
        }
        if (sided != (static_cast<std::size_t>(dial) >= dials.unsided)) {
            refuse(fmt::format("\"{}\" {} left, right or both before it", name, sided ? "takes no" : "needs"));
        }
        return {dials, name, !right, both || right};
    }

    /// Pairs of a name and a number, or `hold`; then perhaps an easing for this line alone.
    void read_values(const Control& control) {
        std::vector<std::pair<std::size_t, float>> values;
        if (accept("hold")) {
            for (const std::size_t channel : control.channels()) {
                const auto after = motion_.layers[layer_].keys[channel].lower_bound(frame_.value_or(0));
                if (after != motion_.layers[layer_].keys[channel].begin()) {
                    values.emplace_back(channel, std::prev(after)->second.value);
                }
            }
            if (values.empty()) {
                refuse(fmt::format("\"{}\" has no earlier key to hold", control.name));
            }
        }
        while (values.empty() || (!peek().empty() && std::ranges::count(easing_words, peek()) == 0)) {
            const std::string_view name = word();
            const std::vector<std::size_t> channels = control.channels(name);
            if (name.empty() || channels.empty()) {
                std::string names;
                for (const std::size_t channel : Control{control.dials, control.name}.channels()) {
                    names += fmt::format("{}, ", control.dials.name(channel).value);
                }
                refuse_word(name, names + "or hold");
            }
            const float value = number(name);
            for (const std::size_t channel : channels) {
                values.emplace_back(channel, value * control.dials.name(channel).unit);
            }
        }
        const Easing easing = read_easing().value_or(easing_);
        for (const auto& [channel, value] : values) {
            set(channel, {value, easing});
        }
    }

    void set(std::size_t channel, const Key& key) {
        if (frame_) {
            motion_.layers[layer_].keys[channel][*frame_] = key;
        } else if (pose_ != nullptr) {
            (*pose_)[channel] = key.value;
        } else {
            refuse(R"(this belongs under a "key" or a "pose")");
        }
    }

    KeyPoses motion_;
    std::map<std::string, NamedPose, std::less<>> poses_;
    std::string_view file_;
    std::string_view line_; ///< What is left of it.
    std::size_t line_number_ = 0;
    std::size_t statements_ = 0;
    std::size_t blocks_ = 0;
    std::size_t layer_ = 0;
    float version_ = 1;
    // Values go to a key or to a pose.
    std::optional<float> frame_;
    NamedPose* pose_ = nullptr;
    Easing easing_ = Easing::smooth;
};

} // namespace

std::span<const KeyPoseText> key_pose_set() {
    return std::span(embedded_texts).subspan(1);
}

KeyPoses read_key_poses(std::string_view text, std::string_view file) {
    return KeyPoseReader().read(text, file);
}

} // namespace sinew::motions
