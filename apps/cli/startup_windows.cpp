#include "startup.h"

#include <sinew/files.h>

#include <algorithm>
#include <cstdlib>

#include <windows.h>

#include <shellapi.h>

namespace sinew::cli {
namespace {

/// The console outlives the program, and the shell goes on with whatever code page it is left in.
UINT first_code_page = 0;

void restore_code_page() {
    SetConsoleOutputCP(first_code_page);
}

/// On Ctrl-C, Ctrl-Break and a closed console. The system's own handler then ends the program.
BOOL WINAPI stop_without_litter(DWORD /*event*/) {
    OutputFile::discard_all();
    restore_code_page();
    return FALSE;
}

/// With * and ?, in any letter case. The system's own matching also tries 8.3 names, so *.glb would take a.glb2.
bool matches(std::wstring_view pattern, std::wstring_view name) {
    std::size_t at = 0;
    std::size_t after_star = 0;
    std::size_t star_end = 0; // Where the name goes on after what the last star has taken.
    for (std::size_t letter = 0; letter < name.size();) {
        if (at < pattern.size() && pattern[at] == L'*') {
            after_star = ++at;
            star_end = letter;
        } else if (at < pattern.size() && (pattern[at] == L'?' || CompareStringOrdinal(&pattern[at], 1, &name[letter],
                                                                                       1, TRUE) == CSTR_EQUAL)) {
            ++at;
            ++letter;
        } else if (after_star > 0) {
            at = after_star;
            letter = ++star_end;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of(L'*', at) == std::wstring_view::npos;
}

/// Adds the files that match `word`, whose wildcards from `from` on may stand in any of its parts.
void add_matches(const std::wstring& word, std::size_t from, std::vector<std::string>& found) {
    std::error_code error;
    const std::size_t wildcard = word.find_first_of(L"*?", from);
    if (wildcard == std::wstring::npos) {
        if (std::filesystem::exists(word, error)) {
            found.push_back(to_utf8(word));
        }
        return;
    }
    const std::size_t start = word.find_last_of(L"\\/:", wildcard) + 1;
    const std::size_t end = std::min(word.find_first_of(L"\\/", wildcard), word.size());
    const std::wstring pattern = word.substr(start, end - start);
    for (std::filesystem::directory_iterator entry(start == 0 ? L"." : word.substr(0, start), error), last;
         !error && entry != last; entry.increment(error)) {
        const std::wstring name = entry->path().filename().native();
        if (matches(pattern, name) && (pattern.starts_with(L'.') || !name.starts_with(L'.'))) {
            add_matches(std::wstring(word).replace(start, end - start, name), start + name.size(), found);
        }
    }
}

/// As a Unix shell does it: in order, without hidden files, and the word itself where nothing matches.
std::vector<std::string> expanded(const std::wstring& word) {
    constexpr std::wstring_view long_path = LR"(\\?\)";
    const std::size_t from = word.starts_with(long_path) ? long_path.size() : 0;
    std::vector<std::string> found;
    if (word.find_first_of(L"*?", from) != std::wstring::npos) {
        add_matches(word, from, found);
    }
    std::ranges::sort(found);
    return found.empty() ? std::vector{to_utf8(word)} : found;
}

} // namespace

std::vector<std::string> prepare_process(int /*count*/, char** /*words*/) {
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_code_page);
    SetConsoleCtrlHandler(stop_without_litter, TRUE);

    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) {
        const std::vector<std::string> more = expanded(wide[i]);
        words.insert(words.end(), more.begin(), more.end());
    }
    LocalFree(wide);
    return words;
}

} // namespace sinew::cli
