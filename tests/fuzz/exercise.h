// What is done with a file of any content, by the fuzzer and by the test that replays its findings.
#pragma once

#include <filesystem>

namespace sinew::test {

/// Reads `input`, poses what it holds, writes that beside it, and reads it back. The extension picks the reader: that
/// of a model, or .mtl, .markers, .map, .cues or .image. A refusal of `input` is a right answer. Anything thrown is a
/// fault.
void exercise(const std::filesystem::path& input);

} // namespace sinew::test
