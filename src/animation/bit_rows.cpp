#include "animation/bit_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew {

std::optional<std::vector<PackedKeys::Widths>> lift(std::span<CurveRow> rows, std::size_t curves, Lift how) {
    constexpr auto largest = static_cast<float>(1U << (PackedKeys::widest - 1U));
    const bool centred = how == Lift::by_half;
    std::vector<PackedKeys::Widths> widths((curves + group_size - 1) / group_size);
    for (std::size_t slot = 0; slot < 3 * curves && !rows.empty(); ++slot) {
        const std::size_t curve = slot / 3;
        const auto component = static_cast<int>(slot % 3);
        float least = largest;
        float most = -largest;
        for (const CurveRow& row : rows) {
            if (!(std::abs(row[curve][component]) < largest)) {
                return std::nullopt;
            }
            least = std::min(least, row[curve][component]);
            most = std::max(most, row[curve][component]);
        }
        const float range = centred ? std::max({2 * most, -2 * least - 1, 0.0F}) : most - least;
        const auto width = static_cast<std::uint8_t>(std::bit_width(static_cast<std::uint32_t>(range)));
        widths[curve / group_size][component][curve % group_size] = width;
        for (CurveRow& row : rows) {
            row[curve][component] += centred ? static_cast<float>((1U << width) >> 1U) : -least;
        }
    }
    return widths;
}

std::uint32_t append_rows(std::span<const CurveRow> rows, std::span<const PackedKeys::Widths> widths,
                          std::vector<std::uint8_t>& bytes) {
    const std::size_t start = bytes.size();
    for (const CurveRow& row : rows) {
        std::uint64_t pending = 0;
        unsigned pending_bits = 0;
        for (std::size_t slot = 0; slot < widths.size() * 3 * group_size; ++slot) {
            const std::size_t group = slot / (3 * group_size);
            const std::size_t component = slot / group_size % 3;
            if (const unsigned width = widths[group][component][slot % group_size]; width > 0) {
                const float number = row[group * group_size + slot % group_size][static_cast<int>(component)];
                pending |= static_cast<std::uint64_t>(number) << pending_bits;
                for (pending_bits += width; pending_bits >= 8; pending_bits -= 8, pending >>= 8U) {
                    bytes.push_back(static_cast<std::uint8_t>(pending));
                }
            }
        }
        bytes.insert(bytes.end(), pending_bits > 0 ? 1 : 0, static_cast<std::uint8_t>(pending));
    }
    return static_cast<std::uint32_t>((bytes.size() - start) / std::max<std::size_t>(rows.size(), 1));
}

} // namespace sinew
