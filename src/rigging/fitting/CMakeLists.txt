sinew_sources(sinew_core axes.cpp base.cpp bending.cpp chains.cpp draft.cpp evidence.cpp extras.cpp fingers.cpp fit.cpp
    jaw.cpp labelling.cpp level.cpp limbs.cpp overruling.cpp pieces.cpp pins.cpp plans.cpp shape.cpp skirt.cpp
    upright.cpp user_template.cpp verdict.cpp)
