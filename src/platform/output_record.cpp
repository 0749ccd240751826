#include "platform/deflate.h"
#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/record_file.h"
#include "platform/unicode.h"
#include "platform/uri.h"
#include <sinew/json.h>

#include <sinew/files.h>

#include <algorithm>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/stat.h>
#endif

namespace sinew {
namespace {

constexpr StoredFormat record_format{.noun = "record", .tag = "sinew-outputs", .version = 1};
constexpr std::string_view record_extension = ".sinew";

/// When the file was last written, and a colon. After that, where the system keeps it, comes the time of its last
/// change of any kind, which no program can set back.
std::string times_of(const std::filesystem::path& file) {
#ifdef _WIN32
    WIN32_FILE_ATTRIBUTE_DATA data{};
    return GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &data) == 0
               ? ""
               : fmt::format("{}.{}:", data.ftLastWriteTime.dwHighDateTime, data.ftLastWriteTime.dwLowDateTime);
#else
    struct stat data {};
    return ::stat(file.c_str(), &data) != 0 ? ""
                                            : fmt::format("{}.{}:{}.{}:", data.st_mtim.tv_sec, data.st_mtim.tv_nsec,
                                                          data.st_ctim.tv_sec, data.st_ctim.tv_nsec);
#endif
}

/// A JSON string that `percent_decoded` turns back into these bytes, though a file's name need not be UTF-8.
std::string exact_string(const std::string& text) {
    return json_string(text == valid_utf8(text) && text.find('%') == std::string::npos ? text : percent_encoded(text));
}

std::filesystem::path recorded_path(const Json& text, const std::filesystem::path& folder) {
    return absolute_path(folder / to_path(percent_decoded(text.text())));
}

std::string path_text(const std::filesystem::path& file, const std::filesystem::path& folder) {
    return exact_string(to_generic_utf8(file.lexically_proximate(folder)));
}

OutputRecord parse_record(const std::filesystem::path& file) {
    try {
        if (std::error_code absent; !std::filesystem::exists(file, absent)) {
            return {};
        }
        const std::unique_ptr<JsonDocument> document = open_stored(file, record_format);
        const Json root = document->root();
        const std::filesystem::path folder = real_path(file.parent_path());
        OutputRecord record{.command = std::string(root["command"].text()),
                            .options = percent_decoded(root["options"].text()),
                            .input = root["input"] ? recorded_path(root["input"], folder) : std::filesystem::path(),
                            .misses_source = root["misses_source"].boolean(false)};
        for (const Json& entry : root["files"].items()) {
            const std::string_view use = entry["use"].text();
            OutputRecord::Files& outputs = use == "output" ? record.outputs : record.earlier_outputs;
            (use == "source" ? record.sources : outputs)[recorded_path(entry["file"], folder)] = {
                entry["size"].count(), static_cast<std::uint32_t>(entry["crc32"].count()),
                std::string(entry["times"].text())};
        }
        return record;
    } catch (const Error&) {
        return {}; // It then proves nothing.
    }
}

} // namespace

FileState file_state(const std::filesystem::path& file) {
    constexpr std::uint64_t block_size = 1U << 18U;
    FileState state{.times = times_of(file)};
    const InputFile input(file);
    std::string block(std::min(block_size, input.size() + 1), '\0');
    for (std::size_t count = block.size(); count == block.size(); state.size += count) {
        count = input.read(state.size, block);
        state.checksum = checksum_of({block.data(), count}, state.checksum);
    }
    return state;
}

FileState state_after_rename(const std::filesystem::path& temporary) {
    FileState state = file_state(temporary);
    state.times.resize(state.times.find(':') + 1);
    return state;
}

bool is_unchanged(const std::filesystem::path& file, const FileState& state) {
    try {
        return InputFile(file).size() == state.size &&
               ((!state.times.empty() && times_of(file).starts_with(state.times)) ||
                file_state(file).checksum == state.checksum);
    } catch (const Error&) {
        return false;
    }
}

const FileState* OutputRecord::find_output(const std::filesystem::path& file) const {
    const std::filesystem::path real = real_path(file);
    for (const Files* files : {&outputs, &earlier_outputs}) {
        if (const auto found = files->find(real); found != files->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

std::filesystem::path record_path(const std::filesystem::path& output) {
    constexpr std::size_t longest_name = 240; // Bytes, of the 255 that a file's name may have.
    const std::string name = to_utf8(output.filename());
    const std::string key = name.size() <= longest_name ? name : fmt::format("{:08x}", checksum_of(name));
    return output.parent_path() / to_path(fmt::format(".{}{}", key, record_extension));
}

std::string record_text(const OutputRecord& record, const std::filesystem::path& output) {
    const std::filesystem::path folder = real_path(output.parent_path());
    const bool of_batch = !record.command.empty();
    std::vector<std::string> entries;
    const auto add = [&](const OutputRecord::Files& files, std::string_view use) {
        for (const auto& [file, state] : files) {
            // Only a batch needs to be quick, and without times the same command gives the same record.
            entries.push_back(fmt::format(R"({{"use": "{}", "file": {}, "size": {}, "crc32": {}{}}})", use,
                                          path_text(file, folder), state.size, state.checksum,
                                          of_batch ? R"(, "times": )" + json_string(state.times) : ""));
        }
    };
    add(record.outputs, "output");
    add(record.earlier_outputs, "earlier output");
    add(record.sources, "source");
    const std::string more =
        of_batch ? fmt::format(",\n  \"command\": {},\n  \"options\": {},\n  \"input\": {},\n  \"misses_source\": {}",
                               json_string(record.command), exact_string(record.options),
                               path_text(record.input, folder), record.misses_source)
                 : "";
    return stored_text(record_format, "files", entries, more);
}

OutputRecord read_record(const std::filesystem::path& output) {
    return parse_record(record_path(output));
}

std::vector<OutputRecord> read_records(const std::filesystem::path& folder) {
    std::vector<OutputRecord> records;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(absolute_path(folder), error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().extension() == record_extension) {
            records.push_back(parse_record(entry->path()));
        }
    }
    return records;
}

} // namespace sinew
