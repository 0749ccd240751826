#include "render/d3d11/resources.h"

#include "platform/fail.h"
#include "render/shader_text.h"

#include <d3dcompiler.h>

#include <algorithm>

namespace sinew::drawing::d3d11 {
namespace {

ComPtr<ID3DBlob> compile(Program program, ShaderStage stage) {
    const std::string source = shader_source(program, stage, shader_text::prelude_hlsl);
    ComPtr<ID3DBlob> code;
    ComPtr<ID3DBlob> messages;
    const HRESULT result = D3DCompile(source.data(), source.size(), "sinew", nullptr, nullptr, "main",
                                      stage == ShaderStage::vertex ? "vs_4_0" : "ps_4_0", 0, 0, &code, &messages);
    if (FAILED(result) && messages) {
        std::string log(static_cast<const char*>(messages->GetBufferPointer()), messages->GetBufferSize());
        std::replace(log.begin(), log.end(), '\n', ' ');
        fail(ErrorKind::device, "Direct3D 11 refused a shader: {}", log.c_str());
    }
    check(result, "compile a shader");
    return code;
}

DXGI_FORMAT element_format(const StreamLayout& layout) {
    constexpr std::array floats{DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT, DXGI_FORMAT_R32G32B32_FLOAT,
                                DXGI_FORMAT_R32G32B32A32_FLOAT};
    return layout.shorts ? DXGI_FORMAT_R16G16B16A16_UNORM : floats[layout.components - 1];
}

} // namespace

void check(HRESULT result, const char* doing) {
    if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DEVICE_HUNG) {
        fail(ErrorKind::device, "Direct3D 11 failed to {}: the device was lost", doing);
    }
    if (result == E_OUTOFMEMORY) {
        fail(ErrorKind::device, "Direct3D 11 failed to {}: out of memory", doing);
    }
    if (FAILED(result)) {
        fail(ErrorKind::device, "Direct3D 11 failed to {}: error {:#010x}", doing, static_cast<std::uint32_t>(result));
    }
}

DXGI_FORMAT dxgi_format(PixelFormat format) {
    constexpr std::array formats{DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_R32G32_FLOAT,
                                 DXGI_FORMAT_R32G32B32A32_FLOAT};
    return formats[static_cast<std::size_t>(format)];
}

Buffer::Buffer(ID3D11Device& device, BufferKind kind, std::span<const std::byte> bytes) {
    size = bytes.size();
    const D3D11_BUFFER_DESC description{
        .ByteWidth = static_cast<UINT>(size),
        .Usage = D3D11_USAGE_DEFAULT,
        .BindFlags =
            static_cast<UINT>(kind == BufferKind::indices ? D3D11_BIND_INDEX_BUFFER : D3D11_BIND_VERTEX_BUFFER)};
    const D3D11_SUBRESOURCE_DATA content{bytes.data(), 0, 0};
    check(description.ByteWidth == size ? device.CreateBuffer(&description, &content, &buffer) : E_OUTOFMEMORY,
          "make a buffer");
}

Surface::Surface(ID3D11Device& device, const TextureShape& wanted, std::span<const void* const> levels) {
    shape = wanted;
    std::vector<D3D11_SUBRESOURCE_DATA> content;
    for (const void* pixels : levels) {
        const int width = std::max(shape.width >> content.size(), 1);
        content.push_back({pixels, static_cast<UINT>(width * pixel_bytes(shape.format)), 0});
    }
    D3D11_TEXTURE2D_DESC description{.Width = static_cast<UINT>(shape.width),
                                     .Height = static_cast<UINT>(shape.height),
                                     .MipLevels = std::max(static_cast<UINT>(levels.size()), 1U),
                                     .ArraySize = 1,
                                     .Format = dxgi_format(shape.format),
                                     .SampleDesc = {1, 0},
                                     .Usage = D3D11_USAGE_DEFAULT,
                                     .BindFlags = D3D11_BIND_SHADER_RESOURCE};
    description.BindFlags |= shape.use == TextureUse::sampled ? 0 : D3D11_BIND_RENDER_TARGET;
    check(device.CreateTexture2D(&description, content.empty() ? nullptr : content.data(), &texture), "make a texture");
    check(device.CreateShaderResourceView(texture.Get(), nullptr, &view), "make a texture");
    if (shape.use == TextureUse::multisampled_target) {
        description.SampleDesc.Count = sample_count;
        description.BindFlags = D3D11_BIND_RENDER_TARGET;
        check(device.CreateTexture2D(&description, nullptr, &multisampled), "make a multisampled target");
        description.Format = DXGI_FORMAT_D32_FLOAT;
        description.BindFlags = D3D11_BIND_DEPTH_STENCIL;
        ComPtr<ID3D11Texture2D> depths;
        check(device.CreateTexture2D(&description, nullptr, &depths), "make a depth buffer");
        check(device.CreateDepthStencilView(depths.Get(), nullptr, &depth), "make a depth buffer");
    }
    if (shape.use != TextureUse::sampled) {
        check(device.CreateRenderTargetView((multisampled ? multisampled : texture).Get(), nullptr, &target),
              "make a target");
    }
}

Surface::Surface(ID3D11Device& device, IDXGISwapChain& swap_chain) {
    check(swap_chain.GetBuffer(0, IID_PPV_ARGS(texture.GetAddressOf())), "reach the window");
    check(device.CreateRenderTargetView(texture.Get(), nullptr, &target), "reach the window");
    D3D11_TEXTURE2D_DESC description{};
    texture->GetDesc(&description);
    shape = {PixelFormat::rgba8, static_cast<int>(description.Width), static_cast<int>(description.Height),
             TextureUse::target};
}

Shaders::Shaders(ID3D11Device& device, Program program) {
    const ComPtr<ID3DBlob> vertex_code = compile(program, ShaderStage::vertex);
    const ComPtr<ID3DBlob> pixel_code = compile(program, ShaderStage::pixel);
    std::vector<D3D11_INPUT_ELEMENT_DESC> elements;
    for (UINT index = 0; index < stream::count; ++index) {
        if (reads(program, index)) {
            const bool per_instance = index == stream::palette_offsets;
            elements.push_back({"ATTRIBUTE", index, element_format(stream_layouts[index]), index,
                                static_cast<UINT>(stream_layouts[index].offset),
                                per_instance ? D3D11_INPUT_PER_INSTANCE_DATA : D3D11_INPUT_PER_VERTEX_DATA,
                                per_instance ? 1U : 0U});
        }
    }
    check(device.CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()), vertex_code->GetBufferPointer(),
                                   vertex_code->GetBufferSize(), &layout),
          "make an input layout");
    check(device.CreateVertexShader(vertex_code->GetBufferPointer(), vertex_code->GetBufferSize(), nullptr, &vertex),
          "make a vertex shader");
    check(device.CreatePixelShader(pixel_code->GetBufferPointer(), pixel_code->GetBufferSize(), nullptr, &pixel),
          "make a pixel shader");
}

} // namespace sinew::drawing::d3d11
