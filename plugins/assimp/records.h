// How a scene travels from assimp-reader to the plugin: each of plugin.h's structs as it is, and then what it points
// to.
#pragma once

#include <sinew/plugin.h>

#include <cstdio>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace assimp_plugin {

/// A primitive belongs to the last mesh, a morph target to the last primitive, and so on. A texture's image counts
/// image records.
enum class Tag : std::uint32_t {
    node,
    mesh,
    primitive,
    morph_target,
    material,
    texture,
    image,
    skin,
    clip,
    track,
    warning,
    failure,
    end
};

struct Heading {
    Tag tag;
    std::uint32_t position; ///< A texture's slot, or a morph target's index.
};

struct Message {
    const char* name;
};

/// Every piece starts at a multiple of this, so the reader can point into the bytes.
inline constexpr std::size_t piece_alignment = 8;

/// Calls `visit(pointer, count)` for each array of a struct.
template <typename Item, typename Visit>
void visit_arrays(Item& item, const Visit& visit) {
    if constexpr (std::is_same_v<Item, SinewPrimitive> || std::is_same_v<Item, SinewMorphTarget>) {
        visit(item.positions, 3ULL * item.vertex_count);
        visit(item.normals, 3ULL * item.vertex_count);
        visit(item.tangents, (std::is_same_v<Item, SinewPrimitive> ? 4ULL : 3ULL) * item.vertex_count);
    }
    if constexpr (std::is_same_v<Item, SinewPrimitive>) {
        visit(item.indices, item.index_count);
        visit(item.colours, 4ULL * item.vertex_count);
        for (int set = 0; set < 2; ++set) {
            visit(item.texcoords[set], 2ULL * item.vertex_count);
            visit(item.influences[set], item.vertex_count);
        }
    } else if constexpr (std::is_same_v<Item, SinewNode>) {
        visit(item.morph_weights, item.morph_count);
    } else if constexpr (std::is_same_v<Item, SinewImage>) {
        visit(item.bytes, item.byte_count);
    } else if constexpr (std::is_same_v<Item, SinewSkin>) {
        visit(item.joints, item.joint_count);
        visit(item.inverse_binds, 16ULL * item.joint_count);
    } else if constexpr (std::is_same_v<Item, SinewTrack>) {
        visit(item.times, item.key_count);
        visit(item.values, item.value_count);
    }
}

class RecordWriter {
public:
    explicit RecordWriter(std::FILE* file) : file_(file) {}

    template <typename Item>
    void write(Tag tag, Item item, std::uint32_t position = 0) {
        const Heading heading{tag, position};
        piece(&heading, 1);
        piece(&item, 1);
        if constexpr (requires { item.name; }) {
            const std::size_t length = std::strlen(item.name);
            piece(&length, 1);
            piece(item.name, length + 1);
        }
        visit_arrays(item, [this](const auto* array, std::size_t count) { piece(array, count); });
    }

    void warn(const std::string& warning) { write(Tag::warning, Message{warning.c_str()}); }

private:
    template <typename Element>
    void piece(const Element* first, std::size_t count) {
        if (first != nullptr) {
            constexpr char padding[piece_alignment] = {};
            std::fwrite(first, sizeof(Element), count, file_);
            std::fwrite(padding, 1, -(count * sizeof(Element)) % piece_alignment, file_);
        }
    }

    std::FILE* file_;
};

/// Trusts nothing, since the bytes come from a process that a bad file may have corrupted.
class RecordReader {
public:
    /// `bytes` is aligned, and outlives what is read from it.
    explicit RecordReader(std::span<const char> bytes) : rest_(bytes) {}

    template <typename Item>
    Item read() {
        Item item{};
        std::memcpy(&item, piece<Item>(1), sizeof item);
        if constexpr (requires { item.name; }) {
            const auto length = read<std::size_t>();
            require(length < rest_.size() && rest_[length] == '\0');
            item.name = piece<char>(length + 1);
        }
        visit_arrays(item, [this]<typename Element>(const Element*& array, std::size_t count) {
            array = array != nullptr ? piece<Element>(count) : nullptr;
        });
        return item;
    }

    static void require(bool holds) {
        if (!holds) {
            throw std::runtime_error("Assimp crashed on this file");
        }
    }

private:
    template <typename Element>
    const Element* piece(std::size_t count) {
        require(count <= rest_.size() / sizeof(Element));
        const std::size_t size = (count * sizeof(Element) + piece_alignment - 1) / piece_alignment * piece_alignment;
        require(size <= rest_.size());
        const char* first = rest_.data();
        rest_ = rest_.subspan(size);
        return reinterpret_cast<const Element*>(first);
    }

    std::span<const char> rest_;
};

} // namespace assimp_plugin
