// Finding, starting, refusing, reloading and stopping real libraries.
#include "plugins/fixture.h"

#include <sinew/files.h>

#include <algorithm>

#ifdef _WIN32
#include <windows.h>

#include <psapi.h>
#else
#include <link.h>
#endif
#include <malloc.h>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

using PluginLife = PluginTest;

TEST_F(PluginLife, CallsComeInOrderAndEndInReverse) {
    install("probe");
    install("second");
    {
        const PluginHost host(options());
        EXPECT_EQ(calls(), "probe:GetInfo probe:Init probe:Setup second:GetInfo second:Init second:Setup ");
        const Plugin first = host.plugins().at(0);
        EXPECT_EQ(first.name + first.author + first.version + first.description, "probeTester1");
        EXPECT_EQ(first.state, PluginState::active);
        EXPECT_EQ(first.path.filename(), "probe" + library_suffix);
    }
    EXPECT_EQ(calls(), "second:Exit second:unloaded probe:Exit probe:unloaded ");
    EXPECT_EQ(log, Warnings());
}

TEST_F(PluginLife, SetupGetsTheWindow) {
    install("probe");
    PluginHostOptions with_window = options();
    with_window.window = {WindowKind::x11, 77};
    const PluginHost host(with_window);
    EXPECT_EQ(log, (Warnings{{.text = "probe: window 77 of kind 2"}}));
}

class PluginRefusal : public PluginTest {
protected:
    /// The only library must be refused after exactly these calls, and have added nothing.
    void expect(std::string_view reason, const std::string& expected_calls) {
        const PluginHost host(options());
        const Plugin plugin = host.plugins().at(0);
        EXPECT_EQ(plugin.state, PluginState::refused);
        EXPECT_TRUE(contains(plugin.reason, reason));
        EXPECT_EQ(calls(), expected_calls);
        EXPECT_EQ(host.actions().size() + host.variables().size() + host.formats().size(), 0U);
    }
};

TEST_F(PluginRefusal, NoLibrary) {
    install("text", "hello");
    expect("is not a library", "");
    EXPECT_TRUE(contains(log, "text" + library_suffix + ": plugin skipped: is not a library"));
}

TEST_F(PluginRefusal, HalfWrittenLibrary) {
    for (const std::size_t size : {10, 100, 1000, 5000}) {
        install("probe", library("probe").substr(0, size));
        expect("is cut short", "");
    }
}

TEST_F(PluginRefusal, OtherArchitecture) {
    std::string bytes = library("probe");
    bytes.starts_with("MZ") ? bytes.replace(bytes.find(std::string("PE\0\0", 4)) + 4, 2, "\x4C\x01")
                            : bytes.replace(18, 1, "\x03");
    install("probe", bytes);
    expect("another architecture: 32-bit x86", "");
}

TEST_F(PluginRefusal, OtherSystem) {
    install("probe", library("probe").starts_with("MZ") ? "\177ELF" : "MZ\220\1");
    expect("another system", "");
}

TEST_F(PluginRefusal, NoPlugin) {
    install("sibling");
    expect("is no plugin", "");
}

TEST_F(PluginRefusal, MissingExport) {
    install("no_exit");
    expect("lacks an export: Exit", "no_exit:unloaded ");
}

TEST_F(PluginRefusal, MissingDependency) {
    install("dependent");
    expect("lacks a dependency: sibling" + library_suffix, "");
}

TEST_F(PluginRefusal, WrongMagic) {
    install("wrong_magic");
    expect("magic number", "wrong_magic:GetInfo wrong_magic:unloaded ");
}

TEST_F(PluginRefusal, OtherInterface) {
    install("other_interface");
    expect("interface version 99, where Sinew has 1", "other_interface:GetInfo other_interface:unloaded ");
}

TEST_F(PluginRefusal, FailedInitGetsNoExit) {
    install("failing_init");
    expect("Init failed: no licence server", "failing_init:GetInfo failing_init:Init failing_init:unloaded ");
}

TEST_F(PluginRefusal, FailedSetupGetsExit) {
    install("failing_setup");
    expect("Setup failed: needs a window",
           "failing_setup:GetInfo failing_setup:Init failing_setup:Setup failing_setup:Exit failing_setup:unloaded ");
}

