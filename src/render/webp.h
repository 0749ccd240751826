// Writing a looping WebP.
#pragma once

#include <sinew/files.h>
#include <sinew/image.h>

#include <glm/vec2.hpp>

#include <memory>

struct WebPAnimEncoder;

namespace sinew::drawing {

class WebpWriter {
public:
    /// For `count` frames that are evenly spread over `seconds`.
    WebpWriter(glm::ivec2 size, int count, float seconds);

    void add(const Picture& frame);
    void finish(OutputFile& file);

private:
    [[nodiscard]] int now() const;
    void check(int succeeded) const;

    int count_;
    double milliseconds_;
    int added_ = 0;
    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> encoder_;
};

} // namespace sinew::drawing
