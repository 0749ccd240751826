#include "platform/unknown_members.h"

#include "platform/fail.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace sinew {

void UnknownMembers::check(const Json& object, std::initializer_list<std::string_view> known) {
    constexpr std::size_t most_named = 20; // Finding a member's place searches the whole document.
    constexpr std::size_t longest_name = 80;
    for (const auto& [key, value] : object.members()) {
        if (named_.size() < most_named && std::ranges::count(known, key) == 0 && named_.emplace(key).second) {
            warn(*warnings_, WarningKind::unused, "{}: the member {} is ignored, as it is none of {}", object.place(),
                 json_string(key.substr(0, longest_name)), fmt::join(known, ", "));
        }
    }
}

void UnknownMembers::check_each(const Json& array, std::initializer_list<std::string_view> known) {
    for (const Json& object : array.items()) {
        check(object, known);
    }
}

} // namespace sinew