TEST_F(PluginRefusal, BadDescription) {
    install("bad_variable");
    expect("added bad_variable.flag twice",
           "bad_variable:GetInfo bad_variable:Init bad_variable:Setup bad_variable:Exit bad_variable:unloaded ");
}

TEST_F(PluginLife, TheFirstOfANameWins) {
    install("probe");
    install("rebuilt");
    const PluginHost host(options());
    EXPECT_TRUE(contains(host.plugins().at(1).reason, "has the same name as"));
    EXPECT_EQ(calls(), "probe:GetInfo probe:Init probe:Setup probe:GetInfo probe:unloaded ");
}

TEST_F(PluginLife, ADependencyBesideThePluginIsFoundWithoutAWarning) {
    install("dependent");
    install("sibling");
    for (const bool reloadable : {false, true}) {
        EXPECT_EQ(PluginHost(options(reloadable)).plugins().at(0).reason, "");
    }
    EXPECT_EQ(log, Warnings());
}

TEST_F(PluginLife, TheCurrentFolderIsNeverSearched) {
    install("probe");
    const fs::path before = fs::current_path();
    fs::current_path(scratch / "plügins");
    set_environment("SINEW_PLUGIN_PATH", library_suffix == ".dll" ? ";.;" : ":.:");
    PluginHostOptions from_environment = options();
    from_environment.folders = plugin_folders();
    static_cast<void>(PluginHost(from_environment));
    fs::current_path(before);
    EXPECT_EQ(calls(), "");
    EXPECT_TRUE(contains(log, "\".\" is skipped"));
}

TEST_F(PluginLife, TwoHostsDoNotShareAPlugin) {
    install("probe");
    PluginHost one(options());
    PluginHost other(options());
    Scene scene = tube();
    one.run("edit", scene);
    other.run("edit", scene);
    EXPECT_EQ(other.variables().at(1).value, PluginValue(1));
}

TEST_F(PluginLife, DisablingTakesAwayAllThatItAdded) {
    install("probe");
    PluginHost host(options());
    const std::vector<Format> formats = host.formats();
    static_cast<void>(calls());
    host.disable(0);
    EXPECT_EQ(calls(), "probe:Exit probe:unloaded ");
    EXPECT_EQ(host.plugins().at(0).state, PluginState::disabled);
    EXPECT_EQ(host.actions().size() + host.variables().size() + host.formats().size(), 0U);

    const Scene scene = tube();
    Pose pose = default_pose(scene);
    host.adjust_pose(scene, pose, {.camera = {0, 5, 0}});
    EXPECT_EQ(pose.locals[0], Transform());
    EXPECT_TRUE(
        contains(error_of([&] { save(scene, scratch / "a.prb", {.extra_formats = formats}); }), "was unloaded"));

    host.enable(0);
    EXPECT_EQ(calls(), "probe:GetInfo probe:Init probe:Setup ");
    EXPECT_EQ(host.actions().size(), 3U);
}

TEST_F(PluginLife, ARebuiltFileIsReloadedOnceItHasSettledAndKeepsTheSettings) {
    install("probe");
    PluginHost host(options(true));
    host.parse_variable("point", "1,2,3");
    EXPECT_TRUE(host.reload_changed().empty());

    install("probe", library("rebuilt") + "longer");
    EXPECT_TRUE(host.reload_changed().empty());
    EXPECT_EQ(host.reload_changed(), std::vector<std::size_t>{0});
    EXPECT_TRUE(host.reload_changed().empty());
    Scene scene = tube();
    host.run("edit", scene);
    EXPECT_EQ(scene.nodes[0].name, "edited by 2");
    EXPECT_EQ(scene.nodes[0].local.translation, glm::vec3(1, 2, 3));
}

struct Holdings {
    std::ptrdiff_t heap_bytes = 0;
    std::size_t libraries = 0;
    std::size_t open_files = 0;
};

