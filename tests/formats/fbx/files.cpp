#include "files.h"

#include "formats/fbx/document.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace sinew::test {
namespace {

std::string in_quotes(const std::string& text) {
    return '"' + text + '"';
}

class BinaryEncoder {
public:
    explicit BinaryEncoder(const Flavour& flavour) : flavour_(flavour) {}

    std::string file(const fbx::Record& root) {
        out_ = std::string(fbx::binary_magic) + static_cast<char>(flavour_.is_big_endian) + bytes_of(flavour_.version);
        add_children(root);
        return out_;
    }

private:
    template <typename Number>
    [[nodiscard]] std::string bytes_of(Number number) const {
        std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
        if (flavour_.is_big_endian) {
            std::ranges::reverse(bytes);
        }
        return bytes;
    }

    [[nodiscard]] std::string length(std::uint64_t count) const {
        return flavour_.version >= 7500 ? bytes_of(count) : bytes_of(static_cast<std::uint32_t>(count));
    }

    [[nodiscard]] std::string single(const fbx::Value& value) const {
        if (!value.is_text()) {
            return value.type == 'D' ? 'D' + bytes_of(value.number()) : 'L' + bytes_of(value.integer());
        }
        std::string text(value.text());
        if (const std::size_t colons = text.find("::"); colons != std::string::npos) {
            text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
        }
        return 'S' + bytes_of(static_cast<std::uint32_t>(text.size())) + text;
    }

    [[nodiscard]] std::string array(const fbx::Record& record) const {
        const bool is_index = record.name().find("Index") != std::string::npos;
        std::string elements;
        std::uint32_t count = 0;
        for (fbx::Values values = record.values(); !values.empty(); ++count) {
            const fbx::Value value = values.next();
            elements += is_index ? bytes_of(static_cast<std::int32_t>(value.integer())) : bytes_of(value.number());
        }
        if (flavour_.is_deflated) {
            std::string deflated(elements.size() + 64, '\0');
            auto size = static_cast<uLongf>(deflated.size());
            compress(reinterpret_cast<Bytef*>(deflated.data()), &size, reinterpret_cast<const Bytef*>(elements.data()),
                     static_cast<uLong>(elements.size()));
            elements = deflated.substr(0, size);
        }
        return (is_index ? 'i' : 'd') + bytes_of(count) + bytes_of(flavour_.is_deflated ? 1 : 0) +
               bytes_of(static_cast<std::uint32_t>(elements.size())) + elements;
    }

    void add_children(const fbx::Record& parent) {
        for (const fbx::Record& record : parent) {
            const bool is_array = record.name() == "Vertices" || record.name().find("Index") != std::string::npos;
            std::string values = is_array ? array(record) : "";
            std::size_t count = is_array ? 1 : 0;
            for (fbx::Values rest = record.values(); !is_array && !rest.empty(); ++count) {
                values += single(rest.next());
            }
            const std::size_t start = out_.size();
            out_ += length(0) + length(count) + length(values.size()) + static_cast<char>(record.name_size);
            out_ += std::string(record.name()) + values;
            if (record.descendants > 0) {
                add_children(record);
            }
            out_.replace(start, length(0).size(), length(out_.size()));
        }
        out_.append(3 * length(0).size() + 1, '\0');
    }

    Flavour flavour_;
    std::string out_;
};

} // namespace

std::string setting(const std::string& name, const std::string& values) {
    return "P: " + in_quotes(name) + R"(,"","","",)" + values + "\n";
}

std::string settings(const std::string& entries) {
    return "Properties70: {\n" + entries + "}\n";
}

std::string numbers(const std::string& name, const std::string& values) {
    return name + ": *" + std::to_string(std::ranges::count(values, ',') + 1) + " { a: " + values + " }\n";
}

