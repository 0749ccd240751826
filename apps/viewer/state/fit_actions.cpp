#include "fit_actions.h"

#include "edit_job.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

using Places = std::vector<glm::vec3>;

constexpr float off_midline = 0.03F; // Of the size. A chain that ends nearer to the midline has no side.

void start_refit(Session& session, const std::string& label, std::function<void(Revision&)> change,
                 std::function<void()> then = {}) {
    const auto job = [change = std::move(change)](Revision& revision) {
        if (!revision.fitting) { // Its corrections were for joints that came from a file.
            own_edits(revision) = {};
            set_task(revision.recipe, Task::rig);
        }
        change(revision);
    };
    start_edit(session, {.label = label, .change = job, .then = std::move(then), .refits = true});
}

/// A direction of the rigged scene, in the space of the markers.
glm::vec3 marker_direction(const Revision& revision, const glm::vec3& way) {
    const glm::quat back = glm::conjugate(revision.placement.rotation);
    return glm::round(back * way * 1000.0F) / 1000.0F;
}

void forget_joints(RigOptions& edits) {
    edits.markers.clear();
    edits.corrections.removed_chains.clear();
}

void pin(RigOptions& edits, const Marker& marker) {
    std::erase_if(edits.markers, [&](const Marker& old) { return old.joint == marker.joint; });
    edits.markers.push_back(marker);
}

/// What one edit does to chains.
struct ChainEdit {
    std::vector<std::string> unpinned{};
    std::vector<std::string> removed{};
    std::vector<Marker> added{};

    void operator()(Revision& revision) const {
        RigOptions& edits = own_edits(revision);
        // The joints were placed for the way that it stands now. A new marker must not make it read another way.
        edits.corrections.up = edits.corrections.up.value_or(marker_direction(revision, {0, 1, 0}));
        edits.corrections.front = edits.corrections.front.value_or(marker_direction(revision, {0, 0, 1}));
        std::erase_if(edits.markers, [&](const Marker& old) { return std::ranges::count(unpinned, old.joint) > 0; });
        std::vector<std::string>& gone = edits.corrections.removed_chains;
        for (const std::string& joint : removed) {
            gone.insert(gone.end(), std::ranges::count(gone, joint) == 0 ? 1 : 0, joint);
        }
        for (const Marker& marker : added) {
            pin(edits, marker);
        }
    }
};

/// The chain, and its twin while edits are mirrored.
std::vector<Index> with_twin(const Session& session, Index chain) {
    const std::vector<Handle>& handles = session.joints.handles();
    const Index twin = handles[session.joints.chains()[chain].handles[0]].twin;
    return session.tools.mirrored && twin != none ? std::vector{chain, handles[twin].chain} : std::vector{chain};
}

ChainEdit removal_of(const Session& session, Index chain) {
    const std::vector<Handle>& handles = session.joints.handles();
    std::vector<bool> gone(handles.size());
    ChainEdit edit;
    for (const Index each : with_twin(session, chain)) {
        const Index first = session.joints.chains()[each].handles[0];
        gone[first] = true;
        edit.removed.push_back(handles[first].name);
    }
    for (std::size_t i = 0; i < handles.size(); ++i) {
        gone[i] = gone[i] || (handles[i].parent != none && gone[handles[i].parent]);
        edit.unpinned.insert(edit.unpinned.end(), gone[i] ? 1 : 0, handles[i].name);
    }
    return edit;
}

/// What follows the stem in the name of a chain's joint.
std::string counter(bool numbered_chain, int first, int joint) {
    if (numbered_chain) {
        return fmt::format("_{}", joint + 1);
    }
    return first + joint > 0 ? std::to_string(first + joint) : "";
}

