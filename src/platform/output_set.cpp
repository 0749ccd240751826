#include "platform/record_file.h"
#include "platform/replacing.h"

#include <sinew/files.h>
#include <sinew/output_set.h>

#include <utility>

namespace sinew {
namespace {

thread_local OutputSet* innermost_set = nullptr;

} // namespace

OutputSet::OutputSet(std::filesystem::path output)
    : output_(std::move(output)), outer_(std::exchange(innermost_set, this)) {}

OutputSet::~OutputSet() {
    innermost_set = outer_;
    for (const Held& held : held_) {
        std::error_code ignored;
        std::filesystem::remove(held.temporary.path(), ignored);
    }
}

bool OutputSet::hold(const std::filesystem::path& temporary, const std::filesystem::path& target) {
    if (innermost_set != nullptr) {
        innermost_set->held_.emplace_back(temporary, target);
    }
    return innermost_set != nullptr;
}

const OutputRecord& OutputSet::old_record() {
    OutputSet& set = outermost();
    return set.old_record_ ? *set.old_record_ : set.old_record_.emplace(read_record(set.output_));
}

bool OutputSet::wrote_before(const std::filesystem::path& file) {
    const FileState* state = old_record().find_output(file);
    return state != nullptr && is_unchanged(file, {state->size, state->checksum}); // Times are no proof.
}

bool OutputSet::may_replace(const std::filesystem::path& file) {
    std::error_code absent;
    return !std::filesystem::exists(std::filesystem::symlink_status(file, absent)) || wrote_before(file);
}

void OutputSet::add_unnamed(const std::filesystem::path& file) {
    outermost().unnamed_.insert(real_path(file));
}

void OutputSet::add_source(const std::filesystem::path& file) {
    if (OutputRecord& own = record(); !own.command.empty()) {
        if (const std::filesystem::path real = real_path(file); !own.sources.contains(real)) {
            own.sources.emplace(real, file_state(file));
        }
    }
}

void OutputSet::write_record() {
    for (const Held& held : held_) {
        if (const std::filesystem::path real = real_path(held.target); unnamed_.contains(real)) {
            record_.outputs[real] = state_after_rename(held.temporary.path());
        }
    }
    if (record_.outputs.empty()) {
        return;
    }
    for (const OutputRecord::Files* files : {&old_record().outputs, &old_record().earlier_outputs}) {
        for (const auto& [file, state] : *files) {
            if (std::error_code absent; !record_.outputs.contains(file) && std::filesystem::exists(file, absent)) {
                record_.earlier_outputs.emplace(file, state);
            }
        }
    }
    write_file(record_path(output_), record_text(record_, output_));
    hide_file(held_.back().temporary.path());
}

void OutputSet::commit() {
    if (outer_ != nullptr) {
        outer_->held_.splice(outer_->held_.end(), held_);
        return;
    }
    if (!unnamed_.empty()) {
        write_record();
    }
    std::vector<Replacement> files;
    files.reserve(held_.size());
    for (const Held& held : held_) {
        files.push_back({held.temporary.path(), held.target});
    }
    replace_files(files);
    held_.clear();
    unnamed_.clear();
    record_ = {};
    old_record_.reset();
}

} // namespace sinew
