// Small moving figures of the motions that can be tried.
#pragma once

#include <sinew/anatomy.h>

#include <filesystem>
#include <future>
#include <map>

namespace sinew::viewer {

/// One bone, in a square from -1 to 1, right and up.
struct Stroke {
    glm::vec2 from{0.0F};
    glm::vec2 to{0.0F};
    float radius = 0;
    float depth = 0; ///< Towards the eye.
    BodySide side = BodySide::middle;
};

struct Flipbook {
    std::vector<std::vector<Stroke>> pages{}; ///< Evenly spread over the clip, each with its furthest bone first.
    float seconds = 0;
    float floor = -1;      ///< Its height in the square.
    std::string refusal{}; ///< Why there are no pages.

    [[nodiscard]] std::span<const Stroke> at(double time) const;
};

/// The clip from a three-quarter view, with its travel taken out.
[[nodiscard]] Flipbook flipbook_of(const Scene& scene, const Clip& clip);

/// Of a motion file's first clip.
[[nodiscard]] Flipbook flipbook_of_file(const std::filesystem::path& file);

/// Of one of `named_motions`, as it is made for that character, or for a person where it has no skeleton.
[[nodiscard]] Flipbook flipbook_on(const Scene& character, std::string_view motion);

/// Makes flipbooks off the interface's thread, one at a time and only when they are asked for.
class Flipbooks {
public:
    /// Null until `make` has given it. Where that throws, the flipbook holds the message.
    [[nodiscard]] const Flipbook* get(const std::string& key, const std::function<Flipbook()>& make);

    /// Forgets them all, unless they were made for this `body`.
    void keep_for(const std::string& body);

private:
    std::string body_;
    std::map<std::string, Flipbook> made_;
    std::string making_; ///< Empty where the result is no longer wanted.
    std::future<Flipbook> running_;
};

} // namespace sinew::viewer