/// Adds markers for one chain, or for a left and a right one, under the names by which `rig` adds it: Tail, Tail1;
/// LeftWing1, LeftWing2; or with a number that no chain has yet, LeftLeg2_1, LeftLeg2_2.
void add_chains(const Session& session, ChainKind kind, const std::vector<Places>& lines, ChainEdit& edit) {
    std::string word(to_string(kind));
    word[0] = static_cast<char>(word[0] - 'a' + 'A');
    const float size = glm::length(session.stage.default_bounds().size());
    const bool sided = lines.size() > 1 || (kind >= ChainKind::leg && kind <= ChainKind::wing) ||
                       (kind != ChainKind::tail && kind != ChainKind::jaw &&
                        std::abs(session.joints.leftward(lines[0].back())) > off_midline * size);
    const auto stem_of = [&](const Places& line) {
        return (!sided ? "" : (session.joints.leftward(line.back()) > 0 ? "Left" : "Right")) + word;
    };
    const auto taken = [&](const std::string& ending) {
        return std::ranges::any_of(lines, [&](const Places& line) {
            const std::string name = stem_of(line) + ending;
            return session.joints.find(name) != none && std::ranges::count(edit.unpinned, name) == 0;
        });
    };
    const bool may_be_plain = kind != ChainKind::leg && kind != ChainKind::arm && kind != ChainKind::loose;
    const int first = kind > ChainKind::tail ? 1 : 0;
    int number = may_be_plain && !taken(first == 0 ? "" : "1") ? 0 : (may_be_plain ? 2 : 1);
    while (number > 0 && taken(fmt::format("{}_1", number))) {
        ++number;
    }
    for (const Places& line : lines) {
        const std::string stem = stem_of(line) + (number > 0 ? std::to_string(number) : "");
        for (int i = 0; i < std::ssize(line); ++i) {
            edit.added.push_back({stem + (i + 1 == std::ssize(line) ? "_End" : counter(number > 0, first, i)),
                                  to_marker_space(session.document.current(), line[i])});
        }
    }
}

int bones_of(ChainKind kind) {
    switch (kind) {
    case ChainKind::jaw:
    case ChainKind::ear: return 1;
    case ChainKind::fin: return 2;
    case ChainKind::tail:
    case ChainKind::loose: return 4;
    default: return 3;
    }
}

/// Its joints, and where the last one's bone ends.
Places line_of(const JointEditor& joints, Index chain) {
    Places line;
    for (const Index handle : joints.chains()[chain].handles) {
        line.push_back(joints.handles()[handle].position);
    }
    if (line.size() == 1) {
        const Index above = joints.handles()[joints.chains()[chain].handles[0]].parent;
        line.push_back(2.0F * line[0] - joints.handles()[above].position);
    }
    return line;
}

} // namespace

void rig_model(Session& session) {
    start_refit(
        session, "Rig", [](Revision&) {},
        [&session] { go_to(session, session.step == Step::orient ? Step::orient : Step::fit); });
}

void choose_template(Session& session, const std::string& name) {
    start_refit(session, "Choose a template", [name](Revision& revision) {
        const bool is_file = to_path(name).has_extension();
        forget_joints(own_edits(revision));
        own_edits(revision).template_name = is_file ? "" : name;
        revision.recipe.options.erase("template");
        if (is_file) {
            revision.recipe.options.emplace("template", name);
        }
    });
}

std::filesystem::path template_file(const Revision& revision) {
    const std::filesystem::path file = to_path(value_of(revision.recipe.options, "template"));
    return file.has_extension() ? file : std::filesystem::path();
}

void turn_model(Session& session, const glm::vec3& up, const glm::vec3& front) {
    const Revision& current = session.document.current();
    start_refit(session, "Turn",
                [up = marker_direction(current, up), front = marker_direction(current, front)](Revision& revision) {
                    RigOptions& edits = own_edits(revision);
                    forget_joints(edits);
                    edits.corrections.up = up;
                    edits.corrections.front = front;
                });
}

void use_markers(Session& session, RigOptions markers) {
    start_refit(
        session, "Open markers", [markers = std::move(markers)](Revision& revision) { own_edits(revision) = markers; },
        [&session] { go_to(session, Step::fit); });
}

void set_height(Session& session, std::optional<float> metres) {
    start_refit(session, "Set the height", [metres](Revision& revision) {
        own_edits(revision).height = metres;
        revision.recipe.options.erase("height");
    });
}

void use_pieces_as(Session& session, PieceUse use) {
    start_refit(session, "Sort pieces", [use, places = picked_places(session)](Revision& revision) {
        std::vector<PieceCorrection>& pieces = own_edits(revision).corrections.pieces;
        for (const glm::vec3& place : places) {
            std::erase_if(pieces, [&](const PieceCorrection& old) { return old.place == place; });
            pieces.push_back({place, use});
        }
    });
}

