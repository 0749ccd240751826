#include "platform/memory.h"

#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace sinew {

void prefault([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__) && defined(MADV_POPULATE_WRITE)
    constexpr std::size_t huge_page = 2U << 20U;
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t lead = (page - reinterpret_cast<std::uintptr_t>(start) % page) % page;
    if (bytes < lead + page) {
        return;
    }
    char* first = static_cast<char*>(start) + lead;
    const std::size_t length = (bytes - lead) / page * page;
    // The allocator often hands back pages that are mapped already.
    if (unsigned char is_mapped = 0; mincore(first + length - page, page, &is_mapped) == 0 && (is_mapped & 1U) != 0) {
        return;
    }
    // Both are advice, which an older kernel refuses without harm.
    if (length >= huge_page) {
        madvise(first, length, MADV_HUGEPAGE);
    }
    madvise(first, length, MADV_POPULATE_WRITE);
#endif
}

} // namespace sinew