Holdings holdings() {
    Holdings held;
#ifdef _WIN32
    for (_HEAPINFO block{}; _heapwalk(&block) == _HEAPOK;) {
        held.heap_bytes += block._useflag == _USEDENTRY ? static_cast<std::ptrdiff_t>(block._size) : 0;
    }
    DWORD size = 0;
    HMODULE first = nullptr;
    constexpr DWORD module_size = sizeof(void*);
    K32EnumProcessModules(GetCurrentProcess(), &first, module_size, &size);
    held.libraries = size / module_size;
    constexpr std::uintptr_t handle_step = 4;
    for (std::uintptr_t handle = handle_step; handle < 2000 * handle_step; handle += handle_step) {
        DWORD flags = 0;
        held.open_files += GetHandleInformation(reinterpret_cast<HANDLE>(handle), &flags) ? 1 : 0;
    }
#else
    held.heap_bytes = static_cast<std::ptrdiff_t>(mallinfo2().uordblks); // The sanitizers have their own check.
    dl_iterate_phdr([](dl_phdr_info*, std::size_t, void* count) { return ++*static_cast<std::size_t*>(count), 0; },
                    &held.libraries);
    held.open_files = std::distance(fs::directory_iterator("/proc/self/fd"), {});
#endif
    return held;
}

TEST_F(PluginLife, AHundredReloadsLeakNothing) {
    install("probe");
    const std::string in_cpp = "mesh-tools" + library_suffix;
    fs::copy_file(to_path(SHIPPED_PLUGINS) / in_cpp, scratch / "plügins" / in_cpp);
    {
        PluginHost host(options(true));
        const auto reload = [&](int times) {
            for (int i = 0; i < times; ++i) {
                host.reload(0);
                host.reload(1);
                Scene scene = tube();
                host.run("edit", scene);
                host.run("smooth-weights", scene);
            }
        };
        reload(10); // Caches and the loader's own tables fill.
        static_cast<void>(calls());
        const Holdings before = holdings();
        reload(100);
        const Holdings after = holdings();
        EXPECT_GT(before.libraries, 2U);
        EXPECT_EQ(after.libraries, before.libraries);
        EXPECT_EQ(after.open_files, before.open_files);
        EXPECT_LT(after.heap_bytes - before.heap_bytes, 100 * 16) << "the smallest block is 16 bytes";

        std::string expected;
        for (int i = 0; i < 100; ++i) {
            expected += "probe:Exit probe:unloaded probe:GetInfo probe:Init probe:Setup ";
        }
        EXPECT_EQ(calls(), expected);
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "plügins"), {}), 2) << "a copy was left behind";
}

TEST_F(PluginLife, TheCommandListsRunsAndUnloads) {
    scratch.write("path/probe" + library_suffix, library("probe"));
    scratch.write("path/failing_init" + library_suffix, library("failing_init"));
    set_environment("SINEW_PLUGIN_PATH", to_utf8(scratch / "path"));
    const CommandResult list = run_sinew({"plugins", "list"});
    for (const char* part :
         {"Tester", "refused: Init failed: no licence server", "amount=1", "mesh-tools", ".probe .prb"}) {
        EXPECT_TRUE(contains(list.output, part));
    }
    EXPECT_TRUE(calls().ends_with("probe:Exit probe:unloaded "));

    const fs::path input = scratch.write("in.probe", "x");
    const CommandResult run =
        run_sinew({"plugins", "run", "edit", input, "--set", "flag=on", "-o", scratch / "out.prb"});
    EXPECT_EQ(run.status, 0) << run.errors;
    EXPECT_TRUE(contains(run.errors, "probe.edit: flag on"));
    EXPECT_EQ(scratch.read("out.prb"), "edited by 1");
    EXPECT_TRUE(calls().ends_with("probe:Exit probe:unloaded "));

    EXPECT_EQ(run_sinew({"plugins", "run", "edit", input, "--set", "fault=fail", "-o", scratch / "out.prb"}).status, 1);
    EXPECT_TRUE(calls().ends_with("probe:Exit probe:unloaded "));
    EXPECT_EQ(run_sinew({"plugins", "run", "edit", input, "--set", "amount=11", "-o", scratch / "out.prb"}).status, 2);
    EXPECT_EQ(run_sinew({"plugins", "run", "nothing", input, "-o", scratch / "out.prb"}).status, 2);
    static_cast<void>(calls());
    EXPECT_TRUE(contains(run_sinew({"info", input, "--no-plugins"}).errors, "cannot read .probe files"));
    EXPECT_EQ(calls(), "");
}

} // namespace
} // namespace sinew::test
