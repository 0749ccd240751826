#include "file_dialog.h"

#include "letter_case.h"
#include "widgets.h"

#include "state/file_actions.h"
#include "system/input_queue.h"

#include <sinew/files.h>

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#ifdef _WIN32
#include <direct.h>
#endif

namespace sinew::viewer {
namespace {

std::filesystem::path home_folder() {
#ifdef _WIN32
    const wchar_t* home = _wgetenv(L"USERPROFILE");
#else
    const char* home = std::getenv("HOME");
#endif
    return home != nullptr ? std::filesystem::path(home) : std::filesystem::path();
}

std::string size_in_words(std::uintmax_t bytes) {
    const auto amount = static_cast<double>(bytes);
    return bytes < 1'000'000 ? fmt::format("{:.0f} kB", std::ceil(amount / 1e3))
                             : fmt::format("{:.1f} MB", amount / 1e6);
}

bool before_ignoring_case(const std::string& a, const std::string& b) {
    return folded(a) < folded(b);
}

bool has_extension(const FileRequest& request, const std::filesystem::path& path) {
    const std::vector<std::string>& known = request.extensions;
    return std::find(known.begin(), known.end(), extension_of(path)) != known.end();
}

void draw_folder_icon(const glm::vec2& place) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return to_imgui(place + em() * glm::vec2(x, y)); };
    canvas.AddRectFilled(at(0.1F, 0.1F), at(0.6F, 0.5F), colour::accent, em(0.1F));
    canvas.AddRectFilled(at(0.1F, 0.25F), at(1.15F, 0.92F), colour::accent, em(0.1F));
}

} // namespace

FileDialog::FileDialog(FileRequest request) : request_(std::move(request)) {
    std::error_code unreadable;
    const bool usable = std::filesystem::is_directory(request_.folder, unreadable);
    enter(usable ? request_.folder : std::filesystem::current_path(unreadable));
}

void FileDialog::enter(const std::filesystem::path& folder) {
    request_.folder = (absolute_path(folder) / "").parent_path();
    entries_.clear();
    std::error_code failure;
    for (std::filesystem::directory_iterator next(request_.folder, failure), end; !failure && next != end;
         next.increment(failure)) {
        std::error_code unreadable;
        const std::string name = file_name(next->path());
        const bool is_folder = next->is_directory(unreadable);
        if (!name.starts_with('.') && (is_folder || has_extension(request_, next->path()))) {
            const std::uintmax_t bytes = is_folder ? 0 : next->file_size(unreadable);
            entries_.push_back({name, is_folder, unreadable ? 0 : bytes});
        }
    }
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
        return a.is_folder != b.is_folder ? a.is_folder : before_ignoring_case(a.name, b.name);
    });
    problem_ = failure ? "Cannot read this folder: " + failure.message() : "";
    replacing_.clear();
    scroll_to_top_ = true;
}

void FileDialog::accept() {
    const std::string& name = request_.name;
    // A name that starts at a root, as a share's does, owes nothing to the folder.
    const std::filesystem::path from = to_path(name).has_root_directory() ? "" : request_.folder;
    std::filesystem::path path =
        absolute_path(name.starts_with("~/") ? home_folder() / to_path(name.substr(2)) : from / to_path(name));
    std::error_code missing;
    focus_name_ = true;
    if (std::filesystem::is_directory(path, missing)) {
        enter(path);
        request_.name.clear();
        return;
    }
    if (request_.saving && !path.has_extension()) {
        path += request_.extensions.front();
    }
    const bool exists = std::filesystem::exists(path, missing);
    if (!request_.saving && !exists) {
        problem_ = "There is no such file.";
    } else if (request_.saving && !has_extension(request_, path)) {
        problem_ = "Cannot write " + extension_of(path) + " files.";
    } else if (request_.saving && exists && replacing_ != path) {
        problem_ = file_name(path) + " exists. Replace it?";
        replacing_ = path;
    } else {
        choice_ = path;
    }
}

