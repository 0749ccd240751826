sinew_sources(sinew_core limb_axis.cpp min_cut.cpp parting.cpp seams.cpp welded_skin.cpp wounds.cpp)
