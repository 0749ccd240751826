#include "input_queue.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#if IMGUI_VERSION_NUM >= 19200
/// The back end defines this for programs to use, but leaves it out of its header.
ImGuiKey ImGui_ImplGlfw_KeyToImGuiKey(int keycode, int scancode);
#endif

namespace sinew::viewer {
namespace {

/// Events of one kind share a frame, except for commands, each of which needs its own.
enum class InputStep { pointing, scrolling, typing, command };

InputStep step_of(const InputEvent& event, const ImGuiIO& io) {
    switch (event.kind) {
    case InputEvent::Kind::move:
    case InputEvent::Kind::leave: return InputStep::pointing;
    case InputEvent::Kind::wheel: return InputStep::scrolling;
    case InputEvent::Kind::character: return InputStep::typing;
    case InputEvent::Kind::button: return InputStep::command;
    case InputEvent::Kind::key: break;
    }
    const bool types = event.code < GLFW_KEY_ESCAPE || event.code == GLFW_KEY_LEFT_SHIFT;
    return types && io.WantTextInput && !io.KeyCtrl ? InputStep::typing : InputStep::command;
}

#if IMGUI_VERSION_NUM >= 19200

ImGuiKey imgui_key(int key) {
    return ImGui_ImplGlfw_KeyToImGuiKey(key, 0);
}

void scroll(ImGuiIO& io, const glm::vec2& notches) {
    io.AddMouseWheelEvent(notches.x, notches.y);
}

/// Events that change nothing are dropped.
void set_pointer(ImGuiIO& io, const ImVec2& place, const std::array<bool, 3>& buttons) {
    io.ConfigInputTrickleEventQueue = false; // This queue has done that.
    io.AddMousePosEvent(place.x, place.y);
    for (std::size_t i = 0; i < buttons.size(); ++i) {
        io.AddMouseButtonEvent(static_cast<int>(i), buttons[i]);
    }
}

void set_key(ImGuiIO& io, int key, bool down) {
    io.AddKeyEvent(imgui_key(key), down);
}

void set_modifiers(ImGuiIO& io, bool control, bool shift, bool alt) {
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
}

#else

int imgui_key(int key) {
    return key;
}

void scroll(ImGuiIO& io, const glm::vec2& notches) {
    io.MouseWheelH += notches.x;
    io.MouseWheel += notches.y;
}

void set_pointer(ImGuiIO& io, const ImVec2& place, const std::array<bool, 3>& buttons) {
    io.MousePos = place;
    std::copy(buttons.begin(), buttons.end(), io.MouseDown);
}

void set_key(ImGuiIO& io, int key, bool down) {
    io.KeysDown[key] = down;
}

void set_modifiers(ImGuiIO& io, bool control, bool shift, bool alt) {
    io.KeyCtrl = control;
    io.KeyShift = shift;
    io.KeyAlt = alt;
}

#endif

} // namespace

bool key_pressed(int key, bool repeats) {
    return ImGui::IsKeyPressed(imgui_key(key), repeats);
}

void InputQueue::apply(const InputEvent& event, ImGuiIO& io) {
    switch (event.kind) {
    case InputEvent::Kind::move: pointer_ = event.amount; break;
    case InputEvent::Kind::leave:
        if (buttons_ == std::array<bool, 3>{}) {
            pointer_.reset();
        }
        break;
    case InputEvent::Kind::wheel: scroll(io, event.amount); break;
    case InputEvent::Kind::character: io.AddInputCharacter(event.code); break;
    case InputEvent::Kind::button:
        if (static_cast<std::size_t>(event.code) < buttons_.size()) {
            buttons_[event.code] = event.down;
        }
        break;
    case InputEvent::Kind::key:
        if (event.code >= 0 && event.code <= GLFW_KEY_LAST) {
            keys_[event.code] = event.down;
            set_key(io, event.code, event.down);
        }
        break;
    }
}

void InputQueue::feed(ImGuiIO& io) {
    std::optional<InputStep> step;
    while (!events_.empty() && step != InputStep::command && (!step || step == step_of(events_.front(), io))) {
        step = step_of(events_.front(), io);
        apply(events_.front(), io);
        events_.pop_front();
    }
    // A slow frame must not make a key that is already up again look held for long enough to repeat.
    constexpr float longest_step = 0.05F; // Seconds.
    io.DeltaTime = std::clamp(io.DeltaTime, 1e-5F, events_.empty() ? 2 * longest_step : longest_step);

    set_pointer(io, pointer_ ? ImVec2(pointer_->x, pointer_->y) : ImVec2(-FLT_MAX, -FLT_MAX), buttons_);
    set_modifiers(io, keys_[GLFW_KEY_LEFT_CONTROL] || keys_[GLFW_KEY_RIGHT_CONTROL],
                  keys_[GLFW_KEY_LEFT_SHIFT] || keys_[GLFW_KEY_RIGHT_SHIFT], keys_[GLFW_KEY_LEFT_ALT]);
    held_ = buttons_ != std::array<bool, 3>{};
    for (int key = GLFW_KEY_TAB; key <= GLFW_KEY_END; ++key) { // Only the keys that repeat need frames while down.
        held_ = held_ || keys_[key];
    }
}

} // namespace sinew::viewer
