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
    void resolve() const;

    GLuint name = 0;
    GLuint framebuffer = 0;
    GLuint multisampled_framebuffer = 0;
    std::array<GLuint, 2> renderbuffers{}; ///< The multisampled colour and depth.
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
