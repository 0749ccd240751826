// Writing an MP4, through the program ffmpeg.
#pragma once

#include "render/fed_program.h"

#include <sinew/files.h>
#include <sinew/image.h>
#include <sinew/output_set.h>

#include <glm/vec2.hpp>

namespace sinew::drawing {

class Mp4Writer {
public:
    /// Both sides must be even. Throws `unsupported` where there is no ffmpeg.
    Mp4Writer(glm::ivec2 size, float frames_per_second);

    void add(const Picture& frame);
    void finish(OutputFile& file);

private:
    /// ffmpeg seeks in its output, so it needs a file of its own.
    struct WorkFolder {
        WorkFolder();
        ~WorkFolder();
        WorkFolder(const WorkFolder&) = delete;
        WorkFolder& operator=(const WorkFolder&) = delete;

        UnfinishedPath folder;
        UnfinishedPath film;
        UnfinishedPath log;
    };

    [[noreturn]] void give_up();

    WorkFolder folder_;
    FedProgram ffmpeg_;
};

} // namespace sinew::drawing
