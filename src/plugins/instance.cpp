// A plugin's life: the checks, the four calls, and what Setup adds.
#include "plugins/instance.h"

#include "platform/unicode.h"
#include "plugins/job.h"

#include <algorithm>
#include <utility>

namespace sinew::plugins {
namespace {

void check_exports(const Library& library) {
    std::string missing;
    int count = 0;
    for (const char* name : {"GetInfo", "Init", "Setup", "Exit"}) {
        if (library.find(name) == nullptr) {
            missing += (count++ > 0 ? ", " : "") + std::string(name);
        }
    }
    if (count == 4) {
        fail(ErrorKind::unsupported, "{}", no_plugin);
    }
    if (count > 0) {
        fail(ErrorKind::unsupported, "lacks an export: {}", missing);
    }
}

bool is_identifier(std::string_view name) {
    return !name.empty() && std::ranges::all_of(lower_case(name), [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
    });
}

const SinewPluginInfo& checked_info(const Library& library) {
    const SinewPluginInfo* info = reinterpret_cast<decltype(&GetInfo)>(library.find("GetInfo"))();
    constexpr std::size_t lasting_part = 3 * sizeof(std::uint32_t); // The same in every version of the interface.
    if (info == nullptr || info->size < lasting_part || info->magic != SINEW_PLUGIN_MAGIC) {
        fail(ErrorKind::unsupported, "is no Sinew plugin: GetInfo does not give the magic number");
    }
    if (info->interface_version != SINEW_PLUGIN_INTERFACE) {
        fail(ErrorKind::unsupported, "is built for interface version {}, where Sinew has {}", info->interface_version,
             SINEW_PLUGIN_INTERFACE);
    }
    return sized(info);
}

std::vector<std::string> split_extensions(std::string_view text) {
    std::vector<std::string> extensions;
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find(' '));
        if (!word.empty() && (word.size() < 2 || word.rfind('.') != 0)) {
            misuse(fmt::format("gave the extension \"{}\", which is not a dot and a word", word));
        }
        if (!word.empty()) {
            extensions.push_back(lower_case(word));
        }
        text.remove_prefix(std::min(text.size(), word.size() + 1));
    }
    return extensions;
}

std::string label_or(const char* label, const char* name) {
    return text_of(label != nullptr && *label != '\0' ? label : name);
}

} // namespace

Instance::Instance(Plugin& plugin, const PluginHostOptions& options)
    : library_(std::in_place, plugin.path, options.reloadable), folder_(to_utf8(plugin.path.parent_path())),
      log_(options.log) {
    check_exports(*library_);
    const SinewPluginInfo& info = checked_info(*library_);
    plugin.name = name_ = text_of(info.name);
    plugin.author = text_of(info.author);
    plugin.version = text_of(info.version);
    plugin.description = text_of(info.description);
    if (!is_identifier(name_)) {
        fail(ErrorKind::bad_input, "has a name that is not made of letters, digits, dashes and underscores");
    }
}

void Instance::start(const NativeWindow& window) {
    const std::unique_lock turn(turn_);
    if (const char* reason = reinterpret_cast<decltype(&Init)>(library_->find("Init"))()) {
        fail(ErrorKind::failed, "Init failed: {}", text_of(reason));
    }
    initialised_ = true;

    static_assert(SINEW_WINDOW_WIN32 == int(WindowKind::win32) && SINEW_WINDOW_WAYLAND == int(WindowKind::wayland));
    window_ = {sizeof window_, static_cast<std::uint32_t>(window.kind), window.handle, window.display};
    fill_table();
    in_setup_ = true;
    const char* reason = reinterpret_cast<decltype(&Setup)>(library_->find("Setup"))(
        &table_.host, window.kind == WindowKind::no_window ? nullptr : &window_);
    in_setup_ = false;
    if (reason != nullptr || !setup_fault_.empty()) {
        fail(ErrorKind::failed, "Setup failed: {}", setup_fault_.empty() ? text_of(reason) : setup_fault_);
    }
    variables_.exchange();
}

void Instance::stop() noexcept {
    const std::unique_lock turn(turn_);
    if (std::exchange(initialised_, false)) {
        library_->find("Exit")();
    }
    library_.reset();
}

bool Instance::busy() {
    return !std::unique_lock(turn_, std::try_to_lock).owns_lock();
}

void Instance::fill_table() {
    table_.owner = this;
    SinewHost& host = table_.host;
    host.size = sizeof host;
    host.version = SINEW_VERSION;
    host.folder = folder_.c_str();
    host.log = [](const SinewHost* own, std::uint32_t level, const char* line) noexcept {
        try {
            const auto known = static_cast<LogLevel>(std::min<std::uint32_t>(level, SINEW_LOG_ERROR));
            reinterpret_cast<const Table*>(own)->owner->log(known, text_of(line));
        } catch (...) { // A line that cannot be logged is no reason to unwind through the plugin.
        }
    };
    host.add_action = take<SinewAction>;
    host.add_format = take<SinewFormat>;
    host.add_pose_hook = take<SinewPoseHook>;
    host.add_variable = take<SinewVariable>;
    offer_job_functions(host);
    offer_list_functions(host);
    offer_item_functions(host);
}

void Instance::log(LogLevel level, std::string_view line) const {
    if (log_) {
        log_(level, fmt::format("{}: {}", name_, line));
    }
}

std::string Instance::qualified(const char* name) const {
    if (!is_identifier(text_of(name))) {
        misuse(fmt::format("gave the name \"{}\", which is not made of letters, digits, dashes and underscores",
                           text_of(name)));
    }
    return name_ + "." + name;
}

template <typename Description>
bool Instance::take(const SinewHost* host, const Description* description) noexcept {
    Instance& owner = *reinterpret_cast<const Table*>(host)->owner;
    if (!owner.in_setup_) {
        host->log(host, SINEW_LOG_ERROR, "tried to add something outside Setup");
        return false;
    }
    try {
        owner.add(sized(description));
        return true;
    } catch (const std::exception& error) {
        owner.setup_fault_ = error.what();
        return false;
    }
}

void Instance::add(const SinewAction& action) {
    PluginAction texts{qualified(action.name), name_, label_or(action.label, action.name), text_of(action.help)};
    if (action.run == nullptr || std::ranges::count(actions(), texts.name, &PluginAction::name) > 0) {
        misuse(fmt::format("added {} twice, or without a function", texts.name));
    }
    actions_.push_back({std::move(texts), action});
}

void Instance::add(const SinewFormat& format) {
    Format texts{label_or(format.name, name_.c_str()), split_extensions(text_of(format.extensions))};
    if (texts.extensions.empty() || (format.read == nullptr && format.write == nullptr)) {
        misuse("added a format without an extension or without a function");
    }
    formats_.push_back({std::move(texts), format});
}

void Instance::add(const SinewPoseHook& hook) {
    if (hook.adjust == nullptr) {
        misuse("added a pose hook without a function");
    }
    hooks_.push_back({hook});
}

void Instance::add(const SinewVariable& variable) {
    PluginVariable texts{qualified(variable.name), name_, label_or(variable.label, variable.name),
                         text_of(variable.help)};
    if (std::ranges::count(variables_.list(), texts.name, &PluginVariable::name) > 0) {
        misuse(fmt::format("added {} twice", texts.name));
    }
    variables_.add(std::move(texts), variable);
}

std::vector<PluginAction> Instance::actions() const {
    std::vector<PluginAction> texts(actions_.size());
    std::ranges::transform(actions_, texts.begin(), &Action::texts);
    return texts;
}

} // namespace sinew::plugins
