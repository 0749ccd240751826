// Carrying what was kept of a scene's files into the document that is being written.
#pragma once

#include "formats/gltf/buffer_writer.h"
#include "formats/gltf/origin.h"

namespace sinew::gltf {

/// Knows where each thing of those files is now, and owns the lists that a scene has no array for: textures, samplers
/// and cameras. Those of the scene's own file keep their order; another file's are copied as they are needed.
class Carrier {
public:
    /// `nodes` is each node's number in the document `root`. With `keeps_links`, an image whose file could not be read
    /// is still named, after those of the scene.
    Carrier(const Scene& scene, std::span<const Index> nodes, nlohmann::json& root, BufferWriter& buffer,
            Warnings& warnings, bool keeps_links);

    /// An object with what was kept of an item, in which every reference is right.
    [[nodiscard]] nlohmann::json members(const Kept& kept);

    /// Where a thing of the file that `kept` is from is now, or `none`.
    [[nodiscard]] Index number(const Kept& kept, List list, std::size_t old);

    /// What an image of the scene that `kept` was read into is now, or `none`.
    [[nodiscard]] Index image_now(const Kept& kept, Index then);

    /// A texture with that image and sampler.
    [[nodiscard]] Index add_texture(const Texture& texture);

    /// Adds the images that could not be read to the document, which must have all the others.
    void write_links();

    /// Warns, once for each name, that a part is left out since what it refers to is gone.
    void drop(const std::string& part);

    /// Warns of the items that had something kept and are gone themselves.
    void name_lost_items();

    /// The extensions that a reader must have, if the document uses them.
    [[nodiscard]] const std::set<std::string>& required() const { return required_; }

private:
    using Key = std::tuple<const Origin*, List, std::size_t>;

    void note(const Kept& kept, Index now);
    void mend(nlohmann::json& value, const Kept& kept, List list);
    [[nodiscard]] Index copy(const Kept& kept, List list, std::size_t old);
    [[nodiscard]] Index link(const Origin& origin, std::size_t old);
    [[nodiscard]] std::string_view mime_type_of(Index image) const;
    [[nodiscard]] bool mend_texture(nlohmann::json& texture, const Kept& kept);
    std::string put_source(nlohmann::json& texture, Index image) const;
    [[nodiscard]] Index add_once(const char* array, const nlohmann::json& value);

    const Scene& scene_;
    nlohmann::json& root_;
    BufferWriter& buffer_;
    Warnings& warnings_;
    bool keeps_links_;
    std::map<Key, Index> numbers_;
    std::map<Key, Index> link_numbers_;
    std::vector<nlohmann::json> links_;
    std::map<std::string, Index> added_; ///< Textures and samplers, by their JSON.
    std::set<std::string> dropped_;
    std::set<std::string> required_;
};

} // namespace sinew::gltf
