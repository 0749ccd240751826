#include "window.h"

#include "display.h"

#include <sinew/files.h>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

const glm::ivec2 least_window_size{640, 420};

[[noreturn]] void fail_to_open(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string detail = cause != nullptr ? std::string(" (") + cause + ")" : "";
    glfwTerminate();
    throw Error(ErrorKind::device, what + detail + "; \"sinew render FILE -o OUT.png\" draws without one");
}

glm::ivec2 first_window_size(const Settings& settings) {
    glm::ivec2 screen(1920, 1080);
    glm::vec2 scale(1.0F);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
        glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
    }
    glm::ivec2 size(settings.window_width, settings.window_height);
    if (size.x <= 0 || size.y <= 0) {
        size = glm::min(glm::vec2(1280, 800) * scale, 0.9F * glm::vec2(screen));
    }
    return glm::max(glm::min(size, screen), least_window_size);
}

/// GLFW numbers keys by their place on an American keyboard, but shortcuts go by the letter on them.
int key_as_labelled(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    if (name != nullptr && name[0] >= 'a' && name[0] <= 'z' && name[1] == '\0') {
        return GLFW_KEY_A + (name[0] - 'a');
    }
    return key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : key;
}

Window& owner(GLFWwindow* handle) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

} // namespace

Window::Window(const Settings& settings) {
    if (glfwInit() == GLFW_FALSE) {
        fail_to_open("there is no display for the viewer");
    }
    hint_graphics_api();
    glfwWindowHint(GLFW_MAXIMIZED, settings.maximised ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Sinew");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "sinew");
    const glm::ivec2 size = first_window_size(settings);
    handle_ = glfwCreateWindow(size.x, size.y, "Sinew", nullptr, nullptr);
    if (handle_ == nullptr) {
        fail_to_open("cannot open a window");
    }
    glfwSetWindowSizeLimits(handle_, least_window_size.x, least_window_size.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    listen();
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false; // An idle window is not drawn again.
    ImGui_ImplGlfw_InitForOther(handle_, false);
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void Window::listen() {
    using Kind = InputEvent::Kind;
    glfwSetWindowUserPointer(handle_, this);
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* w, double x, double y) {
        owner(w).input_.push({.kind = Kind::move, .amount = {x, y}});
    });
    glfwSetCursorEnterCallback(handle_, [](GLFWwindow* w, int entered) {
        glm::dvec2 place;
        glfwGetCursorPos(w, &place.x, &place.y);
        owner(w).input_.push({.kind = entered == GLFW_TRUE ? Kind::move : Kind::leave, .amount = place});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* w, int button, int action, int /*modifiers*/) {
        owner(w).input_.push({.kind = Kind::button, .code = button, .down = action == GLFW_PRESS});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* w, double x, double y) {
        owner(w).input_.push({.kind = Kind::wheel, .amount = {x, y}});
    });
    glfwSetKeyCallback(handle_, [](GLFWwindow* w, int key, int scancode, int action, int /*modifiers*/) {
        if (action != GLFW_REPEAT) {
            owner(w).input_.push(
                {.kind = Kind::key, .code = key_as_labelled(key, scancode), .down = action == GLFW_PRESS});
        }
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* w, unsigned int character) {
        owner(w).input_.push({.kind = Kind::character, .code = static_cast<int>(character)});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* w, int count, const char** paths) {
        std::transform(paths, paths + count, std::back_inserter(owner(w).dropped_), to_path);
    });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* w) { owner(w).damaged_ = true; });
    glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* w, int, int) { owner(w).damaged_ = true; });
    glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* w, float, float) { owner(w).damaged_ = true; });
}

bool Window::wait(double seconds) {
    if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
    return std::exchange(damaged_, false) || input_.active();
}

void Window::begin_frame() {
    ImGui_ImplGlfw_NewFrame();
    input_.feed(ImGui::GetIO());
    ImGui::NewFrame();
}

std::vector<std::filesystem::path> Window::take_dropped_files() {
    return std::exchange(dropped_, {});
}

bool Window::take_close_request() {
    const bool requested = glfwWindowShouldClose(handle_) == GLFW_TRUE;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    if (requested && size() == glm::ivec2(0)) {
        glfwRestoreWindow(handle_); // A question about unsaved changes has to be seen.
    }
    return requested;
}

glm::ivec2 Window::size() const {
    glm::ivec2 size(0);
    if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_FALSE) {
        glfwGetFramebufferSize(handle_, &size.x, &size.y);
    }
    return size.x > 0 && size.y > 0 ? size : glm::ivec2(0);
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return std::clamp(scale, 1.0F, 4.0F);
}

void Window::set_title(const std::string& title) {
    if (title != title_) {
        title_ = title;
        glfwSetWindowTitle(handle_, title.c_str());
    }
}

void Window::store_geometry(Settings& settings) const {
    settings.maximised = glfwGetWindowAttrib(handle_, GLFW_MAXIMIZED) == GLFW_TRUE;
    if (!settings.maximised && size() != glm::ivec2(0)) {
        glfwGetWindowSize(handle_, &settings.window_width, &settings.window_height);
    }
}

} // namespace sinew::viewer
