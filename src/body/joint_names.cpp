#include "body/joint_names.h"

#include <algorithm>
#include <map>

namespace sinew {
namespace {

/// Whether `word` is in a list that has a space before and after each of its words.
bool listed(std::string_view list, const std::string& word) {
    for (std::size_t at = list.find(word, 1); at != std::string_view::npos && at + word.size() < list.size();
         at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') {
            return true;
        }
    }
    return false;
}

Part part_called(const std::string& word) {
    static constexpr std::array<std::pair<Part, std::string_view>, 22> parts{{
        {Part::shoulder, " shoulder "},
        {Part::upper_arm, " upperarm uparm armupper arm shldr humerus bicep "},
        {Part::forearm, " forearm lowerarm lowarm loarm armlower elbow radius "},
        {Part::hand, " hand wrist palm fist "},
        {Part::thumb, " thumb "},
        {Part::finger, " finger fingers index ring pinky little "},
        {Part::hip, " hip "},
        {Part::leg, " leg frontleg backleg hindleg foreleg "},
        {Part::thigh, " thigh upleg upperleg legupper femur "},
        {Part::shin, " shin calf lowerleg lowleg loleg leglower knee tibia "},
        {Part::foot, " foot ankle "},
        {Part::toe, " toe toes toebase ball "},
        {Part::spine, " spine chest torso abdomen pelvis hips stomach belly rib ribcage breast bust buttock "},
        {Part::neck, " neck "},
        {Part::head, " head skull "},
        {Part::jaw, " jaw mouth mouthlower lowerjaw mandible chin "},
        {Part::ear, " ear "},
        {Part::face, " face eye eyeball eyes eyelid lid eyebrow brow lip lips cheek tongue teeth tooth fang horn snout "
                     "mouthupper upperjaw jawupper forehead temple masseter caninus blink mouthcorner oris levator "
                     "risorius oculi orbicularis temporalis "},
        {Part::tail, " tail "},
        {Part::wing, " wing wings "},
        {Part::fin, " fin flipper fluke "},
        {Part::loose, " hair ponytail braid plait bang bangs beard cape cloak coat skirt dress robe cloth scarf ribbon "
                      "sleeve antenna antennen feeler tentacle whisker "},
    }};
    static const std::map<std::string, Part> part_of_word = [] {
        std::map<std::string, Part> all;
        for (const auto& [part, words] : parts) {
            for (std::string& each : words_of(words)) {
                all.emplace(std::move(each), part);
            }
        }
        return all;
    }();
    if (const auto found = part_of_word.find(word); found != part_of_word.end()) {
        return found->second;
    }
    return names_prop(word) ? Part::prop : Part::unknown;
}

/// Takes a side off the front of `word`, as in "left", "lefthand" or "lfemur".
BodySide take_side(std::string& word) {
    for (const auto& [side, whole] :
         {std::pair{BodySide::left, std::string_view("left")}, {BodySide::right, "right"}}) {
        if (word.starts_with(whole)) {
            word.erase(0, whole.size());
            return side;
        }
        const bool initial = word.starts_with(whole[0]) && part_called(word) == Part::unknown && word != "rear";
        if (initial && (word.size() == 1 || part_called(word.substr(1)) != Part::unknown)) {
            word.erase(0, 1);
            return side;
        }
    }
    return BodySide::middle;
}

/// A name's last words say what it is, as in "LeftHandThumb". An earlier word counts where it names no one bone of a
/// limb, as in "wing_feather": a "ShoulderPad" is no shoulder.
Part part_of(const std::vector<std::string>& words) {
    if (words.size() == 1 && listed(" base ground pedestal neutral ", words[0])) {
        return Part::base;
    }
    for (std::size_t i = words.size(); i-- > 0;) {
        const Part of_two = i > 0 ? part_called(words[i - 1] + words[i]) : Part::unknown;
        const Part part = of_two != Part::unknown ? of_two : part_called(words[i]);
        const bool one_bone = part == Part::head || part == Part::neck ||
                              (part >= Part::shoulder && part <= Part::foot && part != Part::leg);
        if (part != Part::unknown && (i + 1 == words.size() || !one_bone)) {
            return part;
        }
    }
    return Part::unknown;
}

/// "FaceEye" is an eyeball, and "underEye" and "EyeBlinkTop" are skin.
bool names_eyeball(const std::vector<std::string>& words) {
    const auto is_skin = [](const std::string& word) {
        return listed(" under upper lower inner outer above below lid brow lash corner aim look ", word);
    };
    return !words.empty() && listed(" eye eyeball ", words.back()) && std::ranges::none_of(words, is_skin);
}

} // namespace

// A helmet, a crown and a blade are left out, since each may also be the body itself.
bool names_prop(const std::string& word) {
    constexpr std::string_view props =
        " prop weapon sword greatsword katana dagger knife axe hammer mace club spear lance halberd scythe staff wand "
        "bow crossbow arrow quiver sheath scabbard gun pistol rifle shotgun shield buckler torch lantern book "
        "spellbook mug bottle hat glasses goggles slot handslot socket attach attachment ";
    return listed(props, word) || (word.ends_with('s') && listed(props, word.substr(0, word.size() - 1)));
}

JointName read_joint_name(std::string_view name) {
    JointName result;
    std::vector<std::string> words;
    for (std::string& word : words_of(name.substr(name.find_last_of(":|") + 1))) {
        if (const BodySide side = take_side(word); side != BodySide::middle) {
            result.side = side;
        }
        result.goal |= word == "ik";
        result.control |= listed(" ik pole target ctrl control effector footsteps mch org ", word);
        result.girdle |= listed(" clavicle collar scapula pelvis anchor ", word);
        result.twist |= listed(" twist roll corrective ", word);
        result.end |= listed(" end nub tip leaf site ", word);
        if (!word.empty() && !listed(" joint jnt jt bone bn bend bind def deform skin m fbxasc ", word)) {
            words.push_back(std::move(word));
        }
    }
    if (!result.control && !result.twist) {
        result.part = part_of(words);
        result.eye = names_eyeball(words);
    }
    return result;
}

} // namespace sinew
