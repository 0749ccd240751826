// A whole Direct3D 11 program that plays a character's last clip: character FILE [PICTURE.png]
// Sinew loads and poses, and all the drawing is here. With a second argument it saves the clip's middle, and ends.
#include <sinew/animation.h>
#include <sinew/files.h>
#include <sinew/formats.h>

#include <glm/gtc/matrix_transform.hpp>

#include <d3d11.h>
#include <d3dcompiler.h>
#include <wrl/client.h>

#include <cstdio>

namespace {

using Microsoft::WRL::ComPtr;

constexpr UINT side = 640; // Of the window, in pixels.

// The palette is a texture with a row for each joint, whose three texels are the rows of its matrix.
constexpr std::string_view shader = R"(
cbuffer Constants : register(b0) { float4x4 view_projection; };
Texture2D palette : register(t0);
Texture2D colour_map : register(t1);
SamplerState colour_sampler : register(s0);

struct Vertex { float3 position : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD; float4 colour : COLOR;
                float4 joints : BLENDINDICES; float4 weights : BLENDWEIGHT; };
struct Pixel { float4 position : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD; float4 colour : COLOR; };

#define BLEND(row) (v.weights.x * palette.Load(int3(row, v.joints.x, 0)) + \
                    v.weights.y * palette.Load(int3(row, v.joints.y, 0)) + \
                    v.weights.z * palette.Load(int3(row, v.joints.z, 0)) + \
                    v.weights.w * palette.Load(int3(row, v.joints.w, 0)))

Pixel place(Vertex v) {
    float4 x = BLEND(0);
    float4 y = BLEND(1);
    float4 z = BLEND(2);
    float4 p = float4(v.position, 1.0);
    Pixel result;
    result.position = mul(view_projection, float4(dot(x, p), dot(y, p), dot(z, p), 1.0));
    result.normal = float3(dot(x.xyz, v.normal), dot(y.xyz, v.normal), dot(z.xyz, v.normal));
    result.uv = v.uv;
    result.colour = v.colour;
    return result;
}

float4 shade(Pixel p) : SV_Target {
    float light = 0.25 + 0.75 * saturate(dot(normalize(p.normal), float3(-0.48, 0.6, -0.64)));
    return float4(light * p.colour.rgb * colour_map.Sample(colour_sampler, p.uv).rgb, 1.0);
})";

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv{0.0F};
    glm::vec4 colour{1.0F};
    glm::vec4 joints{0.0F};
    glm::vec4 weights{1, 0, 0, 0}; // A mesh without a skin follows a palette of one matrix: its node's.
};

/// One draw call.
struct Part {
    sinew::Index node;
    UINT index_count;
    ComPtr<ID3D11Buffer> vertices;
    ComPtr<ID3D11Buffer> indices;
    ComPtr<ID3D11ShaderResourceView> colour_map;
};

ComPtr<ID3D11Device> device;
ComPtr<ID3D11DeviceContext> context;
ComPtr<IDXGISwapChain> swap_chain;
ComPtr<ID3D11Texture2D> back_buffer;
ComPtr<ID3D11RenderTargetView> target;
ComPtr<ID3D11DepthStencilView> depth;

void check(HRESULT result, const std::string& what) {
    if (FAILED(result)) {
        throw std::runtime_error("Direct3D could not make " + what);
    }
}

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM w, LPARAM l) {
    if (message == WM_DESTROY) {
        PostQuitMessage(0);
    }
    return DefWindowProcW(window, message, w, l);
}

HWND open_window() {
    const WNDCLASSW kind{
        .lpfnWndProc = on_message, .hCursor = LoadCursor(nullptr, IDC_ARROW), .lpszClassName = L"Main"};
    RegisterClassW(&kind);
    constexpr DWORD style = WS_CAPTION | WS_SYSMENU | WS_VISIBLE;
    RECT frame{0, 0, side, side};
    AdjustWindowRect(&frame, style, FALSE);
    return CreateWindowW(L"Main", L"Character", style, CW_USEDEFAULT, CW_USEDEFAULT, frame.right - frame.left,
                         frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);
}

template <typename Item>
ComPtr<ID3D11Buffer> make_buffer(const std::vector<Item>& items, UINT use) {
    const D3D11_BUFFER_DESC shape{static_cast<UINT>(items.size() * sizeof(Item)), D3D11_USAGE_IMMUTABLE, use};
    const D3D11_SUBRESOURCE_DATA data{items.data()};
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&shape, &data, &buffer), "a buffer");
    return buffer;
}

ComPtr<ID3D11Texture2D> make_texture(UINT width, UINT height, DXGI_FORMAT format, UINT use) {
    const D3D11_TEXTURE2D_DESC shape{width, height, 1, 1, format, {1, 0}, D3D11_USAGE_DEFAULT, use};
    ComPtr<ID3D11Texture2D> texture;
    check(device->CreateTexture2D(&shape, nullptr, &texture), "a texture");
    return texture;
}

