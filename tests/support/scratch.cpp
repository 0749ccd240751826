#include "support/scratch.h"

#include "platform/input_file.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>

namespace sinew::test {

namespace fs = std::filesystem;

namespace {

/// Copies the small files in `from` for scripts/fuzz, into a folder for each extension.
void keep_as_seeds(const fs::path& from, const fs::path& seeds) {
    constexpr std::uintmax_t largest = 1U << 16U;
    std::error_code error;
    for (fs::recursive_directory_iterator file(from, error), end; !error && file != end; file.increment(error)) {
        std::error_code ignored;
        if (file->is_regular_file(ignored) && file->file_size(ignored) <= largest && file->path().has_extension()) {
            const fs::path folder = seeds / to_path(to_utf8(file->path().extension()).substr(1));
            fs::create_directories(folder, ignored);
            fs::copy_file(file->path(), folder / fmt::format("{:08x}", std::random_device()()), ignored);
        }
    }
}

} // namespace

Scratch::Scratch() : folder_(fs::temp_directory_path() / fmt::format("sinew-test-{:08x}", std::random_device()())) {
    fs::create_directory(folder_);
}

Scratch::~Scratch() {
    if (const char* seeds = std::getenv("SINEW_SEEDS")) {
        keep_as_seeds(folder_, to_path(seeds));
    }
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

fs::path Scratch::operator/(std::string_view name) const {
    return folder_ / to_path(name);
}

fs::path Scratch::write(std::string_view name, std::string_view content) const {
    fs::path path = *this / name;
    fs::create_directories(path.parent_path());
    if (const char* seeds = std::getenv("SINEW_SEEDS"); seeds != nullptr && fs::exists(path)) {
        keep_as_seeds(path.parent_path(), to_path(seeds));
    }
    write_file(path, content);
    return path;
}

std::string Scratch::read(std::string_view name) const {
    const std::vector<std::uint8_t> bytes = read_file(*this / name);
    return {bytes.begin(), bytes.end()};
}

FolderContent Scratch::content() const {
    FolderContent all;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
        if (entry.is_regular_file()) {
            std::string name = to_utf8(entry.path().lexically_relative(folder_));
            std::ranges::replace(name, '\\', '/');
            all[name] = read(name);
        }
    }
    return all;
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

testing::AssertionResult contains(std::string_view text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string_view::npos)
           << "looked for \"" << part << "\" in \"" << text << '"';
}

testing::AssertionResult contains(const Warnings& warnings, std::string_view part) {
    std::string all;
    for (const Warning& warning : warnings) {
        all += to_string(warning) + "\n";
    }
    return contains(all, part);
}

fs::path shared(std::string_view name) {
    if (std::getenv("SINEW_SEEDS") != nullptr) {
        return "absent"; // A finding is committed, so no seed may come from there.
    }
    return to_path(SINEW_SHARED) / to_path(name);
}

CommandResult run_sinew(const std::vector<fs::path>& arguments) {
    const Scratch streams;
    std::string line = fmt::format("\"{}\"", to_utf8(fs::absolute(to_path(SINEW_PROGRAM)).make_preferred()));
    for (const fs::path& argument : arguments) {
        line += fmt::format(" \"{}\"", to_utf8(argument));
    }
    line += fmt::format(R"( >"{}" 2>"{}")", to_utf8(streams / "output"), to_utf8(streams / "errors"));
#ifdef _WIN32
    const int status = _wsystem(to_path('"' + line + '"').c_str());
#else
    const int wait_status = std::system(line.c_str());
    const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
#endif
    CommandResult result{status, streams.read("output"), streams.read("errors")};
    std::erase(result.output, '\r');
    std::erase(result.errors, '\r');
    return result;
}

Scene builtin_motion(std::string_view name) {
    return motion_from_text(named_motion(name).text, name);
}

} // namespace sinew::test
