sinew_test(fitting_test
    corrections_test.cpp creatures.cpp creatures_test.cpp evidence_test.cpp figures.cpp fit_test.cpp
    markers_test.cpp property_test.cpp rig_test.cpp skirt_test.cpp)
if(TARGET sinew)
    sinew_sources(fitting_test command_test.cpp)
    add_dependencies(fitting_test sinew)
endif()
