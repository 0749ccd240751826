// The option --attach, of `bind` and `rig`.
#pragma once

#include "arguments.h"

#include <sinew/bind.h>

namespace sinew::cli {

inline void declare_attach(Arguments& arguments, std::vector<std::string>& words) {
    arguments.add({"--attach", "PIECE=JOINT", "Fixes a named object or material to one joint. May repeat"}, words);
}

/// Throws `UsageError`.
[[nodiscard]] inline std::vector<Attachment> parse_attachments(const std::vector<std::string>& words) {
    std::vector<Attachment> attachments;
    for (const std::string& word : words) {
        const std::size_t sign = word.rfind('=');
        if (sign == std::string::npos || sign == 0 || sign + 1 == word.size()) {
            throw UsageError("--attach takes PIECE=JOINT, such as Sword=RightHand, not \"" + word + "\"");
        }
        attachments.push_back({word.substr(0, sign), word.substr(sign + 1)});
    }
    return attachments;
}

} // namespace sinew::cli
