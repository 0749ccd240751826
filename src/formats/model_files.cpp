#include "formats/model_files.h"

#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/memory.h"
#include "platform/uri.h"

#include <sinew/files.h>

#include <algorithm>
#include <cstring>
#include <set>

namespace sinew {

std::optional<std::filesystem::path> SideFiles::find(std::string_view spelled, const std::filesystem::path& holder) {
    if (resolver_) {
        return resolve(spelled, holder);
    }
    FileFinder& finder = finders_.try_emplace(holder.parent_path(), holder).first->second;
    std::optional<std::filesystem::path> file = finder.find(spelled);
    if (file) {
        found_.push_back(*file);
    }
    return file;
}

std::optional<std::filesystem::path> SideFiles::resolve(std::string_view spelled, const std::filesystem::path& holder) {
    std::string slashed(spelled);
    std::ranges::replace(slashed, '\\', '/');
    const std::string model_folder = to_utf8(model_.parent_path() / "");
    std::string folder = to_utf8(holder.parent_path() / "").substr(model_folder.size());
    std::ranges::replace(folder, '\\', '/');
    const std::string decoded = percent_decoded(slashed);
    for (const std::string& end : {slashed, decoded, decoded.substr(decoded.rfind('/') + 1)}) {
        const std::filesystem::path file = to_path(std::string(model_folder).append(folder).append(end));
        if (resolved_.contains(file)) {
            return file;
        }
        if (auto bytes = *resolver_ ? (*resolver_)(folder + end) : std::nullopt) {
            resolved_[file] = std::move(*bytes);
            return file;
        }
    }
    return std::nullopt;
}

std::vector<std::uint8_t> SideFiles::read(const std::filesystem::path& file, std::uint64_t most) const {
    const std::optional<InputFile> on_disk = resolver_ ? std::nullopt : std::optional<InputFile>(std::in_place, file);
    if ((on_disk ? on_disk->size() : resolved_.at(file).size()) > most) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} MB", to_utf8(file), most >> 20U);
    }
    return on_disk ? on_disk->read_all() : resolved_.at(file);
}

bool SideFiles::lies_outside(const std::filesystem::path& file) const {
    return !resolver_ && !lies_in(file, model_.parent_path());
}

void SideFiles::add_found(std::vector<std::string>& sources) const {
    std::set<std::string> known(sources.begin(), sources.end());
    for (const std::filesystem::path& file : found_) {
        if (known.insert(to_utf8(file)).second) {
            sources.push_back(to_utf8(file));
        }
    }
}

ModelInput::ModelInput(const std::filesystem::path& path) : file_(path), side_files_(path) {}

ModelInput::ModelInput(std::span<const std::uint8_t> bytes, const std::filesystem::path& name,
                       const ReadSideFile& resolver)
    : bytes_(bytes), side_files_(name, resolver) {}

std::size_t ModelInput::read(std::uint64_t offset, std::span<char> buffer) const {
    if (file_) {
        return file_->read(offset, buffer);
    }
    const std::string_view all(reinterpret_cast<const char*>(bytes_.data()), bytes_.size());
    return offset < all.size() ? all.copy(buffer.data(), buffer.size(), offset) : 0;
}

std::span<const std::uint8_t> ModelInput::bytes() {
    if (size() >= limits::whole_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} GiB", to_utf8(path()),
             limits::whole_file_bytes >> 30U);
    }
    if (file_ && !content_) {
        const auto count = static_cast<std::size_t>(size());
        content_ = std::make_unique_for_overwrite<std::uint8_t[]>(count); // NOLINT(*-avoid-c-arrays)
        prefault(content_.get(), count);
        bytes_ = {content_.get(), read(0, {reinterpret_cast<char*>(content_.get()), count})};
    }
    return bytes_;
}

const ModelInput::Window& ModelInput::window_for(std::size_t offset, std::size_t count) {
    auto found = std::ranges::find_if(windows_, [&](const Window& window) { return window.holds(offset, count); });
    if (found == windows_.end()) {
        found = std::ranges::find_if(windows_, [&](const Window& window) { return window.holds(offset, 0); });
        const bool goes_on = found != windows_.end() && offset > 0;
        found = found != windows_.end() ? found : std::ranges::min_element(windows_, {}, &Window::last_use);
        const std::size_t read_ahead = goes_on ? 1U << 15U : 1U << 12U;
        std::vector<std::uint8_t>& bytes = found->bytes;
        bytes.resize(std::max(count, std::min<std::size_t>(read_ahead, size() - offset)));
        bytes.resize(read(offset, {reinterpret_cast<char*>(bytes.data()), bytes.size()}));
        found->start = offset;
        peeked_ += std::max<std::size_t>(bytes.size(), 1U << 14U); // What a call costs, in bytes.
    }
    found->last_use = ++uses_;
    return *found;
}

std::span<const std::uint8_t> ModelInput::peek(std::size_t offset, std::size_t count) {
    constexpr std::uint64_t most_passes = 2; // A reader that jumps about is better served by the whole file.
    if (!file_ || content_ || peeked_ > most_passes * size()) {
        if (const std::span<const std::uint8_t> all = bytes(); offset <= all.size() && count <= all.size() - offset) {
            return all.subspan(offset, count);
        }
    } else if (const Window& window = window_for(offset, count); window.holds(offset, count)) {
        return std::span(window.bytes).subspan(offset - window.start, count);
    }
    fail(ErrorKind::io, "{}: the file was cut short while it was read", to_utf8(path()));
}

} // namespace sinew
