// Where a reader's bytes come from and a writer's go: the disk, or the caller's memory. No format opens a file itself.
#pragma once

#include "formats/file_finder.h"
#include "platform/input_file.h"

#include <sinew/formats.h>

#include <array>
#include <memory>

namespace sinew {

/// The files that a model names.
class SideFiles {
public:
    /// Those on the disk.
    explicit SideFiles(std::filesystem::path model) : model_(std::move(model)) {}
    /// Those that `resolver` gives, which may be empty.
    SideFiles(std::filesystem::path model, ReadSideFile resolver)
        : model_(std::move(model)), resolver_(std::move(resolver)) {}

    [[nodiscard]] const std::filesystem::path& model() const { return model_; }

    /// The file that `holder`, which is the model or a file that was found, calls `spelled`.
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view spelled,
                                                            const std::filesystem::path& holder);

    /// The content of a file that was found. Throws `limit` where it has more than `most` bytes.
    [[nodiscard]] std::vector<std::uint8_t> read(const std::filesystem::path& file, std::uint64_t most = ~0ULL) const;

    /// Whether a file that was found lies outside the model's folder on the disk, once links are followed.
    [[nodiscard]] bool lies_outside(const std::filesystem::path& file) const;

    /// Adds the files that were found on the disk to `sources`, unless they are there.
    void add_found(std::vector<std::string>& sources) const;

private:
    [[nodiscard]] std::optional<std::filesystem::path> resolve(std::string_view spelled,
                                                               const std::filesystem::path& holder);

    std::filesystem::path model_;
    std::optional<ReadSideFile> resolver_;
    std::map<std::filesystem::path, FileFinder> finders_; ///< By the holder's folder.
    std::vector<std::filesystem::path> found_;
    std::map<std::filesystem::path, std::vector<std::uint8_t>> resolved_;
};

/// A model to read.
class ModelInput {
public:
    explicit ModelInput(const std::filesystem::path& path);
    /// `bytes` must outlive it.
    ModelInput(std::span<const std::uint8_t> bytes, const std::filesystem::path& name, const ReadSideFile& resolver);

    [[nodiscard]] const std::filesystem::path& path() const { return side_files_.model(); }
    [[nodiscard]] std::uint64_t size() const { return file_ ? file_->size() : bytes_.size(); }

    /// Fills `buffer` from `offset` and returns the count, which is short only at the end. Threads may share this.
    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const;

    /// All of it, for as long as this object lives. Throws `limit` past `limits::whole_file_bytes`.
    [[nodiscard]] std::span<const std::uint8_t> bytes();

    /// A short stretch within the file, until the next call. It spares the memory that all of the file would take.
    [[nodiscard]] std::span<const std::uint8_t> peek(std::size_t offset, std::size_t count);

    [[nodiscard]] SideFiles& side_files() { return side_files_; }

private:
    /// A stretch that `peek` has read.
    struct Window {
        std::vector<std::uint8_t> bytes;
        std::size_t start = 0;
        std::uint64_t last_use = 0;

        [[nodiscard]] bool holds(std::size_t offset, std::size_t count) const {
            return offset >= start && offset + count <= start + bytes.size();
        }
    };

    [[nodiscard]] const Window& window_for(std::size_t offset, std::size_t count);

    std::optional<InputFile> file_;
    std::unique_ptr<std::uint8_t[]> content_; // NOLINT(*-avoid-c-arrays): a vector would clear it first.
    std::span<const std::uint8_t> bytes_;
    std::array<Window, 4> windows_; ///< A clip's times, turns and shifts may each lie in a part of their own.
    std::uint64_t uses_ = 0;
    std::uint64_t peeked_ = 0;
    SideFiles side_files_;
};

/// A model to write.
struct ModelOutput {
    std::filesystem::path path;
    std::function<void(std::span<const std::uint8_t>)> append; ///< To the model's own file.
    WriteSideFile beside;

    void write(std::string_view text) const { append(bytes_of(text)); }

    [[nodiscard]] static std::span<const std::uint8_t> bytes_of(std::string_view text) {
        return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
    }
};

} // namespace sinew
