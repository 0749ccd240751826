sinew_sources(sinew_core
    arms.cpp axes.cpp base.cpp bending.cpp draft.cpp extras.cpp facing.cpp fingers.cpp fit.cpp labelling.cpp legs.cpp
    level.cpp overruling.cpp parts.cpp pieces.cpp pins.cpp plans.cpp shape.cpp skirt.cpp sunk_arms.cpp upright.cpp
    user_template.cpp verdict.cpp)
