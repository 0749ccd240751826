sinew_library(core)
target_include_directories(sinew_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_include_directories(sinew_core SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${WEBP_INCLUDE_DIR})
target_compile_definitions(sinew_core PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES fsanitize) # In a large unit, GCC would call even a vector's operators.
    target_compile_definitions(sinew_core PRIVATE GLM_FORCE_INLINE)
endif()
target_link_libraries(sinew_core
    PUBLIC glm::glm
    PRIVATE Threads::Threads ZLIB::ZLIB fmt::fmt hwy::hwy meshoptimizer::meshoptimizer simdjson::simdjson
            ${WEBP_LIBRARY} $<BUILD_INTERFACE:utf8cpp> $<BUILD_INTERFACE:FastFloat::fast_float>
            $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Eigen3::Eigen>)

add_subdirectory(platform)
add_subdirectory(geometry)
add_subdirectory(perception)
add_subdirectory(scene)
add_subdirectory(animation)
add_subdirectory(faces)
add_subdirectory(formats)
add_subdirectory(body)
add_subdirectory(motion)
add_subdirectory(io)
add_subdirectory(rigging)
add_subdirectory(finishing)
add_subdirectory(dressing)
add_subdirectory(quality)
add_subdirectory(recipe)
add_subdirectory(plugins)
if(SINEW_RENDER)
    add_subdirectory(render)
endif()
