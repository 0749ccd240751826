#include "joint_names.h"

#include <array>
#include <string>
#include <vector>

namespace sinew::retargeting {
namespace {

/// Whether `word` is in a list that has a space before and after each of its words.
bool listed(std::string_view list, const std::string& word) {
    return list.find(" " + word + " ") != std::string_view::npos;
}

Part part_called(const std::string& word) {
    static constexpr std::array<std::pair<Part, std::string_view>, 13> parts{{
        {Part::shoulder, " shoulder "},
        {Part::upper_arm, " upperarm uparm armupper arm shldr humerus bicep "},
        {Part::forearm, " forearm lowerarm lowarm loarm armlower elbow radius "},
        {Part::hand, " hand wrist palm fist "},
        {Part::thumb, " thumb "},
        {Part::hip, " hip "},
        {Part::leg, " leg "},
        {Part::thigh, " thigh upleg upperleg legupper femur "},
        {Part::shin, " shin calf lowerleg lowleg loleg leglower knee tibia "},
        {Part::foot, " foot ankle "},
        {Part::neck, " neck "},
        {Part::head, " head skull "},
        {Part::tail, " tail "},
    }};
    for (const auto& [part, words] : parts) {
        if (listed(words, word)) {
            return part;
        }
    }
    return Part::unknown;
}

/// The runs of letters in lower case, also cut where the case changes: "Bip01LUpperArm" is bip, l, upper, arm.
std::vector<std::string> words_of(std::string_view name) {
    const auto upper = [name](std::size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
    const auto lower = [name](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (!upper(i) && !lower(i)) {
            continue;
        }
        const bool follows_letter = i > 0 && (upper(i - 1) || lower(i - 1));
        if (!follows_letter || (upper(i) && (lower(i - 1) || lower(i + 1)))) {
            words.emplace_back();
        }
        words.back() += upper(i) ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
    }
    return words;
}

/// Takes a side off the front of `word`, as in "left", "lefthand" or "lfemur".
Side take_side(std::string& word) {
    for (const auto& [side, whole] : {std::pair{Side::left, std::string_view("left")}, {Side::right, "right"}}) {
        if (word.starts_with(whole)) {
            word.erase(0, whole.size());
            return side;
        }
        const bool initial = word.starts_with(whole[0]) && part_called(word) == Part::unknown;
        if (initial && (word.size() == 1 || part_called(word.substr(1)) != Part::unknown)) {
            word.erase(0, 1);
            return side;
        }
    }
    return Side::unknown;
}

} // namespace

JointName read_joint_name(std::string_view name) {
    JointName result;
    std::string last;
    std::string before;
    for (std::string& word : words_of(name.substr(name.find_last_of(":|") + 1))) {
        if (const Side side = take_side(word); side != Side::unknown) {
            result.side = side;
        }
        result.control |= listed(" ik pole target ctrl control effector footsteps mch org ", word);
        result.end |= listed(" end nub tip leaf site ", word);
        if (!word.empty() && !listed(" joint jnt jt bone bn bend bind def deform skin m ", word)) {
            before = std::move(last);
            last = std::move(word);
        }
    }
    if (!result.control && !result.end) {
        const Part of_two_words = part_called(before + last);
        result.part = of_two_words != Part::unknown ? of_two_words : part_called(last);
    }
    return result;
}

} // namespace sinew::retargeting
