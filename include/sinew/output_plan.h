// The files that a piece of work reads and writes, so that it destroys none of its own inputs and results.
#pragma once

#include <sinew/error.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>

namespace sinew {

class Neighbours;

/// Add the inputs and the outputs, in any order, before anything is written. Then give the plan to `save`, which names
/// its side files by it. A clash throws `bad_argument`. Links and other spellings of a file are seen through. Threads
/// may share a plan.
class OutputPlan {
public:
    OutputPlan();

    /// With one input, from a scene's `sources`.
    explicit OutputPlan(std::span<const std::string> sources);

    /// A file that is read. `sources` are the further files that it uses, as in `Scene::sources`.
    void add_input(const std::filesystem::path& file, std::span<const std::string> sources = {});

    /// A file that will be written. `role` names it in messages, as in "the preview". The only input that it may
    /// replace is `updates`, of which it is the new version.
    void add_output(const std::filesystem::path& file, const std::string& role,
                    const std::filesystem::path& updates = {});

    /// For `save`: takes `file` for a side file of `model`, unless it is promised to other content, or `changes` it
    /// while an input other than `model` uses it. `content` is a hash.
    [[nodiscard]] bool claim_side_file(const std::filesystem::path& model, const std::filesystem::path& file,
                                       std::uint64_t content, bool changes);

    /// For `save`: the real paths of the models and material libraries beside `file` that name it, and so may use it.
    [[nodiscard]] std::set<std::filesystem::path> neighbours_naming(const std::filesystem::path& file);

private:
    enum class Use { input, source, output, side_file };

    struct Entry {
        Use use{};
        std::filesystem::path file{};  ///< As it was given.
        std::filesystem::path real{};  ///< With links followed.
        std::filesystem::path owner{}; ///< The input that uses a source, or that an output updates.
        std::string role{};
        std::uint64_t content = 0;
        bool shared = false; ///< Whether further inputs use a source.
    };

    static bool same_file(const Entry& a, const Entry& b);
    static void refuse_clash(const Entry& output, const Entry& other);
    void add(Entry entry);

    std::mutex lock_;
    std::multimap<std::string, Entry> entries_; ///< By real path, in lower case.
    std::shared_ptr<Neighbours> neighbours_;
};

/// Throws `bad_argument` where `output` is the file `input` and there are `losses`, the warnings of what it would lack.
void refuse_loss_in_place(const std::filesystem::path& input, const std::filesystem::path& output,
                          const Warnings& losses);

} // namespace sinew
