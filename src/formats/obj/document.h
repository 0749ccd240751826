// An OBJ file as it is written: lists of attributes, and elements that index them. No scene yet.
#pragma once

#include "formats/indexing.h"
#include "formats/model_files.h"

#include <cstdint>
#include <filesystem>
#include <span>

namespace sinew::obj {

using indexing::absent;
using indexing::Corner;
using indexing::no_colour;

enum class Keyword : std::uint8_t { face, line, point, object, group, material, library, smoothing };

/// A statement that sets a name, or a run of elements of one size on consecutive lines.
struct Statement {
    Keyword keyword;
    std::uint32_t line;  ///< In its chunk, from 0.
    std::uint32_t first; ///< In the chunk's `corners`, or in its `names`.
    std::uint32_t size;  ///< The corners of each element, or the bytes of the name.
    std::uint32_t count; ///< Elements; 0 for a name.
};

/// The statements of one stretch of the file, in order.
struct Chunk {
    std::uint64_t first_line = 1;
    std::vector<Statement> statements;
    std::vector<Corner> corners;
    std::string names;

    [[nodiscard]] std::string_view name(const Statement& statement) const {
        return std::string_view(names).substr(statement.first, statement.size);
    }
    [[nodiscard]] std::span<Corner> corners_of(const Statement& run) {
        return {corners.data() + run.first, std::size_t{run.size} * run.count};
    }
};

/// Colours are as written, which may be from 0 to 255. An alpha that is not written is negative.
struct Attributes : indexing::Attributes {
    std::vector<glm::vec4> polypaint; ///< From ZBrush's #MRGB comments.
};

struct Document : Attributes {
    std::string file_name;
    std::vector<Chunk> chunks;
    Warnings warnings;
};

/// Reads the file on all cores. Every index of the result is in range.
[[nodiscard]] Document parse(ModelInput& input, const Progress& progress = {});

} // namespace sinew::obj
