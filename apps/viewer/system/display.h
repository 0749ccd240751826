// A window's renderer, and Dear ImGui's back end on the same device: Direct3D 11 on Windows, and OpenGL elsewhere.
#pragma once

#include <sinew/plugin_host.h>
#include <sinew/render.h>

struct GLFWwindow;

namespace sinew::viewer {

/// Tells GLFW what the next window is for.
void hint_graphics_api();

[[nodiscard]] NativeWindow native_window(GLFWwindow* window);

/// Where a call throws `device`, destroy the display and its textures, and make another.
class Display {
public:
    explicit Display(GLFWwindow* window);
    ~Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;

    [[nodiscard]] Renderer& renderer() { return renderer_; }

    /// Before Dear ImGui's frame starts.
    void prepare_interface(bool fonts_changed);

    /// Draws Dear ImGui's frame over the renderer's, and shows both.
    void present();

    /// A texture for `show_texture`.
    [[nodiscard]] std::shared_ptr<void> make_texture(const Picture& picture);

private:
    GLFWwindow* window_;
    Renderer renderer_;
};

} // namespace sinew::viewer
