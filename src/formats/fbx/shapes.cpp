#include "formats/fbx/shapes.h"

#include "formats/fbx/takes.h"
#include "scene/geometry.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sinew::fbx {
namespace {

/// Turns sparse shapes into a surface's morph targets.
class TargetBuilder {
public:
    TargetBuilder(const Source& source, const glm::dmat4& placement, Surface& surface)
        : source_(source), placement_(placement), surface_(surface) {}

    /// `percents` is empty, or holds a weight for each of the shape's points.
    void add(std::string name, const Record& shape, std::span<const double> percents) {
        const auto points = numbers_of<std::int32_t>(shape["Indexes"]);
        const auto moves = numbers_of<double>(shape["Vertices"]);
        if (moves.size() < 3 * points.size()) {
            throw Fault(shape.place, fmt::format("shape \"{}\" moves {} vertices, but has only {} offsets", name,
                                                 points.size(), moves.size() / 3));
        }
        source_.budget.spend(static_cast<double>(moves.size() + 3 * surface_.point_count));
        std::vector<glm::vec3> offsets(surface_.point_count, glm::vec3(0.0F));
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (const auto point = static_cast<std::size_t>(points[i]); point < offsets.size()) {
                const double weight = percents.size() == points.size() ? percents[i] / 100 : 1;
                offsets[point] +=
                    glm::vec3(placement_ * glm::dvec3(moves[3 * i], moves[3 * i + 1], moves[3 * i + 2]) * weight);
            }
        }
        add_target(offsets);
        surface_.mesh.morph_names.push_back(std::move(name));
    }

private:
    /// The area-weighted normal at each control point, once `offsets` has moved them.
    [[nodiscard]] std::vector<glm::vec3> point_normals(std::span<const glm::vec3> offsets) const {
        std::vector<glm::vec3> sums(surface_.point_count, glm::vec3(0.0F));
        for (std::size_t part = 0; part < surface_.parts.size(); ++part) {
            const Primitive& primitive = surface_.mesh.primitives[part];
            const auto point = [&](std::size_t corner) {
                return surface_.parts[part].points[primitive.indices[corner]];
            };
            const auto at = [&](std::size_t corner) {
                return primitive.positions[primitive.indices[corner]] + offsets[point(corner)];
            };
            for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
                const glm::vec3 area = glm::cross(at(i + 1) - at(i), at(i + 2) - at(i));
                for (std::size_t corner = i; corner < i + 3; ++corner) {
                    sums[point(corner)] += area;
                }
            }
        }
        return sums;
    }

    /// Most exporters write zeros for a shape's normals, so they are turned here as the surface turns.
    void add_target(std::span<const glm::vec3> offsets) {
        if (base_normals_.empty()) {
            base_normals_ = point_normals(std::vector(offsets.size(), glm::vec3(0.0F)));
        }
        std::vector<glm::vec3> turns = point_normals(offsets);
        for (std::size_t point = 0; point < turns.size(); ++point) {
            const glm::vec3& base = base_normals_[point];
            turns[point] = turns[point] == base ? glm::vec3(0.0F) : unit_or(turns[point], {}) - unit_or(base, {});
        }
        for (std::size_t part = 0; part < surface_.parts.size(); ++part) {
            Primitive& primitive = surface_.mesh.primitives[part];
            source_.budget.spend(static_cast<double>(6 * primitive.positions.size() + primitive.indices.size()));
            MorphTarget& target = primitive.morph_targets.emplace_back();
            target.positions.reserve(primitive.positions.size());
            target.normals.reserve(primitive.normals.size());
            for (const std::uint32_t point : surface_.parts[part].points) {
                target.positions.push_back(offsets[point]);
                if (!primitive.normals.empty()) {
                    target.normals.push_back(turns[point]);
                }
            }
        }
    }

    const Source& source_;
    glm::dmat3 placement_;
    Surface& surface_;
    std::vector<glm::vec3> base_normals_;
};

ShapeChannel read_channel(const Source& source, const Object& deformer, const Object& object, TargetBuilder& builder) {
    ShapeChannel channel{.owners = {&object}, .property = shape_property};
    channel.percent = find_setting(settings_of(*object.record), shape_property)
                          .number((*object.record)[shape_property].value().number());

    // Blender has no in-betweens, and keeps a weight for each moved vertex where their stops belong.
    const auto full_weights = numbers_of<double>((*object.record)["FullWeights"]);
    const bool holds_stops = source.exporter != Exporter::blender;
    std::vector<std::pair<double, const Object*>> shapes;
    const std::vector<const Object*> inputs = object.inputs_of(Kind::geometry);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const bool is_given = holds_stops && full_weights.size() == inputs.size() && std::isnormal(full_weights[i]);
        shapes.emplace_back(is_given ? full_weights[i]
                                     : 100.0 * static_cast<double>(i + 1) / static_cast<double>(inputs.size()),
                            inputs[i]);
    }
    std::ranges::sort(shapes);

    // Maya puts the deformer's name in front.
    std::string_view name = object.name.empty() && !inputs.empty() ? inputs.back()->name : object.name;
    if (name.starts_with(std::string(deformer.name) + ".")) {
        name.remove_prefix(deformer.name.size() + 1);
    }
    for (const auto& [stop, shape] : shapes) {
        builder.add(shape == shapes.back().second ? std::string(name) : fmt::format("{}@{:g}", name, stop),
                    *shape->record, holds_stops ? std::span<const double>() : full_weights);
        channel.stops.push_back(stop);
        channel.base += stop < 0 ? 1 : 0;
    }
    channel.stops.insert(channel.stops.begin() + static_cast<std::ptrdiff_t>(channel.base), 0.0);
    return channel;
}

} // namespace

void ShapeChannel::weigh(double at_percent, float* weights) const {
    std::fill_n(weights, target_count(), 0.0F);
    const auto upper =
        static_cast<std::size_t>(std::upper_bound(stops.begin() + 1, stops.end() - 1, at_percent) - stops.begin());
    const double gap = stops[upper] - stops[upper - 1];
    const double share = gap > 0 ? (at_percent - stops[upper - 1]) / gap : 1;
    for (const auto& [stop, weight] : {std::pair(upper - 1, 1 - share), std::pair(upper, share)}) {
        if (stop != base) {
            weights[stop > base ? stop - 1 : stop] = static_cast<float>(weight);
        }
    }
}

std::vector<ShapeChannel> add_shapes(const Source& source, const Object& geometry, const Object& model,
                                     const glm::dmat4& placement, Surface& surface) {
    TargetBuilder builder(source, placement, surface);
    std::vector<ShapeChannel> channels;
    for (const Object* deformer : geometry.inputs_of(Kind::deformer, "BlendShape")) {
        for (const Object* object : deformer->inputs_of(Kind::deformer, "BlendShapeChannel")) {
            if (ShapeChannel channel = read_channel(source, *deformer, *object, builder); channel.target_count() > 0) {
                channels.push_back(std::move(channel));
            }
        }
    }
    // Before version 7200, a shape lies inside its geometry, and is driven by a property of the same name.
    std::set<std::string_view> names;
    for (const Record& shape : *geometry.record) {
        if (const std::string_view name = shape.value().text(); shape.name() == "Shape" && names.insert(name).second) {
            builder.add(std::string(name), shape, {});
            const double percent = geometry.setting(name).number(model.setting(name).number(0));
            channels.push_back({{&geometry, &model}, name, percent, {0, 100}});
        }
    }
    return channels;
}

} // namespace sinew::fbx
