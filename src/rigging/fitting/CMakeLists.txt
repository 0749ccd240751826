# The built-in templates are data files, which become string literals.
set(literals "")
foreach(name humanoid quadruped)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/${name}.txt)
    file(READ templates/${name}.txt text)
    string(APPEND literals "TemplateFile{\"${name}\", R\"(${text})\"},\n")
endforeach()
file(CONFIGURE OUTPUT fitting_templates.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(template.cpp TARGET_DIRECTORY sinew_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

sinew_sources(sinew_core
    anatomy.cpp arm_curves.cpp arms.cpp body.cpp bridges.cpp curve.cpp fingers.cpp fit.cpp legs.cpp markers.cpp
    pins.cpp ridges.cpp rig.cpp search.cpp skeleton.cpp spine.cpp template.cpp volume.cpp)
