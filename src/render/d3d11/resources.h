// Direct3D 11's buffers, textures and shaders, each with an owner.
#pragma once

#include "render/device.h"

#include <d3d11.h>
#include <wrl/client.h>

namespace sinew::drawing::d3d11 {

using Microsoft::WRL::ComPtr;

/// Throws `device` where `result` is a failure. `doing` completes "Direct3D 11 failed to".
void check(HRESULT result, const char* doing);

[[nodiscard]] DXGI_FORMAT dxgi_format(PixelFormat format);

struct Buffer final : GpuBuffer {
    Buffer(ID3D11Device& device, BufferKind kind, std::span<const std::byte> bytes);

    ComPtr<ID3D11Buffer> buffer;
};

struct Surface final : GpuTexture {
    Surface(ID3D11Device& device, const TextureShape& wanted, std::span<const void* const> levels);
    /// A swap chain's back buffer.
    Surface(ID3D11Device& device, IDXGISwapChain& swap_chain);

    ComPtr<ID3D11Texture2D> texture;
    ComPtr<ID3D11ShaderResourceView> view;
    ComPtr<ID3D11Texture2D> multisampled;
    ComPtr<ID3D11RenderTargetView> target; ///< Of `multisampled` where there is one.
    ComPtr<ID3D11DepthStencilView> depth;
};

struct Shaders {
    Shaders(ID3D11Device& device, Program program);

    ComPtr<ID3D11InputLayout> layout;
    ComPtr<ID3D11VertexShader> vertex;
    ComPtr<ID3D11PixelShader> pixel;
};

} // namespace sinew::drawing::d3d11
