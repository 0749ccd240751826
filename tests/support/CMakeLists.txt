add_library(sinew_test_support STATIC)
sinew_configure(sinew_test_support)
sinew_sources(sinew_test_support scenes.cpp scratch.cpp)
target_include_directories(sinew_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(sinew_test_support PRIVATE
    SINEW_SHARED="${PROJECT_SOURCE_DIR}/../shared" SINEW_PROGRAM="$<TARGET_FILE:sinew>")
target_link_libraries(sinew_test_support PUBLIC Sinew::core fmt::fmt GTest::gtest_main)
