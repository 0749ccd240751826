sinew_sources(sinew_viewer
    cards.cpp commands.cpp dialogs.cpp file_dialog.cpp fonts.cpp handles.cpp interface.cpp joints_panel.cpp
    materials_panel.cpp menu_bar.cpp model_panel.cpp plugins_panel.cpp rig_panel.cpp theme.cpp timeline.cpp
    viewport.cpp widgets.cpp)
