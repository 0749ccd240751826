// OpenGL's buffers, textures, samplers and programs, each with an owner.
#pragma once

#include "render/device.h"

#include <epoxy/gl.h>

namespace sinew::drawing::gl {

/// Throws `device` where a call has failed since the last check. `doing` completes "OpenGL failed to".
void check_errors(const char* doing);

struct Buffer final : GpuBuffer {
    explicit Buffer(std::span<const std::byte> bytes);
    ~Buffer() override;

    void write(const void* bytes, GLenum usage) const;

    GLuint name = 0;
};

struct Surface final : GpuTexture {
    Surface(const TextureShape& wanted, std::span<const void* const> levels);
    ~Surface() override;

    void write(const void* pixels) const;

    GLenum kind = GL_TEXTURE_2D;
    GLuint name = 0;
    GLuint depth = 0;
    GLuint framebuffer = 0;
};

struct SamplerObject final : GpuResource {
    explicit SamplerObject(const Sampler& sampler);
    ~SamplerObject() override;

    GLuint name = 0;
};

struct LinkedProgram final : GpuResource {
    /// With `bottom_up`, it draws to a window, whose first row is its bottom.
    LinkedProgram(Program program, bool bottom_up);
    ~LinkedProgram() override;

    GLuint name = 0;
};

} // namespace sinew::drawing::gl
