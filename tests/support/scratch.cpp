#include "support/scratch.h"

#include "platform/input_file.h"

#include <sinew/files.h>

#include <fmt/core.h>

#include <cstdlib>
#include <random>

namespace sinew::test {

namespace fs = std::filesystem;

Scratch::Scratch() : folder_(fs::temp_directory_path() / fmt::format("sinew-test-{:08x}", std::random_device()())) {
    fs::create_directory(folder_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

fs::path Scratch::operator/(std::string_view name) const {
    return folder_ / to_path(name);
}

fs::path Scratch::write(std::string_view name, std::string_view content) const {
    fs::path path = *this / name;
    fs::create_directories(path.parent_path());
    write_file(path, content);
    return path;
}

std::string Scratch::read(std::string_view name) const {
    const std::vector<std::uint8_t> bytes = read_file(*this / name);
    return {bytes.begin(), bytes.end()};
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
    for (const std::string& warning : warnings) {
        all += warning + "\n";
    }
    return contains(all, part);
}

fs::path shared(std::string_view name) {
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

} // namespace sinew::test
