#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/limits.h"
#include "platform/unicode.h"
#include "recipe/plan.h"
#include "recipe/step_cache.h"

#include <sinew/files.h>
#include <sinew/job.h>

#include <algorithm>

namespace sinew {
namespace {

std::string key_in_memory(const std::filesystem::path& path) {
    return to_generic_utf8(path.lexically_normal());
}

/// Failing the exact name, the only file of that name in any folder and letter case, as a drop loses its folders.
const std::vector<std::uint8_t>* find_in_memory(const Files& files, const std::filesystem::path& path) {
    if (const auto exact = files.find(key_in_memory(path)); exact != files.end()) {
        return &exact->second;
    }
    const auto is_alike = [wanted = lower_case(to_utf8(path.filename()))](const Files::value_type& file) {
        return lower_case(to_utf8(to_path(file.first).filename())) == wanted;
    };
    return std::ranges::count_if(files, is_alike) == 1 ? &std::ranges::find_if(files, is_alike)->second : nullptr;
}

Outcome first_outcome(const Recipe& recipe) {
    const auto preview = recipe.options.find("preview");
    return {recipe.input, recipe.output, to_path(preview == recipe.options.end() ? "" : preview->second)};
}

} // namespace

Job::Job(const Recipe& its_recipe, const MakeOptions& its_options, OutputPlan& plan)
    : recipe(its_recipe), options(its_options), outcome(first_outcome(recipe)), plan_(&plan),
      outputs_(std::in_place, recipe.output) {}

Job::Job(const Recipe& its_recipe, const MakeOptions& its_options, const Files& files)
    : recipe(its_recipe), options(its_options), outcome(first_outcome(recipe)), files_(&files) {}

Scene Job::load() {
    Scene scene = load(recipe.input, load_options(recipe.options));
    pass_on(scene.warnings);
    return scene;
}

Scene Job::load(const std::filesystem::path& path) {
    Scene scene = load(path, {.allow_outside_buffers = load_options(recipe.options).allow_outside_buffers});
    append(outcome.warnings, scene.warnings);
    return scene;
}

Scene Job::load_like_input(const std::filesystem::path& path) {
    Scene scene = load(path, load_options(recipe.options));
    append(outcome.warnings, scene.warnings);
    return scene;
}

const std::vector<std::uint8_t>& Job::given(const std::filesystem::path& path) const {
    const std::vector<std::uint8_t>* bytes = find_in_memory(*files_, path);
    if (bytes == nullptr) {
        fail(ErrorKind::io, "{}: is not among the files that were given", to_utf8(path));
    }
    return *bytes;
}

Scene Job::load(const std::filesystem::path& path, LoadOptions load_options) {
    load_options.progress = options.progress;
    if (in_memory()) {
        const auto side_file = [&](std::string_view name) {
            const std::vector<std::uint8_t>* bytes = find_in_memory(*files_, path.parent_path() / to_path(name));
            return bytes != nullptr ? std::optional(*bytes) : std::nullopt;
        };
        return sinew::load(given(path), path, side_file, load_options);
    }
    load_options.extra_formats = options.extra_formats;
    const auto key = [&] {
        return fmt::format("{} {} {} {}", load_options.up ? static_cast<int>(*load_options.up) : -1,
                           load_options.scale.value_or(0), load_options.allow_outside_buffers,
                           recipe::cache_key({.input = path}));
    };
    Scene scene = recipe::cached(*this, "load", key, [&] { return sinew::load(path, load_options); });
    plan_->add_input(path, scene.sources);
    outputs_->record().misses_source |=
        std::ranges::count(scene.warnings, WarningKind::missing_file, &Warning::kind) > 0;
    for (const std::string& source : scene.sources) {
        try {
            outputs_->add_source(to_path(source));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a file that cannot be read has had its warning.
        }
    }
    return scene;
}

std::vector<std::uint8_t> Job::read(const std::filesystem::path& path) {
    if ((in_memory() ? given(path).size() : InputFile(path).size()) > limits::stored_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} MB", to_utf8(path),
             limits::stored_file_bytes >> 20U);
    }
    return in_memory() ? given(path) : read_file(path);
}

