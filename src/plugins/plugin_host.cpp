#include <sinew/plugin_host.h>

#include "platform/fail.h"
#include "plugins/instance.h"

#include <sinew/files.h>

#include <algorithm>
#include <map>
#include <utility>

namespace sinew {
namespace {

using plugins::Instance;

std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (std::filesystem::directory_iterator item(folder, error);
         !error && item != std::filesystem::directory_iterator(); item.increment(error)) {
        std::error_code ignored;
        if (extension_of(item->path()) == plugins::library_extension && item->is_regular_file(ignored)) {
            files.push_back(item->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

/// The only item of that name, with or without its plugin's part.
template <typename Named>
Named find_named(const std::vector<Named>& items, std::string_view name, const char* kind) {
    std::vector<const Named*> found;
    std::string all;
    for (const Named& item : items) {
        if (item.name == name || item.name.substr(item.plugin.size() + 1) == name) {
            found.push_back(&item);
        }
        all += (all.empty() ? "" : ", ") + item.name;
    }
    if (found.empty()) {
        fail(ErrorKind::bad_argument, "no plugin has the {} \"{}\"; there are {}", kind, name,
             all.empty() ? "none" : all);
    }
    if (found.size() > 1) {
        fail(ErrorKind::bad_argument, "the {} \"{}\" could be {} or {}", kind, name, found[0]->name, found[1]->name);
    }
    return *found.front();
}

} // namespace

struct PluginHost::Table {
    struct Row {
        Plugin plugin;
        std::shared_ptr<Instance> instance{};
        plugins::FileStamp loaded{};
        plugins::FileStamp last_seen{};
    };

    PluginHostOptions options;

    /// Held while a plugin starts or stops. Only its holder changes the rows, so it may read them without `lock`.
    std::mutex life_lock{};

    /// Guards the rest, and is never held during a call into a plugin.
    std::mutex lock{};
    std::vector<Row> rows{};
    std::vector<std::shared_ptr<Instance>> started{}; ///< In the order of their Init.
    std::map<std::string, PluginValue> chosen_values{};

    ~Table() {
        std::for_each(started.rbegin(), started.rend(), [](const auto& instance) { instance->stop(); });
    }

    void warn(const std::string& line) const {
        if (options.log) {
            options.log(LogLevel::warning, line);
        }
    }

    Row& row(std::size_t position) {
        if (position >= rows.size()) {
            fail(ErrorKind::bad_argument, "there is no plugin {}, but only {}", position, rows.size());
        }
        return rows[position];
    }

    std::vector<std::shared_ptr<Instance>> active() {
        const std::scoped_lock guard(lock);
        std::vector<std::shared_ptr<Instance>> instances;
        for (const Row& each : rows) {
            if (each.instance) {
                instances.push_back(each.instance);
            }
        }
        return instances;
    }

    template <typename List>
    auto gather(const List& list) {
        std::invoke_result_t<List, Instance&> all;
        for (const std::shared_ptr<Instance>& instance : active()) {
            std::ranges::move(list(*instance), std::back_inserter(all));
        }
        return all;
    }

    void scan() {
        std::vector<std::filesystem::path> seen;
        for (const std::filesystem::path& folder : options.folders) {
            if (!folder.has_root_directory()) {
                warn(fmt::format("the plugin folder \"{}\" is skipped, since its path is not absolute",
                                 to_utf8(folder)));
                continue;
            }
            std::error_code missing;
            const std::filesystem::path real = real_path(folder);
            if (std::filesystem::exists(real, missing) && std::ranges::count(seen, real) == 0) {
                seen.push_back(real);
                for (std::filesystem::path& file : libraries_in(real)) {
                    Row& added = rows.emplace_back(Row{{.path = std::move(file), .state = PluginState::disabled}});
                    if (std::ranges::count(options.disabled, added.plugin.path) == 0) {
                        start(added);
                    }
                }
            }
        }
    }

    std::shared_ptr<Instance> launch(Plugin& plugin) {
        auto instance = std::make_shared<Instance>(plugin, options);
        for (const Row& other : rows) {
            if (other.instance && other.plugin.name == plugin.name) {
                fail(ErrorKind::failed, "has the same name as {}", to_utf8(other.plugin.path));
            }
        }
        instance->start(options.window);
        return instance;
    }

    void start(Row& target) {
        Plugin plugin{.path = target.plugin.path};
        target.loaded = target.last_seen = plugins::file_stamp(plugin.path);
        std::shared_ptr<Instance> instance;
        try {
            instance = launch(plugin);
            plugin.state = PluginState::active;
        } catch (const Error& error) {
            plugin.reason = error.what();
        }
        if (!instance && plugin.reason != plugins::no_plugin) {
            warn(fmt::format("{}: plugin skipped: {}", to_utf8(plugin.path), plugin.reason));
        }
        const std::scoped_lock guard(lock);
        target.plugin = std::move(plugin);
        target.instance = instance;
        if (instance) {
            started.push_back(instance);
            restore_values(*instance);
        }
    }

    void restore_values(Instance& instance) const {
        for (const auto& [name, value] : chosen_values) {
            try {
                instance.variables().set(name, value);
            } catch (const Error&) { // The rebuilt plugin gave it another type or range, so its default holds.
            }
        }
    }

    void stop(Row& target) {
        std::shared_ptr<Instance> instance;
        {
            const std::scoped_lock guard(lock);
            instance.swap(target.instance);
            std::erase(started, instance);
            target.plugin.state = PluginState::disabled;
            target.plugin.reason.clear();
        }
        if (instance) {
            instance->stop();
        }
    }
};

PluginHost::PluginHost(PluginHostOptions options) : table_(new Table{std::move(options)}) {
    table_->scan();
}

PluginHost::~PluginHost() = default;

std::vector<Plugin> PluginHost::plugins() const {
    const std::scoped_lock guard(table_->lock);
    std::vector<Plugin> all(table_->rows.size());
    std::ranges::transform(table_->rows, all.begin(), &Table::Row::plugin);
    return all;
}

std::vector<PluginAction> PluginHost::actions() const {
    return table_->gather([](Instance& instance) { return instance.actions(); });
}

std::vector<PluginVariable> PluginHost::variables() const {
    return table_->gather([](Instance& instance) { return instance.variables().list(); });
}

PluginAction PluginHost::find_action(std::string_view name) const {
    return find_named(actions(), name, "action");
}

std::vector<Format> PluginHost::formats() const {
    return table_->gather([](Instance& instance) { return instance.formats(); });
}

Warnings PluginHost::run(std::string_view action, Scene& scene, const Progress& progress) {
    const std::string name = find_action(action).name;
    for (const std::shared_ptr<Instance>& instance : table_->active()) {
        const std::vector<PluginAction> own = instance->actions();
        if (const auto found = std::ranges::find(own, name, &PluginAction::name); found != own.end()) {
            return instance->run(static_cast<std::size_t>(found - own.begin()), scene, progress);
        }
    }
    fail(ErrorKind::unsupported, "{}: its plugin was unloaded", name);
}

bool PluginHost::adjust_pose(const Scene& scene, Pose& pose, const PoseContext& context) {
    if (pose.locals.size() != scene.nodes.size() ||
        !std::ranges::equal(pose.morph_weights, scene.nodes, [](const std::vector<float>& weights, const Node& node) {
            return weights.size() == node.morph_weights.size();
        })) {
        fail(ErrorKind::bad_argument, "the pose is not one of this scene");
    }
    bool another_frame = false;
    for (const std::shared_ptr<Instance>& instance : table_->active()) {
        another_frame = instance->adjust_pose(scene, pose, context) || another_frame;
    }
    return another_frame;
}

void PluginHost::set_variable(std::string_view name, const PluginValue& value) {
    const std::string whole_name = find_named(variables(), name, "variable").name;
    const std::scoped_lock guard(table_->lock);
    for (const std::shared_ptr<Instance>& instance : table_->started) {
        instance->variables().set(whole_name, value);
    }
    table_->chosen_values[whole_name] = value;
}

void PluginHost::parse_variable(std::string_view name, std::string_view text) {
    set_variable(name, plugins::parse_value(find_named(variables(), name, "variable"), text));
}

void PluginHost::enable(std::size_t plugin) {
    const std::scoped_lock guard(table_->life_lock);
    if (Table::Row& row = table_->row(plugin); !row.instance) {
        table_->start(row);
    }
}

void PluginHost::disable(std::size_t plugin) {
    const std::scoped_lock guard(table_->life_lock);
    table_->stop(table_->row(plugin));
}

void PluginHost::reload(std::size_t plugin) {
    const std::scoped_lock guard(table_->life_lock);
    table_->stop(table_->row(plugin));
    table_->start(table_->row(plugin));
}

std::vector<std::size_t> PluginHost::reload_changed() {
    const std::unique_lock guard(table_->life_lock, std::try_to_lock);
    std::vector<std::size_t> reloaded;
    for (std::size_t i = 0; guard.owns_lock() && i < table_->rows.size(); ++i) {
        Table::Row& row = table_->rows[i];
        const plugins::FileStamp now = plugins::file_stamp(row.plugin.path);
        const bool settled = std::exchange(row.last_seen, now) == now && now.size > 0;
        if (settled && now != row.loaded && row.plugin.state != PluginState::disabled &&
            !(row.instance && row.instance->busy())) {
            table_->stop(row);
            table_->start(row);
            reloaded.push_back(i);
        }
    }
    return reloaded;
}

} // namespace sinew
