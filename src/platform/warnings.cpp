#include <sinew/warnings.h>

#include <array>

namespace sinew {
namespace {

/// In the order of `WarningKind`.
constexpr std::array<std::string_view, 8> warning_tags{" [other]",    " [missing-file]", " [repaired]",
                                                       " [left-out]", " [approximated]", " [guessed]",
                                                       " [unused]",   " [unsure]"};

std::string_view tag_of(WarningKind kind) {
    return warning_tags[static_cast<std::size_t>(kind)];
}

} // namespace

std::string_view to_string(WarningKind kind) {
    return tag_of(kind).substr(2, tag_of(kind).size() - 3);
}

std::string warning(WarningKind kind, std::string text) {
    if (kind != WarningKind::other) {
        text += tag_of(kind);
    }
    return text;
}

WarningKind warning_kind(std::string_view line) {
    for (std::size_t i = 1; i < warning_tags.size(); ++i) {
        if (line.ends_with(warning_tags[i])) {
            return static_cast<WarningKind>(i);
        }
    }
    return WarningKind::other;
}

std::string_view warning_text(std::string_view line) {
    const WarningKind kind = warning_kind(line);
    return line.substr(0, line.size() - (kind == WarningKind::other ? 0 : tag_of(kind).size()));
}

} // namespace sinew
