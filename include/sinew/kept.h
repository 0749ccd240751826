// What a file holds that Sinew does not read, on its way to the next file.
#pragma once

#include <cstdint>
#include <memory>

namespace sinew {

struct KeptFile;

/// Ties an item to what its glTF file said of it besides: extensions, extras, a camera. Copy it along with the item,
/// and `save` writes all that again, wherever the item and those that it refers to have moved. The members are Sinew's.
struct Kept {
    std::shared_ptr<const KeptFile> file{};
    std::int32_t item = -1; ///< Which of that file's.
    float scale = 1.0F;     ///< What `rescale` has multiplied its lengths by.
};

} // namespace sinew
