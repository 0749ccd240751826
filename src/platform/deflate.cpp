#include "platform/deflate.h"

#ifdef SINEW_LIBDEFLATE
#include <libdeflate.h>
#endif
#include <zlib.h>

#include <memory>

namespace sinew {

bool inflate_exactly(std::span<const char> stored, std::span<char> out) {
#ifdef SINEW_LIBDEFLATE
    constexpr std::size_t least_bytes = 1024; // Below this, zlib's smaller tables make it the quicker.
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        out.size() >= least_bytes ? libdeflate_alloc_decompressor() : nullptr, libdeflate_free_decompressor);
    if (inflater) {
        return libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), out.data(), out.size(),
                                          nullptr) == LIBDEFLATE_SUCCESS;
    }
#endif
    auto size = static_cast<uLongf>(out.size());
    return uncompress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(stored.data()),
                      static_cast<uLong>(stored.size())) == Z_OK &&
           size == out.size();
}

std::string deflate_quickly(std::span<const char> bytes) {
    std::string out(bytes.size(), '\0');
#ifdef SINEW_LIBDEFLATE
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (deflater) {
        out.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), out.data(), out.size()));
        return out;
    }
#endif
    auto size = static_cast<uLongf>(out.size());
    const bool fits =
        compress2(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  static_cast<uLong>(bytes.size()), Z_BEST_SPEED) == Z_OK;
    out.resize(fits ? size : 0);
    return out;
}

std::uint32_t checksum_of(std::span<const char> bytes, std::uint32_t so_far) {
    if (bytes.empty()) { // Both libraries start again at a null pointer.
        return so_far;
    }
#ifdef SINEW_LIBDEFLATE
    return libdeflate_crc32(so_far, bytes.data(), bytes.size());
#else
    return static_cast<std::uint32_t>(crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
#endif
}

} // namespace sinew
