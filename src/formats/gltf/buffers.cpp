#include "formats/gltf/buffers.h"

#include "formats/gltf/constants.h"
#include "formats/gltf/meshopt.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <sinew/files.h>

#include <algorithm>
#include <cstring>

namespace sinew::gltf {
namespace {

std::uint32_t word_at(ModelInput& file, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, file.peek(offset, sizeof word).data(), sizeof word);
    return word;
}

std::vector<std::uint8_t> from_base64(std::string_view text, const Json& place) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        values[static_cast<std::uint8_t>(digits[i])] = static_cast<int>(i);
    }
    values['-'] = values['+'];
    values['_'] = values['/'];

    std::vector<std::uint8_t> bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const char c : text) {
        if (const int value = values[static_cast<std::uint8_t>(c)]; value >= 0) {
            pending = (pending << 6U) | static_cast<unsigned>(value);
            bits += 6;
        } else if (std::string_view("= \r\n").find(c) == std::string_view::npos) {
            place.fail("holds a character that is not base64");
        }
        if (bits >= 8) {
            bits -= 8;
            bytes.push_back(static_cast<std::uint8_t>(pending >> bits));
        }
    }
    return bytes;
}

} // namespace

Container open_container(ModelInput& file) {
    const std::string name = to_utf8(file.path());
    constexpr std::size_t header = 12;
    constexpr std::size_t chunk_header = 8;
    if (file.size() < 4 || file.size() >= limits::whole_file_bytes || word_at(file, 0) != glb_magic) {
        return {Stretch::of(file.bytes()), {}};
    }
    if (file.size() >= 8 && word_at(file, 4) != 2) {
        fail(ErrorKind::unsupported, "{}: is glTF {}.0, and only 2.0 is read; gltf-pipeline converts from 1.0", name,
             word_at(file, 4));
    }
    if (file.size() < header + chunk_header || word_at(file, 8) > file.size()) {
        fail(ErrorKind::bad_input, "{}: the file is cut short, at {} bytes", name, file.size());
    }
    Container parts;
    const std::size_t end = word_at(file, 8);
    for (std::size_t at = header; at + chunk_header <= end; at += chunk_header + word_at(file, at)) {
        if (word_at(file, at) > file.size() - at - chunk_header) {
            fail(ErrorKind::bad_input, "{}: the chunk at byte {} runs past the end of the file", name, at);
        }
        const std::uint32_t type = word_at(file, at + 4);
        Stretch& part = type == json_chunk ? parts.json : parts.binary;
        if (part.size == 0 && (type == json_chunk || type == binary_chunk)) {
            part = {nullptr, at + chunk_header, word_at(file, at)};
        }
    }
    if (parts.json.size == 0) {
        fail(ErrorKind::bad_input, "{}: has no JSON chunk", name);
    }
    return parts;
}

void read_stretch(ModelInput& file, const Stretch& stretch, void* out) {
    if (stretch.memory != nullptr || stretch.size <= piece_bytes) {
        std::memcpy(out, peek_at(file, stretch).data(), stretch.size);
    } else if (file.read(stretch.offset, {static_cast<char*>(out), stretch.size}) != stretch.size) {
        fail(ErrorKind::io, "{}: the file was cut short while it was read", to_utf8(file.path()));
    }
}

std::optional<std::vector<std::uint8_t>> inline_data(const Json& uri) {
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) {
        return std::nullopt;
    }
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64")) {
        uri.fail("is a data URI that is not base64");
    }
    return from_base64(text.substr(comma + 1), uri);
}

Buffers::Buffers(const Json& root, const JsonList& views, const Container& container, ModelInput& file,
                 const LoadOptions& options)
    : specs_(root["buffers"]), views_(views), embedded_(container.binary), file_(file), files_(file.side_files()),
      allow_outside_(options.allow_outside_buffers),
      read_bytes_(static_cast<double>(container.json.size + container.binary.size)) {}

void Buffers::reserve(const Json& place, double bytes) {
    constexpr double allowance = 256 << 20U;
    constexpr double ratio = 100; // Draco, the densest of the encodings, reaches about 50.
    unpacked_bytes_ += bytes;
    if (unpacked_bytes_ > allowance + ratio * read_bytes_) {
        place.fail("unpacks past the limit of 256 MB plus 100 times the file's size", ErrorKind::limit);
    }
}

std::vector<std::uint8_t> Buffers::read_beside(const Json& uri) const {
    const std::optional<std::filesystem::path> file = files_.find(uri.text(), files_.model());
    if (!file) {
        uri.fail(fmt::format("buffer \"{}\" not found near {}", uri.text(), to_utf8(files_.model().filename())),
                 ErrorKind::io);
    }
    if (!allow_outside_ && files_.lies_outside(*file)) {
        uri.fail(fmt::format("buffer \"{}\" is outside the model's folder; --allow-outside-buffers reads it anyway",
                             uri.text()));
    }
    return files_.read(*file);
}

Stretch Buffers::buffer(const Json& reference) {
    const Index index = reference.index(specs_.json());
    if (const auto known = buffers_.find(index); known != buffers_.end()) {
        return known->second;
    }
    const auto [uri, extras] = specs_[index].pick("uri", "extras");
    pass_over(extras);
    if (!uri) {
        if (index != 0 || embedded_.size == 0) {
            uri.fail("is missing");
        }
        return buffers_[index] = embedded_;
    }
    std::optional<std::vector<std::uint8_t>> data = inline_data(uri);
    owned_buffers_.push_back(data ? std::move(*data) : read_beside(uri));
    read_bytes_ += static_cast<double>(owned_buffers_.back().size());
    return buffers_[index] = Stretch::of(owned_buffers_.back());
}

Stretch Buffers::slice(const Json& view, const Json& buffer_number, const Json& offset, const Json& length) {
    const Stretch whole = buffer(buffer_number);
    const std::size_t start = offset.count(0);
    const std::uint64_t end = std::uint64_t{start} + length.count();
    if (end > whole.size) {
        view.fail(fmt::format("ends at byte {}, but its buffer has only {}", end, whole.size));
    }
    return whole.part(start, static_cast<std::size_t>(end - start));
}

std::vector<std::uint8_t> Buffers::decompress(const Json& meshopt) {
    const Stretch packed = slice(meshopt, meshopt["buffer"], meshopt["byteOffset"], meshopt["byteLength"]);
    reserve(meshopt,
            static_cast<double>(meshopt["count"].count()) * static_cast<double>(meshopt["byteStride"].count()));
    return decode_meshopt(meshopt, copy(packed));
}

Buffers::View Buffers::view_at(Index index) {
    const Json spec = views_[index];
    const auto [buffer_number, length, offset, stride, extensions, extras] =
        spec.pick("buffer", "byteLength", "byteOffset", "byteStride", "extensions", "extras");
    pass_over(extras);
    if (extensions) {
        for (const Json& meshopt : extensions.pick("KHR_meshopt_compression", "EXT_meshopt_compression")) {
            if (meshopt) {
                std::vector<std::uint8_t>& bytes = decompressed_views_[index];
                return {Stretch::of(bytes.empty() ? bytes = decompress(meshopt) : bytes), stride};
            }
        }
    }
    return {slice(spec, buffer_number, offset, length), stride};
}

} // namespace sinew::gltf
