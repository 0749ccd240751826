#include "formats/motion/motion.h"
#include "formats/text.h"

#include <sinew/motions.h>

namespace sinew::motion {

Scene read(ModelInput& input, const LoadOptions& /*options*/) {
    return motion_from_text(text::normalised(input.bytes()), input.path());
}

} // namespace sinew::motion
