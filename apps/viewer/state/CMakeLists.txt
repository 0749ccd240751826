# What the viewer holds and does. Nothing here knows of the window or of Dear ImGui.
sinew_sources(sinew_viewer
    document.cpp dress_actions.cpp edit_actions.cpp edit_job.cpp file_actions.cpp file_watch.cpp fit_actions.cpp
    flipbook.cpp joint_editor.cpp joint_tree.cpp measures.cpp motion_actions.cpp notices.cpp orbit.cpp pacing.cpp
    picking.cpp playback.cpp posing.cpp recovery.cpp session.cpp settings.cpp stage.cpp survey.cpp worker.cpp)
