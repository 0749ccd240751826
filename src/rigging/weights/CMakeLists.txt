sinew_sources(sinew_core
    assembly.cpp attachments.cpp bind.cpp bones.cpp claims.cpp cohesion.cpp diffusion.cpp enclosure.cpp field.cpp
    garment_fit.cpp hardness.cpp heat.cpp labels.cpp objects.cpp patches.cpp placement.cpp sight.cpp solve.cpp
    symmetry.cpp)

# Eigen is slow to compile, so its one user stays out of the shared unit.
target_sources(sinew_core PRIVATE cholesky.cpp)
