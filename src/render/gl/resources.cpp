#include "render/gl/resources.h"

#include "platform/fail.h"
#include "render/shader_text.h"

#include <algorithm>

namespace sinew::drawing::gl {
namespace {

struct Layout {
    GLenum stored;
    GLenum channels;
    GLenum type;
};

Layout layout_of(PixelFormat format) {
    constexpr std::array<Layout, 4> layouts{{{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                             {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                             {GL_RG32F, GL_RG, GL_FLOAT},
                                             {GL_RGBA32F, GL_RGBA, GL_FLOAT}}};
    return layouts[static_cast<std::size_t>(format)];
}

void bind_for_upload(GLuint texture) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glBindTexture(GL_TEXTURE_2D, texture);
}

void store_levels(GLuint texture, const TextureShape& shape, std::span<const void* const> levels) {
    const Layout layout = layout_of(shape.format);
    const int level_count = std::max(static_cast<int>(levels.size()), 1);
    bind_for_upload(texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level_count - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST);
    for (int level = 0; level < level_count; ++level) {
        glTexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(layout.stored), std::max(shape.width >> level, 1),
                     std::max(shape.height >> level, 1), 0, layout.channels, layout.type,
                     levels.empty() ? nullptr : levels[level]);
    }
}

void store_samples(GLuint texture, const TextureShape& shape, GLenum format) {
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, sample_count, format, shape.width, shape.height, GL_TRUE);
}

void attach_shader(GLuint program, GLenum kind, const std::string& source) {
    const GLuint shader = glCreateShader(kind);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // It lives on while it is attached.
}

/// What the compiler and the linker said about a program, on one line.
std::string build_log(GLuint program) {
    std::array<char, 1024> part{};
    std::array<GLuint, 2> shaders{};
    glGetAttachedShaders(program, shaders.size(), nullptr, shaders.data());
    std::string log;
    for (const GLuint shader : shaders) {
        glGetShaderInfoLog(shader, part.size(), nullptr, part.data());
        log += part.data();
    }
    glGetProgramInfoLog(program, part.size(), nullptr, part.data());
    log += part.data();
    std::replace(log.begin(), log.end(), '\n', ' ');
    return log;
}

} // namespace

void check_errors(const char* doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) {
        fail(ErrorKind::device, "OpenGL failed to {}: out of memory", doing);
    }
    if (error != GL_NO_ERROR) {
        fail(ErrorKind::device, "OpenGL failed to {}: error {:#x}", doing, error);
    }
}

Buffer::Buffer(std::span<const std::byte> bytes) {
    size = bytes.size();
    glGenBuffers(1, &name);
    write(bytes.data(), GL_STATIC_DRAW);
}

Buffer::~Buffer() {
    glDeleteBuffers(1, &name);
}

void Buffer::write(const void* bytes, GLenum usage) const {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(size), bytes, usage);
}

Surface::Surface(const TextureShape& wanted, std::span<const void* const> levels) {
    shape = wanted;
    glGenTextures(1, &name);
    if (shape.use == TextureUse::multisampled_target) {
        kind = GL_TEXTURE_2D_MULTISAMPLE;
        glGenTextures(1, &depth);
        store_samples(name, shape, layout_of(shape.format).stored);
        store_samples(depth, shape, GL_DEPTH_COMPONENT32F);
    } else {
        store_levels(name, shape, levels);
    }
    if (shape.use != TextureUse::sampled) {
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, name, 0);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, kind, depth, 0);
    }
}

Surface::~Surface() {
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &depth);
    glDeleteTextures(1, &name);
}

void Surface::write(const void* pixels) const {
    const Layout layout = layout_of(shape.format);
    bind_for_upload(name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, shape.width, shape.height, layout.channels, layout.type, pixels);
}

SamplerObject::SamplerObject(const Sampler& sampler) {
    constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    constexpr std::array<GLint, 4> shrinking{GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR};
    constexpr std::array<GLint, 4> magnifying{GL_NEAREST, GL_LINEAR, GL_LINEAR, GL_NEAREST};
    glGenSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, shrinking[static_cast<std::size_t>(sampler.filter)]);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, magnifying[static_cast<std::size_t>(sampler.filter)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[static_cast<std::size_t>(sampler.wrap_u)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[static_cast<std::size_t>(sampler.wrap_v)]);
}

SamplerObject::~SamplerObject() {
    glDeleteSamplers(1, &name);
}

LinkedProgram::LinkedProgram(Program program, bool bottom_up) : name(glCreateProgram()) {
    const std::string start = fmt::format("#version 330 core\n#define Y_SIGN {}\n", bottom_up ? "1.0" : "-1.0");
    attach_shader(name, GL_VERTEX_SHADER,
                  start + shader_source(program, ShaderStage::vertex, shader_text::prelude_glsl));
    attach_shader(name, GL_FRAGMENT_SHADER,
                  start + shader_source(program, ShaderStage::pixel, shader_text::prelude_glsl));
    glLinkProgram(name);
    GLint linked = GL_FALSE;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        const std::string log = build_log(name);
        glDeleteProgram(name);
        fail(ErrorKind::device, "OpenGL refused a shader: {}", log);
    }
    glUseProgram(name);
    for (std::size_t index = 0; index < slot::count; ++index) {
        glUniform1i(glGetUniformLocation(name, slot_names[index]), static_cast<GLint>(index));
    }
    GLuint binding = 0;
    for (const char* block_name : {"PassConstants", "DrawConstants"}) {
        if (const GLuint block = glGetUniformBlockIndex(name, block_name); block != GL_INVALID_INDEX) {
            glUniformBlockBinding(name, block, binding);
        }
        ++binding;
    }
}

LinkedProgram::~LinkedProgram() {
    glDeleteProgram(name);
}

} // namespace sinew::drawing::gl
