#include "plugins/unseen.h"

#include "scene/geometry.h"
#include "scene/image_probe.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace sinew::plugins {
namespace {

/// The bytes by which a vertex is known again.
std::string vertex_key(const Primitive& primitive, std::size_t vertex) {
    std::string key;
    const auto add = [&](const auto& array) {
        if (!array.empty()) {
            key.append(reinterpret_cast<const char*>(&array[vertex]), sizeof array[vertex]);
        }
    };
    add(primitive.positions);
    add(primitive.normals);
    add(primitive.texcoords[0]);
    add(primitive.texcoords[1]);
    add(primitive.colours);
    return key;
}

bool agree_at(const std::vector<VertexAttribute>& attributes, std::size_t a, std::size_t b) {
    return std::ranges::all_of(attributes, [&](const VertexAttribute& attribute) {
        const std::size_t width = attribute.width;
        return std::ranges::equal(std::span(attribute.values).subspan(a * width, width),
                                  std::span(attribute.values).subspan(b * width, width));
    });
}

/// For each new vertex the old one that it equals. Nothing where one equals none, or several that differ in `unseen`.
std::optional<std::vector<std::uint32_t>> trace_vertices(const Primitive& old, const Primitive& unseen,
                                                         const Primitive& next) {
    constexpr std::uint32_t several = ~0U;
    std::unordered_map<std::string, std::uint32_t> known;
    for (std::uint32_t vertex = 0; vertex < old.positions.size(); ++vertex) {
        std::uint32_t& first = known.try_emplace(vertex_key(old, vertex), vertex).first->second;
        const auto agrees = [&](const auto& holder) { return agree_at(holder.attributes, first, vertex); };
        first =
            first != several && agrees(unseen) && std::ranges::all_of(unseen.morph_targets, agrees) ? first : several;
    }
    std::vector<std::uint32_t> sources;
    for (std::size_t vertex = 0; vertex < next.positions.size(); ++vertex) {
        const auto found = known.find(vertex_key(next, vertex));
        if (found == known.end() || found->second == several) {
            return std::nullopt;
        }
        sources.push_back(found->second);
    }
    return sources;
}

void warn_once(SinewJob& job, const std::string& text) {
    const Warning line{WarningKind::left_out, job.subject + ": " + text};
    if (std::ranges::count(job.warnings, line) == 0) {
        job.warnings.push_back(line);
    }
}

} // namespace

void carry_unseen(SinewJob& job, const Primitive& old, Primitive& next) {
    next.kept = old.kept;
    if (next.positions == old.positions ||
        (next.positions.size() == old.positions.size() && next.indices == old.indices)) {
        next.attributes = old.attributes;
        return;
    }
    Primitive unseen{.attributes = old.attributes};
    std::vector<VertexAttribute> all = old.attributes;
    for (MorphTarget& target : next.morph_targets) {
        all.insert(all.end(), target.attributes.begin(), target.attributes.end());
        unseen.morph_targets.push_back({.attributes = std::exchange(target.attributes, {})});
    }
    const auto sources = all.empty() ? std::nullopt : trace_vertices(old, unseen, next);
    if (!sources) {
        for (const VertexAttribute& attribute : all) {
            warn_once(job,
                      fmt::format("the attribute {} is left out where the plugin made new vertices", attribute.name));
        }
        return;
    }
    unseen = gather_vertices(unseen, *sources);
    next.attributes = std::move(unseen.attributes);
    for (std::size_t i = 0; i < next.morph_targets.size(); ++i) {
        next.morph_targets[i].attributes = std::move(unseen.morph_targets[i].attributes);
    }
}

const std::vector<std::uint8_t>& png_or_jpeg(SinewJob& job, const Image& image) {
    if (image_type(image.bytes).mime_type.empty() || is_png(image.bytes) || is_jpeg(image.bytes)) {
        return image.bytes;
    }
    std::vector<std::uint8_t>& png = job.pngs[image.bytes.data()];
    try {
        if (png.empty()) {
            png = encode_png(decode(image));
        }
    } catch (const Error& error) {
        warn_once(job, fmt::format("{}; the plugin gets a white one", error.what()));
        png = encode_png({1, 1, {255, 255, 255, 255}});
    }
    return png;
}

} // namespace sinew::plugins
