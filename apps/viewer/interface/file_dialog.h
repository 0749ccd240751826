// A file dialog that needs nothing from the desktop.
#pragma once

#include "fonts.h"

#include <filesystem>
#include <functional>

namespace sinew::viewer {

struct FileRequest {
    std::string title;
    std::string verb; ///< On the button.
    bool saving = false;
    std::vector<std::string> extensions{}; ///< In lower case, with the dot. The first is the default for saving.
    std::filesystem::path folder{};
    std::string name{};
    std::function<void(const std::filesystem::path&)> chosen{};
};

class FileDialog {
public:
    explicit FileDialog(FileRequest request);

    /// Returns whether the dialog stays open. Once it has closed, `choice` is the file, or empty.
    bool draw(Fonts& fonts);

    [[nodiscard]] const FileRequest& request() const { return request_; }
    [[nodiscard]] const std::filesystem::path& choice() const { return choice_; }

private:
    struct Entry {
        std::string name;
        bool is_folder;
        std::uintmax_t bytes;
    };

    void enter(const std::filesystem::path& folder);
    void accept();
    void draw_places();
    void draw_entries(Fonts& fonts);
    void draw_entry(int index);
    void draw_name();

    FileRequest request_;
    std::vector<Entry> entries_;
    std::string problem_;
    std::string entering_;            ///< A folder to enter once its row has been drawn.
    std::filesystem::path replacing_; ///< An existing file, which a second confirmation overwrites.
    std::filesystem::path choice_;
    bool accepting_ = false;
    bool focus_name_ = true;
    bool scroll_to_top_ = false;
};

} // namespace sinew::viewer
