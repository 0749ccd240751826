// The description of a frame, and the few calls behind which OpenGL and Direct3D 11 draw it. Row 0 of every texture
// and target is its top, and front faces run counter-clockwise on the screen.
#pragma once

#include "render/constants.h"
#include "render/program.h"

#include <sinew/render.h>

namespace sinew::drawing {

/// What a device makes must be destroyed before it, while it is active.
struct GpuResource {
    GpuResource() = default;
    GpuResource(const GpuResource&) = delete;
    GpuResource& operator=(const GpuResource&) = delete;
    virtual ~GpuResource() = default;
};

enum class BufferKind { vertices, indices };

struct GpuBuffer : GpuResource {
    std::size_t size = 0; ///< Bytes.
};

enum class PixelFormat { rgba8, srgba8, rg32f, rgba32f };

[[nodiscard]] inline int pixel_bytes(PixelFormat format) {
    return format == PixelFormat::rgba32f ? 16 : (format == PixelFormat::rg32f ? 8 : 4);
}

/// A `multisampled_target` has a depth buffer too, and is resolved into the texture at the end of each pass.
enum class TextureUse { sampled, target, multisampled_target };

inline constexpr int sample_count = 4;
inline constexpr int largest_side = 8192; ///< Of a texture or picture: what Direct3D's feature level 10.1 promises.

struct TextureShape {
    PixelFormat format = PixelFormat::rgba8;
    int width = 1;
    int height = 1;
    TextureUse use = TextureUse::sampled;

    bool operator==(const TextureShape&) const = default;
};

struct GpuTexture : GpuResource {
    TextureShape shape{};
};

/// `blocky` is `mipmapped` that magnifies to squares.
enum class Filter { nearest, bilinear, mipmapped, blocky };

struct Sampler {
    Filter filter = Filter::nearest;
    Wrap wrap_u = Wrap::clamp;
    Wrap wrap_v = Wrap::clamp;

    auto operator<=>(const Sampler&) const = default; // NOLINT(modernize-use-nullptr): it compares with 0.
};

struct Binding {
    const GpuTexture* texture = nullptr;
    Sampler sampler{};
};

enum class Fill { triangles, wireframe, lines };

/// `each` draws both sides and lets the shader tell them apart; `any` does not care.
enum class Faces { front, back, each, any };

/// `cut_out` drops the pixels of alpha 0. `over` takes premultiplied colour, and writes no depth.
enum class Blend { replace, cut_out, over, minimum };

struct Draw {
    Program program = 0;
    std::array<const GpuBuffer*, stream::count> streams{}; ///< At least those that the program reads.
    const GpuBuffer* indices = nullptr;                    ///< 32 bits each; without them, the vertices in order.
    std::size_t count = 0;
    std::size_t instances = 1;
    Fill fill = Fill::triangles;
    Faces faces = Faces::any;
    bool mirrored = false; ///< Front faces run clockwise.
    Blend blend = Blend::replace;
    std::array<Binding, slot::count> textures{};
    DrawConstants constants{};
};

struct Pass {
    const GpuTexture* target = nullptr; ///< Null for the output: the window, or the picture that is read.
    std::optional<glm::vec4> clear{};   ///< Also clears the depth.
    PassConstants constants{};
    std::vector<Draw> draws{};
};

using Frame = std::vector<Pass>;

/// Each call throws `device` where it fails.
class Device : public GpuResource {
public:
    /// Makes this the device that the thread's next calls go to.
    virtual void activate() noexcept {}

    [[nodiscard]] virtual std::unique_ptr<GpuBuffer> create(BufferKind kind, std::span<const std::byte> bytes) = 0;
    /// `levels` holds the pixels of each mipmap level, or nothing for a target.
    [[nodiscard]] virtual std::unique_ptr<GpuTexture> create(const TextureShape& shape,
                                                             std::span<const void* const> levels) = 0;
    /// Each replaces the whole content.
    virtual void update(GpuBuffer& buffer, const void* bytes) = 0;
    virtual void update(GpuTexture& texture, const void* pixels) = 0;

    virtual void resize(int width, int height) = 0;
    virtual void draw(const Frame& frame) = 0;
    [[nodiscard]] virtual Picture read_pixels() = 0;
    virtual void present() {}

    [[nodiscard]] virtual std::string description() const = 0;
    [[nodiscard]] virtual ID3D11Device* d3d11_device() const { return nullptr; }
    [[nodiscard]] virtual ID3D11DeviceContext* d3d11_context() const { return nullptr; }
};

/// Each exists only in a build with that back end. `resize` must come before the first frame.
[[nodiscard]] std::unique_ptr<Device> make_gl_device(void* window);
[[nodiscard]] std::unique_ptr<Device> make_d3d11_device(void* window);

/// A buffer that is made when it is first filled, and made anew only when its size changes.
class BufferSlot {
public:
    /// Null where there are no values.
    template <typename Values>
    const GpuBuffer* fill(Device& device, const Values& values, BufferKind kind = BufferKind::vertices) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        if (bytes.empty()) {
            buffer_.reset();
        } else if (buffer_ && buffer_->size == bytes.size()) {
            device.update(*buffer_, bytes.data());
        } else {
            buffer_ = device.create(kind, bytes);
        }
        return get();
    }

    [[nodiscard]] const GpuBuffer* get() const { return buffer_.get(); }

private:
    std::unique_ptr<GpuBuffer> buffer_;
};

/// The same for a render target.
class TargetSlot {
public:
    const GpuTexture* shaped(Device& device, const TextureShape& shape) {
        if (!texture_ || texture_->shape != shape) {
            texture_.reset();
            texture_ = device.create(shape, {});
        }
        return texture_.get();
    }

private:
    std::unique_ptr<GpuTexture> texture_;
};

} // namespace sinew::drawing
