#include "render/webp.h"

#include "platform/fail.h"

#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cmath>

namespace sinew::drawing {

WebpWriter::WebpWriter(glm::ivec2 size, int count, float seconds)
    : count_(count), milliseconds_(std::max<double>(1000.0 * seconds, count)),
      encoder_(nullptr, WebPAnimEncoderDelete) {
    constexpr double longest_frame = (1 << 24) - 2;
    if (std::max(size.x, size.y) > WEBP_MAX_DIMENSION || milliseconds_ > std::min(count * longest_frame, 2e9)) {
        fail(ErrorKind::limit, "a WebP cannot be {}x{} pixels and {:g} seconds long", size.x, size.y, seconds);
    }
    if (WebPAnimEncoderOptions options; WebPAnimEncoderOptionsInit(&options) != 0) {
        options.kmax = 1; // Each frame is whole. One that keeps what has hardly changed leaves trails in the shadow.
        encoder_.reset(WebPAnimEncoderNew(size.x, size.y, &options));
    }
    if (!encoder_) {
        throw std::bad_alloc();
    }
}

int WebpWriter::now() const {
    return static_cast<int>(std::lround(milliseconds_ * added_ / count_));
}

void WebpWriter::check(int succeeded) const {
    if (succeeded == 0) {
        fail(ErrorKind::failed, "libwebp failed: {}", WebPAnimEncoderGetError(encoder_.get()));
    }
}

void WebpWriter::add(const Picture& frame) {
    constexpr float quality = 90; // Of 100.
    constexpr int effort = 2;     // Of 6.
    WebPConfig config;
    WebPPicture picture;
    check(WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, quality) & WebPPictureInit(&picture));
    config.method = effort;
    picture.use_argb = 1;
    picture.width = frame.width;
    picture.height = frame.height;
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
    if (WebPPictureImportRGBA(&picture, frame.rgba.data(), 4 * frame.width) == 0) {
        throw std::bad_alloc();
    }
    check(WebPAnimEncoderAdd(encoder_.get(), &picture, now(), &config));
    ++added_;
}

void WebpWriter::finish(OutputFile& file) {
    WebPData data{};
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
    check(WebPAnimEncoderAdd(encoder_.get(), nullptr, now(), nullptr));
    check(WebPAnimEncoderAssemble(encoder_.get(), &data));
    file.write({data.bytes, data.size});
}

} // namespace sinew::drawing