ComPtr<ID3D11ShaderResourceView> view_of(const ComPtr<ID3D11Texture2D>& texture) {
    ComPtr<ID3D11ShaderResourceView> view;
    check(device->CreateShaderResourceView(texture.Get(), nullptr, &view), "a texture's view");
    return view;
}

void make_device(HWND window) {
    const DXGI_SWAP_CHAIN_DESC chain{
        {side, side, {}, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB}, {1, 0}, DXGI_USAGE_RENDER_TARGET_OUTPUT, 1, window, TRUE};
    check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                                        &chain, &swap_chain, &device, nullptr, &context),
          "a device");
    check(swap_chain->GetBuffer(0, IID_PPV_ARGS(back_buffer.GetAddressOf())), "a back buffer");
    check(device->CreateRenderTargetView(back_buffer.Get(), nullptr, &target), "a target");
    const auto depths = make_texture(side, side, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    check(device->CreateDepthStencilView(depths.Get(), nullptr, &depth), "a depth buffer");
    const D3D11_VIEWPORT viewport{0, 0, side, side, 0, 1};
    context->RSSetViewports(1, &viewport);
}

ComPtr<ID3DBlob> compile(const char* entry, const char* profile) {
    ComPtr<ID3DBlob> code;
    ComPtr<ID3DBlob> errors;
    const HRESULT result =
        D3DCompile(shader.data(), shader.size(), "shader", nullptr, nullptr, entry, profile, 0, 0, &code, &errors);
    check(result, errors ? static_cast<const char*>(errors->GetBufferPointer()) : entry);
    return code;
}

/// The context keeps alive whatever is bound to it.
void bind_pipeline() {
    constexpr UINT next = D3D11_APPEND_ALIGNED_ELEMENT;
    constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 6> fields{
        {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, next},
         {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, next},
         {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, next},
         {"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, next},
         {"BLENDINDICES", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, next},
         {"BLENDWEIGHT", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, next}}};
    constexpr auto wrap = D3D11_TEXTURE_ADDRESS_WRAP;
    const D3D11_SAMPLER_DESC sampling{D3D11_FILTER_MIN_MAG_MIP_LINEAR, wrap, wrap, wrap, 0, 1, D3D11_COMPARISON_NEVER};
    const ComPtr<ID3DBlob> place = compile("place", "vs_4_0");
    const ComPtr<ID3DBlob> shade = compile("shade", "ps_4_0");
    ComPtr<ID3D11InputLayout> layout;
    ComPtr<ID3D11VertexShader> vertex_shader;
    ComPtr<ID3D11PixelShader> pixel_shader;
    ComPtr<ID3D11SamplerState> sampler;
    check(device->CreateInputLayout(fields.data(), 6, place->GetBufferPointer(), place->GetBufferSize(), &layout),
          "a layout");
    check(device->CreateVertexShader(place->GetBufferPointer(), place->GetBufferSize(), nullptr, &vertex_shader),
          "a shader");
    check(device->CreatePixelShader(shade->GetBufferPointer(), shade->GetBufferSize(), nullptr, &pixel_shader),
          "a shader");
    check(device->CreateSamplerState(&sampling, &sampler), "a sampler");
    context->IASetInputLayout(layout.Get());
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->VSSetShader(vertex_shader.Get(), nullptr, 0);
    context->PSSetShader(pixel_shader.Get(), nullptr, 0);
    context->PSSetSamplers(0, 1, sampler.GetAddressOf());
}

/// A left-handed character faces -Z, so the camera stands there.
void bind_camera(const sinew::Bounds& box) {
    const float size = glm::length(box.size());
    const glm::mat4 view = glm::lookAtLH(box.centre() - glm::vec3(0, 0, 2.5F * size), box.centre(), {0, 1, 0});
    const glm::mat4 projection = glm::perspectiveLH_ZO(0.45F, 1.0F, 0.1F * size, 100 * size);
    const auto constants = make_buffer(std::vector{projection * view}, D3D11_BIND_CONSTANT_BUFFER);
    context->VSSetConstantBuffers(0, 1, constants.GetAddressOf());
}

Part make_part(const sinew::Scene& scene, sinew::Index node, const sinew::Primitive& primitive) {
    const sinew::Material material =
        primitive.material == sinew::none ? sinew::Material() : scene.materials[primitive.material];
    std::vector<Vertex> vertices(primitive.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vertex& vertex = vertices[i] = {primitive.positions[i], primitive.normals[i]};
        vertex.uv = primitive.texcoords[0].empty() ? vertex.uv : primitive.texcoords[0][i];
        vertex.colour = material.base_colour * (primitive.colours.empty() ? vertex.colour : primitive.colours[i]);
        if (scene.nodes[node].skin != sinew::none) {
            const auto& [joints, weights] = primitive.influences[i];
            vertex.joints = {joints[0], joints[1], joints[2], joints[3]};
            vertex.weights = weights;
        }
    }
    const sinew::Index image = material.base_colour_texture.image;
    const sinew::Picture picture =
        image == sinew::none ? sinew::Picture{1, 1, {255, 255, 255, 255}} : sinew::decode(scene.images[image]);
    const auto map =
        make_texture(picture.width, picture.height, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, D3D11_BIND_SHADER_RESOURCE);
    context->UpdateSubresource(map.Get(), 0, nullptr, picture.rgba.data(), 4 * picture.width, 0);
    return {node, static_cast<UINT>(primitive.indices.size()), make_buffer(vertices, D3D11_BIND_VERTEX_BUFFER),
            make_buffer(primitive.indices, D3D11_BIND_INDEX_BUFFER), view_of(map)};
}

