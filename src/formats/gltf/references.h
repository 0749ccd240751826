// What is known of extensions: where they hold the numbers of other things, and lengths.
#pragma once

#include "formats/gltf/origin.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>

namespace sinew::gltf {

/// Whether the reader turns an extension into plain vertices or nodes, so that it is not kept.
[[nodiscard]] bool is_unpacked(std::string_view extension);

/// Whether it is known where an extension refers to other things, if it does.
[[nodiscard]] bool is_known(std::string_view extension);

struct Mending {
    /// The new number of an item of the file, or `none` where it is gone.
    std::function<Index(List, std::size_t)> number;
    /// Told the name of each part that had to go.
    std::function<void(const std::string&)> dropped;
    std::span<const std::size_t> counts; ///< Of the file's lists.
    float scale = 1;                     ///< For lengths.
};

/// Gives every reference in `kept`, which is an item of `list`, its new number. The least part that makes no sense
/// without a thing that is gone is removed. So is an unknown extension that seems to refer to a thing that has moved.
void mend_references(nlohmann::json& kept, List list, const Mending& mending);

/// Multiplies a number, or all those in an array or an object.
void scale_lengths(nlohmann::json& value, float factor);

} // namespace sinew::gltf
