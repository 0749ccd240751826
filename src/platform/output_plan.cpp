#include "platform/fail.h"
#include "platform/neighbours.h"
#include "platform/unicode.h"

#include <sinew/files.h>
#include <sinew/output_plan.h>

namespace sinew {
namespace {

bool is_one_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code absent;
    return a == b || std::filesystem::equivalent(a, b, absent);
}

} // namespace

OutputPlan::OutputPlan() : neighbours_(std::make_shared<Neighbours>()) {}

OutputPlan::OutputPlan(std::span<const std::string> sources) : OutputPlan() {
    if (!sources.empty()) {
        add_input(to_path(sources.front()), sources);
    }
}

/// For entries whose real paths differ at most in letter case. Two files yet to be written may land on a disk that
/// ignores it, so they count as one.
bool OutputPlan::same_file(const Entry& a, const Entry& b) {
    const auto is_written = [](const Entry& entry) { return entry.use == Use::output || entry.use == Use::side_file; };
    return (is_written(a) && is_written(b)) || is_one_file(a.real, b.real);
}

void OutputPlan::refuse_clash(const Entry& output, const Entry& other) {
    const std::string name = to_utf8(output.file);
    if (other.use == Use::output) {
        fail(ErrorKind::bad_argument, "{}: {} and {} would be written to this one file", name, other.role, output.role);
    }
    if (other.use == Use::source) {
        fail(ErrorKind::bad_argument, "{}: {} would replace a file that {} uses; choose another name", name,
             output.role, to_utf8(other.owner));
    }
    if (other.use == Use::input && (output.owner.empty() || !is_one_file(real_path(output.owner), other.real))) {
        fail(ErrorKind::bad_argument, "{}: {} would replace the input {}; choose another name", name, output.role,
             to_utf8(other.file));
    }
}

void OutputPlan::add(Entry entry) {
    entry.real = real_path(entry.file);
    std::string key = lower_case(to_utf8(entry.real));
    const std::scoped_lock lock(lock_);
    const auto [first, last] = entries_.equal_range(key);
    for (auto known = first; known != last; ++known) {
        Entry& other = known->second;
        if (!same_file(entry, other)) {
            continue;
        }
        if (entry.use == Use::output) {
            refuse_clash(entry, other);
        } else if (other.use == Use::output) {
            refuse_clash(other, entry);
        } else if (other.use == entry.use) {
            // One entry serves a whole batch that shares a texture.
            other.shared = other.shared || other.owner != entry.owner;
            return;
        }
    }
    entries_.emplace(std::move(key), std::move(entry));
}

void OutputPlan::add_input(const std::filesystem::path& file, std::span<const std::string> sources) {
    add({.use = Use::input, .file = file});
    for (const std::string& source : sources) {
        if (to_path(source) != file) {
            add({.use = Use::source, .file = to_path(source), .owner = file});
        }
    }
}

void OutputPlan::add_output(const std::filesystem::path& file, const std::string& role,
                            const std::filesystem::path& updates) {
    add({.use = Use::output, .file = file, .owner = updates, .role = role});
}

bool OutputPlan::claim_side_file(const std::filesystem::path& model, const std::filesystem::path& file,
                                 std::uint64_t content, bool changes) {
    Entry entry{.use = Use::side_file, .file = file, .real = real_path(file), .content = content};
    const auto stands_in_way = [&](const Entry& other) {
        switch (other.use) {
        case Use::input: return changes;
        case Use::source: return changes && (other.shared || !is_one_file(other.owner, model));
        case Use::side_file: return other.content != content || other.real != entry.real;
        case Use::output: break;
        }
        return true;
    };
    std::string key = lower_case(to_utf8(entry.real));
    const std::scoped_lock lock(lock_);
    const auto [first, last] = entries_.equal_range(key);
    for (auto known = first; known != last; ++known) {
        if (same_file(entry, known->second) && stands_in_way(known->second)) {
            return false;
        }
    }
    entries_.emplace(std::move(key), std::move(entry));
    return true;
}

std::set<std::filesystem::path> OutputPlan::neighbours_naming(const std::filesystem::path& file) {
    return neighbours_->naming(file);
}

void refuse_loss_in_place(const std::filesystem::path& input, const std::filesystem::path& output,
                          const Warnings& losses) {
    if (std::error_code absent; !losses.empty() && std::filesystem::equivalent(input, output, absent)) {
        fail(ErrorKind::bad_argument,
             "{}: is not replaced, since part of it would be lost for good ({}{}); write to another file",
             to_utf8(output), losses.front().text,
             losses.size() > 1 ? fmt::format(", and {} more", losses.size() - 1) : "");
    }
}

} // namespace sinew
