#include "formats/fbx/layers.h"

#include "platform/limits.h"
#include "platform/parallel.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Collects the arrays to read, so that they can be inflated side by side. That is most of a large mesh's time.
class ArrayQueue {
public:
    template <typename Number>
    void add(const Record& record, std::vector<Number>& numbers) {
        reads_.push_back({record.size, [&record, &numbers] { read_numbers(record, numbers); }});
    }

    /// False where `attribute` is taken.
    bool add(const Record& element, Attribute& attribute, std::string_view values, std::string_view indices) {
        if (attribute.element->exists()) {
            return false;
        }
        const std::string_view mapping = element["MappingInformationType"].value().text();
        if (mapping == "ByPolygonVertex") {
            attribute.mapping = Corner::by_corner;
        } else if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") {
            attribute.mapping = Corner::by_point;
        } else if (mapping == "ByPolygon") {
            attribute.mapping = Corner::by_polygon;
        } else if (mapping != "AllSame") {
            return true;
        }
        attribute.element = &element;
        const bool is_direct = element["ReferenceInformationType"].value().text() == "Direct";
        if (values == "Colors") {
            add_colours(element[values], is_direct ? no_record : element[indices], attribute);
            return true;
        }
        add(element[values], attribute.values);
        if (values.empty() || !is_direct) {
            add(element[indices], attribute.indices);
        }
        return true;
    }

    void run() {
        constexpr std::size_t least_shared_bytes = 16'384; // A thread takes about as long to start as these to inflate.
        std::ranges::stable_sort(reads_, std::greater(), &Read::bytes);
        const bool is_shared = reads_.size() > 1 && reads_[1].bytes >= least_shared_bytes;
        parallel_for(reads_.size(), is_shared ? 1 : reads_.size(), [this](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                reads_[i].run();
            }
        });
    }

private:
    struct Read {
        std::size_t bytes;
        std::function<void()> run;
    };

    /// Exporters often add a set that is all white, of which it does not matter which corner has which item.
    void add_colours(const Record& values, const Record& indices, Attribute& colours) {
        reads_.push_back({std::size_t{values.size} + indices.size, [&values, &indices, &colours] {
                              read_numbers(values, colours.values);
                              if (std::ranges::count(colours.values, 1.0F) == std::ssize(colours.values)) {
                                  colours.mapping = Corner::all_same;
                              } else {
                                  read_numbers(indices, colours.indices);
                              }
                          }});
    }

    std::vector<Read> reads_;
};

/// False where there is no room for it.
bool queue_element(const Record& element, Polygons& polygons, ArrayQueue& queue) {
    const std::string_view name = element.name();
    if (name == "LayerElementUV") {
        return queue.add(element, polygons.texcoords[0], "UV", "UVIndex") ||
               queue.add(element, polygons.texcoords[1], "UV", "UVIndex");
    }
    if (name == "LayerElementColor") {
        return queue.add(element, polygons.colours, "Colors", "ColorIndex");
    }
    if (name == "LayerElementNormal") {
        queue.add(element, polygons.normals, "Normals", "NormalsIndex");
    } else if (name == "LayerElementMaterial") {
        queue.add(element, polygons.materials, {}, "Materials");
    } else if (name == "LayerElementTexture") {
        queue.add(element, polygons.textures, {}, "TextureId");
    }
    return true;
}

void count_items(Attribute& attribute, std::size_t width, Budget& budget) {
    budget.spend(static_cast<double>(attribute.values.size() + attribute.indices.size()));
    attribute.count = static_cast<std::uint32_t>(attribute.values.size() / width);
    attribute.values.resize(attribute.count * width);
    attribute.values.resize(attribute.values.size() + width);
}

/// A polygon's last corner is stored with its bits inverted.
void find_starts(const Object& geometry, Polygons& polygons) {
    std::vector<std::int32_t>& corners = polygons.corners;
    const std::uint32_t place = (*geometry.record)["PolygonVertexIndex"].place;
    const std::size_t points = polygons.coordinates.size() / 3;
    if (std::max(points, corners.size()) > limits::vertices) {
        throw Fault(place,
                    fmt::format("mesh \"{}\" has more than the limit of {} corners", geometry.name, limits::vertices),
                    ErrorKind::limit);
    }
    polygons.starts.reserve(corners.size() / 3 + 1);
    polygons.starts.push_back(0);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (corners[i] < 0 || i + 1 == corners.size()) {
            corners[i] = corners[i] < 0 ? ~corners[i] : corners[i];
            polygons.starts.push_back(static_cast<std::uint32_t>(i + 1));
        }
        if (static_cast<std::size_t>(corners[i]) >= points) {
            throw Fault(place,
                        fmt::format("mesh \"{}\" uses vertex {}, but has only {}", geometry.name, corners[i], points));
        }
    }
}

} // namespace

Polygons read_polygons(const Source& source, const Object& geometry) {
    Polygons polygons;
    const Record& record = *geometry.record;
    ArrayQueue queue;
    queue.add(record["Vertices"], polygons.coordinates);
    queue.add(record["PolygonVertexIndex"], polygons.corners);
    for (const Record& element : record) {
        polygons.unread_sets += queue_element(element, polygons, queue) ? 0 : 1;
    }
    queue.run();
    source.budget.spend(static_cast<double>(polygons.coordinates.size() + 4 * polygons.corners.size()));
    count_items(polygons.normals, 3, source.budget);
    count_items(polygons.colours, 4, source.budget);
    for (Attribute& set : polygons.texcoords) {
        count_items(set, 2, source.budget);
    }
    find_starts(geometry, polygons);
    return polygons;
}

} // namespace sinew::fbx
