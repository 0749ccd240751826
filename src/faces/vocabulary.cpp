#include "faces/vocabulary.h"

#include "faces/vocabulary_data.h"
#include "platform/words.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace sinew::faces {
namespace {

constexpr std::array<std::string_view, 2> side_words{"Left", "Right"};
constexpr std::string_view preset_vocabulary = "VRM 1.0";

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find(separator));
        if (!part.empty()) {
            parts.push_back(part);
        }
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return parts;
}

std::string on_side(std::string_view word, std::string_view side) {
    const std::size_t star = word.find('*');
    return star == std::string_view::npos ? std::string(word) : std::string(word).replace(star, 1, side);
}

std::size_t side_count(std::string_view word) {
    return word.find('*') == std::string_view::npos ? 1 : 2;
}

/// `side` is empty where a * stands for both.
StandIn read_choice(std::string_view choice, std::string_view side) {
    StandIn stand_in;
    std::size_t last = 0; // Where the shares of the latest word begin.
    for (const std::string_view word : split_at(choice, ' ')) {
        if (word == "~") {
            stand_in.partial = true;
        } else if (word.starts_with('.')) {
            for (auto& [meaning, share] : std::span(stand_in.shares).subspan(last)) {
                fast_float::from_chars(word.data(), word.data() + word.size(), share);
            }
        } else {
            last = stand_in.shares.size();
            for (std::size_t i = 0; i < (side.empty() ? side_count(word) : 1); ++i) {
                stand_in.shares.emplace_back(on_side(word, side.empty() ? side_words[i] : side), 1.0F);
            }
        }
    }
    return stand_in;
}

struct Dictionary {
    Dictionary() {
        for (const Vocabulary& vocabulary : vocabularies) {
            for (const std::string_view word : split_at(vocabulary.words, ' ')) {
                const std::vector<std::string_view> halves = split_at(word, '=');
                for (std::size_t i = 0; i < side_count(word); ++i) {
                    const std::string name = on_side(halves.front(), vocabulary.sides[i]);
                    exact.try_emplace(name, entries.size());
                    plain.try_emplace(plain_shape_name(name), entries.size());
                    entries.emplace_back(
                        name, KnownName{on_side(halves.back(), side_words[i]), vocabulary.title, entries.size()});
                }
            }
        }
        for (const std::string_view row : stand_ins) {
            const std::vector<std::string_view> halves = split_at(row, ':');
            for (std::size_t i = 0; i < side_count(halves[0]); ++i) {
                for (const std::string_view choice : split_at(halves[1], '|')) {
                    choices[on_side(halves[0], side_words[i])].push_back(
                        read_choice(choice, side_count(halves[0]) > 1 ? side_words[i] : ""));
                }
            }
        }
    }

    std::vector<std::pair<std::string, KnownName>> entries;
    std::map<std::string, std::size_t, std::less<>> exact;
    std::map<std::string, std::size_t, std::less<>> plain;
    std::map<std::string, std::vector<StandIn>, std::less<>> choices;
};

const Dictionary& dictionary() {
    static const Dictionary one;
    return one;
}

/// Without the deformer's name in front, an older VRoid's mesh code, or the number of Character Creator's "A25_".
std::string_view without_prefix(std::string_view name) {
    const auto is_digit = [name](std::size_t i) { return name[i] >= '0' && name[i] <= '9'; };
    if (const std::size_t start = name.find("Fcl_"); start != std::string_view::npos) {
        return name.substr(start);
    }
    if (name.size() > 4 && name[0] == 'A' && is_digit(1) && is_digit(2) && name[3] == '_') {
        return name.substr(4);
    }
    return name.substr(name.find_first_of(".:") + 1);
}

const std::pair<std::string, KnownName>* look_up(std::string_view name) {
    const Dictionary& known = dictionary();
    for (const std::string_view form : {name, without_prefix(name), without_prefix(without_prefix(name))}) {
        if (const auto found = known.exact.find(form); found != known.exact.end()) {
            return &known.entries[found->second];
        }
        if (const auto found = known.plain.find(plain_shape_name(form)); found != known.plain.end()) {
            return &known.entries[found->second];
        }
    }
    return nullptr;
}

} // namespace

std::vector<KnownName> recognise(std::span<const std::string> names) {
    constexpr int fewest_short_names = 3; // Shapes that are lettered A, B, C and so on have two: A and E.
    std::vector<KnownName> known;
    std::vector<std::size_t> letters;
    int short_names = 0;
    for (const std::string& name : names) {
        const auto* entry = look_up(name);
        if (entry != nullptr && entry->first.size() == 1) {
            letters.push_back(known.size());
        }
        short_names += entry != nullptr && entry->first.size() <= 2 ? 1 : 0;
        known.push_back(entry != nullptr ? entry->second : KnownName{});
    }
    for (std::size_t i = 0; short_names < fewest_short_names && i < letters.size(); ++i) {
        known[letters[i]] = {};
    }
    return known;
}

std::string_view name_in(std::string_view vocabulary, std::string_view meaning) {
    for (const auto& [name, known] : dictionary().entries) {
        if (known.vocabulary == vocabulary && known.meaning == meaning) {
            return name;
        }
    }
    return {};
}

bool is_preset(std::string_view name) {
    return !name_in(preset_vocabulary, name).empty();
}

std::vector<std::string> presets() {
    std::vector<std::string> names;
    for (const auto& [name, known] : dictionary().entries) {
        if (known.vocabulary == preset_vocabulary) {
            names.push_back(name);
        }
    }
    return names;
}

std::string mirrored_meaning(std::string_view meaning) {
    for (std::size_t i = 0; i < side_words.size(); ++i) {
        if (meaning.ends_with(side_words[i])) {
            return std::string(meaning.substr(0, meaning.size() - side_words[i].size())).append(side_words[1 - i]);
        }
    }
    return std::string(meaning);
}

std::string plain_shape_name(std::string_view name, bool mirror) {
    if (const std::size_t dot = name.find('.'); dot != std::string_view::npos && name.starts_with("blendShape")) {
        name.remove_prefix(dot + 1);
    }
    std::string plain;
    std::string side;
    for (const std::string& word : words_of(name)) {
        if (word == "l" || word == "left" || word == "r" || word == "right") {
            side += (word[0] == 'l') != mirror ? '<' : '>';
        } else {
            plain += word;
        }
    }
    std::ranges::copy_if(name, std::back_inserter(plain), [](char letter) {
        return (letter >= '0' && letter <= '9') || letter == '+' || static_cast<unsigned char>(letter) > 127;
    });
    return plain + side;
}

std::span<const StandIn> stand_ins_for(std::string_view meaning) {
    const auto found = dictionary().choices.find(meaning);
    return found == dictionary().choices.end() ? std::span<const StandIn>() : found->second;
}

} // namespace sinew::faces
