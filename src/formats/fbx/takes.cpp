#include "formats/fbx/takes.h"

#include "platform/parallel.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace sinew::fbx {
namespace {

/// From a name such as "d|Y" or "Y".
std::size_t component_of(std::string_view name) {
    name.remove_prefix(name.starts_with("d|") ? 2 : 0);
    return name == "Y" ? 1 : (name == "Z" ? 2 : 0);
}

/// A channel that holds the values which the target has anyway.
Channel resting_channel(const Object& target, std::string_view property, std::size_t layer) {
    const glm::dvec3 rest = target.setting(property).vector(glm::dvec3(property == scaling_property ? 1 : 0));
    return {&target, property, layer, {Curve{.value = rest.x}, Curve{.value = rest.y}, Curve{.value = rest.z}}};
}

/// Reads one take, from an AnimationStack or from a Take of version 6100.
class TakeReader {
public:
    explicit TakeReader(const Source& source) : source_(source), curves_(source) {}

    Take read_stack(const Object& stack, const Record& summary) {
        take_.name = stack.name;
        const std::vector<const Object*> layers = stack.inputs_of(Kind::layer);
        for (const Object* layer : layers) {
            if (layer->setting("Mute").number(0) == 0) {
                read_layer(*layer);
            } else if (layer == layers.front()) {
                take_.layers.emplace_back(); // The next layer is still no base layer.
            }
        }
        take_.start = stack.setting("LocalStart").number(0);
        take_.stop = stack.setting("LocalStop").number(0);
        if (take_.stop <= take_.start) {
            read_span(summary);
        }
        return finish();
    }

    Take read_legacy(const Record& record) {
        take_.name = record.value().text();
        take_.layers.emplace_back();
        read_span(record);
        for (const Record& entry : record) {
            if (const Object* target = entry.value().is_text() ? source_.objects.find(entry.value()) : nullptr) {
                read_legacy_channels(*target, entry);
            }
        }
        return finish();
    }

private:
    void read_span(const Record& summary) {
        Values span = summary["LocalTime"].values();
        take_.start = span.next().number();
        take_.stop = span.next().number();
    }

    void read_layer(const Object& object) {
        Layer layer;
        const std::int64_t mode = object.setting("BlendMode").value().integer();
        layer.blend = mode == 0 ? Layer::Blend::add : (mode == 2 ? Layer::Blend::mix : Layer::Blend::replace);
        layer.weight.value = object.setting("Weight").number(100);
        layer.composes_rotations = object.setting("RotationAccumulationMode").number(0) == 0;
        layer.multiplies_scales = object.setting("ScaleAccumulationMode").number(0) == 0;
        source_.budget.spend(static_cast<double>(object.inputs.size() * sizeof(Channel)) / sizeof(float));
        take_.channels.reserve(take_.channels.empty() ? object.inputs.size() : 0);
        for (const Link& input : object.inputs) {
            if (input.object->kind != Kind::curve_node) {
                continue;
            }
            if (input.property == "Weight") {
                layer.weight = read_curve_node(*input.object, object, input.property).curves[0];
                continue;
            }
            source_.budget.spend(static_cast<double>(input.object->outputs.size() * sizeof(Channel)) / sizeof(float));
            for (const Link& output : input.object->outputs) {
                if (!output.property.empty() && output.object->kind != Kind::layer) {
                    take_.channels.push_back(read_curve_node(*input.object, *output.object, output.property));
                }
            }
        }
        take_.layers.push_back(std::move(layer));
    }

    Channel read_curve_node(const Object& node, const Object& target, std::string_view property) {
        const Record& defaults = settings_of(*node.record);
        Channel channel = defaults.descendants < 3 && target.kind != Kind::other
                              ? resting_channel(target, property, take_.layers.size())
                              : Channel{&target, property, take_.layers.size()};
        for (const Record& entry : defaults) {
            const Setting setting(entry);
            double& value = channel.curves[component_of(setting.name)].value;
            value = setting.number(value);
        }
        for (const Link& input : node.inputs) {
            if (input.object->kind == Kind::curve) {
                curves_.read(*input.object->record, channel.curves[component_of(input.property)]);
            }
        }
        return channel;
    }

    void read_legacy_channels(const Object& target, const Record& entry) {
        for (const Record& group : entry) {
            if (group.name() != "Channel") {
                continue;
            }
            if (group.value().text() != "Transform") {
                read_legacy_channel(target, group.value().text(), group);
                continue;
            }
            for (const Record& part : group) {
                if (const std::size_t which = std::string_view("TRS").find(part.value().letter()); which < 3) {
                    constexpr std::array properties{translation_property, rotation_property, scaling_property};
                    read_legacy_channel(target, properties[which], part);
                }
            }
        }
    }

