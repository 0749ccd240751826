# What the viewer holds and does. Nothing here knows of the window or of Dear ImGui.
sinew_sources(sinew_viewer
    document.cpp edit_actions.cpp file_actions.cpp file_watch.cpp joint_editor.cpp joint_tree.cpp notices.cpp orbit.cpp
    playback.cpp posing.cpp session.cpp settings.cpp stage.cpp worker.cpp)
