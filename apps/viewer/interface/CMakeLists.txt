sinew_sources(sinew_viewer
    cards.cpp commands.cpp control_list.cpp dialogs.cpp dress_panel.cpp export_panel.cpp file_dialog.cpp fit_panel.cpp
    fit_tool.cpp fonts.cpp handles.cpp interface.cpp joints_panel.cpp materials_panel.cpp menu_bar.cpp model_panel.cpp
    motions_panel.cpp option_row.cpp orient_panel.cpp plugins_panel.cpp steps.cpp surface_tool.cpp theme.cpp
    timeline.cpp viewport.cpp weights_panel.cpp widgets.cpp)
