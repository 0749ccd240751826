#include "display.h"

#include <d3d11.h>
#include <wrl/client.h>

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <imgui.h>
#include <imgui_impl_dx11.h>

namespace sinew::viewer {

void hint_graphics_api() {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
}

NativeWindow native_window(GLFWwindow* window) {
    return {WindowKind::win32, reinterpret_cast<std::uintptr_t>(glfwGetWin32Window(window))};
}

Display::Display(GLFWwindow* window)
    : window_(window), renderer_({.backend = Backend::d3d11, .window = glfwGetWin32Window(window_)}) {
    if (!ImGui_ImplDX11_Init(renderer_.d3d11_device(), renderer_.d3d11_context())) {
        throw Error(ErrorKind::device, "cannot draw the interface with Direct3D 11");
    }
}

Display::~Display() {
    ImGui_ImplDX11_Shutdown();
}

void Display::prepare_interface(bool fonts_changed) {
    if (fonts_changed) {
        ImGui_ImplDX11_InvalidateDeviceObjects();
    }
    ImGui_ImplDX11_NewFrame();
}

void Display::present() {
    ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
    renderer_.present();
}

std::shared_ptr<void> Display::make_texture(const Picture& picture) {
    const D3D11_TEXTURE2D_DESC description{.Width = static_cast<UINT>(picture.width),
                                           .Height = static_cast<UINT>(picture.height),
                                           .MipLevels = 1,
                                           .ArraySize = 1,
                                           .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                           .SampleDesc = {1, 0},
                                           .Usage = D3D11_USAGE_IMMUTABLE,
                                           .BindFlags = D3D11_BIND_SHADER_RESOURCE};
    const D3D11_SUBRESOURCE_DATA pixels{picture.rgba.data(), 4 * description.Width, 0};
    Microsoft::WRL::ComPtr<ID3D11Texture2D> texture;
    ID3D11ShaderResourceView* view = nullptr;
    if (FAILED(renderer_.d3d11_device()->CreateTexture2D(&description, &pixels, &texture)) ||
        FAILED(renderer_.d3d11_device()->CreateShaderResourceView(texture.Get(), nullptr, &view))) {
        throw Error(ErrorKind::device, "Direct3D 11 refused a texture");
    }
    return {view, [](ID3D11ShaderResourceView* owned) { owned->Release(); }};
}

} // namespace sinew::viewer
