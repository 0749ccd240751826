// Exports the posed surface as a C header: one vertex buffer and one index buffer, ready for Direct3D or OpenGL.
#include <sinew/plugin.h>

#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

const SinewHost* host = nullptr;
bool left_handed = false;

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_letter_or_digit(char c) {
    return is_letter(c) || (c >= '0' && c <= '9');
}

/// The file's name, as the start of a C identifier.
std::string prefix_for(std::string_view path) {
    path.remove_prefix(path.find_last_of("/\\") + 1);
    std::string prefix;
    for (const char c : path.substr(0, path.rfind('.'))) {
        if (is_letter_or_digit(c) || (!prefix.empty() && prefix.back() != '_')) {
            prefix += is_letter_or_digit(c) ? c : '_';
        }
    }
    prefix.insert(0, !prefix.empty() && is_letter(prefix.front()) ? "" : "model_");
    return prefix.back() == '_' ? prefix : prefix + '_';
}

/// A name from the model appears only like this. Octal escapes end after three digits, and make no trigraph.
std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (is_letter_or_digit(c) || std::string_view(" _-.:|()").find(c) != std::string_view::npos) {
            literal += c;
        } else {
            literal += {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8), char('0' + byte % 8)};
        }
    }
    return literal + '"';
}

template <std::size_t count>
void append_floats(std::string& text, const std::array<float, count>& numbers) {
    for (std::size_t i = 0; i < count; ++i) {
        if (!std::isfinite(numbers[i])) {
            throw std::range_error("a colour or a texture coordinate is too large for a float");
        }
        std::array<char, 32> digits{};
        const std::string_view number(digits.data(),
                                      std::to_chars(digits.data(), &digits.back(), numbers[i] + 0.0F).ptr);
        text.append(i == 0 ? "{" : ", ").append(number);
        text += number.find_first_of(".e") == std::string_view::npos ? ".0f" : "f";
    }
    text += '}';
}

/// The triangles of one material.
struct Part {
    const char* mesh_name = "";
    SinewPrimitive primitive{sizeof primitive};
    SinewMaterial material{sizeof material, "", {1, 1, 1, 1}};
    SinewTexture texture{sizeof texture, SINEW_NONE, 0, {}, false, {0, 0}, 0, {1, 1}};
};

std::vector<Part> find_parts(SinewJob* job) {
    std::vector<Part> parts;
    bool skipped = false;
    for (SinewIndex m = 0; m < host->count(job, SINEW_MESHES, SINEW_NONE); ++m) {
        SinewMesh mesh{sizeof mesh};
        host->get_mesh(job, m, &mesh);
        for (SinewIndex p = 0; p < host->count(job, SINEW_PRIMITIVES, m); ++p) {
            Part part{mesh.name};
            host->get_primitive(job, m, p, &part.primitive);
            if (part.primitive.material != SINEW_NONE) {
                host->get_material(job, part.primitive.material, &part.material);
                host->get_texture(job, part.primitive.material, SINEW_TEXTURE_BASE_COLOUR, &part.texture);
            }
            if (part.primitive.topology == SINEW_TRIANGLES) {
                parts.push_back(part);
            } else {
                skipped = true;
            }
        }
    }
    if (skipped) {
        host->warn(job, "holds only triangles, so the lines and points are left out");
    }
    if (host->count(job, SINEW_IMAGES, SINEW_NONE) > 0) {
        host->warn(job, "holds texture coordinates, but not the textures");
    }
    return parts;
}

void append_vertex(std::string& text, const Part& part, std::size_t vertex) {
    const SinewPrimitive& primitive = part.primitive;
    const auto direction = [vertex](const float* xyz) -> std::array<float, 3> {
        if (xyz == nullptr) {
            return {};
        }
        return {xyz[3 * vertex], xyz[3 * vertex + 1], left_handed ? -xyz[3 * vertex + 2] : xyz[3 * vertex + 2]};
    };
    std::array<float, 4> colour{};
    for (std::size_t i = 0; i < 4; ++i) {
        colour[i] =
            part.material.base_colour[i] * (primitive.colours != nullptr ? primitive.colours[4 * vertex + i] : 1);
    }
    std::array<float, 2> texcoord{};
    const SinewTexture& texture = part.texture;
    if (const float* set = primitive.texcoords[texture.texcoord_set]) {
        const float u = set[2 * vertex] * texture.scale[0];
        const float v = set[2 * vertex + 1] * texture.scale[1];
        const float cosine = std::cos(texture.rotation);
        const float sine = std::sin(texture.rotation);
        texcoord = {cosine * u + sine * v + texture.offset[0], cosine * v - sine * u + texture.offset[1]};
    }
    append_floats(text += "    {", direction(primitive.positions));
    append_floats(text += ", ", direction(primitive.normals));
    append_floats(text += ", ", colour);
    append_floats(text += ", ", texcoord);
    text += "},\n";
}