void Job::require_own(const std::filesystem::path& file, std::string_view advice) {
    if (!outputs_->may_replace(file)) {
        fail(ErrorKind::failed, "{}: is not replaced, as Sinew did not write it or it has been changed since; {}",
             to_utf8(file), advice);
    }
}

void Job::claim_for_record(const std::filesystem::path& file) {
    if (file.empty() || outputs_->record().command.empty()) {
        return;
    }
    if (!replaces_any_) {
        require_own(file, "move it away, or add --force");
    }
    outputs_->add_unnamed(file);
}

void Job::keep_record(OutputRecord record, std::span<const std::filesystem::path> sources, bool replaces_any) {
    replaces_any_ = replaces_any;
    outputs_->record() = std::move(record);
    // Before they are read, so that a change in the meantime makes the output out of date.
    outputs_->add_source(recipe.input);
    for (const std::filesystem::path& file : sources) {
        outputs_->add_source(file);
    }
    claim_for_record(recipe.output);
    claim_for_record(outcome.preview);
}

void Job::will_write(const std::filesystem::path& file, const std::string& role) {
    if (in_memory()) {
        return;
    }
    plan_->add_output(file, role);
    static_cast<void>(OutputFile(file));
    require_own(file, fmt::format("it would be {}, so move it away or choose another output", role));
    outputs_->add_unnamed(file);
}

void Job::will_write_frame(const std::filesystem::path& file) {
    plan_->add_output(file, "a frame");
    static_cast<void>(OutputFile(file));
    claim_for_record(file);
}

void Job::save(const Scene& scene, const std::filesystem::path& file, SaveOptions save_options) {
    if (!in_memory()) {
        save_options.extra_formats = options.extra_formats;
        save_options.plan = plan_;
        pass_on(sinew::save(scene, file, save_options));
        return;
    }
    const auto side_file = [&](std::string_view name, std::span<const std::uint8_t> bytes) {
        const std::filesystem::path wanted = to_path(name);
        std::filesystem::path free = wanted;
        for (int number = 2;; ++number) {
            const auto [place, is_new] =
                outcome.files.try_emplace(key_in_memory(file.parent_path() / free), bytes.begin(), bytes.end());
            if (is_new || std::ranges::equal(place->second, bytes)) {
                return key_in_memory(free);
            }
            free.replace_filename(
                to_path(fmt::format("{}_{}{}", to_utf8(wanted.stem()), number, to_utf8(wanted.extension()))));
        }
    };
    pass_on(sinew::save(scene, outcome.files[key_in_memory(file)], file, side_file, save_options));
}

void Job::write(const std::filesystem::path& file, std::span<const std::uint8_t> bytes) {
    if (in_memory()) {
        outcome.files[key_in_memory(file)].assign(bytes.begin(), bytes.end());
        return;
    }
    if (!outputs_->record().command.empty()) {
        outputs_->add_unnamed(file);
    }
    write_file(file, bytes);
}

void Job::write(const std::filesystem::path& file, std::string_view text) {
    write(file, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void Job::commit() {
    if (!in_memory()) {
        refuse_loss_in_place(recipe.input, recipe.output, losses_);
        outputs_->commit();
    }
}

void Job::warn(const Warnings& warnings) {
    Warnings named;
    append(named, warnings, to_utf8(recipe.input));
    pass_on(named);
}

void Job::warn_of_others(const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        const auto is_same = [&warning](const Warning& said) { return said.text.ends_with(warning.text); };
        if (std::ranges::none_of(outcome.warnings, is_same)) {
            append(outcome.warnings, {warning}, to_utf8(recipe.input));
        }
    }
}

void Job::pass_on(const Warnings& warnings) {
    append(outcome.warnings, warnings);
    std::ranges::copy_if(warnings, std::back_inserter(losses_),
                         [](const Warning& warning) { return warning.kind == WarningKind::left_out; });
}

void Job::naming(const std::filesystem::path& file, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", to_utf8(file), error.what());
    }
}

} // namespace sinew
