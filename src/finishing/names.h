// Node names that differ from each other, in any letter case.
#pragma once

#include <sinew/scene.h>

#include <map>
#include <unordered_map>

namespace sinew::finishing {

class NameBook {
public:
    NameBook() = default;
    /// With the names of the scene's nodes taken.
    explicit NameBook(const Scene& scene);

    [[nodiscard]] bool has(const std::string& name) const;
    void take(const std::string& name);

    /// Takes `wanted`, or that with a number where it is taken already.
    std::string claim(const std::string& wanted);

private:
    std::unordered_map<std::string, int> last_numbers_; ///< By each name that is taken, in lower case.
};

/// Whether the node is named as the end of a part of the body, or of its parent. "SwordTip" on a hand is a socket.
[[nodiscard]] bool is_named_as_end(const Scene& scene, const Node& node);

using NewNames = std::map<Index, std::string>;

/// Engines find a joint by its name, so any other node that has one of the new names gets a number.
void give_names(Scene& scene, const NewNames& names);

} // namespace sinew::finishing
