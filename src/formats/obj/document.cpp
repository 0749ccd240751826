// Cuts the file into chunks at statement ends, parses them in parallel, and joins the results.
#include "formats/obj/document.h"

#include "formats/obj/chunk_parser.h"
#include "formats/surface.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/memory.h"
#include "platform/parallel.h"
#include "platform/unicode.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

namespace sinew::obj {
namespace {

/// A chunk and what is parsed from it stay in a core's own cache.
constexpr std::size_t chunk_bytes = 1U << 17U;
constexpr std::size_t longest_statement_bytes = 1U << 26U;
constexpr std::size_t most_warnings = 16;

/// Of the bytes from `least` to `most`, in a text of less than 64 KB. It vectorises.
unsigned count_bytes(std::string_view text, std::uint8_t least, std::uint8_t most) {
    std::uint16_t count = 0;
    for (const char c : text) {
        count += static_cast<std::uint8_t>(c - least) <= static_cast<std::uint8_t>(most - least) ? 1 : 0;
    }
    return count;
}

/// Text holds hardly any of these control characters. Compressed data and floats hold several in a hundred.
bool looks_binary(std::string_view start) {
    const unsigned controls = count_bytes(start, 1, '\t' - 1) + count_bytes(start, '\r' + 1, ' ' - 1);
    return controls > 2 + start.size() / 50;
}

/// The file's text: straight from the disk, or from memory where it is UTF-16 or has the line ends of classic Mac OS.
class Source {
public:
    explicit Source(ModelInput& input) : file_(input) {
        std::array<char, 4096> buffer{};
        const std::string_view start(buffer.data(), file_.read(0, buffer));
        if (is_utf16({reinterpret_cast<const std::uint8_t*>(start.data()), start.size()}) ||
            count_bytes(start, '\r', '\r') > 2 * count_bytes(start, '\n', '\n')) {
            decoded_ = text::normalised(input.bytes());
        } else if (looks_binary(start)) {
            fail(ErrorKind::bad_input, "{}: is not text, so it is no Wavefront OBJ file", to_utf8(input.path()));
        }
    }

    [[nodiscard]] std::uint64_t size() const { return decoded_ ? decoded_->size() : file_.size(); }

    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const {
        return decoded_ ? decoded_->copy(buffer.data(), buffer.size(), offset) : file_.read(offset, buffer);
    }

private:
    const ModelInput& file_;
    std::optional<std::string> decoded_;
};

/// The first place after `from` at which a statement surely starts, or the end.
std::uint64_t next_statement(const Source& source, std::uint64_t from, std::string_view file_name) {
    std::array<char, 512> buffer{};
    bool may_continue = true;
    for (std::uint64_t offset = from; offset < source.size(); offset += buffer.size()) {
        const std::size_t count = source.read(offset, buffer);
        for (std::size_t i = 0; i < count; ++i) {
            if (buffer[i] == '\n' && !may_continue) {
                return std::min(offset + i + 1, source.size());
            }
            if (buffer[i] == '\n' || !text::is_blank(buffer[i])) {
                may_continue = buffer[i] == '\\';
            }
        }
        if (offset - from > longest_statement_bytes) {
            fail(ErrorKind::limit, "{}: the line at byte {} is longer than the limit of {} MB; is this an OBJ file?",
                 file_name, from, longest_statement_bytes >> 20U);
        }
    }
    return source.size();
}

/// Where a chunk has an error, the later ones may be left empty.
std::vector<ParsedChunk> parse_chunks(const Source& source, std::string_view file_name, const Progress& progress) {
    std::vector<std::uint64_t> starts{0};
    while (starts.back() < source.size()) {
        starts.push_back(next_statement(source, starts.back() + chunk_bytes, file_name));
    }
    std::vector<ParsedChunk> parsed(starts.size() - 1);
    std::atomic<std::size_t> next = 0;
    const std::thread::id caller = std::this_thread::get_id();
    const auto take_chunks = [&] {
        ChunkParser parser;
        std::vector<char> buffer;
        for (std::size_t i = next++; i < parsed.size(); i = next++) {
            const std::size_t wanted = starts[i + 1] - starts[i];
            buffer.resize(wanted + text_padding);
            const std::size_t size = source.read(starts[i], {buffer.data(), wanted});
            std::fill_n(&buffer[size], text_padding, '\n');
            parsed[i] = parser.parse({buffer.data(), size});
            if (parsed[i].error) {
                next = parsed.size();
            }
            if (std::this_thread::get_id() == caller) {
                report(progress, "reading", 0.6F * static_cast<float>(i) / static_cast<float>(parsed.size()));
            }
        }
    };
    parallel_for(std::min(thread_count(), parsed.size()), 1, [&](std::size_t, std::size_t) {
        try {
            take_chunks();
        } catch (...) {
            next = parsed.size();
            throw;
        }
    });
    return parsed;
}

/// Numbers the lines, throws the first error, and keeps the first warning of each kind.
void gather_remarks(std::span<ParsedChunk> parsed, Document& document) {
    std::vector<std::string_view> said;
    std::uint64_t line = 1;
    for (ParsedChunk& part : parsed) {
        part.chunk.first_line = line;
        if (part.error) {
            fail(ErrorKind::bad_input, "{}:{}: {}", document.file_name, line + part.error->line, part.error->text);
        }
        for (const Remark& remark : part.warnings) {
            if (said.size() < most_warnings && std::ranges::count(said, remark.text) == 0) {
                said.emplace_back(remark.text);
                warn(document.warnings, remark.kind, "{}:{}: {}", document.file_name, line + remark.line, remark.text);
            }
        }
        line += part.lines;
    }
}

/// How many attributes come before each chunk, and then how many there are.
std::vector<Corner> count_attributes(std::span<const ParsedChunk> parsed, std::string_view file_name) {
    std::vector<Corner> before{{0, 0, 0}};
    for (const ParsedChunk& part : parsed) {
        Corner sum = before.back();
        sum.position += part.attributes.positions.size();
        sum.texcoord += part.attributes.texcoords.size();
        sum.normal += part.attributes.normals.size();
        if (std::max({sum.position, sum.texcoord, sum.normal}) >= index_limit) {
            fail(ErrorKind::limit, "{}: has more vertices than the limit of {}", file_name, index_limit);
        }
        before.push_back(sum);
    }
    return before;
}

template <typename Value, typename Holder>
void join(std::span<ParsedChunk> parsed, std::vector<Value> Holder::*list, Attributes& whole) {
    std::size_t count = 0;
    for (const ParsedChunk& part : parsed) {
        count += (part.attributes.*list).size();
    }
    reserve_to_fill(whole.*list, count);
    for (ParsedChunk& part : parsed) {
        const std::vector<Value> values = std::move(part.attributes.*list);
        (whole.*list).insert((whole.*list).end(), values.begin(), values.end());
    }
}

void join_attributes(std::span<ParsedChunk> parsed, Attributes& whole) {
    if (std::ranges::any_of(parsed, [](const ParsedChunk& part) { return !part.attributes.colours.empty(); })) {
        for (ParsedChunk& part : parsed) {
            part.attributes.colours.resize(part.attributes.positions.size(), no_colour);
        }
    }
    parallel_for(4, parsed.size() > 1 ? 1 : 4, [&](std::size_t begin, std::size_t end) {
        for (std::size_t list = begin; list < end; ++list) {
            switch (list) {
            case 0: join(parsed, &Attributes::positions, whole); break;
            case 1: join(parsed, &Attributes::normals, whole); break;
            case 2: join(parsed, &Attributes::texcoords, whole); break;
            default: join(parsed, &Attributes::colours, whole);
            }
        }
    });
    join(parsed, &Attributes::polypaint, whole);
}

/// Makes one chunk's indices absolute, and checks them.
struct Linker {
    const Document& document;
    Corner before;
    std::uint64_t line = 0;
    std::uint64_t line_of_broken_normal = 0;

