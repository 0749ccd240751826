sinew_test(fitting_test
    corrections_test.cpp creatures.cpp creatures_test.cpp evidence_test.cpp figures.cpp fit_test.cpp
    markers_test.cpp property_test.cpp rig_test.cpp skirt_test.cpp)
