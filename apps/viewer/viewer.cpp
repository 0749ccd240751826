// The loop that ties the window, the session and the interface together.
#include "viewer.h"

#include "interface/interface.h"
#include "state/file_actions.h"
#include "state/pacing.h"
#include "system/display.h"
#include "system/window.h"

#include <sinew/files.h>

#include <utility>

namespace sinew::viewer {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double poll_seconds = 0.4;                 // How often an idle viewer looks for changed files.
constexpr double shortest_frame_seconds = 1.0 / 144; // For a driver that does not wait for the screen.
constexpr double progress_frame_seconds = 0.1;       // Leaves the processor to the job.
constexpr double flipbook_frame_seconds = 1.0 / 30;  // While only thumbnails move.
constexpr int settling_frames = 4;                   // Dear ImGui lays a new window out over a few frames.
constexpr int most_device_failures = 3;              // In a row.

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The renderer fills the window, so the camera is widened and slid until `picture` shows what it was meant to.
Shot for_whole_window(Shot shot, const Area& picture, const glm::vec2& window) {
    const glm::vec2 share = picture.size / window;
    const glm::vec2 centre = (2.0F * picture.origin + picture.size) / window - 1.0F;
    shot.camera.field_of_view = 2 * std::atan(std::tan(shot.camera.field_of_view / 2) / share.y);
    shot.camera.shift = shot.camera.shift * share + glm::vec2(centre.x, -centre.y);
    return shot;
}

Picture cropped(const Picture& whole, const Area& area) {
    const glm::ivec2 size(whole.width, whole.height);
    const glm::ivec2 low = glm::min(glm::ivec2(area.origin), size - 1);
    const glm::ivec2 high = glm::clamp(glm::ivec2(area.origin + area.size), low + 1, size);
    Picture part{high.x - low.x, high.y - low.y};
    for (int y = low.y; y < high.y; ++y) {
        const auto row = whole.rgba.begin() + std::ptrdiff_t{4} * y * whole.width;
        part.rgba.insert(part.rgba.end(), row + 4 * low.x, row + 4 * high.x);
    }
    return part;
}

void need_glyphs(Fonts& fonts, const Document& document) {
    const auto need_names = [&fonts](const auto& items) {
        for (const auto& item : items) {
            fonts.need(item.name);
        }
    };
    const Scene& scene = document.scene();
    need_names(scene.nodes);
    need_names(scene.materials);
    need_names(scene.images);
    need_names(scene.clips);
    fonts.need(to_utf8(document.path()) + scene.copyright);
    for (const Mesh& mesh : scene.meshes) {
        for (const std::string& name : mesh.morph_names) {
            fonts.need(name);
        }
    }
    for (const Warning& warning : scene.warnings) {
        fonts.need(warning.text);
    }
}

class Viewer {
public:
    Viewer(const ViewerOptions& options, const Settings& settings, const std::filesystem::path& recovery)
        : window_(settings), session_(options, settings, native_window(window_.handle()), recovery) {
        ui_.make_texture = [this](const Picture& picture) { return display_->make_texture(picture); };
    }

    [[nodiscard]] Session& session() { return session_; }

    void run() {
        while (!session_.quit) {
            wait();
            attempt(session_, [this] { take_events(); });
            if (frames_wanted_ > 0 && window_.size() != glm::ivec2(0)) {
                --frames_wanted_;
                draw_or_recover();
            }
        }
        session_.recovery.clear();
        window_.store_geometry(session_.settings);
    }

private:
    [[nodiscard]] bool flipping() const { return ui_.flipping && !ui_.dialog && window_.size() != glm::ivec2(0); }

    void wait() {
        const bool drawing = frames_wanted_ > 0 && window_.size() != glm::ivec2(0);
        const bool waiting = session_.worker.busy() || was_measuring_ || pacing_.coarse();
        const double pause = waiting ? progress_frame_seconds : (flipping() ? flipbook_frame_seconds : poll_seconds);
        if (window_.wait(drawing ? shortest_frame_seconds - seconds_since(last_frame_) : pause)) {
            frames_wanted_ = settling_frames;
        }
    }

    void take_events() {
        const bool was_busy = session_.worker.busy();
        if (session_.notices.refresh()) {
            frames_wanted_ = settling_frames;
        }
        if (window_.take_close_request()) {
            frames_wanted_ = settling_frames;
            ui_.dialog.reset();
            unless_unsaved(session_, "Quit", [this] { session_.quit = true; });
        }
        if (seconds_since(last_poll_) >= poll_seconds && !ui_.dialog) {
            last_poll_ = Clock::now();
            poll_files(session_);
        }
        if (std::vector<std::filesystem::path> files = window_.take_dropped_files(); !files.empty()) {
            ui_.dialog.reset();
            session_.question.reset();
            open_files(session_, std::move(files));
        }
        if (was_measuring_ && !session_.stage.measuring()) {
            frames_wanted_ = settling_frames;
        }
        if (was_busy && !ui_.grip.edits() && finish_job(session_)) {
            frames_wanted_ = settling_frames;
        }
        frames_wanted_ = std::max(frames_wanted_, was_busy || pacing_.coarse() || flipping() ? 1 : 0);
    }

