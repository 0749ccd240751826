#include "system_fonts.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace sinew::viewer {

// Fontconfig is asked through its command, so that the commands without a window need not load its libraries.
std::optional<FontFile> system_font(char16_t character) {
    const std::string command = fmt::format(
        "fc-match -f '%{{index}} %{{file}}' 'sans-serif:scalable=true:color=false:charset={:x}' 2>/dev/null",
        static_cast<int>(character));
    FontFile font{.name = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"};
    if (std::FILE* answer = popen(command.c_str(), "r")) {
        std::array<char, 4096> path{};
        if (std::fscanf(answer, "%d %4095[^\n]", &font.index, path.data()) == 2) {
            font.name = path.data();
            font.index &= 0xFFFF; // The bits above name an instance of a variable font.
        }
        pclose(answer);
    }
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(font.name, missing);
    font.bytes.resize(missing ? 0 : size);
    std::ifstream file(font.name, std::ios::binary);
    if (font.bytes.empty() || !file.read(font.bytes.data(), static_cast<std::streamsize>(size))) {
        return std::nullopt;
    }
    return font;
}

} // namespace sinew::viewer
