// The page of --report. It is one file, runs no script and loads nothing.
#include "report_page.h"

#include "console.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace sinew::cli {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Sinew report</title>
<style>
:root { color-scheme: light dark; font: 14px system-ui, sans-serif; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 560px), 1fr)); gap: 1em; }
section { border: 1px solid #8886; border-left: 6px solid #3a3; padding: 0 1em 1em; overflow-wrap: anywhere; }
.doubted { border-left-color: #e90; }
.failed { border-left-color: #d33; }
h2 { font-size: 1.1em; }
img { max-width: 100%; }
table { width: 100%; text-align: right; font-variant-numeric: tabular-nums; }
tr > :first-child { text-align: left; }
</style>
)";

std::string as_html(std::string_view text) {
    std::string out;
    for (const char letter : printable(text)) {
        const bool is_markup = std::string_view(R"(<>&"')").find(letter) != std::string_view::npos;
        out += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    }
    return out;
}

std::string as_link(const std::filesystem::path& file, const std::filesystem::path& page) {
    std::string link = ".";
    for (const auto& part : absolute_path(file).lexically_relative(absolute_path(page).parent_path())) {
        link += '/';
        for (const unsigned char byte : to_utf8(part)) {
            const bool plain = (byte >= 'a' && byte <= 'z') || byte == '.';
            link += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
        }
    }
    return link;
}

std::string base64(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string out;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) {
            bits |= std::uint32_t{bytes[at + i]} << (16 - 8 * i);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            out += i <= count ? digits[(bits >> (18 - 6 * i)) & 63U] : '=';
        }
    }
    return out;
}

std::string clip_table(const Quality& quality) {
    std::string table = "<table><tr><th>Clip<th>Confidence<th>Stretch<th>Slide, m/s<th>In floor, m<th>In body"
                        "<th>Speed, m/s<th>Loops\n";
    for (const ClipQuality& clip : quality.clips) {
        table +=
            fmt::format("<tr><td>{}<td>{:.2f}<td>{:.0f}%<td>{:.3f}<td>{:.3f}<td>{:.0f}%<td>{:.2f}<td>{}\n",
                        as_html(clip.name), clip.confidence, 100 * clip.stretch, clip.foot_slide,
                        clip.floor_penetration, 100 * clip.body_penetration, clip.speed, clip.loops ? "yes" : "no");
    }
    return quality.clips.empty() ? "" : table + "</table>\n";
}

std::string_view card_class(const Outcome& outcome) {
    if (outcome.status == Status::failed) {
        return "failed";
    }
    return std::ranges::count(outcome.warnings, WarningKind::unsure, &Warning::kind) > 0 ? "doubted" : "sound";
}

std::string card(const Outcome& outcome, const std::filesystem::path& page) {
    const std::string figure = outcome.quality ? fmt::format("{:.2f} ", outcome.quality->confidence) : "";
    std::string text = fmt::format("<section class=\"{}\">\n<h2>{}{}</h2>\n", card_class(outcome), figure,
                                   as_html(to_utf8(outcome.input)));
    if (!outcome.picture.empty()) {
        text += fmt::format("<img alt=\"The skeleton and three poses\" src=\"data:image/png;base64,{}\">\n",
                            base64(outcome.picture));
    }
    if (outcome.error) {
        text += fmt::format("<p><b>{}</b>\n", as_html(outcome.error->what()));
    } else if (!outcome.preview.empty()) {
        text += fmt::format("<p><a href=\"{}\">Preview</a>\n", as_link(outcome.preview, page));
    }
    text += outcome.quality ? clip_table(*outcome.quality) : "";
    for (const Warning& warning : outcome.warnings) {
        text += fmt::format("<p>{}\n", as_html(to_string(warning)));
    }
    return text + "</section>\n";
}

} // namespace

std::string report_page(std::vector<Outcome> outcomes, const std::filesystem::path& file) {
    std::ranges::sort(outcomes, {}, [](const Outcome& outcome) {
        const bool failed = outcome.status == Status::failed;
        const float unmeasured = failed ? -1.0F : 2.0F;
        return std::tuple(!failed, outcome.quality ? outcome.quality->confidence : unmeasured, outcome.input);
    });
    std::string page = fmt::format("{}<h1>{} in all, {} failed, {} doubted; worst first</h1>\n<main>\n", page_head,
                                   outcomes.size(), std::ranges::count(outcomes, "failed", card_class),
                                   std::ranges::count(outcomes, "doubted", card_class));
    for (const Outcome& outcome : outcomes) {
        page += card(outcome, file);
    }
    return page + "</main>\n</html>\n";
}

} // namespace sinew::cli
