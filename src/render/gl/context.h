// An OpenGL context that needs no display.
#pragma once

namespace sinew::drawing::gl {

/// A 3.3 core context through EGL, on a GPU where there is one and on a software rasteriser otherwise.
class HeadlessContext {
public:
    /// Leaves the context current. Throws `device`.
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

    void make_current() const noexcept;

private:
    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace sinew::drawing::gl
