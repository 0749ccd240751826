#include "render/gif.h"

#include "platform/fail.h"

#include <gif_lib.h>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace sinew::drawing {
namespace {

constexpr int shortest_delay = 2;
constexpr int longest_delay = 65535;

int collect_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
    try {
        auto& pending = *static_cast<std::vector<std::uint8_t>*>(gif->UserData);
        pending.insert(pending.end(), bytes, bytes + count);
        return count;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

} // namespace

std::vector<int> gif_schedule(float seconds, float frames_per_second) {
    if (!(frames_per_second > 0)) {
        fail(ErrorKind::bad_argument, "a GIF cannot have {} frames a second", frames_per_second);
    }
    const double total = std::max<double>(std::round(100.0 * seconds), shortest_delay);
    const double count = std::clamp(std::round(static_cast<double>(seconds) * frames_per_second),
                                    std::ceil(total / longest_delay), std::floor(total / shortest_delay));
    if (count > most_frames) {
        fail(ErrorKind::limit, "{:g} seconds take {:g} frames, past the limit of {} in a GIF; lower the frame rate",
             seconds, count, most_frames);
    }
    std::vector<int> starts;
    for (int frame = 0; frame <= count; ++frame) {
        starts.push_back(static_cast<int>(std::lround(total * frame / count)));
    }
    return starts;
}

void GifWriter::Closer::operator()(GifFileType* gif) const {
    EGifCloseFile(gif, nullptr);
}

GifWriter::GifWriter(OutputFile& file, std::span<const Picture> samples, bool transparent)
    : file_(&file), transparent_(transparent), table_(samples), shown_(samples[0].rgba.size() / 4, ColourTable::clear),
      gif_(EGifOpen(&pending_, collect_bytes, nullptr)) {
    if (!gif_) {
        throw std::bad_alloc();
    }
    std::array<GifColorType, 256> colours{};
    std::transform(table_.colours().begin(), table_.colours().end(), colours.begin(),
                   [](const ColourTable::Colour& colour) {
                       return GifColorType{colour[0], colour[1], colour[2]};
                   });
    const ColorMapObject map{colours.size(), 8, false, colours.data()};
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), samples[0].width, samples[0].height, 8, ColourTable::clear, &map));

    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<std::uint8_t, 3> loop_for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), application.size(), application.data()));
    check(EGifPutExtensionBlock(gif_.get(), loop_for_ever.size(), loop_for_ever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
}

GifWriter::Patch GifWriter::find_changes(const Picture& frame) {
    constexpr int run = 8; // The pixels that are compared with the last frame's at once.
    const bool follows = !transparent_ && !last_rgba_.empty();
    indices_.assign(shown_.size(), ColourTable::clear);
    Patch patch{glm::ivec2(frame.width, frame.height) - 1, glm::ivec2(0)};
    const auto update = [&](int y, int begin, int end) {
        const std::size_t row = static_cast<std::size_t>(y) * frame.width;
        const std::uint8_t* const rgba = &frame.rgba[4 * row];
        std::uint8_t* const shown = &shown_[row];
        std::uint8_t* const indices = &indices_[row];
        unsigned changed = 0; // A bit for each pixel.
        for (int x = begin; x < end; ++x) {
            const std::uint8_t index = table_.index(rgba + 4 * static_cast<std::size_t>(x), x, y);
            const bool differs = transparent_ || index != shown[x];
            indices[x] = differs ? index : ColourTable::clear;
            shown[x] = index;
            changed |= static_cast<unsigned>(differs) << (x - begin);
        }
        if (changed != 0) {
            patch = {glm::min(patch.first, {begin + std::countr_zero(changed), y}),
                     glm::max(patch.last, {begin + static_cast<int>(std::bit_width(changed)) - 1, y})};
        }
    };
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; x += run) {
            const std::size_t at = 4 * (static_cast<std::size_t>(y) * frame.width + x);
            if (!follows || x + run > frame.width ||
                std::memcmp(&frame.rgba[at], &last_rgba_[at], std::size_t{4} * run) != 0) {
                update(y, x, std::min(x + run, frame.width));
            }
        }
    }
    last_rgba_ = frame.rgba;
    return {glm::min(patch.first, patch.last), patch.last};
}

void GifWriter::add(const Picture& frame, int delay) {
    const Patch patch = find_changes(frame);
    const GraphicsControlBlock control{transparent_ ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false, delay,
                                       ColourTable::clear};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    const glm::ivec2 extent = patch.last - patch.first + 1;
    check(EGifPutImageDesc(gif_.get(), patch.first.x, patch.first.y, extent.x, extent.y, false, nullptr));
    for (int y = patch.first.y; y <= patch.last.y; ++y) {
        check(EGifPutLine(gif_.get(), &indices_[static_cast<std::size_t>(y) * frame.width + patch.first.x], extent.x));
    }
}

void GifWriter::finish() {
    check(EGifCloseFile(gif_.release(), nullptr));
}

void GifWriter::check(int status) {
    if (status != GIF_OK) {
        fail(ErrorKind::failed, "giflib could not encode the picture");
    }
    if (!pending_.empty()) {
        file_->write(pending_);
        pending_.clear();
    }
}

} // namespace sinew::drawing
