#include "render/mp4.h"

#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/unfinished.h"
#include "platform/unicode.h"

#include <random>

namespace sinew::drawing {
namespace {

/// The codec is left to ffmpeg, which takes H.264 where it has it.
std::vector<std::string> ffmpeg_words(glm::ivec2 size, float frames_per_second, const std::filesystem::path& film) {
    const std::vector<std::pair<std::string, std::string>> options{
        {"-loglevel", "error"},
        {"-f", "rawvideo"},
        {"-pixel_format", "rgba"},
        {"-video_size", fmt::format("{}x{}", size.x, size.y)},
        {"-framerate", fmt::format("{}", frames_per_second)},
        {"-i", "pipe:0"},
        {"-vf", "scale=out_color_matrix=bt709:flags=accurate_rnd"},
        {"-pix_fmt", "yuv420p"}, // The one that every player shows.
        {"-colorspace", "bt709"},
        {"-color_primaries", "bt709"},
        {"-color_trc", "iec61966-2-1"},
        {"-crf", "18"},
        {"-movflags", "+faststart"}};
    std::vector<std::string> words{"ffmpeg"};
    for (const auto& [name, value] : options) {
        words.insert(words.end(), {name, value});
    }
    words.push_back("file:" + to_utf8(film));
    return words;
}

[[noreturn]] void fail_to_make_folder(const std::error_code& error) {
    fail(ErrorKind::io, "cannot make a temporary folder for ffmpeg: {}", error.message());
}

std::filesystem::path work_folder_name() {
    std::error_code error;
    const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
    if (error) {
        fail_to_make_folder(error);
    }
    return temporary / fmt::format("sinew-{:08x}", std::random_device()());
}

} // namespace

Mp4Writer::WorkFolder::WorkFolder()
    : folder(work_folder_name()), film(folder.path() / "film.mp4"), log(folder.path() / "log") {
    const Uninterrupted step;
    std::error_code error;
    if (!std::filesystem::create_directory(folder.path(), error)) {
        fail_to_make_folder(error);
    }
    std::filesystem::permissions(folder.path(), std::filesystem::perms::owner_all, error);
}

Mp4Writer::WorkFolder::~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder.path(), ignored);
}

Mp4Writer::Mp4Writer(glm::ivec2 size, float frames_per_second)
    : ffmpeg_(ffmpeg_words(size, frames_per_second, folder_.film.path()), folder_.log.path()) {
    if (!ffmpeg_.started()) {
        fail(ErrorKind::unsupported,
             "an MP4 is written by the program ffmpeg, which is not on the PATH; install it, or write .webp or .gif");
    }
}

void Mp4Writer::give_up() {
    static_cast<void>(ffmpeg_.wait());
    const std::string log = valid_utf8(decode_text(read_file(folder_.log.path())));
    fail(ErrorKind::failed, "ffmpeg failed{}{}", log.empty() ? "" : ": ", log.substr(0, log.find_first_of("\r\n")));
}

void Mp4Writer::add(const Picture& frame) {
    if (!ffmpeg_.feed(frame.rgba)) {
        give_up();
    }
}

void Mp4Writer::finish(OutputFile& file) {
    if (!ffmpeg_.wait()) {
        give_up();
    }
    file.write(read_file(folder_.film.path()));
}

} // namespace sinew::drawing
