#include "edit_job.h"

#include <sinew/files.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

/// Mends a recipe that does not build, as far as the edit allows. The cache spares each try the steps before.
Warnings mend(Recipe& recipe, const Revision& before, const MakeOptions& options, bool refits) {
    Warnings warnings;
    Recipe bare = recipe;
    bare.motions = bare.props = bare.garments = {};
    bare.options.erase("run-last");
    try {
        static_cast<void>(assemble(bare, options));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::failed || (recipe.task != Task::rig && recipe.task != Task::animate)) {
            throw;
        }
        recipe.edits = recipe.edits.value_or(before.edits);
        recipe.edits->corrections.accept = true;
        bare.edits = recipe.edits;
        warnings.push_back({WarningKind::unsure,
                            "unsure that the mesh is one creature; this is the best guess, to correct under Fit"});
    }
    for (RecipeItem& motion : refits ? std::exchange(recipe.motions, {}) : std::vector<RecipeItem>()) {
        try {
            bare.motions = recipe.motions; // It may be laid over one of them.
            bare.motions.push_back(motion);
            static_cast<void>(assemble(bare, options));
            recipe.motions.push_back(std::move(motion));
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::cancelled) {
                throw;
            }
            warnings.push_back({WarningKind::left_out, std::string("a motion was dropped: ") + error.what()});
        }
    }
    return warnings;
}

Revision edited(Revision revision, const Edit& edit, const MakeOptions& options, Warnings& warnings) {
    const std::shared_ptr<const Scene> before = revision.scene;
    edit.change(revision);
    if (revision.scene != before) {
        return revision;
    }
    try {
        return built_revision(revision.recipe, options);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::cancelled) {
            throw;
        }
    }
    warnings = mend(revision.recipe, revision, options, edit.refits);
    return built_revision(revision.recipe, options);
}

} // namespace

void start_edit(Session& session, const Edit& edit) {
    if (session.worker.busy()) {
        session.waiting.emplace_back([edit, &session] { start_edit(session, edit); });
        return;
    }
    const auto show = [&session, edit](const Revision& made, const Warnings& mended) {
        const Warnings known = session.document.current().notes;
        edit.trial ? show_trial(session, made) : commit(session, made);
        if (edit.then) {
            edit.then();
        }
        session.notices.warn(mended);
        if (!session.stage.bound) { // Orient and Fit show the notes themselves.
            session.notices.warn(without(made.notes, known));
        }
    };
    session.worker.start(edit.label, [edit, show, before = session.document.current(),
                                      options = make_options(session)](const Progress& progress) mutable {
        options.progress = progress;
        Warnings mended;
        Revision made = edited(before, edit, options, mended);
        made.label = edit.label;
        return [show, made, mended] { show(made, mended); };
    });
}

MakeOptions make_options(Session& session) {
    const auto formats = std::make_shared<const std::vector<Format>>(session.plugins->formats());
    MakeOptions options;
    options.extra_formats = *formats;
    options.cache = session.cache;
    options.draw = render_preview;
    // It also keeps the formats alive.
    options.run_action = [formats, &host = *session.plugins](std::string_view action, Scene& scene,
                                                             const Progress& progress) {
        return run_action_words(host, action, scene, progress);
    };
    return options;
}

Warnings notes_of(const Revision& revision, const Warnings& warnings) {
    Warnings notes = without(warnings, revision.scene->warnings);
    const std::string lead = to_utf8(revision.recipe.input) + ": ";
    for (Warning& note : notes) {
        note.text.erase(0, note.text.starts_with(lead) ? lead.size() : 0);
    }
    return notes;
}

Revision built_revision(const Recipe& recipe, const MakeOptions& options, bool opening) {
    Assembly built = assemble(recipe, options);
    Revision revision{.scene = std::make_shared<const Scene>(std::move(built.scene)),
                      .recipe = recipe,
                      .edits = std::move(built.edits),
                      .clips = std::move(built.clips),
                      .props = std::move(built.props),
                      .results = std::move(built.results)};
    revision.notes = notes_of(revision, built.warnings);
    revision.placement = built.fit ? built.fit->placement : Transform();
    revision.placement.scale *= built.scale;
    revision.placement.translation *= built.scale;
    if (built.fit) {
        built.fit->mirror_x *= built.scale;
    }
    revision.fitting = built.fit ? std::make_shared<const RigReport>(std::move(*built.fit)) : nullptr;
    revision.measures = measure(*revision.scene, opening);
    return revision;
}

void set_task(Recipe& recipe, Task task) {
    recipe.task = task;
    for (const Option& option : all_options()) {
        if (option.section == "Rigging" && (option.uses & use_of(task)) == 0) {
            recipe.options.erase(option.name);
        }
    }
}

void need_skeleton(Revision& revision) {
    if (revision.recipe.task == Task::convert && is_bare(*revision.scene)) {
        set_task(revision.recipe, Task::animate);
    }
}

RigOptions& own_edits(Revision& revision) {
    if (revision.recipe.task == Task::animate && !revision.fitting) { // That task leaves a file's own rig alone.
        set_task(revision.recipe, Task::convert);
        revision.recipe.edits.reset();
    }
    revision.recipe.options.erase("markers");
    return revision.recipe.edits ? *revision.recipe.edits : revision.recipe.edits.emplace(revision.edits);
}

std::string value_of(const OptionValues& values, std::string_view name, const std::string& fallback) {
    const auto [first, last] = values.equal_range(name);
    return first == last ? fallback : std::prev(last)->second;
}

void set_values(OptionValues& values, const Option& option, std::span<const std::string> given) {
    values.erase(option.name);
    for (const std::string& value : given) {
        set_option(values, option, value);
    }
}

glm::vec3 to_marker_space(const Revision& revision, const glm::vec3& place) {
    const Transform& placement = revision.placement;
    return glm::conjugate(placement.rotation) * ((place - placement.translation) / placement.scale);
}

} // namespace sinew::viewer
