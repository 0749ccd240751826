// Reads key-pose files. docs/motions.md describes them.
#include "motion/key_poses/key_poses.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <fast_float/fast_float.h>

#include <optional>

namespace sinew::motions {
namespace {

constexpr std::size_t most_text_bytes = 1U << 20U;
constexpr std::size_t most_keys_and_poses = 4096;
constexpr float most_frames = 3600;
constexpr float largest_value = 100'000; ///< A kilometre, at which a float still holds a tenth of a millimetre.
constexpr float steps_in_a_frame = 100;  ///< Keys are put on these, so no two are too near to divide by their gap.

constexpr std::array<std::string_view, 5> easing_words{"smooth", "ease", "hit", "burst", "sharp"};

constexpr auto embedded_texts = std::to_array<KeyPoseText>({
#include "key_pose_set.inc"
});

using NamedPose = std::array<std::optional<float>, channel_count>;

/// The dials of one control, on the sides that a line names.
struct Control {
    std::string_view name;
    bool left = true; ///< Also for the trunk.
    bool right = false;

    /// The channels of one of its values, or of all.
    [[nodiscard]] std::vector<std::size_t> channels(std::string_view value = {}) const {
        std::vector<std::size_t> found;
        for (std::size_t dial = 0; dial < dial_names.size(); ++dial) {
            if (dial_names[dial].control == name && (value.empty() || dial_names[dial].value == value)) {
                found.insert(found.end(), left ? 1 : 0, dial);
                found.insert(found.end(), right ? 1 : 0, twin_channel(dial));
            }
        }
        return found;
    }
};

const DialName& name_of(std::size_t channel) {
    return dial_names[std::min(channel, twin_channel(channel))];
}

class KeyPoseReader {
public:
    KeyPoses read(std::string_view text, std::string_view file) {
        file_ = file;
        if (text.size() > most_text_bytes) {
            fail(ErrorKind::limit, "{}: a key-pose file may have at most {} bytes", file, most_text_bytes);
        }
        read_lines(embedded_texts.front().text);
        read_lines(text);
        if (motion_.frames == 0) {
            refuse("it does not say how long it is, as in \"frames 30\"");
        }
        if (!motion_.loops && (motion_.symmetric || motion_.travel != glm::vec3(0))) {
            refuse(R"("symmetric" and "travel" need "loop")");
        }
        if (motion_.symmetric && motion_.travel.x != 0) {
            refuse("a symmetric loop cannot travel sideways");
        }
        for (std::size_t channel = 0; channel < channel_count; ++channel) {
            motion_.unkeyed.channels[channel] = poses_["stand"][channel].value_or(0);
            if (!motion_.keys[channel].empty()) {
                check_frame(motion_.keys[channel].rbegin()->first); // The length may have changed since.
            }
        }
        return std::move(motion_);
    }

private:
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
        if (const float version = number("sinew-motion", 1); version != 1) {
            refuse(fmt::format("it has version {}, and this Sinew reads version 1", version));
        }
    }

    void read_statement() {
        if (accept("from")) {
            read_base();
        } else if (accept("about")) {
            motion_.about.clear();
            while (!peek().empty()) {
                motion_.about += (motion_.about.empty() ? "" : " ") + valid_utf8(word());
            }
        } else if (accept("frames")) {
            const float frames = number("frames", 1, most_frames);
            if (frames != std::floor(frames)) {
                refuse("a motion lasts a whole number of frames");
            }
            motion_.frames = static_cast<int>(frames);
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

    void read_base() {
        if (statements_ != 2) {
            refuse("\"from\" comes straight after the version");
        }
        const std::string_view name = word();
        const auto base = std::ranges::find(key_pose_set(), name, &KeyPoseText::name);
        if (base == key_pose_set().end()) {
            refuse_word(name, "a humanoid motion that \"sinew motions\" lists");
        }
        const auto place = std::tuple(line_, line_number_, statements_);
        read_lines(base->text);
        std::tie(line_, line_number_, statements_) = place;
    }

    void read_travel() {
        do {
            const std::string_view way = word();
            if (way != "left" && way != "forward") {
                refuse_word(way, "left or forward");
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
        for (std::size_t channel = 0; channel < channel_count; ++channel) {
            if (const std::optional<float> value = pose[mirrored ? twin_channel(channel) : channel]) {
                set(channel, {*value * (mirrored ? mirror_sign(channel) : 1), easing_});
            }
        }
    }

    Control read_control() {
        const bool both = accept("both");
        const bool right = !both && accept("right");
        const bool sided = both || right || accept("left");
        const std::string_view name = word();
        const auto dial = std::ranges::find(dial_names, name, &DialName::control) - dial_names.begin();
        if (dial == std::ssize(dial_names)) {
            refuse_word(name, sided ? "shoulder, arm, reach, hand, fingers or foot"
                                    : "a statement such as \"key\", or hips, chest, head, left, right or both");
        }
        if (sided != (static_cast<std::size_t>(dial) >= trunk_dials)) {
            refuse(fmt::format("\"{}\" {} left, right or both before it", name, sided ? "takes no" : "needs"));
        }
        return {name, !right, both || right};
    }

    /// Pairs of a name and a number, or `hold`; then perhaps an easing for this line alone.
    void read_values(const Control& control) {
        std::vector<std::pair<std::size_t, float>> values;
        if (accept("hold")) {
            for (const std::size_t channel : control.channels()) {
                const auto after = motion_.keys[channel].lower_bound(frame_.value_or(0));
                if (after != motion_.keys[channel].begin()) {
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
                for (const std::size_t channel : Control{control.name}.channels()) {
                    names += fmt::format("{}, ", name_of(channel).value);
                }
                refuse_word(name, names + "or hold");
            }
            const float value = number(name);
            for (const std::size_t channel : channels) {
                values.emplace_back(channel, value * name_of(channel).unit);
            }
        }
        const Easing easing = read_easing().value_or(easing_);
        for (const auto& [channel, value] : values) {
            set(channel, {value, easing});
        }
    }

    void set(std::size_t channel, const Key& key) {
        if (frame_) {
            motion_.keys[channel][*frame_] = key;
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
