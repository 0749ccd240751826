# A sanitizer cannot run under a cap on address space.
if(UNIX AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES fsanitize)
    sinew_test(limits_test excesses.cpp limits_test.cpp)
    target_compile_definitions(limits_test PRIVATE SINEW_PROGRAM="$<TARGET_FILE:sinew>")
    add_dependencies(limits_test sinew)
endif()
