sinew_sources(sinew_core
    appending.cpp carrying.cpp cloth_chains.cpp covered_skin.cpp dress_form.cpp garments.cpp grip.cpp
    morph_transfer.cpp props.cpp sockets.cpp)
