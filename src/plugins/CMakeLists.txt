sinew_library(plugins)
target_include_directories(sinew_plugins PRIVATE ..)
target_compile_definitions(sinew_plugins PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_plugins PUBLIC Sinew::core PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
sinew_sources(sinew_plugins
    action_words.cpp binary.cpp calls.cpp folders.cpp instance.cpp job.cpp library.cpp plugin_host.cpp scene_items.cpp
    scene_lists.cpp unseen.cpp variables.cpp)
