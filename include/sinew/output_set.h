// Committing all the files of one job together, or none.
#pragma once

#include <sinew/output_record.h>

#include <list>
#include <optional>
#include <set>

namespace sinew {

class OutputFile;

/// While it lives, `OutputFile::discard_all` also deletes this file, or this folder if it is then empty.
class UnfinishedPath {
public:
    explicit UnfinishedPath(std::filesystem::path path);
    ~UnfinishedPath();
    UnfinishedPath(const UnfinishedPath&) = delete;
    UnfinishedPath& operator=(const UnfinishedPath&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// While it lives, every `OutputFile` that its thread commits waits for the set's own commit: so does all that `save`,
/// `render_to_file` and the like write. Without that commit the old files stay as they were, and nothing is left
/// behind. A set that is made within another hands all its files to that one, and shares its record.
class OutputSet {
public:
    /// `output` is the job's main file, beside which its record lies.
    explicit OutputSet(std::filesystem::path output);
    ~OutputSet();
    OutputSet(const OutputSet&) = delete;
    OutputSet& operator=(const OutputSet&) = delete;

    /// Whether an earlier job with this output wrote `file`, and it still holds the same bytes.
    [[nodiscard]] bool wrote_before(const std::filesystem::path& file);

    /// Whether writing `file` destroys nothing: the name is free, or `wrote_before` holds.
    [[nodiscard]] bool may_replace(const std::filesystem::path& file);

    /// Says that the user did not give this file's name. If the job writes it, it goes into the record.
    void add_unnamed(const std::filesystem::path& file);

    /// The record that the commit will write, for a batch to fill in. The commit adds the outputs.
    [[nodiscard]] OutputRecord& record() { return outermost().record_; }

    /// Adds a file to the record's sources as it is now, unless the record has no command.
    void add_source(const std::filesystem::path& file);

    /// Throws `io` where a file cannot be put in place, after it has put the old ones back.
    void commit();

private:
    friend OutputFile;

    struct Held {
        Held(const std::filesystem::path& whole, std::filesystem::path to) : temporary(whole), target(std::move(to)) {}

        UnfinishedPath temporary;
        std::filesystem::path target;
    };

    /// Takes over a finished file, where this thread has a set.
    [[nodiscard]] static bool hold(const std::filesystem::path& temporary, const std::filesystem::path& target);

    [[nodiscard]] OutputSet& outermost() { return outer_ != nullptr ? outer_->outermost() : *this; }
    [[nodiscard]] const OutputRecord& old_record();
    void write_record();

    std::filesystem::path output_;
    OutputSet* outer_;
    std::list<Held> held_;
    std::set<std::filesystem::path> unnamed_; ///< Real paths.
    OutputRecord record_;
    std::optional<OutputRecord> old_record_;
};

} // namespace sinew
