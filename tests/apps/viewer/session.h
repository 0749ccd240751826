// A session without a window or plugins, for tests.
#pragma once

#include "state/edit_actions.h"
#include "state/file_actions.h"

#include "support/scratch.h"

#include <thread>

namespace sinew::viewer {

class ViewerSession : public testing::Test {
protected:
    static std::unique_ptr<PluginHost> no_plugins(PluginHostOptions options) {
        options.folders.clear();
        return std::make_unique<PluginHost>(std::move(options));
    }

    static void finish_jobs(Session& of) {
        while (of.worker.busy()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            finish_job(of);
        }
    }

    void finish_jobs() { finish_jobs(session); }

    void open(std::vector<std::filesystem::path> files) {
        open_files(session, std::move(files));
        finish_jobs();
    }

    void edit() {
        set_job_option(session, find_option("height", in_convert), {"5"});
        finish_jobs();
    }

    /// As another program would.
    void rewrite(std::string_view name, std::string_view text) {
        scratch.write(name, text);
        poll_files(session);
        poll_files(session);
        finish_jobs();
    }

    [[nodiscard]] std::size_t triangles() const {
        return session.document.scene().meshes.at(0).primitives.at(0).indices.size() / 3;
    }

    [[nodiscard]] std::string last_notice() const {
        const std::vector<Notice> shown = session.notices.shown();
        return shown.empty() ? "" : shown.back().text;
    }

    test::Scratch scratch;
    Session session{{.start_plugins = no_plugins}, {}, {}, scratch / "unsaved"};
};

} // namespace sinew::viewer
