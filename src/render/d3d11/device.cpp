// The Direct3D 11 back end.
#include "platform/fail.h"
#include "render/d3d11/states.h"

#include <sinew/files.h>

#include <dxgi1_2.h>

#include <cstring>

namespace sinew::drawing::d3d11 {
namespace {

/// A GPU where there is one, and Windows's software rasteriser otherwise.
ComPtr<ID3D11Device> open_device() {
    // 10.1 is the first level that must blend and filter 32-bit floats, as the shadows do.
    constexpr std::array levels{D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1};
    ComPtr<ID3D11Device> device;
    for (const D3D_DRIVER_TYPE driver : {D3D_DRIVER_TYPE_HARDWARE, D3D_DRIVER_TYPE_WARP}) {
        if (SUCCEEDED(D3D11CreateDevice(nullptr, driver, nullptr, 0, levels.data(), static_cast<UINT>(levels.size()),
                                        D3D11_SDK_VERSION, &device, nullptr, nullptr))) {
            return device;
        }
    }
    fail(ErrorKind::device, "found no Direct3D 11 device, not even WARP; under Wine, it needs a display");
}

ComPtr<IDXGIAdapter> adapter_of(const ComPtr<ID3D11Device>& device) {
    ComPtr<IDXGIDevice> dxgi_device;
    ComPtr<IDXGIAdapter> adapter;
    check(device.As(&dxgi_device), "reach its adapter");
    check(dxgi_device->GetAdapter(&adapter), "reach its adapter");
    return adapter;
}

ComPtr<IDXGISwapChain1> make_swap_chain(const ComPtr<ID3D11Device>& device, HWND window) {
    ComPtr<IDXGIFactory2> factory;
    check(adapter_of(device)->GetParent(IID_PPV_ARGS(factory.GetAddressOf())), "make a swap chain");
    const DXGI_SWAP_CHAIN_DESC1 description{.Width = 1,
                                            .Height = 1,
                                            .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                            .SampleDesc = {1, 0},
                                            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                            .BufferCount = 2,
                                            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    ComPtr<IDXGISwapChain1> swap_chain;
    check(factory->CreateSwapChainForHwnd(device.Get(), window, &description, nullptr, nullptr, &swap_chain),
          "make a swap chain");
    factory->MakeWindowAssociation(window, DXGI_MWA_NO_ALT_ENTER);
    return swap_chain;
}

ComPtr<ID3D11Buffer> make_constant_buffer(ID3D11Device& device, UINT size) {
    const D3D11_BUFFER_DESC description{.ByteWidth = size,
                                        .Usage = D3D11_USAGE_DYNAMIC,
                                        .BindFlags = D3D11_BIND_CONSTANT_BUFFER,
                                        .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    ComPtr<ID3D11Buffer> buffer;
    check(device.CreateBuffer(&description, nullptr, &buffer), "make a constant buffer");
    return buffer;
}

class D3D11Device final : public Device {
public:
    explicit D3D11Device(HWND window)
        : device_(open_device()), states_(*device_.Get()),
          pass_constants_(make_constant_buffer(*device_.Get(), sizeof(PassConstants))),
          draw_constants_(make_constant_buffer(*device_.Get(), sizeof(DrawConstants))) {
        device_->GetImmediateContext(&context_);
        if (window != nullptr) {
            swap_chain_ = make_swap_chain(device_, window);
        }
    }

    // A window takes no new swap chain until the old one's release has been flushed.
    ~D3D11Device() override {
        output_.reset();
        swap_chain_.Reset();
        context_->ClearState();
        context_->Flush();
    }

    std::unique_ptr<GpuBuffer> create(BufferKind kind, std::span<const std::byte> bytes) override {
        return std::make_unique<Buffer>(*device_.Get(), kind, bytes);
    }

    std::unique_ptr<GpuTexture> create(const TextureShape& shape, std::span<const void* const> levels) override {
        return std::make_unique<Surface>(*device_.Get(), shape, levels);
    }

    void update(GpuBuffer& buffer, const void* bytes) override {
        context_->UpdateSubresource(static_cast<Buffer&>(buffer).buffer.Get(), 0, nullptr, bytes, 0, 0);
    }

    void update(GpuTexture& texture, const void* pixels) override {
        context_->UpdateSubresource(static_cast<Surface&>(texture).texture.Get(), 0, nullptr, pixels,
                                    texture.shape.width * pixel_bytes(texture.shape.format), 0);
    }

    void resize(int width, int height) override {
        size_ = {width, height};
        output_.reset();
    }

    void draw(const Frame& frame) override {
        const Surface& last = output();
        for (const Pass& pass : frame) {
            const Surface& target = pass.target != nullptr ? *static_cast<const Surface*>(pass.target) : last;
            begin(pass, target);
            for (const Draw& draw : pass.draws) {
                bind(draw);
                submit(draw, draw.faces == Faces::each ? Faces::front : draw.faces);
                if (draw.faces == Faces::each) {
                    submit(draw, Faces::back);
                }
            }
            if (target.multisampled) {
                context_->ResolveSubresource(target.texture.Get(), 0, target.multisampled.Get(), 0,
                                             dxgi_format(target.shape.format));
            }
        }
        check(device_->GetDeviceRemovedReason(), "draw");
    }

    Picture read_pixels() override {
        const Surface& source = output();
        D3D11_TEXTURE2D_DESC description{};
        source.texture->GetDesc(&description);
        description.Usage = D3D11_USAGE_STAGING;
        description.BindFlags = 0;
        description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
        description.MiscFlags = 0;
        ComPtr<ID3D11Texture2D> staging;
        check(device_->CreateTexture2D(&description, nullptr, &staging), "read the picture");
        context_->CopyResource(staging.Get(), source.texture.Get());

        const auto row = std::size_t{4} * description.Width;
        Picture picture{source.shape.width, source.shape.height, std::vector<std::uint8_t>(row * description.Height)};
        D3D11_MAPPED_SUBRESOURCE mapped{};
        check(context_->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read the picture");
        for (std::size_t y = 0; y < description.Height; ++y) {
            std::memcpy(&picture.rgba[row * y], static_cast<const std::uint8_t*>(mapped.pData) + mapped.RowPitch * y,
                        row);
        }
        context_->Unmap(staging.Get(), 0);
        return picture;
    }

    void present() override {
        if (swap_chain_) {
            check(swap_chain_->Present(1, 0), "show the frame");
        }
    }

    [[nodiscard]] std::string description() const override {
        DXGI_ADAPTER_DESC adapter{};
        check(adapter_of(device_)->GetDesc(&adapter), "name its adapter");
        return "Direct3D 11 on " + to_utf8(adapter.Description);
    }

    [[nodiscard]] ID3D11Device* d3d11_device() const override { return device_.Get(); }
    [[nodiscard]] ID3D11DeviceContext* d3d11_context() const override { return context_.Get(); }

private:
    const Surface& output() {
        if (!output_ && swap_chain_) {
            context_->ClearState(); // Lets go of the old back buffer.
            check(swap_chain_->ResizeBuffers(0, size_.x, size_.y, DXGI_FORMAT_UNKNOWN, 0), "resize the window");
            output_.emplace(*device_.Get(), *swap_chain_.Get());
        } else if (!output_) {
            output_.emplace(*device_.Get(), TextureShape{PixelFormat::rgba8, size_.x, size_.y, TextureUse::target},
                            std::span<const void* const>());
        }
        return *output_;
    }

    template <typename Constants>
    void write(ID3D11Buffer* buffer, const Constants& constants) {
        D3D11_MAPPED_SUBRESOURCE mapped{};
        check(context_->Map(buffer, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "set constants");
        std::memcpy(mapped.pData, &constants, sizeof(constants));
        context_->Unmap(buffer, 0);
    }

    void begin(const Pass& pass, const Surface& target) {
        context_->ClearState(); // The target may have been the last pass's texture.
        context_->OMSetRenderTargets(1, target.target.GetAddressOf(), target.depth.Get());
        const D3D11_VIEWPORT viewport{
            0, 0, static_cast<float>(target.shape.width), static_cast<float>(target.shape.height), 0, 1};
        context_->RSSetViewports(1, &viewport);
        if (pass.clear) {
            context_->ClearRenderTargetView(target.target.Get(), &pass.clear->x);
        }
        if (pass.clear && target.depth) {
            context_->ClearDepthStencilView(target.depth.Get(), D3D11_CLEAR_DEPTH, 1.0F, 0);
        }
        write(pass_constants_.Get(), pass.constants);
        const std::array buffers{pass_constants_.Get(), draw_constants_.Get()};
        context_->VSSetConstantBuffers(0, 2, buffers.data());
        context_->PSSetConstantBuffers(0, 2, buffers.data());
    }

    void bind(const Draw& draw) {
        const Shaders& shaders = states_.shaders(draw.program);
        context_->IASetInputLayout(shaders.layout.Get());
        context_->VSSetShader(shaders.vertex.Get(), nullptr, 0);
        context_->PSSetShader(shaders.pixel.Get(), nullptr, 0);
        context_->OMSetBlendState(states_.blend(draw.blend), nullptr, ~0U);
        context_->OMSetDepthStencilState(states_.depth(draw.blend != Blend::over), 0);
        context_->IASetPrimitiveTopology(draw.fill == Fill::lines ? D3D11_PRIMITIVE_TOPOLOGY_LINELIST
                                                                  : D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        std::array<ID3D11Buffer*, stream::count> buffers{};
        std::array<UINT, stream::count> strides{};
        constexpr std::array<UINT, stream::count> offsets{};
        for (std::size_t index = 0; index < stream::count; ++index) {
            if (reads(draw.program, index)) {
                buffers[index] = static_cast<const Buffer*>(draw.streams[index])->buffer.Get();
                strides[index] = stream_layouts[index].stride;
            }
        }
        context_->IASetVertexBuffers(0, stream::count, buffers.data(), strides.data(), offsets.data());
        if (draw.indices != nullptr) {
            context_->IASetIndexBuffer(static_cast<const Buffer*>(draw.indices)->buffer.Get(), DXGI_FORMAT_R32_UINT, 0);
        }
        std::array<ID3D11ShaderResourceView*, slot::count> views{};
        std::array<ID3D11SamplerState*, slot::count> samplers{};
        for (std::size_t index = 0; index < slot::count; ++index) {
            if (const auto& [texture, sampler] = draw.textures[index]; texture != nullptr) {
                views[index] = static_cast<const Surface*>(texture)->view.Get();
                samplers[index] = states_.sampler(sampler);
            }
        }
        context_->VSSetShaderResources(slot::palette, 1, &views[slot::palette]);
        context_->PSSetShaderResources(0, slot::count, views.data());
        context_->PSSetSamplers(0, slot::count, samplers.data());
    }

    void submit(const Draw& draw, Faces faces) {
        DrawConstants constants = draw.constants;
        constants.facing = faces == Faces::back ? -1.0F : 1.0F;
        write(draw_constants_.Get(), constants);
        context_->RSSetState(states_.rasteriser(faces, draw.mirrored, draw.fill == Fill::wireframe));
        if (draw.indices != nullptr) {
            context_->DrawIndexedInstanced(static_cast<UINT>(draw.count), static_cast<UINT>(draw.instances), 0, 0, 0);
        } else {
            context_->Draw(static_cast<UINT>(draw.count), 0);
        }
    }

    ComPtr<ID3D11Device> device_;
    ComPtr<ID3D11DeviceContext> context_;
    ComPtr<IDXGISwapChain1> swap_chain_;
    States states_;
    ComPtr<ID3D11Buffer> pass_constants_;
    ComPtr<ID3D11Buffer> draw_constants_;
    glm::ivec2 size_{1};
    std::optional<Surface> output_;
};

} // namespace
} // namespace sinew::drawing::d3d11

std::unique_ptr<sinew::drawing::Device> sinew::drawing::make_d3d11_device(void* window) {
    return std::make_unique<d3d11::D3D11Device>(static_cast<HWND>(window));
}
