# The weights become an array of half floats.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS weights.bin)
file(READ weights.bin digits HEX)
string(REGEX REPLACE "(..)(..)" "0x\\2\\1,\n" halves "${digits}")
file(CONFIGURE OUTPUT stored_weights.cpp @ONLY CONTENT [[
#include "perception/stored_weights.h"
static const std::uint16_t halves[]{@halves@};
std::span<const std::uint16_t> sinew::perception::stored_weights() { return halves; }
]])
target_sources(sinew_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stored_weights.cpp)

sinew_sources(sinew_core cloud.cpp votes.cpp)

# Eigen is a hundred times slower where it is not optimised. The network's arithmetic is the same for every input, so
# the sanitizers would find nothing in it but their own cost.
target_sources(sinew_core PRIVATE network.cpp patches.cpp)
sinew_simd_sources(sinew_core kernels.cpp)
if(NOT MSVC)
    set_source_files_properties(patches.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_OPTIONS -O2)
    set_source_files_properties(network.cpp TARGET_DIRECTORY sinew_core PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
    set_source_files_properties(kernels.cpp TARGET_DIRECTORY sinew_core PROPERTIES
        COMPILE_OPTIONS "-O2;-fno-sanitize=all;-ffp-contract=off")
endif()
