// Telling the author of a stored file about the members that mean nothing, which are most often slips.
#pragma once

#include <sinew/json.h>

#include <set>

namespace sinew {

/// Warns once of each name, and of the first few names only.
class UnknownMembers {
public:
    explicit UnknownMembers(Warnings& warnings) : warnings_(&warnings) {}

    /// Warns of the members of `object` that are not `known`.
    void check(const Json& object, std::initializer_list<std::string_view> known);

    /// The same for each object in an array.
    void check_each(const Json& array, std::initializer_list<std::string_view> known);

private:
    Warnings* warnings_;
    std::set<std::string, std::less<>> named_;
};

} // namespace sinew