void FileDialog::draw_places() {
    if (button("Up", false, request_.folder.has_relative_path())) {
        enter(request_.folder.parent_path());
    }
    ImGui::SameLine();
    if (button("Home", false, !home_folder().empty())) {
        enter(home_folder());
    }
#ifdef _WIN32
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(4));
    if (ImGui::BeginCombo("##drive", to_utf8(request_.folder.root_name()).c_str())) {
        const unsigned long drives = _getdrives();
        for (int i = 0; i < 26; ++i) {
            const std::string drive{static_cast<char>('A' + i), ':'};
            if (((drives >> i) & 1U) != 0 && ImGui::Selectable(drive.c_str())) {
                enter(drive + "\\");
            }
        }
        ImGui::EndCombo();
    }
#endif
    ImGui::SameLine();
    remark(to_utf8(request_.folder));
}

void FileDialog::draw_entry(int index) {
    const Entry& entry = entries_[index];
    const glm::vec2 place = to_glm(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    if (list_row(index, entry.name, entry.name == request_.name, em(1.7F))) {
        const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        if (entry.is_folder && request_.saving) {
            entering_ = twice ? entry.name : "";
        } else {
            request_.name = entry.name;
            accepting_ = twice;
        }
    }
    if (entry.is_folder) {
        draw_folder_icon(place);
    } else {
        const std::string size = size_in_words(entry.bytes);
        ImGui::GetWindowDrawList()->AddText({place.x + width - ImGui::CalcTextSize(size.c_str()).x, place.y},
                                            ImGui::GetColorU32(ImGuiCol_TextDisabled), size.c_str());
    }
}

void FileDialog::draw_entries(Fonts& fonts) {
    begin_list("entries", -2 * ImGui::GetFrameHeightWithSpacing());
    if (std::exchange(scroll_to_top_, false)) {
        ImGui::SetScrollY(0);
    }
    ImGuiListClipper rows;
    for (rows.Begin(static_cast<int>(entries_.size())); rows.Step();) {
        for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
            fonts.need(entries_[i].name);
            draw_entry(i);
        }
    }
    if (entries_.empty()) {
        remark("No folders or suitable files here.");
    }
    end_list();
}

void FileDialog::draw_name() {
    const bool offers_formats = request_.saving && request_.extensions.size() > 1;
    ImGui::SetNextItemWidth(offers_formats ? -em(6.5F) : -FLT_MIN);
    if (std::exchange(focus_name_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    accepting_ |= ImGui::InputTextWithHint("##name", "A name, or a whole path", &request_.name,
                                           ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemEdited()) {
        problem_.clear();
        replacing_.clear();
    }
    if (!offers_formats) {
        return;
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo("##format", extension_of(to_path(request_.name)).c_str())) {
        for (const std::string& extension : request_.extensions) {
            if (ImGui::Selectable(extension.c_str())) {
                request_.name = to_utf8(to_path(request_.name).replace_extension(extension));
            }
        }
        ImGui::EndCombo();
    }
}

bool FileDialog::draw(Fonts& fonts) {
    if (!begin_dialog("file", {em(42), em(31)})) {
        return true;
    }
    fonts.need(to_utf8(request_.folder) + request_.name);
    fonts.push_title();
    ImGui::TextUnformatted(request_.title.c_str());
    ImGui::PopFont();
    draw_places();
    draw_entries(fonts);
    draw_name();

    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour::warning), "%s", problem_.c_str());
    ImGui::SameLine(right_edge() - em(12) - ImGui::GetStyle().ItemSpacing.x);
    const bool cancelled = button("Cancel", false, true, em(6)) || key_pressed(GLFW_KEY_ESCAPE);
    ImGui::SameLine();
    accepting_ |= button(replacing_.empty() ? request_.verb.c_str() : "Replace", true, !request_.name.empty(), em(6));
    if (!entering_.empty()) {
        enter(request_.folder / to_path(std::exchange(entering_, "")));
    }
    if (std::exchange(accepting_, false) && !request_.name.empty()) {
        accept();
    }
    const bool stays = !cancelled && choice_.empty();
    if (!stays) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    return stays;
}

} // namespace sinew::viewer
