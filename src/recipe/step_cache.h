// Reusing the slow results of earlier jobs, where the front end brings a `StepCache`.
#pragma once

#include <sinew/job.h>

namespace sinew::recipe {

/// Tells apart any two recipes, and any two states of the files that they read.
[[nodiscard]] std::string cache_key(const Recipe& recipe);

/// The same for all that comes before the rig's corrections to the weights.
[[nodiscard]] std::string rigging_key(const Recipe& recipe);

/// The same for all that comes before the motions.
[[nodiscard]] std::string garments_key(const Recipe& recipe);

/// The same for all that the clips of one of its motions can depend on.
[[nodiscard]] std::string motion_key(const Recipe& recipe, std::size_t motion);

/// Starts a job's use of its cache, and forgets what the last few had no use for.
void age_cache(const Job& job);

/// What `work` gives, or what it gave for the same step and key. `key` is called only where there is a cache.
template <typename Key, typename Work>
auto cached(const Job& job, const std::string& step, const Key& key, const Work& work) {
    if (!job.options.cache || job.in_memory()) {
        return work();
    }
    StepCache::Entry& entry = job.options.cache->entries[step + key()];
    entry.age = 0;
    if (!entry.result.has_value()) {
        entry.result = work();
    }
    return std::any_cast<decltype(work())>(entry.result);
}

/// The same for work that changes the scene, and returns a report.
template <typename Key, typename Work>
auto cached_change(const Job& job, const std::string& step, const Key& key, Scene& scene, const Work& work) {
    auto [report, changed] = cached(job, step, key, [&] {
        auto made = work();
        return std::pair(std::move(made), std::move(scene));
    });
    scene = std::move(changed);
    return std::move(report);
}

} // namespace sinew::recipe
