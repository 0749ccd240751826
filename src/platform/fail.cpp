#include "platform/fail.h"

namespace sinew {

void throw_error(ErrorKind kind, fmt::string_view format, fmt::format_args arguments) {
    throw Error(kind, fmt::vformat(format, arguments));
}

void report(const Progress& progress, std::string_view stage, float done) {
    if (progress && !progress(stage, done)) {
        fail(ErrorKind::cancelled, "cancelled");
    }
}

} // namespace sinew
