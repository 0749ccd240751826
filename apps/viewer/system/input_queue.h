// Dear ImGui 1.86 only samples the mouse and keys, so on a slow frame it would miss a key press, or see a click where
// the pointer went afterwards. This queue hands it one step of the input each frame, and is the one place that
// knows how later versions take it.
#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <bitset>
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
    std::bitset<512> keys_; ///< By GLFW's number.
    bool held_ = false;
};

/// Whether the key with GLFW's number `key` went down in this frame, or repeats.
[[nodiscard]] bool key_pressed(int key, bool repeats = false);

} // namespace sinew::viewer
