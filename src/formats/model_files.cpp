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
    std::optional<std::filesystem::path> file = finders_.try_emplace(holder, holder).first->second.find(spelled);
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
    if ((resolver_ ? resolved_.at(file).size() : InputFile(file).size()) > most) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} MB", to_utf8(file), most >> 20U);
    }
    return resolver_ ? resolved_.at(file) : read_file(file);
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

std::span<const std::uint8_t> ModelInput::peek(std::size_t offset, std::size_t count) {
    const bool goes_on = offset >= window_start_ && offset <= window_start_ + window_.size();
    const std::size_t read_ahead = goes_on && offset > 0 ? 1U << 15U : 1U << 12U;
    constexpr std::uint64_t most_passes = 4; // A reader that jumps about is better served by the whole file.
    const auto holds = [&](std::size_t start, std::size_t length) {
        return offset >= start && offset + count <= start + length;
    };
    if (file_ && !content_ && !holds(window_start_, window_.size())) {
        window_.resize(std::max(count, std::min<std::size_t>(read_ahead, size() - offset)));
        window_.resize(read(offset, {reinterpret_cast<char*>(window_.data()), window_.size()}));
        window_start_ = offset;
        peeked_ += window_.size();
    }
    const bool is_whole = !file_ || content_ || peeked_ > most_passes * size();
    const std::span<const std::uint8_t> held = is_whole ? bytes() : window_;
    const std::size_t start = is_whole ? 0 : window_start_;
    if (!holds(start, held.size())) {
        fail(ErrorKind::io, "{}: the file was cut short while it was read", to_utf8(path()));
    }
    return held.subspan(offset - start, count);
}

} // namespace sinew
