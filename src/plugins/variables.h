// A plugin's published variables. The host works on a copy of each, so that nobody waits for a busy plugin to read or
// set one.
#pragma once

#include "plugins/shared_mutex.h"

#include <sinew/plugin.h>
#include <sinew/plugin_host.h>

namespace sinew::plugins {

class Variables {
public:
    /// `named` holds the texts. Throws where the description is wrong.
    void add(PluginVariable named, const SinewVariable& published);

    [[nodiscard]] std::vector<PluginVariable> list() const;

    /// Throws `bad_argument` for another type or past the range. Does nothing for an unknown name.
    void set(std::string_view name, const PluginValue& value);

    /// Whether `set` has changed what the plugin has not seen yet.
    [[nodiscard]] bool pending() const;

    /// Hands the plugin the values that were set, and takes over its others. None of its calls may be running.
    void exchange();

private:
    struct Entry {
        PluginVariable variable;
        void* address = nullptr;
        bool pending = false;
    };

    mutable SharedMutex lock_;
    std::vector<Entry> entries_;
};

/// `text` as a value of the variable's type. Throws `bad_argument`.
[[nodiscard]] PluginValue parse_value(const PluginVariable& variable, std::string_view text);

} // namespace sinew::plugins
