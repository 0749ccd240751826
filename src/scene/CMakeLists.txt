sinew_sources(sinew_core
    image.cpp influences.cpp normals.cpp queries.cpp space.cpp transform.cpp validate.cpp vertex_order.cpp
    vertices.cpp)
target_sources(sinew_core PRIVATE stb_image.cpp)
