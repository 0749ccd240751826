#include "system_fonts.h"

#include <sinew/files.h>

#include <windows.h>

#include <memory>

namespace sinew::viewer {
namespace {

int CALLBACK collect_family(const LOGFONTW* font, const TEXTMETRICW* /*metrics*/, DWORD type, LPARAM families) {
    const bool vertical = font->lfFaceName[0] == L'@';
    if ((type & RASTER_FONTTYPE) == 0 && !vertical && font->lfCharSet != SYMBOL_CHARSET) {
        reinterpret_cast<std::vector<std::wstring>*>(families)->emplace_back(font->lfFaceName);
    }
    return 1;
}

/// The file of the context's font: the whole collection, where it is part of one.
std::vector<char> selected_font_bytes(HDC context) {
    constexpr DWORD collection = 0x66637474; // "ttcf"
    for (const DWORD table : {collection, DWORD{0}}) {
        if (const DWORD size = GetFontData(context, table, 0, nullptr, 0); size != GDI_ERROR && size > 0) {
            std::vector<char> bytes(size);
            GetFontData(context, table, 0, bytes.data(), size);
            return bytes;
        }
    }
    return {};
}

std::vector<char> family_bytes_with(HDC context, const std::wstring& family, wchar_t character) {
    const std::unique_ptr<void, decltype(&DeleteObject)> font(
        CreateFontW(-16, 0, 0, 0, FW_NORMAL, FALSE, FALSE, FALSE, DEFAULT_CHARSET, OUT_OUTLINE_PRECIS,
                    CLIP_DEFAULT_PRECIS, DEFAULT_QUALITY, FF_SWISS, family.c_str()),
        &DeleteObject);
    HGDIOBJ before = SelectObject(context, font.get());
    WORD glyph = 0xFFFF;
    GetGlyphIndicesW(context, &character, 1, &glyph, GGI_MARK_NONEXISTING_GLYPHS);
    std::vector<char> bytes = glyph != 0xFFFF ? selected_font_bytes(context) : std::vector<char>();
    SelectObject(context, before);
    return bytes;
}

} // namespace

std::optional<FontFile> system_font(char16_t character) {
    const std::unique_ptr<HDC__, decltype(&DeleteDC)> context(CreateCompatibleDC(nullptr), &DeleteDC);
    std::vector<std::wstring> families{L"Segoe UI", L"Microsoft YaHei UI", L"Yu Gothic UI", L"Malgun Gothic"};
    LOGFONTW any{.lfCharSet = DEFAULT_CHARSET};
    EnumFontFamiliesExW(context.get(), &any, collect_family, reinterpret_cast<LPARAM>(&families), 0);
    for (const std::wstring& family : families) {
        if (std::vector<char> bytes = family_bytes_with(context.get(), family, character); !bytes.empty()) {
            return FontFile{to_utf8(family), std::move(bytes)};
        }
    }
    return std::nullopt;
}

} // namespace sinew::viewer
