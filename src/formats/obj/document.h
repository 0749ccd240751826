// An OBJ file as it is written: lists of attributes, and elements that index them. No scene yet.
#pragma once

#include <sinew/error.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <filesystem>
#include <span>

namespace sinew::obj {

inline constexpr std::uint32_t absent = ~0U;
inline constexpr glm::vec4 no_colour(-1.0F);

/// Positions in a document's attributes, from 0. The last two may be `absent`.
struct Corner {
    std::uint32_t position;
    std::uint32_t texcoord;
    std::uint32_t normal;

    bool operator==(const Corner&) const = default;
};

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

struct Attributes {
    std::vector<glm::vec3> positions; ///< Finite where an element uses them.
    std::vector<glm::vec4> colours;   ///< As written, or `no_colour`. Empty, or one for each position.
    std::vector<glm::vec4> polypaint; ///< From ZBrush's #MRGB comments.
    std::vector<glm::vec2> texcoords; ///< Finite, with the origin at the bottom left.
    std::vector<glm::vec3> normals;   ///< Of unit length where a corner uses them.
};

struct Document : Attributes {
    std::string file_name;
    std::vector<Chunk> chunks;
    Warnings warnings;
};

/// Reads the file on all cores. Every index of the result is in range.
[[nodiscard]] Document parse(const std::filesystem::path& path, const Progress& progress = {});

} // namespace sinew::obj
