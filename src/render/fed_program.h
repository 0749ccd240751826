// Running a program that reads its standard input.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sinew::drawing {

/// A child process, which is killed unless it has been waited for.
class FedProgram {
public:
    /// Looks for the first of `words` on the PATH. No shell reads them, and none may hold a double quote. All that the
    /// program prints goes to the new file `log`.
    FedProgram(const std::vector<std::string>& words, const std::filesystem::path& log);
    ~FedProgram();
    FedProgram(const FedProgram&) = delete;
    FedProgram& operator=(const FedProgram&) = delete;

    [[nodiscard]] bool started() const { return process_ != 0; }

    /// False where the program has stopped reading.
    [[nodiscard]] bool feed(std::span<const std::uint8_t> bytes) const;

    /// Ends the input, and returns whether the program then succeeded.
    [[nodiscard]] bool wait();

private:
    void close_input();

    std::intptr_t process_ = 0;
    std::intptr_t input_ = -1;
};

} // namespace sinew::drawing
