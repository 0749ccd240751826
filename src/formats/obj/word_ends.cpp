#include "formats/obj/word_ends.h"

#include <cstring>

namespace sinew::obj {
namespace {

/// For each byte, the places of its set bits in 16 bits each.
constexpr auto bit_places = [] {
    std::array<std::array<std::uint64_t, 2>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
            if (((byte >> bit) & 1U) != 0) {
                table[byte][count / 4] |= std::uint64_t{bit} << (16 * (count % 4));
                ++count;
            }
        }
    }
    return table;
}();

} // namespace

const std::uint16_t* WordEnds::find(std::string_view text) {
    const std::size_t size = (text.size() + 15) / 16 * 16;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::uint8_t* flags = flags_.data();
    for (std::size_t at = 0; at < size; ++at) {
        flags[at] = static_cast<std::uint8_t>(bytes[at] <= ' ') | static_cast<std::uint8_t>(bytes[at] == '/');
    }
    std::uint16_t* out = places_.data();
    std::array<std::uint64_t, 2> offsets{};
    const auto list = [&](std::size_t at) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, flags + at, sizeof eight);
        // One product gathers the flags into a byte, and another adds them up.
        const std::array<std::uint64_t, 2>& places = bit_places[(eight * 0x0102040810204080) >> 56U];
        const std::array<std::uint64_t, 2> moved{places[0] + offsets[0], places[1] + offsets[1]};
        std::memcpy(out, moved.data(), sizeof moved);
        out += (eight * 0x0101010101010101) >> 56U;
        offsets = {offsets[0] + 0x0008000800080008, offsets[1] + 0x0008000800080008};
    };
    for (std::size_t at = 0; at < size; at += 16) {
        list(at);
        list(at + 8);
    }
    return places_.data();
}

} // namespace sinew::obj