std::vector<Part> make_parts(const sinew::Scene& scene) {
    std::vector<Part> parts;
    for (sinew::Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == sinew::none) {
            continue;
        }
        for (const sinew::Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            if (primitive.topology == sinew::Topology::triangles) {
                parts.push_back(make_part(scene, node, primitive));
            }
        }
    }
    return parts;
}

void draw(const sinew::Scene& scene, const sinew::Pose& pose, const std::vector<Part>& parts,
          ID3D11Texture2D* palette_texture) {
    constexpr std::array backdrop{0.05F, 0.06F, 0.08F, 1.0F};
    context->ClearRenderTargetView(target.Get(), backdrop.data());
    context->ClearDepthStencilView(depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);
    context->OMSetRenderTargets(1, target.GetAddressOf(), depth.Get());
    const std::vector<sinew::Affine> model = sinew::local_to_model(scene, pose);
    for (const Part& part : parts) {
        std::vector<sinew::Affine> palette{model[part.node]};
        if (const sinew::Index skin = scene.nodes[part.node].skin; skin != sinew::none) {
            palette.resize(scene.skins[skin].joints.size());
            sinew::make_palette(scene.skins[skin], model, palette);
        }
        const D3D11_BOX rows{0, 0, 0, 3, static_cast<UINT>(palette.size()), 1};
        context->UpdateSubresource(palette_texture, 0, &rows, palette.data(), sizeof(sinew::Affine), 0);
        const UINT stride = sizeof(Vertex);
        const UINT offset = 0;
        context->IASetVertexBuffers(0, 1, part.vertices.GetAddressOf(), &stride, &offset);
        context->IASetIndexBuffer(part.indices.Get(), DXGI_FORMAT_R32_UINT, 0);
        context->PSSetShaderResources(1, 1, part.colour_map.GetAddressOf());
        context->DrawIndexed(part.index_count, 0, 0);
    }
}

void save_picture(const std::filesystem::path& path) {
    const D3D11_TEXTURE2D_DESC shape{
        side, side, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, {1, 0}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
    ComPtr<ID3D11Texture2D> copy;
    check(device->CreateTexture2D(&shape, nullptr, &copy), "a copy of the picture");
    context->CopyResource(copy.Get(), back_buffer.Get());
    D3D11_MAPPED_SUBRESOURCE pixels{};
    check(context->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &pixels), "the picture readable");
    sinew::Picture picture{side, side};
    for (UINT y = 0; y < side; ++y) {
        const auto* row = static_cast<const std::uint8_t*>(pixels.pData) + y * pixels.RowPitch;
        picture.rgba.insert(picture.rgba.end(), row, row + 4 * side);
    }
    context->Unmap(copy.Get(), 0);
    sinew::write_file(path, sinew::encode_png(picture));
}

void run(const wchar_t* file, const wchar_t* picture) {
    // This mirrors Z everywhere and makes front faces clockwise, which is Direct3D's default.
    sinew::Scene scene = sinew::left_handed(sinew::load(file));
    sinew::limit_influences(scene, 4);
    const sinew::Clip clip = scene.clips.empty() ? sinew::Clip() : scene.clips.back();
    const float duration = sinew::duration(clip);
    sinew::Pose pose = sinew::default_pose(scene);

    make_device(open_window());
    bind_pipeline();
    bind_camera(sinew::bounds(scene, pose));
    const std::vector<Part> parts = make_parts(scene);
    const auto palette = make_texture(3, static_cast<UINT>(scene.nodes.size()), DXGI_FORMAT_R32G32B32A32_FLOAT,
                                      D3D11_BIND_SHADER_RESOURCE);
    context->VSSetShaderResources(0, 1, view_of(palette).GetAddressOf());

    const ULONGLONG start = GetTickCount64();
    for (MSG message{}; message.message != WM_QUIT;) {
        if (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0) {
            DispatchMessageW(&message);
            continue;
        }
        const float time = picture != nullptr ? duration / 2 : static_cast<float>(GetTickCount64() - start) / 1000;
        sinew::sample(scene, clip, sinew::looped(time, duration), pose);
        draw(scene, pose, parts, palette.Get());
        if (picture != nullptr) {
            return save_picture(picture);
        }
        swap_chain->Present(1, 0);
    }
}

} // namespace

int wmain(int count, wchar_t** words) {
    if (count != 2 && count != 3) {
        std::fputs("usage: character FILE [PICTURE.png]\n", stderr);
        return 2;
    }
    try {
        run(words[1], count == 3 ? words[2] : nullptr);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
