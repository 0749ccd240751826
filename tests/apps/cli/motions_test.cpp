#include "support/scratch.h"

#include <sinew/files.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

#include <cstdlib>

namespace sinew::test {
namespace {

#ifdef _WIN32
constexpr const char* data_variable = "APPDATA";
constexpr char path_separator = ';';
#else
constexpr const char* data_variable = "XDG_DATA_HOME";
constexpr char path_separator = ':';
#endif

/// Sets an environment variable for as long as it lives.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) {
        const char* old = std::getenv(name);
        old_ = old != nullptr ? old : "";
        set(value);
    }
    ~Variable() { set(old_); }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

private:
    void set(const std::string& value) const {
#ifdef _WIN32
        _putenv_s(name_, value.c_str());
#else
        setenv(name_, value.c_str(), 1);
#endif
    }

    const char* name_;
    std::string old_;
};

class UserMotions : public testing::Test {
protected:
    void SetUp() override {
        scratch.write("first/nod.motion", "sinew-motion 1\nframes 15\nkey 5\nhead lean 20\n");
        scratch.write("first/broken.bvh", "HIERARCHY\n?");
        scratch.write("first/notes.txt", "not a motion");
        scratch.write("data/sinew/motions/nod.motion", "sinew-motion 1\nframes 30\n");
        scratch.write("data/sinew/motions/run.motion", "sinew-motion 1\nfrom sprint\n");
        Scene pack = builtin_motion("hit");
        pack.clips.push_back(builtin_motion("jump_start").clips[0]);
        pack.clips[1].name = "Hop";
        save(pack, scratch / "first/pack.glb");
    }

    const Scratch scratch;
    const Variable data{data_variable, to_utf8(scratch / "data")};
    const Variable list{"SINEW_MOTION_PATH", to_utf8(scratch / "absent") + path_separator + to_utf8(scratch / "first")};
};

TEST_F(UserMotions, FilesComeBeforeSinewsOwnAndThoseBeforeClips) {
    EXPECT_EQ(motion_files().size(), 5U);
    const auto found = [](const char* name) { return find_user_motion(name).value_or(UserMotion{}); };
    EXPECT_EQ(found("nod").file, scratch / "first/nod.motion");
    EXPECT_EQ(found("run").file, scratch / "data/sinew/motions/run.motion");
    EXPECT_EQ(found("pack").clip, none);
    EXPECT_EQ(found("Hop").file, scratch / "first/pack.glb");
    EXPECT_EQ(found("Hop").clip, 1);
    EXPECT_FALSE(find_user_motion("hit"));
    EXPECT_FALSE(find_user_motion("notes"));
}

TEST_F(UserMotions, AreListedWithSinewsOwn) {
    const CommandResult text = run_sinew({"motions"});
    ASSERT_EQ(text.status, 0);
    EXPECT_TRUE(contains(text.output, "\nsword_swing "));
    EXPECT_TRUE(contains(text.output, "0.50 s of "));
    EXPECT_FALSE(contains(text.output, "1.00 s of "));
    EXPECT_FALSE(contains(text.output, "A steady run"));
    EXPECT_TRUE(contains(text.errors, "broken.bvh"));
    const std::string json = run_sinew({"motions", "--json"}).output;
    EXPECT_EQ(std::ranges::count(json, '\n'), 1);
    EXPECT_TRUE(contains(json, R"("loops":null,"name":"Hop","suits":"humanoid")"));
    EXPECT_TRUE(contains(json, R"("file":null,"loops":true,"name":"dance","suits":"humanoid")"));
}

TEST(MotionsCommand, ShowsKeyPosesAsTheyAreKept) {
    EXPECT_EQ(run_sinew({"motions", "--show", "kick"}).output, named_motion("kick").text);
    const CommandResult unknown = run_sinew({"motions", "--show", "moonwalk"});
    EXPECT_NE(unknown.status, 0);
    EXPECT_TRUE(contains(unknown.errors, "no built-in motion \"moonwalk\""));
}

} // namespace
} // namespace sinew::test
