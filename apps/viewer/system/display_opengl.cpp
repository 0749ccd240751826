#include "display.h"

#include <GLFW/glfw3.h>
#include <epoxy/gl.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <dlfcn.h>

namespace sinew::viewer {
namespace {

Renderer renderer_in_context(GLFWwindow* window) {
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return Renderer({.backend = Backend::opengl, .window = window});
}

/// A distribution's GLFW is built for X11 or for Wayland, and has only that system's functions.
template <typename Function>
Function* glfw_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

} // namespace

void hint_graphics_api() {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
}

NativeWindow native_window(GLFWwindow* window) {
    for (const auto& [kind, system] : {std::pair(WindowKind::x11, "X11"), std::pair(WindowKind::wayland, "Wayland")}) {
        const std::string prefix = std::string("glfwGet") + system;
        const auto handle = glfw_function<std::uintptr_t(GLFWwindow*)>((prefix + "Window").c_str());
        const auto display = glfw_function<void*()>((prefix + "Display").c_str());
        if (handle != nullptr && display != nullptr && display() != nullptr) {
            return {kind, handle(window), display()};
        }
    }
    return {};
}

Display::Display(GLFWwindow* window) : window_(window), renderer_(renderer_in_context(window)) {
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
        throw Error(ErrorKind::device, "cannot draw the interface with OpenGL");
    }
}

Display::~Display() {
    ImGui_ImplOpenGL3_Shutdown();
}

void Display::prepare_interface(bool fonts_changed) {
    if (fonts_changed) {
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
    }
    ImGui_ImplOpenGL3_NewFrame();
}

void Display::present() {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

std::shared_ptr<void> Display::make_texture(const Picture& picture) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.width, picture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.rgba.data());
    return {reinterpret_cast<void*>(static_cast<std::uintptr_t>(name)), [name](void*) { glDeleteTextures(1, &name); }};
}

} // namespace sinew::viewer