std::string ticks(double seconds) {
    return std::to_string(std::llround(seconds * 46'186'158'000));
}

std::string curve(const std::vector<double>& seconds, const std::string& values, unsigned flags,
                  const std::string& attributes) {
    std::string times;
    for (const double time : seconds) {
        times += (times.empty() ? "" : ",") + ticks(time);
    }
    return numbers("KeyTime", times) + numbers("KeyValueFloat", values) +
           numbers("KeyAttrFlags", std::to_string(flags)) + numbers("KeyAttrDataFloat", attributes) +
           numbers("KeyAttrRefCount", std::to_string(seconds.size()));
}

int FbxText::add(const std::string& record, const std::string& name, const std::string& type, const std::string& body,
                 int parent, const std::string& property) {
    objects += record + ": " + std::to_string(++last_id) + "," + in_quotes(record + "::" + name) + "," +
               in_quotes(type) + " {\n" + body + "}\n";
    connect(last_id, parent, property);
    return last_id;
}

void FbxText::connect(int from, int to, const std::string& property) {
    const std::string ends = std::to_string(from) + "," + std::to_string(to);
    connections +=
        property.empty() ? "C: \"OO\"," + ends + "\n" : "C: \"OP\"," + ends + "," + in_quotes(property) + "\n";
}

int FbxText::model(const std::string& name, const std::string& properties, int parent, const std::string& type) {
    return add("Model", name, type, test::settings(properties), parent);
}

int FbxText::triangle(int model_id, const std::string& layers) {
    return add("Geometry", "", "Mesh",
               numbers("Vertices", "0,0,0,1,0,0,0,1,0") + numbers("PolygonVertexIndex", "0,1,-3") + layers, model_id);
}

int FbxText::take(const std::string& name, double start, double stop) {
    const std::string span = setting("LocalStart", ticks(start)) + setting("LocalStop", ticks(stop));
    return add("AnimationLayer", "", "", "", add("AnimationStack", name, "", test::settings(span)));
}

void FbxText::drive(int layer, int target, const std::string& property, const std::string& part,
                    const std::string& curve) {
    const int node = add("AnimationCurveNode", "", "", "", target, property);
    connect(node, layer);
    add("AnimationCurve", "", "", curve, node, "d|" + part);
}

std::string FbxText::text() const {
    return "; FBX 7.4.0\nFBXHeaderExtension: { FBXVersion: 7400 }\nGlobalSettings: {" +
           test::settings(settings + setting("UnitScaleFactor", "100")) + "}\nDefinitions: {" + definitions +
           "}\nObjects: {\n" + objects + "}\nConnections: {\n" + connections + "}";
}

Scene FbxText::load() const {
    return load_fbx(text());
}

std::string to_binary(const std::string& text, const Flavour& flavour) {
    return BinaryEncoder(flavour).file(fbx::parse_ascii(text).root());
}

Scene load_fbx(const std::string& bytes) {
    const Scratch scratch;
    return load(scratch.write("model.fbx", bytes));
}

Pose pose_at(const Scene& scene, float time) {
    Pose pose = default_pose(scene);
    if (time >= 0) {
        sample(scene, scene.clips.at(0), time, pose);
    }
    return pose;
}

glm::vec3 place(const Scene& scene, const std::string& node, float time, const glm::vec3& point) {
    return transform_point(local_to_model(scene, pose_at(scene, time)).at(find_node(scene, node)), point);
}

std::vector<glm::vec3> corners(const Scene& scene, const Pose& pose) {
    std::vector<glm::vec3> points;
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (const std::uint32_t index : primitive.indices) {
                points.push_back(primitive.positions[index]);
            }
        }
    }
    return points;
}

testing::AssertionResult close_to(const glm::vec3& found, const glm::vec3& wanted, float tolerance) {
    if (glm::distance(found, wanted) <= tolerance) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << found.x << " " << found.y << " " << found.z << " is not " << wanted.x << " "
                                       << wanted.y << " " << wanted.z;
}

testing::AssertionResult close_to(const std::vector<glm::vec3>& found, const std::vector<glm::vec3>& wanted,
                                  float tolerance) {
    if (found.size() != wanted.size()) {
        return testing::AssertionFailure() << found.size() << " points are not " << wanted.size();
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (!(glm::distance(found[i], wanted[i]) <= tolerance)) {
            return close_to(found[i], wanted[i], tolerance) << " at point " << i;
        }
    }
    return testing::AssertionSuccess();
}

std::vector<std::uint8_t> pixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue, std::uint8_t alpha) {
    return encode_png({1, 1, {red, green, blue, alpha}});
}

} // namespace sinew::test
