#include "platform/words.h"

namespace sinew {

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

} // namespace sinew
