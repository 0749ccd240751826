#include "input_queue.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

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

} // namespace

void InputQueue::apply(const InputEvent& event, ImGuiIO& io) {
    switch (event.kind) {
    case InputEvent::Kind::move: pointer_ = event.amount; break;
    case InputEvent::Kind::leave:
        if (buttons_ == std::array<bool, 3>{}) {
            pointer_.reset();
        }
        break;
    case InputEvent::Kind::wheel:
        io.MouseWheelH += event.amount.x;
        io.MouseWheel += event.amount.y;
        break;
    case InputEvent::Kind::character: io.AddInputCharacter(event.code); break;
    case InputEvent::Kind::button:
        if (static_cast<std::size_t>(event.code) < buttons_.size()) {
            buttons_[event.code] = event.down;
        }
        break;
    case InputEvent::Kind::key:
        if (event.code >= 0 && event.code <= GLFW_KEY_LAST) {
            io.KeysDown[event.code] = event.down;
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

    io.MousePos = pointer_ ? ImVec2(pointer_->x, pointer_->y) : ImVec2(-FLT_MAX, -FLT_MAX);
    std::copy(buttons_.begin(), buttons_.end(), io.MouseDown);
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
    // Only the keys that repeat, from Tab to End, need frames while they are down.
    held_ = buttons_ != std::array<bool, 3>{} ||
            std::any_of(&io.KeysDown[GLFW_KEY_TAB], &io.KeysDown[GLFW_KEY_END + 1], [](bool down) { return down; });
}

} // namespace sinew::viewer
