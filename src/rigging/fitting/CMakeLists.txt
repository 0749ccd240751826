sinew_sources(sinew_core axes.cpp base.cpp bending.cpp chains.cpp draft.cpp evidence.cpp extras.cpp fingers.cpp fit.cpp
    jaw.cpp labelling.cpp horizontal_spine.cpp limbs.cpp user_overrides.cpp pieces.cpp pins.cpp plans.cpp solid.cpp skirt.cpp
    upright.cpp user_template.cpp verdict.cpp)
