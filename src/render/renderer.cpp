#include "platform/fail.h"
#include "render/casting.h"

#include <algorithm>
#include <utility>

namespace sinew {
namespace {

std::unique_ptr<drawing::Device> make_device(const RendererOptions& options) {
#ifdef _WIN32
    if (options.backend == Backend::opengl) {
        fail(ErrorKind::unsupported, "the Windows build draws through Direct3D 11 only, and has no OpenGL back end");
    }
    return drawing::make_d3d11_device(options.window);
#else
    if (options.backend == Backend::d3d11) {
        fail(ErrorKind::unsupported, "Direct3D 11 needs the Windows build; this one draws through OpenGL");
    }
    return drawing::make_gl_device(options.window);
#endif
}

} // namespace

struct DecodedImages::Levels : drawing::Mipmaps {};

DecodedImages::DecodedImages(const Scene& scene)
    : levels_(std::make_shared<const Levels>(Levels{drawing::decode_ahead(scene)})) {}

struct Renderer::State {
    explicit State(const RendererOptions& options)
        : device(make_device(options)), studio(*device), windowed(options.window != nullptr) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { device->activate(); }

    [[nodiscard]] drawing::Device& active() const {
        device->activate();
        return *device;
    }

    [[nodiscard]] drawing::StagedShot staged(Shot shot, const std::function<Bounds()>& own_bounds) const {
        shot.stage = shot.stage.empty() ? own_bounds() : shot.stage;
        shot.changes = windowed ? Bounds() : shot.changes; // A window's back buffer does not keep the last frame.
        return drawing::staged(shot, static_cast<float>(size.x) / static_cast<float>(size.y));
    }

    void draw(const drawing::Frame& frame) {
        last_pass = {frame.back()};
        device->draw(frame);
    }

    std::unique_ptr<drawing::Device> device;
    drawing::Studio studio;
    bool windowed;
    glm::ivec2 size{0};
    Warnings warnings;
    drawing::Frame last_pass; ///< It reads only what the studio keeps until the next frame.
    drawing::TextureStock stock;
    std::optional<drawing::Casting> casting;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {
    resize(options.width, options.height);
}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

void Renderer::set_scene(const Scene& scene) {
    state_->casting.emplace(state_->active(), scene, state_->stock, state_->warnings);
}

void Renderer::set_scene(const Scene& scene, const DecodedImages& images) {
    state_->stock.decoded = images.levels_.get();
    try {
        set_scene(scene);
    } catch (...) {
        state_->stock.decoded = nullptr;
        throw;
    }
}

void Renderer::resize(int width, int height) {
    if (std::max(width, height) > drawing::largest_side) {
        fail(ErrorKind::limit, "a picture of {} x {} is past the limit of {} a side", width, height,
             drawing::largest_side);
    }
    const glm::ivec2 size(std::max(width, 1), std::max(height, 1));
    if (size != state_->size) {
        state_->active().resize(size.x, size.y);
        state_->size = size;
    }
}

void Renderer::draw(const Pose& pose, const Shot& shot) {
    state_->device->activate();
    state_->last_pass.clear();
    std::optional<drawing::Casting>& casting = state_->casting;
    const glm::ivec2 size = state_->size;
    if (casting) {
        casting->deformer().set_pose(pose, shot.look.skinning == SkinningMode::dual_quaternion);
    }
    const drawing::StagedShot staged =
        state_->staged(shot, [&casting] { return casting ? casting->deformer().bounds() : Bounds(); });
    drawing::Cast cast = casting ? casting->cast(staged, shot.look, size.y) : drawing::Cast();
    state_->draw(state_->studio.frame(std::move(cast), staged, shot.look, size));
}

void Renderer::draw_crowd(const Crowd& crowd, const Shot& shot) {
    state_->device->activate();
    state_->last_pass.clear();
    if (!state_->casting) {
        fail(ErrorKind::bad_argument, "the renderer needs the crowd's scene before it can draw the crowd");
    }
    const drawing::StagedShot staged = state_->staged(shot, [&crowd] { return crowd.bounds(); });
    drawing::Cast cast = state_->casting->cast(crowd, staged, shot.look, state_->size.y);
    state_->draw(state_->studio.frame(std::move(cast), staged, shot.look, state_->size));
}

void Renderer::draw_again() {
    state_->active().draw(state_->last_pass);
}

Picture Renderer::read_pixels() {
    return state_->active().read_pixels();
}

void Renderer::present() {
    state_->active().present();
}

Warnings Renderer::take_warnings() {
    return std::exchange(state_->warnings, {});
}

std::string Renderer::description() const {
    return state_->active().description();
}

ID3D11Device* Renderer::d3d11_device() const {
    return state_->device->d3d11_device();
}

ID3D11DeviceContext* Renderer::d3d11_context() const {
    return state_->device->d3d11_context();
}

} // namespace sinew
