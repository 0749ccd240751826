// Running a program for its output.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace assimp_plugin {

/// All that `program` writes to standard output, however it ends. Both texts are UTF-8. `keep_waiting` is asked
/// several times a second, and the program is killed once it says no. Throws where the program cannot start.
[[nodiscard]] std::vector<char> output_of(const std::string& program, const std::string& argument,
                                          const std::function<bool()>& keep_waiting);

} // namespace assimp_plugin