    void link(std::uint32_t& index, std::uint32_t earlier, std::size_t count, std::string_view what) const {
        if (index >= index_limit) {
            index += earlier - relative_origin;
            if (index >= index_limit) {
                fail(ErrorKind::bad_input, "{}:{}: a negative index reaches back past the first {}", document.file_name,
                     line, what);
            }
        } else if (index >= count) {
            fail(ErrorKind::bad_input, "{}:{}: face uses {} {}, but the file has only {}", document.file_name, line,
                 what, index + 1, count);
        }
    }

    /// An index into a list that the file lacks altogether is taken as absent, since exporters write such faces.
    void link_optional(std::uint32_t& index, std::uint32_t earlier, std::size_t count, std::string_view what) const {
        if (count == 0) {
            index = absent;
        } else if (index != absent) {
            link(index, earlier, count, what);
        }
    }

    void link(Corner& corner) {
        link(corner.position, before.position, document.positions.size(), "vertex");
        link_optional(corner.texcoord, before.texcoord, document.texcoords.size(), "texture coordinate");
        link_optional(corner.normal, before.normal, document.normals.size(), "normal");
        if (!is_finite(document.positions[corner.position])) {
            fail(ErrorKind::bad_input, "{}:{}: face uses vertex {}, whose position is not finite", document.file_name,
                 line, corner.position + 1);
        }
        if (corner.normal != absent && document.normals[corner.normal] == glm::vec3(0.0F)) {
            corner.normal = absent;
            line_of_broken_normal = line_of_broken_normal > 0 ? line_of_broken_normal : line;
        }
    }

    void link(Chunk& chunk) {
        for (const Statement& run : chunk.statements) {
            for (std::uint32_t element = 0; element < run.count; ++element) {
                line = chunk.first_line + run.line + element;
                for (Corner& corner : chunk.corners_of(run).subspan(element * run.size, run.size)) {
                    link(corner);
                }
            }
        }
    }
};

void link_chunks(std::span<ParsedChunk> parsed, std::span<const Corner> before, Document& document) {
    const bool any_broken = std::ranges::any_of(parsed, &ParsedChunk::has_broken_attribute);
    const Corner& counts = before.back();
    std::vector<std::uint64_t> broken_lines(parsed.size());
    parallel_for(parsed.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Corner& needed = parsed[i].needed;
            if (any_broken || needed.position > counts.position || needed.texcoord > counts.texcoord ||
                needed.normal > counts.normal) {
                Linker linker{document, before[i]};
                linker.link(parsed[i].chunk);
                broken_lines[i] = linker.line_of_broken_normal;
            }
        }
    });
    std::erase(broken_lines, 0U);
    if (!broken_lines.empty()) {
        warn(document.warnings, WarningKind::repaired,
             "{}:{}: a normal is zero or not finite; computing each such one anew", document.file_name,
             broken_lines.front());
    }
}

} // namespace

Document parse(ModelInput& input, const Progress& progress) {
    Document document;
    document.file_name = to_utf8(input.path());
    std::vector<ParsedChunk> parsed = parse_chunks(Source(input), document.file_name, progress);
    gather_remarks(parsed, document);
    const std::vector<Corner> before = count_attributes(parsed, document.file_name);
    join_attributes(parsed, document);
    link_chunks(parsed, before, document);
    for (ParsedChunk& part : parsed) {
        document.chunks.push_back(std::move(part.chunk));
    }
    return document;
}

} // namespace sinew::obj
