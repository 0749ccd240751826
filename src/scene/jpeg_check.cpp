// A baseline JPEG's scan is sound if its Huffman codes spell as many blocks as the frame has, and end where it does
// (ITU T.81, F.2.2). No value of a coefficient is an error, so they are skipped, several at a time.
#include "scene/image_bytes.h"

#include <algorithm>
#include <array>
#include <optional>

namespace sinew {
namespace {

constexpr unsigned block_size = 64;

/// Some codes, each with the bits of its value.
struct CodeStep {
    std::uint8_t bits = 0;
    std::uint8_t coefficients = 0;          ///< The end of a block counts as a whole block.
    std::uint16_t before_last = block_size; ///< The coefficients before the last code. As it is, the step is none.
};

class HuffmanSkipper {
public:
    /// `table` has the count of codes of each length, and then their symbols.
    HuffmanSkipper(std::span<const std::uint8_t> table, bool is_dc) : table_(table), is_dc_(is_dc) {
        for (std::uint32_t start = 0; start < quick_.size(); ++start) {
            CodeStep& all = quick_[start];
            do {
                const CodeStep next = one((start << (16 - quick_bits + all.bits)) & 0xFFFFU, quick_bits - all.bits);
                if (next.bits == 0) {
                    break;
                }
                all = {static_cast<std::uint8_t>(all.bits + next.bits),
                       static_cast<std::uint8_t>(all.coefficients + next.coefficients), all.coefficients};
            } while (!is_dc && all.bits < quick_bits && all.coefficients < block_size);
        }
    }

    /// The codes at the top of `window`, in a block that has `done` coefficients. It has no bits where there is none,
    /// and 31 at most.
    [[nodiscard]] CodeStep step(std::uint64_t window, unsigned done) const {
        const CodeStep& quick = quick_[window >> (64 - quick_bits)];
        return done + quick.before_last < block_size ? quick : one(static_cast<std::uint32_t>(window >> 48U), 16);
    }

private:
    static constexpr unsigned quick_bits = 11;

    [[nodiscard]] CodeStep one(std::uint32_t sixteen_bits, unsigned longest) const {
        std::size_t symbols = 16;
        for (std::uint32_t length = 1, first = 0; length <= longest; ++length) {
            const std::uint32_t count = table_[length - 1];
            if (const std::uint32_t rank = (sixteen_bits >> (16 - length)) - first; rank < count) {
                const unsigned symbol = table_[symbols + rank];
                const bool ends_block = symbol % 16 == 0 && symbol != 0xF0 && !is_dc_;
                return is_dc_ && symbol > 15
                           ? CodeStep{}
                           : CodeStep{static_cast<std::uint8_t>(length + symbol % 16),
                                      static_cast<std::uint8_t>(ends_block ? block_size : symbol / 16 + 1), 0};
            }
            symbols += count;
            first = 2 * (first + count);
        }
        return {};
    }

    std::span<const std::uint8_t> table_;
    bool is_dc_;
    std::array<CodeStep, 1U << quick_bits> quick_{};
};

/// What the segments up to the first scan say.
struct JpegLayout {
    std::span<const std::uint8_t> frame;
    std::span<const std::uint8_t> scan;
    std::array<std::span<const std::uint8_t>, 8> tables; ///< Four for DC, and four for AC.
    std::size_t restart_interval = 0;
    std::size_t end = 2; ///< Of the last segment.
    bool is_plain = true;

    void add_tables(std::span<const std::uint8_t> rest) {
        while (is_plain && !rest.empty()) {
            std::size_t size = 17;
            for (std::size_t length = 1; length <= 16; ++length) {
                size += byte_at(rest, length);
            }
            is_plain = size <= rest.size() && (rest[0] & 0xECU) == 0;
            if (is_plain) {
                tables[rest[0] / 4 + rest[0] % 4] = rest.subspan(1, size - 1);
                rest = rest.subspan(size);
            }
        }
    }

    explicit JpegLayout(std::span<const std::uint8_t> jpeg) {
        for_each_segment(jpeg, jpeg_start_of_scan, [&](std::size_t marker, std::size_t start, std::size_t stop) {
            is_plain = is_plain && start == end && stop >= start + 4 && stop <= jpeg.size();
            end = stop;
            const auto content = is_plain ? jpeg.subspan(start + 4, stop - start - 4) : jpeg.first(0);
            if (marker == 0xC0 || marker == 0xC1) {
                frame = content;
            } else if (marker == jpeg_start_of_scan) {
                scan = content;
            } else if (marker == jpeg_huffman_tables) {
                add_tables(content);
            } else if (marker == 0xDD) {
                restart_interval = big_endian_at(content, 0, 2);
            } else {
                is_plain = is_plain && (marker == 0xDB || marker >= 0xE0);
            }
        });
    }
};

/// Passes over the minimum coded units of a scan that has all of the frame's components.
class ScanWalker {
public:
    explicit ScanWalker(const JpegLayout& layout) {
        const std::size_t components = byte_at(layout.frame, 5);
        std::size_t widest = 1;
        std::size_t tallest = 1;
        for (std::size_t i = 0; i < components; ++i) {
            const std::size_t sampling = components == 1 ? 0x11 : byte_at(layout.frame, 7 + 3 * i);
            const std::size_t choice = byte_at(layout.scan, 2 + 2 * i);
            const Block block{skipper(layout, choice / 16, true), skipper(layout, choice % 16, false)};
            const bool is_in_order = byte_at(layout.scan, 1 + 2 * i) == byte_at(layout.frame, 6 + 3 * i) &&
                                     (i == 0 || byte_at(layout.scan, 1 + 2 * i) > byte_at(layout.scan, 2 * i - 1));
            if (block.dc == nullptr || block.ac == nullptr || !is_in_order || byte_at(layout.scan, 0) != components) {
                return;
            }
            unit_.insert(unit_.end(), sampling / 16 * (sampling % 16), block);
            widest = std::max(widest, sampling / 16);
            tallest = std::max(tallest, sampling % 16);
        }
        const auto along = [&](std::size_t at, std::size_t blocks) {
            return (big_endian_at(layout.frame, at, 2) + 8 * blocks - 1) / (8 * blocks);
        };
        units_ = unit_.empty() ? 0 : along(3, widest) * along(1, tallest);
    }