    void draw_or_recover() {
        try {
            draw();
            device_failures_ = 0;
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::device || ++device_failures_ > most_device_failures) {
                throw;
            }
            ui_.thumbnails.clear();
            display_.reset();
            frames_wanted_ = settling_frames;
        }
    }

    /// Brings the device in step with the window and the document.
    void prepare_display() {
        if (!display_) {
            display_ = std::make_unique<Display>(window_.handle());
            ui_.device = display_->renderer().description();
            uploaded_ = nullptr;
            size_ = {};
        }
        if (size_ != window_.size()) {
            size_ = window_.size();
            display_->renderer().resize(size_.x, size_.y);
            pacing_.forget();
        }
        if (uploaded_ != session_.stage.scene()) {
            const std::shared_ptr<const Scene> replaced = std::exchange(uploaded_, session_.stage.scene());
            ui_.thumbnails.clear();
            ui_.grip = {.dragged = ui_.grip.dragged};
            need_glyphs(ui_.fonts, session_.document);
            const std::shared_ptr<const DecodedImages> images = std::exchange(session_.images, nullptr);
            images ? display_->renderer().set_scene(*uploaded_, *images) : display_->renderer().set_scene(*uploaded_);
            pacing_.forget();
        }
    }

    void draw() {
        constexpr double longest_step = 0.25; // Seconds. Playback does not jump after a pause or a stall.
        const auto elapsed = static_cast<float>(moving_ ? std::min(seconds_since(last_frame_), longest_step) : 0.0);
        last_frame_ = Clock::now();
        prepare_display();
        const float scale = window_.content_scale() * session_.settings.interface_scale;
        display_->prepare_interface(ui_.fonts.update(scale));
        moving_ = advance(session_, elapsed);

        // The picture is drawn from the state that the panels start from, so that it matches their handles.
        const Pose pose = session_.stage.pose();
        Shot shot = session_.stage.shot();
        shot.look.floor = shot.look.floor && !session_.document.path().empty();
        const std::filesystem::path screenshot = std::exchange(ui_.screenshot, {});
        window_.begin_frame();
        was_measuring_ = session_.stage.measuring();
        draw_interface(session_, ui_);
        was_measuring_ |= session_.stage.measuring();
        ImGui::Render();

        Renderer& renderer = display_->renderer();
        shot = for_whole_window(shot, ui_.picture, size_);
        const bool restless = moving_ || session_.worker.busy() || ImGui::IsAnyMouseDown();
        const Drawing drawing =
            pacing_.choose(pose, shot, seconds_since({}), restless, session_.settings.draft && screenshot.empty());
        shot.look.draft = drawing == Drawing::draft;
        drawing == Drawing::again ? renderer.draw_again() : renderer.draw(pose, shot);
        session_.notices.warn(renderer.take_warnings());
        if (!screenshot.empty()) {
            attempt(session_,
                    [&] { save_screenshot(session_, screenshot, cropped(renderer.read_pixels(), ui_.picture)); });
        }
        display_->present();
        pacing_.drew(drawing, seconds_since(last_frame_));
        write_control_list();

        const Document& document = session_.document;
        window_.set_title(document.path().empty()
                              ? "Sinew"
                              : file_name(opened_file(session_)) + (document.unsaved() ? "*" : "") + " - Sinew");
        ui_.frame_seconds = glm::mix(ui_.frame_seconds, static_cast<float>(seconds_since(last_frame_)), 0.25F);
        if (moving_ || ui_.fonts.stale()) {
            frames_wanted_ = std::max(frames_wanted_, 2);
        }
    }

    // In the order in which they must be made.
    Window window_;
    Session session_;
    std::shared_ptr<const Scene> uploaded_;
    std::unique_ptr<Display> display_;
    Interface ui_;
    Pacing pacing_;

    glm::ivec2 size_{0};
    Clock::time_point last_frame_;
    Clock::time_point last_poll_;
    int frames_wanted_ = settling_frames;
    int device_failures_ = 0;
    bool moving_ = false;
    bool was_measuring_ = false;
};

} // namespace

void run_viewer(const ViewerOptions& options) {
    const std::filesystem::path path = options.settings.empty() ? settings_path() : options.settings;
    Warnings warnings;
    Viewer viewer(options, load_settings(path, warnings),
                  path.empty() ? path : std::filesystem::path(path).replace_extension(".unsaved"));
    Session& session = viewer.session();
    session.notices.warn(warnings);
    attempt(session, [&] { open_files(session, options.files); });
    viewer.run();
    if (!path.empty()) {
        attempt(session, [&] { save_settings(session.settings, path); });
    }
}

} // namespace sinew::viewer
