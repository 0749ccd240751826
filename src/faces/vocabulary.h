// What the name of a face's shape means, whichever tool gave it. The names are in vocabulary_data.h.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::faces {

struct KnownName {
    std::string meaning{}; ///< Such as "blinkLeft". Empty for a name that no vocabulary has.
    std::string_view vocabulary{};
    std::size_t rank = 0; ///< Its place among all the known names.
};

/// For each of one mesh's shapes. A lone letter, such as "A", counts only beside other names that are as short.
[[nodiscard]] std::vector<KnownName> recognise(std::span<const std::string> names);

/// The first name for a meaning in that vocabulary, or nothing.
[[nodiscard]] std::string_view name_in(std::string_view vocabulary, std::string_view meaning);

/// Whether VRM 1.0 has a preset of exactly that name.
[[nodiscard]] bool is_preset(std::string_view name);
[[nodiscard]] std::vector<std::string> presets();

/// The same meaning on the other side of the face.
[[nodiscard]] std::string mirrored_meaning(std::string_view meaning);

/// What is left of a shape's name without an exporter's habits: "blendShape1.Eye_Blink_L" is as "eyeBlinkLeft" is.
[[nodiscard]] std::string plain_shape_name(std::string_view name, bool mirror = false);

struct StandIn {
    std::vector<std::pair<std::string, float>> shares{}; ///< Meanings, of which a face must have the first.
    bool partial = false;                                ///< Whether it moves more of the face than is meant.
};

/// The best first.
[[nodiscard]] std::span<const StandIn> stand_ins_for(std::string_view meaning);

} // namespace sinew::faces
