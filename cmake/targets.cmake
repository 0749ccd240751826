# What all of Sinew's own targets share.

# Sets the language level, the warnings, and the unity build that sinew_sources() fills.
function(sinew_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${SINEW_UNITY} UNITY_BUILD_MODE GROUP COMPILE_WARNING_AS_ERROR ${SINEW_WERROR})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive-)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wno-missing-field-initializers -fno-math-errno)
        if(SINEW_UNITY) # A unit names its files by absolute paths, which would keep ccache to one checkout.
            target_compile_options(${target} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
        endif()
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
    endif()
endfunction()

# A library that other projects link as Sinew::`name`, into a program or a shared library of their own.
function(sinew_library name)
    add_library(sinew_${name} STATIC)
    add_library(Sinew::${name} ALIAS sinew_${name})
    sinew_configure(sinew_${name})
    set_target_properties(sinew_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    if(NOT WIN32 AND NOT EMSCRIPTEN) # Or position-independent code would not be inlined.
        target_compile_options(sinew_${name} PRIVATE -fno-semantic-interposition)
    endif()
endfunction()

# Adds files of the current folder to a target. They are compiled as one unit, so the names in their anonymous
# namespaces must differ. A file that cannot share a unit is added with plain target_sources().
function(sinew_sources target)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    target_sources(${target} PRIVATE ${ARGN})
    if(NOT SINEW_APART OR NOT folder MATCHES "${SINEW_APART}")
        set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
endfunction()

# Adds files that Highway compiles once for each instruction set. Those after WIDE work on up to 16 lanes; to the others
# AVX-512 would add nothing but build time. The count of lanes must be fixed, which rules out SVE and RISC-V's vectors.
function(sinew_simd_sources target)
    cmake_parse_arguments(simd "" "" WIDE ${ARGN})
    target_sources(${target} PRIVATE ${simd_UNPARSED_ARGUMENTS} ${simd_WIDE})
    set(unused "HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
    set_property(SOURCE ${simd_UNPARSED_ARGUMENTS} TARGET_DIRECTORY ${target}
        PROPERTY COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${unused})")
    string(REPLACE "|HWY_AVX3|" "|" unused ${unused})
    set_property(SOURCE ${simd_WIDE} TARGET_DIRECTORY ${target} PROPERTY COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${unused})")
endfunction()
