// A plugin folder of a test's own, and a scene to work on.
#pragma once

#include "support/scratch.h"

#include <sinew/plugin_host.h>

namespace sinew::test {

#ifdef _WIN32
inline const std::string library_suffix = ".dll";
#else
inline const std::string library_suffix = ".so";
#endif

/// An empty value removes the variable.
void set_environment(const char* name, const std::string& value);

class PluginTest : public testing::Test {
protected:
    PluginTest();
    ~PluginTest() override;

    /// The bytes of one of the libraries that are built for these tests.
    [[nodiscard]] static std::string library(const std::string& name);

    /// Puts a library in the test's folder.
    void install(const std::string& name, const std::string& bytes) const;
    void install(const std::string& name) const { install(name, library(name)); }

    /// For a host that sees the test's folder alone, and logs to `log`.
    [[nodiscard]] PluginHostOptions options(bool reloadable = false);

    /// The calls that the probes have noted since this was last asked.
    [[nodiscard]] std::string calls() const;

    Scratch scratch;
    Warnings log;
};

inline constexpr int tube_rings = 21;
inline constexpr int tube_sides = 12;

/// A tube of radius 0.1 from y = 0 to 2, with a texture seam. Its rings up to y = 1 follow the joint "Neck" at the
/// origin, and the rest "Head" at y = 1. Nodes: Root, Neck, Head, Tube. It has two materials, a morph target that moves
/// every vertex by a hundredth of its position, and a clip.
[[nodiscard]] Scene tube();

} // namespace sinew::test
