sinew_sources(sinew_core body_face.cpp face_keys.cpp face_motions.cpp morphs.cpp mouth_cues.cpp)