    void read_legacy_channel(const Object& target, std::string_view property, const Record& record) {
        Channel channel = resting_channel(target, property, 0);
        curves_.read(record, channel.curves[0]);
        for (const Record& part : record) {
            if (part.name() == "Channel") {
                curves_.read(part, channel.curves[component_of(part.value().text())]);
            }
        }
        take_.channels.push_back(std::move(channel));
    }

    Take finish() {
        // A span that is empty, or that stands for "endless", gives way to the keys' own.
        const double longest = 24 * 3600 * source_.ticks_a_second;
        take_.has_keys = curves_.first_time() <= curves_.last_time();
        if (!(take_.stop > take_.start && take_.stop - take_.start < longest)) {
            take_.start = take_.has_keys ? curves_.first_time() : 0;
            take_.stop = take_.has_keys ? curves_.last_time() : 0;
        }
        // Channels are large, so their positions are sorted and each moves once.
        std::vector<std::size_t> order(take_.channels.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [this](std::size_t i) {
            return std::tuple(take_.channels[i].target, take_.channels[i].property, i);
        });
        std::vector<Channel> sorted;
        sorted.reserve(order.size());
        for (const std::size_t i : order) {
            sorted.push_back(std::move(take_.channels[i]));
        }
        take_.channels = std::move(sorted);
        return std::move(take_);
    }

    const Source& source_;
    CurveReader curves_;
    Take take_;
};

glm::dvec3 signed_power(const glm::dvec3& base, double exponent) {
    return exponent == 0 ? glm::dvec3(1.0) : glm::sign(base) * glm::pow(glm::abs(base), glm::dvec3(exponent));
}

glm::dvec3 blend_layer(const Layer& layer, std::string_view property, const glm::dvec3& below, const glm::dvec3& own,
                       double weight, const EulerOrder& order) {
    if (layer.blend == Layer::Blend::replace) {
        return weight > 0 ? own : below;
    }
    const bool adds = layer.blend == Layer::Blend::add;
    if (property == rotation_property && layer.composes_rotations) {
        const glm::dquat from = from_euler(below, order);
        const glm::dquat to = adds ? from * from_euler(own, order) : from_euler(own, order);
        return to_euler(glm::normalize(glm::slerp(from, to, weight)), order);
    }
    const double kept = adds ? 1 : 1 - weight;
    if (property == scaling_property && layer.multiplies_scales) {
        return signed_power(below, kept) * signed_power(own, weight);
    }
    return below * kept + own * weight;
}

template <typename Key>
Channels channels_with(Channels sorted, Key Channel::*member, Key key) {
    return {std::ranges::lower_bound(sorted, key, {}, member), std::ranges::upper_bound(sorted, key, {}, member)};
}

} // namespace

Channels Take::find(const Object& target) const {
    return channels_with(channels, &Channel::target, &target);
}

Channels Take::find(const Object& target, std::string_view property) const {
    return channels_with(find(target), &Channel::property, property);
}

glm::dvec3 Take::blended(Channels of_property, double time, glm::dvec3 value, const EulerOrder& order) const {
    for (const Channel& channel : of_property) {
        const glm::dvec3 own(channel.curves[0].at(time), channel.curves[1].at(time), channel.curves[2].at(time));
        if (channel.layer == 0) {
            value = own;
        } else {
            const Layer& layer = layers[channel.layer];
            const double weight = std::clamp(layer.weight.at(time) / 100, 0.0, 1.0);
            value = blend_layer(layer, channel.property, value, own, weight, order);
        }
    }
    return value;
}

std::vector<Take> read_takes(const Source& source) {
    std::vector<const Object*> stacks;
    for (const Object& object : source.objects.all()) {
        if (object.kind == Kind::stack) {
            stacks.push_back(&object);
        }
    }
    // Later versions keep only a summary of each take in this list.
    std::vector<const Record*> listed;
    std::map<std::string_view, const Record*> summaries;
    for (const Record& record : source.document.root()["Takes"]) {
        if (record.name() == "Take") {
            listed.push_back(&record);
            summaries.emplace(record.value().text(), &record);
        }
    }
    const bool is_legacy = stacks.empty() && source.document.version < 7000;
    std::vector<Take> takes(is_legacy ? listed.size() : stacks.size());
    parallel_for(takes.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        if (is_legacy) {
            takes[i] = TakeReader(source).read_legacy(*listed[i]);
        } else {
            const auto summary = summaries.find(stacks[i]->name);
            takes[i] =
                TakeReader(source).read_stack(*stacks[i], summary == summaries.end() ? no_record : *summary->second);
        }
    });
    return takes;
}

} // namespace sinew::fbx
