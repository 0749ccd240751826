#include "dress_actions.h"

#include "edit_job.h"
#include "file_actions.h"

#include <sinew/files.h>

#include <fmt/format.h>

namespace sinew::viewer {
namespace {

auto& wardrobe(auto& recipe, OptionUse use) {
    return use == on_prop ? recipe.props : recipe.garments;
}

void put_on(Session& session, OptionUse use, const std::filesystem::path& file) {
    const auto change = [use, file](Revision& revision) {
        need_skeleton(revision);
        wardrobe(revision.recipe, use).push_back({to_utf8(file)});
    };
    const auto pick = [&session, use] {
        go_to(session, Step::dress);
        session.tools.worn = {use, static_cast<Index>(wardrobe(session.document.current().recipe, use).size()) - 1};
    };
    start_edit(session, {"Add " + file_name(file), change, pick});
}

void start_worn_edit(Session& session, const std::string& verb, const Worn& worn,
                     const std::function<void(std::vector<RecipeItem>&)>& change, std::function<void()> then = {}) {
    const std::string source = wardrobe(session.document.current().recipe, worn.use).at(worn.index).source;
    const auto job = [worn, source, change](Revision& revision) {
        if (const RecipeItem* item = find_worn(revision.recipe, worn); item == nullptr || item->source != source) {
            throw Error(ErrorKind::bad_argument, source + " has been taken off");
        }
        change(wardrobe(revision.recipe, worn.use));
    };
    start_edit(session, {verb + " " + file_name(to_path(source)), job, std::move(then)});
}

/// To the nearest `step`, so that the recipe stays readable.
std::string rounded_vector(const glm::vec3& vector, float step) {
    const glm::vec3 near = glm::round(vector / step) * step + 0.0F;
    return fmt::format("{:g},{:g},{:g}", near.x, near.y, near.z);
}

} // namespace

void add_prop(Session& session, const std::filesystem::path& file) {
    put_on(session, on_prop, file);
}

void add_garment(Session& session, const std::filesystem::path& file) {
    put_on(session, on_garment, file);
}

const RecipeItem* find_worn(const Recipe& recipe, const Worn& worn) {
    const std::vector<RecipeItem>& items = wardrobe(recipe, worn.use);
    return worn.index != none && worn.index < std::ssize(items) ? &items[worn.index] : nullptr;
}

void adjust_worn(Session& session, const Worn& worn, const Option& option, std::vector<std::string> values) {
    start_worn_edit(session, "Adjust", worn, [worn, &option, values = std::move(values)](auto& items) {
        set_values(items[worn.index].options, option, values);
    });
}

void take_off(Session& session, const Worn& worn) {
    start_worn_edit(session, "Take off", worn, [worn](auto& items) { items.erase(items.begin() + worn.index); });
}

void keep_dragged_prop(Session& session, Index prop) {
    constexpr float offset_step = 1e-4F; // Metres.
    constexpr float turn_step = 0.1F;    // Degrees.
    Stage& stage = session.stage;
    stage.update_pose();
    const Transform local = stage.pose().locals[session.document.current().props.at(prop).node];
    const auto change = [prop, local](std::vector<RecipeItem>& props) {
        set_option(props[prop].options, find_option("offset", on_prop), rounded_vector(local.translation, offset_step));
        set_option(props[prop].options, find_option("turn", on_prop),
                   rounded_vector(glm::degrees(glm::eulerAngles(local.rotation)), turn_step));
    };
    start_worn_edit(session, "Move", {on_prop, prop}, change, [&stage] { stage.posing = {}; });
}

} // namespace sinew::viewer
