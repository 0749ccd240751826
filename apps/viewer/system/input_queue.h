// Dear ImGui 1.86 only samples the mouse and keys, so on a slow frame it would miss a key press, or see a click where
// the pointer went afterwards. This queue hands it one step of the input each frame.
#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <deque>
#include <optional>

struct ImGuiIO;

namespace sinew::viewer {

struct InputEvent {
    enum class Kind { move, leave, wheel, button, key, character };

    Kind kind;
    int code = 0; ///< GLFW's number for a button or key, or a character.
    bool down = false;
    glm::vec2 amount{0.0F};
};

class InputQueue {
public:
    void push(const InputEvent& event) { events_.push_back(event); }

    /// Whether events are waiting, or a key or button is held.
    [[nodiscard]] bool active() const { return !events_.empty() || held_; }

    void feed(ImGuiIO& io);

private:
    void apply(const InputEvent& event, ImGuiIO& io);

    std::deque<InputEvent> events_;
    std::optional<glm::vec2> pointer_;
    std::array<bool, 3> buttons_{};
    bool held_ = false;
};

} // namespace sinew::viewer
