sinew_test(recipe_test make_test.cpp options_test.cpp recipe_file_test.cpp)
target_sources(recipe_test PRIVATE ../rigging/fitting/figures.cpp)
