#include "formats/gltf/draco.h"

#ifdef SINEW_DRACO
#include <draco/compression/decode.h>

#include <cstring>
#endif

namespace sinew::gltf {

#ifdef SINEW_DRACO

namespace {

template <typename Stored>
bool unpack_as(const draco::PointAttribute& attribute, const Layout& layout, std::vector<std::uint8_t>& bytes) {
    std::array<Stored, 16> element{};
    const std::size_t size = layout.width * sizeof(Stored);
    for (std::uint32_t point = 0; point < layout.count; ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<std::int8_t>(layout.width), element.data())) {
            return false;
        }
        std::memcpy(&bytes[point * size], element.data(), size);
    }
    return true;
}

bool unpack(const draco::PointAttribute& attribute, const Layout& layout, std::vector<std::uint8_t>& bytes) {
    switch (layout.component) {
    case Component::int8: return unpack_as<std::int8_t>(attribute, layout, bytes);
    case Component::uint8: return unpack_as<std::uint8_t>(attribute, layout, bytes);
    case Component::int16: return unpack_as<std::int16_t>(attribute, layout, bytes);
    case Component::uint16: return unpack_as<std::uint16_t>(attribute, layout, bytes);
    case Component::uint32: return unpack_as<std::uint32_t>(attribute, layout, bytes);
    case Component::float32: break;
    }
    return unpack_as<float>(attribute, layout, bytes);
}

} // namespace

bool has_draco() {
    return true;
}

std::vector<std::uint32_t> decode_draco(const Json& primitive, Buffers& buffers, Accessors& accessors) {
    const Json spec = primitive["extensions"]["KHR_draco_mesh_compression"];
    const std::vector<std::uint8_t> packed = buffers.copy(buffers.view(spec["bufferView"]));
    draco::DecoderBuffer input;
    input.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
    if (!decoded.ok()) {
        spec.fail("the compressed mesh is damaged: " + decoded.status().error_msg_string());
    }
    const draco::Mesh& mesh = *decoded.value();
    for (const auto& [key, id] : spec["attributes"].members()) {
        const std::string name(key);
        const Json reference = primitive["attributes"][name.c_str()];
        Layout layout = accessors.layout(reference);
        layout.count = mesh.num_points();
        const std::size_t size = layout.count * layout.width * size_of(layout.component);
        buffers.reserve(spec, static_cast<double>(size));
        std::vector<std::uint8_t> bytes(size);
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.count()));
        if (attribute == nullptr || !unpack(*attribute, layout, bytes)) {
            id.fail("is no attribute of the compressed mesh that fits its accessor");
        }
        accessors.replace(reference, layout.count, std::move(bytes));
    }
    std::vector<std::uint32_t> indices;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            indices.push_back(corner.value());
        }
    }
    return indices;
}

#else

bool has_draco() {
    return false;
}

std::vector<std::uint32_t> decode_draco(const Json& primitive, Buffers& /*buffers*/, Accessors& /*accessors*/) {
    primitive.fail("is compressed with Draco, which this build lacks", ErrorKind::unsupported);
}

#endif

} // namespace sinew::gltf
