sinew_sources(sinew_core curves.cpp face.cpp face_joints.cpp vocabulary.cpp)
