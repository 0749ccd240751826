// The OpenGL 3.3 back end.
#include "platform/fail.h"
#include "render/gl/context.h"
#include "render/gl/resources.h"

#include <algorithm>
#include <map>

namespace sinew::drawing::gl {
namespace {

void enable(GLenum capability, bool on) {
    if (on) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

/// Undoes whatever a client of the same context may have set.
void reset_state() {
    for (const GLenum capability : {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DITHER, GL_PRIMITIVE_RESTART, GL_CULL_FACE,
                                    GL_DEPTH_TEST, GL_BLEND, GL_FRAMEBUFFER_SRGB, GL_SAMPLE_ALPHA_TO_COVERAGE}) {
        glDisable(capability);
    }
    glEnable(GL_MULTISAMPLE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    for (GLuint unit = slot::count; unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, 0);
        glBindSampler(unit, 0);
    }
}

void set_fixed_state(const Draw& draw) {
    enable(GL_CULL_FACE, draw.faces == Faces::front || draw.faces == Faces::back);
    glCullFace(draw.faces == Faces::back ? GL_FRONT : GL_BACK);
    glFrontFace(draw.mirrored ? GL_CCW : GL_CW); // The target is drawn upside down.
    glPolygonMode(GL_FRONT_AND_BACK, draw.fill == Fill::wireframe ? GL_LINE : GL_FILL);
    enable(GL_SAMPLE_ALPHA_TO_COVERAGE, draw.blend == Blend::cut_out);
    enable(GL_BLEND, draw.blend == Blend::over || draw.blend == Blend::minimum);
    glBlendEquation(draw.blend == Blend::minimum ? GL_MIN : GL_FUNC_ADD);
    glDepthMask(draw.blend == Blend::over ? GL_FALSE : GL_TRUE);
}

void bind_streams(const Draw& draw) {
    for (GLuint index = 0; index < stream::count; ++index) {
        if (!reads(draw.program, index)) {
            glDisableVertexAttribArray(index);
            continue;
        }
        const StreamLayout& layout = stream_layouts[index];
        glEnableVertexAttribArray(index);
        glVertexAttribDivisor(index, index == stream::palette_offsets ? 1 : 0);
        glBindBuffer(GL_ARRAY_BUFFER, static_cast<const Buffer*>(draw.streams[index])->name);
        glVertexAttribPointer(index, layout.components, layout.shorts ? GL_UNSIGNED_SHORT : GL_FLOAT,
                              layout.shorts ? GL_TRUE : GL_FALSE, layout.stride,
                              reinterpret_cast<const void*>(static_cast<std::intptr_t>(layout.offset)));
    }
}

class GlDevice final : public Device {
public:
    explicit GlDevice(bool windowed) {
        if (!windowed) {
            context_ = std::make_unique<HeadlessContext>();
        }
        if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 33) {
            fail(ErrorKind::device, "drawing needs a current context of OpenGL 3.3 or later");
        }
        glGenVertexArrays(1, &vertex_array_);
        glGenBuffers(constants_.size(), constants_.data());
    }

    ~GlDevice() override {
        glUseProgram(0);
        glDeleteBuffers(constants_.size(), constants_.data());
        glDeleteVertexArrays(1, &vertex_array_);
    }

    void activate() noexcept override {
        if (context_) {
            context_->make_current();
        }
        glGetError(); // What a client of the same context left is not ours to report.
    }

    std::unique_ptr<GpuBuffer> create(BufferKind /*kind*/, std::span<const std::byte> bytes) override {
        auto buffer = std::make_unique<Buffer>(bytes);
        check_errors("make a buffer");
        return buffer;
    }

    std::unique_ptr<GpuTexture> create(const TextureShape& shape, std::span<const void* const> levels) override {
        auto surface = std::make_unique<Surface>(shape, levels);
        check_errors("make a texture");
        return surface;
    }

    void update(GpuBuffer& buffer, const void* bytes) override {
        static_cast<Buffer&>(buffer).write(bytes, GL_STREAM_DRAW);
    }

    void update(GpuTexture& texture, const void* pixels) override { static_cast<Surface&>(texture).write(pixels); }

    void resize(int width, int height) override { size_ = {width, height}; }

    void draw(const Frame& frame) override {
        glBindVertexArray(vertex_array_);
        for (const Pass& pass : frame) {
            const auto* target = pass.target != nullptr ? static_cast<const Surface*>(pass.target) : output();
            begin(pass, target);
            for (const Draw& draw : pass.draws) {
                submit(draw, target == nullptr);
            }
        }
        reset_state();
        glBindVertexArray(0);
        check_errors("draw");
    }

    Picture read_pixels() override {
        const auto row = std::size_t{4} * size_.x;
        Picture picture{size_.x, size_.y, std::vector<std::uint8_t>(row * size_.y)};
        const Surface* source = output();
        glBindFramebuffer(GL_FRAMEBUFFER, source != nullptr ? source->framebuffer : 0);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glPixelStorei(GL_PACK_ROW_LENGTH, 0);
        glPixelStorei(GL_PACK_ALIGNMENT, 4);
        glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
        check_errors("read the picture");
        for (int y = 0; source == nullptr && y < size_.y / 2; ++y) {
            std::uint8_t* upper = &picture.rgba[row * y];
            std::swap_ranges(upper, upper + row, &picture.rgba[row * (size_.y - 1 - y)]);
        }
        return picture;
    }

    [[nodiscard]] std::string description() const override {
        const int version = epoxy_gl_version();
        return fmt::format("OpenGL {}.{} on {}", version / 10, version % 10,
                           reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    }

private:
    /// Null for a window.
    const Surface* output() {
        const TextureShape shape{PixelFormat::rgba8, size_.x, size_.y, TextureUse::target};
        return context_ ? static_cast<const Surface*>(output_.shaped(*this, shape)) : nullptr;
    }

    template <typename Constants>
    void set_constants(GLuint binding, const Constants& constants) {
        glBindBufferBase(GL_UNIFORM_BUFFER, binding, constants_[binding]);
        glBufferData(GL_UNIFORM_BUFFER, sizeof(constants), &constants, GL_STREAM_DRAW);
    }

    void begin(const Pass& pass, const Surface* target) {
        reset_state();
        const bool multisampled = target != nullptr && target->depth != 0;
        if (target != nullptr) {
            glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
            glViewport(0, 0, target->shape.width, target->shape.height);
            enable(GL_FRAMEBUFFER_SRGB, target->shape.format == PixelFormat::srgba8);
        } else {
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glViewport(0, 0, size_.x, size_.y);
        }
        enable(GL_DEPTH_TEST, multisampled);
        if (pass.clear) {
            glClearBufferfv(GL_COLOR, 0, &pass.clear->x);
        }
        if (pass.clear && multisampled) {
            constexpr float farthest = 1.0F;
            glClearBufferfv(GL_DEPTH, 0, &farthest);
        }
        set_constants(0, pass.constants);
    }

    void submit(const Draw& draw, bool to_window) {
        glUseProgram(programs_.try_emplace({draw.program, to_window}, draw.program, to_window).first->second.name);
        set_fixed_state(draw);
        set_constants(1, draw.constants);
        bind_streams(draw);
        for (GLuint unit = 0; unit < slot::count; ++unit) {
            if (const auto& [texture, sampler] = draw.textures[unit]; texture != nullptr) {
                const auto* surface = static_cast<const Surface*>(texture);
                glActiveTexture(GL_TEXTURE0 + unit);
                glBindTexture(surface->kind, surface->name);
                glBindSampler(unit, samplers_.try_emplace(sampler, sampler).first->second.name);
            }
        }
        const GLenum mode = draw.fill == Fill::lines ? GL_LINES : GL_TRIANGLES;
        if (draw.indices != nullptr) {
            glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, static_cast<const Buffer*>(draw.indices)->name);
            glDrawElementsInstanced(mode, static_cast<GLsizei>(draw.count), GL_UNSIGNED_INT, nullptr,
                                    static_cast<GLsizei>(draw.instances));
        } else {
            glDrawArrays(mode, 0, static_cast<GLsizei>(draw.count));
        }
    }

    std::unique_ptr<HeadlessContext> context_; ///< Null with a window. Outlives the objects below.
    glm::ivec2 size_{1};
    TargetSlot output_;
    GLuint vertex_array_ = 0;
    std::array<GLuint, 2> constants_{};
    std::map<std::pair<Program, bool>, LinkedProgram> programs_;
    std::map<Sampler, SamplerObject> samplers_;
};

} // namespace
} // namespace sinew::drawing::gl

std::unique_ptr<sinew::drawing::Device> sinew::drawing::make_gl_device(void* window) {
    return std::make_unique<gl::GlDevice>(window != nullptr);
}
