# The libraries that the core needs. Other modules find their own.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(utf8cpp REQUIRED)
if(NOT TARGET utf8cpp) # As from version 4 on.
    add_library(utf8cpp ALIAS utf8cpp::utf8cpp)
endif()
find_package(FastFloat REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(meshoptimizer REQUIRED)
find_package(draco QUIET)
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED) # Debian's libwebp has no CMake package.
find_library(WEBP_LIBRARY NAMES webp libwebp REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
