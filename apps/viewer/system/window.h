// The window, and Dear ImGui's context for it.
#pragma once

#include "input_queue.h"

#include "state/settings.h"

#include <sinew/plugin_host.h>

struct GLFWwindow;

namespace sinew::viewer {

class Window {
public:
    /// Throws `device` where there is no display.
    explicit Window(const Settings& settings);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] GLFWwindow* handle() const { return handle_; }

    /// Sleeps until something happens, or for at most `seconds`. Returns whether the window needs drawing again.
    bool wait(double seconds);

    /// Starts Dear ImGui's frame with the next part of the input.
    void begin_frame();

    /// Each of these reports an event once.
    [[nodiscard]] std::vector<std::filesystem::path> take_dropped_files();
    [[nodiscard]] bool take_close_request();

    /// In pixels, and zero while minimised.
    [[nodiscard]] glm::ivec2 size() const;

    /// The screen's pixels for each of a screen of 96 dots an inch.
    [[nodiscard]] float content_scale() const;

    void set_title(const std::string& title);
    void store_geometry(Settings& settings) const;

private:
    void listen();

    GLFWwindow* handle_ = nullptr;
    InputQueue input_;
    bool damaged_ = true;
    std::vector<std::filesystem::path> dropped_;
    std::string title_;
};

} // namespace sinew::viewer