void keep_moved_joints(Session& session) {
    std::vector<Handle> moved = session.joints.take_moved();
    if (moved.empty()) {
        return;
    }
    const std::string label = "Move " + moved[0].name;
    const Revision& current = session.document.current();
    ChainEdit edit;
    for (const Handle& handle : moved) {
        const bool named = std::ranges::count(current.scene->nodes, handle.name, &Node::name) == 1;
        edit.added.push_back({named || current.fitting ? handle.name : fmt::format("#{}", handle.node),
                              to_marker_space(current, handle.position)});
    }
    if (current.fitting) {
        start_refit(session, label, edit);
        return;
    }
    start_edit(session, {label, [edit](Revision& revision) {
                             for (const Marker& marker : edit.added) {
                                 pin(own_edits(revision), marker);
                             }
                         }});
}

void drop_joint(Session& session, Index handle, const glm::vec3& view, bool branch) {
    const Survey& survey = session.stage.await_survey();
    const Ray ray{session.joints.handles()[handle].position - survey.size * view, view};
    const std::vector<Hit> hits = hits_along(survey, survey.points, ray);
    if (hits.size() > 1 && (hits.front().distance > survey.size || hits.back().distance < survey.size)) {
        const std::size_t near_side = hits.front().distance > survey.size ? 0 : hits.size() - 2;
        const float depth = (hits[near_side].distance + hits[near_side + 1].distance) / 2 - survey.size;
        session.joints.move(handle, depth * view, branch, session.tools.mirrored && session.joints.posed_alike(handle));
    }
    keep_moved_joints(session);
}

bool place_joint(Session& session, Index handle, const Ray& ray) {
    const Survey& survey = session.stage.await_survey();
    const std::optional<Inside> middle = middle_along(survey, ray);
    if (middle) {
        JointEditor& joints = session.joints;
        const bool has_twin = joints.handles()[handle].twin != none;
        const bool alike =
            has_twin ? joints.posed_alike(handle) && alike_at(survey, middle->place, joints.image_of(middle->place))
                     : std::abs(joints.leftward(middle->place)) < off_midline * survey.size;
        joints.put(handle, middle->place, session.tools.mirrored && alike);
        keep_moved_joints(session);
    }
    return middle.has_value();
}

void unpin_chain(Session& session, Index chain) {
    ChainEdit edit;
    for (const Index each : with_twin(session, chain)) {
        for (const Index handle : session.joints.chains()[each].handles) {
            edit.unpinned.push_back(session.joints.handles()[handle].name);
        }
    }
    start_refit(session, "Unpin the " + session.joints.chains()[chain].name, edit);
}

void draw_chain(Session& session, ChainKind kind, const Inside& root, const Inside& tip) {
    const Survey& survey = session.stage.await_survey();
    const JointEditor& joints = session.joints;
    if (glm::distance(root.place, tip.place) < 0.005F * survey.size) {
        throw Error(ErrorKind::bad_argument, "click where the chain starts, and then somewhere else, where it ends");
    }
    const auto [right, left] = std::minmax({joints.leftward(root.place), joints.leftward(tip.place)});
    if (kind >= ChainKind::leg && kind <= ChainKind::wing && std::min(left, -right) > off_midline * survey.size) {
        throw Error(ErrorKind::bad_argument,
                    "that would cross the body; look from the top (5), and click one side twice");
    }
    std::vector<Places> lines{middle_line(survey, root, tip, bones_of(kind))};
    if (session.tools.mirrored && kind != ChainKind::tail && kind != ChainKind::jaw &&
        std::abs(joints.leftward(tip.place)) > off_midline * survey.size &&
        alike_at(survey, tip.place, joints.image_of(tip.place))) {
        lines.push_back(lines[0]);
        for (glm::vec3& place : lines[1]) {
            place = joints.image_of(place);
        }
    }
    ChainEdit edit;
    add_chains(session, kind, lines, edit);
    session.tools.joint = edit.added[0].joint;
    start_refit(session, "Draw a chain", edit);
}

void delete_chain(Session& session, Index chain) {
    start_refit(session, "Delete the " + session.joints.chains()[chain].name, removal_of(session, chain));
}

void change_chain(Session& session, Index chain, ChainKind kind) {
    std::vector<Places> lines;
    for (const Index each : with_twin(session, chain)) {
        lines.push_back(line_of(session.joints, each));
    }
    if (lines.size() > 1 && session.joints.leftward(lines[0].back()) * session.joints.leftward(lines[1].back()) >= 0) {
        throw Error(ErrorKind::bad_argument, "both chains end on one side; turn Mirror off, and change each");
    }
    ChainEdit edit = removal_of(session, chain);
    add_chains(session, kind, lines, edit);
    session.tools.joint = edit.added[0].joint;
    start_refit(session, "Change the " + session.joints.chains()[chain].name, edit);
}

} // namespace sinew::viewer