    /// 0 for any other kind of scan.
    [[nodiscard]] std::size_t units() const { return units_; }

    /// Whether `coded`, which has no stuffed bytes, is exactly so many units.
    [[nodiscard]] bool holds(std::vector<std::uint8_t>& coded, std::size_t units) const {
        constexpr std::size_t longest_block = 4 * block_size + 16; // Bytes, with what is read ahead.
        const std::uint64_t end = std::uint64_t{8} * coded.size();
        coded.resize(coded.size() + longest_block);
        std::uint64_t bit = 0;
        for (std::size_t unit = 0; unit < units; ++unit) {
            for (const Block& block : unit_) {
                if (!skip(block, coded.data(), bit) || bit > end) {
                    return false;
                }
            }
        }
        return end - bit < 8;
    }

private:
    struct Block {
        const HuffmanSkipper* dc;
        const HuffmanSkipper* ac;
    };

    const HuffmanSkipper* skipper(const JpegLayout& layout, std::size_t number, bool is_dc) {
        const std::size_t place = number + (is_dc ? 0 : 4);
        if (number > 3 || layout.tables[place].empty()) {
            return nullptr;
        }
        std::optional<HuffmanSkipper>& made = skippers_[place];
        return made ? &*made : &made.emplace(layout.tables[place], is_dc);
    }

    /// At least 57 bits from `bit` on.
    static std::uint64_t window_at(const std::uint8_t* coded, std::uint64_t bit) {
        const std::uint8_t* at = coded + bit / 8;
        const auto byte = [at](unsigned i) { return std::uint64_t{at[i]} << (56 - 8 * i); };
        return (byte(0) | byte(1) | byte(2) | byte(3) | byte(4) | byte(5) | byte(6) | byte(7)) << (bit % 8);
    }

    static bool skip(const Block& block, const std::uint8_t* coded, std::uint64_t& bit) {
        const HuffmanSkipper* codes = block.dc;
        for (unsigned done = 0; done < block_size; codes = block.ac) {
            // A step takes 31 bits at most and looks at 16, so a window serves two.
            const std::uint64_t window = window_at(coded, bit);
            const CodeStep first = codes->step(window, done);
            bit += first.bits;
            done += first.coefficients;
            if (done >= block_size) {
                break;
            }
            const CodeStep second = block.ac->step(window << first.bits, done);
            if (first.bits == 0 || second.bits == 0) {
                return false;
            }
            bit += second.bits;
            done += second.coefficients;
        }
        return true;
    }

    std::vector<std::optional<HuffmanSkipper>> skippers_{8};
    std::vector<Block> unit_;
    std::size_t units_ = 0;
};

/// Copies the coded bytes from `at` without their stuffing, moves past the marker that ends them, and returns that.
std::size_t take_interval(std::span<const std::uint8_t> jpeg, std::size_t& at, std::vector<std::uint8_t>& coded) {
    coded.clear();
    while (at < jpeg.size()) {
        const auto* mark = static_cast<const std::uint8_t*>(std::memchr(&jpeg[at], 0xFF, jpeg.size() - at));
        if (mark == nullptr || mark == &jpeg.back()) {
            break;
        }
        coded.insert(coded.end(), &jpeg[at], mark[1] == 0 ? mark + 1 : mark);
        at = static_cast<std::size_t>(mark - jpeg.data()) + 2;
        if (mark[1] != 0) {
            return mark[1];
        }
    }
    return 0;
}

} // namespace

std::vector<std::uint8_t> checked_jpeg_stub(std::span<const std::uint8_t> jpeg) {
    const JpegLayout layout(jpeg);
    if (!layout.is_plain || layout.frame.empty() || layout.scan.empty()) {
        return {};
    }
    const ScanWalker walker(layout);
    if (walker.units() == 0) {
        return {};
    }
    std::vector<std::uint8_t> coded;
    coded.reserve(jpeg.size());
    std::size_t at = layout.end;
    for (std::size_t left = walker.units(); left > 0;) {
        const std::size_t units = layout.restart_interval == 0 ? left : std::min(left, layout.restart_interval);
        left -= units;
        const std::size_t marker = take_interval(jpeg, at, coded);
        const bool is_due = left == 0 ? marker == jpeg_end_of_image : marker >= 0xD0 && marker <= 0xD7;
        if (!is_due || !walker.holds(coded, units)) {
            return {};
        }
    }
    // The decoder reads zeros in place of the bits that are missing.
    const std::span<const std::uint8_t> head = jpeg.first(layout.end);
    std::vector<std::uint8_t> stub(head.begin(), head.end());
    std::ranges::copy(std::array<std::uint8_t, 4>{0, 1, 0, 1}, &stub[layout.frame.data() - jpeg.data() + 1]);
    stub.push_back(0xFF);
    stub.push_back(jpeg_end_of_image);
    return stub;
}

} // namespace sinew