/// `pattern` with each dollar sign replaced by `prefix`.
std::string with_prefix(std::string_view pattern, const std::string& prefix) {
    std::string text;
    for (const char c : pattern) {
        c == '$' ? text += prefix : text += c;
    }
    return text;
}

constexpr std::string_view declarations = R"(#ifndef $model_h
#define $model_h

#include <stdint.h>

/* 48 bytes. As a Direct3D input layout: POSITION and NORMAL are R32G32B32_FLOAT at 0 and 12, COLOR is
 * R32G32B32A32_FLOAT at 24, and TEXCOORD is R32G32_FLOAT at 40. */
typedef struct $vertex {
    float position[3];
    float normal[3];
    float colour[4];   /* Linear: the vertex's colour times its material's. */
    float texcoord[2]; /* From the top left. */
} $vertex;

/* A run of indices with one material. */
typedef struct $part {
    const char* mesh;
    const char* material;
    uint32_t first_index;
    uint32_t index_count;
} $part;

)";

void write_header(SinewJob* job, const std::vector<Part>& parts, const std::string& prefix) {
    std::string text = left_handed
                           ? "/* A triangle list written by Sinew: left-handed, with clockwise front faces. */\n"
                           : "/* A triangle list written by Sinew. */\n";
    const auto flush = [&text, job](std::size_t least) {
        if (text.size() >= least) {
            host->write(job, text.data(), text.size());
            text.clear();
        }
    };
    constexpr std::size_t block = 1U << 16U;
    text += with_prefix(declarations, prefix) + with_prefix("static const $vertex $vertices[] = {\n", prefix);
    std::size_t vertices = 0;
    for (const Part& part : parts) {
        for (std::size_t vertex = 0; vertex < part.primitive.vertex_count; ++vertex, ++vertices) {
            append_vertex(text, part, vertex);
            flush(block);
        }
    }

    // The largest 16-bit index restarts a strip.
    text += vertices <= 0xFFFF ? "};\n\n/* DXGI_FORMAT_R16_UINT */\ntypedef uint16_t"
                               : "};\n\n/* DXGI_FORMAT_R32_UINT */\ntypedef uint32_t";
    text += with_prefix(" $index;\n\nstatic const $index $indices[] = {\n", prefix);
    std::string runs;
    std::size_t base = 0;
    std::size_t indices = 0;
    for (const Part& part : parts) {
        const SinewPrimitive& primitive = part.primitive;
        const auto corner = [&](std::size_t at) { return ' ' + std::to_string(base + primitive.indices[at]) + ','; };
        for (std::size_t at = 0; at < primitive.index_count; at += 3) {
            text += "   " + corner(at) + corner(at + (left_handed ? 2 : 1)) + corner(at + (left_handed ? 1 : 2)) + '\n';
            flush(block);
        }
        runs += "    {" + string_literal(part.mesh_name) + ", " + string_literal(part.material.name) + ", " +
                std::to_string(indices) + ", " + std::to_string(primitive.index_count) + "},\n";
        base += primitive.vertex_count;
        indices += primitive.index_count;
    }
    text += with_prefix("};\n\nstatic const $part $parts[] = {\n", prefix) + runs;
    text += with_prefix("};\n\nenum { $vertex_count = " + std::to_string(vertices) +
                            ", $index_count = " + std::to_string(indices) +
                            ", $part_count = " + std::to_string(parts.size()) + " };\n\n#endif\n",
                        prefix);
    flush(0);
}

bool export_header(void* /*context*/, SinewJob* job, const char* path) try {
    const std::vector<Part> parts = find_parts(job);
    if (parts.empty()) {
        return host->fail(job, "the model has no triangles");
    }
    write_header(job, parts, prefix_for(path));
    return true;
} catch (const std::exception& error) {
    return host->fail(job, error.what());
}

} // namespace

const SinewPluginInfo* GetInfo() {
    static const SinewPluginInfo info{sizeof info,
                                      SINEW_PLUGIN_MAGIC,
                                      SINEW_PLUGIN_INTERFACE,
                                      "c-header",
                                      "Sinew",
                                      SINEW_VERSION,
                                      "Exports vertex and index buffers as a C header"};
    return &info;
}

const char* Init() {
    return nullptr;
}

const char* Setup(const SinewHost* given, const SinewWindow* /*window*/) {
    host = given;
    const SinewFormat format{sizeof format, "C header", ".h",         SINEW_FORMAT_SURFACE | SINEW_FORMAT_CONCURRENT,
                             nullptr,       nullptr,    export_header};
    const SinewVariable handedness{sizeof handedness, "left-handed",
                                   "Left-handed",     "Mirrors Z and reverses the winding, as Direct3D programs expect",
                                   SINEW_BOOL,        &left_handed};
    host->add_format(host, &format);
    host->add_variable(host, &handedness);
    return nullptr;
}

void Exit() {}
