#include "console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sinew::cli {
namespace {

std::mutex console_lock;
std::string shown_bar;
int report_errno = 0; ///< Why standard output failed.

void put(std::FILE* stream, const std::string& text) {
    const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    if (!written && stream == stdout) {
        report_errno = errno != 0 ? errno : EIO;
    }
}

void replace_bar(const std::string& bar) {
    if (bar != shown_bar) {
        put(stderr, fmt::format("\r{:{}}\r{}", "", shown_bar.size(), bar));
        shown_bar = bar;
    }
}

void write_line(std::FILE* stream, std::string_view prefix, std::string_view line) {
    const std::scoped_lock lock(console_lock);
    replace_bar("");
    put(stream, std::string(prefix) + printable(line) + "\n");
}

} // namespace

std::string printable(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const auto next = static_cast<unsigned char>(at + 1 < text.size() ? text[at + 1] : 0);
        // The escapes are JSON's, so a line of JSON keeps its meaning.
        if (byte < 0x20 || byte == 0x7F) {
            out += fmt::format("\\u{:04x}", byte);
        } else if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {
            out += fmt::format("\\u{:04x}", next);
            ++at;
        } else {
            out += text[at];
        }
    }
    return out;
}

void print(std::string_view line) {
    write_line(stdout, "", line);
}

void print_text(const std::string& text) {
    const std::scoped_lock lock(console_lock);
    put(stdout, text);
}

void require_printed() {
    const std::scoped_lock lock(console_lock);
    if (report_errno != 0) {
        throw Error(ErrorKind::io, "cannot write to standard output: " + std::generic_category().message(report_errno));
    }
}

void note(std::string_view line) {
    write_line(stderr, "sinew: ", line);
}

void warn(std::string_view line) {
    write_line(stderr, "sinew: warning: ", line);
}

void print_error(std::string_view line) {
    write_line(stderr, "sinew: error: ", line);
}

void show_progress(std::string_view stage, float done) {
    static const bool on_terminal = isatty(2) != 0;
    if (!on_terminal) {
        return;
    }
    constexpr int cells = 24;
    const float share = std::clamp(done, 0.0F, 1.0F);
    const std::string filled(static_cast<std::size_t>(share * cells), '#');
    const std::scoped_lock lock(console_lock);
    replace_bar(share < 1 ? fmt::format("[{:.<{}}] {:3.0f}% {:.44}", filled, cells, 100 * share, printable(stage))
                          : "");
}

} // namespace sinew::cli
