// The interface's fonts. Glyphs are added as text turns out to need them, from whichever system font has them.
#pragma once

#include "system/system_fonts.h"

#include <string_view>

struct ImFont;

namespace sinew::viewer {

class Fonts {
public:
    Fonts();

    /// Makes sure that `text` can be drawn from the next frame on.
    void need(std::string_view text);

    /// Whether `update` has work to do.
    [[nodiscard]] bool stale() const { return stale_; }

    /// Rebuilds Dear ImGui's atlas and style where needed, between frames. Returns whether it did.
    bool update(float scale);

    /// Changes to a font that is larger than the default, and Latin only, until `ImGui::PopFont`.
    void push_title() const;

private:
    bool build();
    void find_missing_glyphs();

    std::vector<FontFile> files_;
    std::vector<bool> wanted_ = std::vector<bool>(0x10000);
    std::u16string unchecked_;
    ImFont* title_ = nullptr;
    float scale_ = 0;
    bool stale_ = true;
};

} // namespace sinew::viewer
