#include <sinew/error.h>

#include <fmt/format.h>

#include <array>

namespace sinew {

std::string_view to_string(WarningKind kind) {
    constexpr std::array<std::string_view, 8> names{"other",        "missing-file", "repaired", "left-out",
                                                    "approximated", "guessed",      "unused",   "unsure"};
    return names[static_cast<std::size_t>(kind)];
}

std::string to_string(const Warning& warning) {
    return warning.kind == WarningKind::other ? warning.text
                                              : fmt::format("{} [{}]", warning.text, to_string(warning.kind));
}

void append(Warnings& warnings, const Warnings& more, std::string_view subject) {
    for (const Warning& warning : more) {
        warnings.push_back(
            {warning.kind, subject.empty() ? warning.text : fmt::format("{}: {}", subject, warning.text)});
    }
}

} // namespace sinew
