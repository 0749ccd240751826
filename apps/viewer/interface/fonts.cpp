#include "fonts.h"

#include "theme.h"

#include <imgui_internal.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

constexpr float text_pixels = 16;
constexpr float title_pixels = 24;

#if IMGUI_VERSION_NUM >= 19200 // It draws each glyph into the atlas when that is first needed.

bool finish_atlas(ImFontAtlas& atlas, std::size_t files) {
    return static_cast<std::size_t>(atlas.Sources.Size) == files;
}

bool has_glyph(ImFont& font, char16_t character) {
    return font.IsGlyphInFont(character);
}

void push_font(ImFont* font) {
    ImGui::PushFont(font, font->LegacySize);
}

#else

bool finish_atlas(ImFontAtlas& atlas, std::size_t /*files*/) {
    return atlas.Build();
}

bool has_glyph(const ImFont& font, char16_t character) {
    return font.FindGlyphNoFallback(character) != nullptr;
}

void push_font(ImFont* font) {
    ImGui::PushFont(font);
}

#endif

} // namespace

Fonts::Fonts() {
    std::fill(wanted_.begin() + ' ', wanted_.begin() + 0x100, true);
    need("…");
    if (std::optional<FontFile> font = system_font(u'a')) {
        files_.push_back(std::move(*font));
    }
}

void Fonts::need(std::string_view text) {
    for (const char *next = text.data(), *end = next + text.size(); next < end;) {
        unsigned int character = 0;
        next += std::max(ImTextCharFromUtf8(&character, next, end), 1);
        if (character >= ' ' && character < wanted_.size() && !wanted_[character]) {
            wanted_[character] = true;
            unchecked_.push_back(static_cast<char16_t>(character));
            stale_ = true;
        }
    }
}

bool Fonts::build() {
    ImFontGlyphRangesBuilder builder;
    for (std::size_t character = 0; character < wanted_.size(); ++character) {
        if (wanted_[character]) {
            builder.AddChar(static_cast<ImWchar>(character));
        }
    }
    ImVector<ImWchar> ranges;
    builder.BuildRanges(&ranges);

    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const auto add = [&](std::size_t file, float pixels, const ImWchar* characters) {
        ImFontConfig config;
        config.SizePixels = std::round(pixels * scale_);
        if (files_.empty()) {
            return atlas.AddFontDefault(&config);
        }
        config.FontData = files_[file].bytes.data();
        config.FontDataSize = static_cast<int>(files_[file].bytes.size());
        config.FontDataOwnedByAtlas = false;
        config.FontNo = files_[file].index;
        config.GlyphRanges = characters;
        config.MergeMode = file > 0;
        config.RasterizerMultiply = 1.15F;
        return atlas.AddFont(&config);
    };
    atlas.Clear();
    const std::size_t count = std::max<std::size_t>(files_.size(), 1);
    for (std::size_t file = 0; file < count; ++file) {
        add(file, text_pixels, ranges.Data);
    }
    title_ = add(0, title_pixels, nullptr);
    return finish_atlas(atlas, count + 1);
}

void Fonts::push_title() const {
    push_font(title_);
}

void Fonts::find_missing_glyphs() {
    int fruitless = 0; // Each search is slow, so a script that no font has is soon given up.
    for (const char16_t character : std::exchange(unchecked_, {})) {
        if (fruitless > 3 || has_glyph(*ImGui::GetIO().Fonts->Fonts[0], character)) {
            continue;
        }
        std::optional<FontFile> font = system_font(character);
        if (!font ||
            std::any_of(files_.begin(), files_.end(), [&](const FontFile& file) { return file.name == font->name; })) {
            ++fruitless;
            continue;
        }
        files_.push_back(std::move(*font));
        if (!build()) {
            files_.pop_back();
            build();
            ++fruitless;
        }
    }
}

bool Fonts::update(float scale) {
    if (!stale_ && scale == scale_) {
        return false;
    }
    scale_ = scale;
    stale_ = false;
    apply_theme(scale);
    if (!build()) {
        files_.clear();
        build();
    }
    find_missing_glyphs();
    return true;
}

} // namespace sinew::viewer
