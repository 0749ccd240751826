#include "document.h"

namespace sinew::viewer {
namespace {

template <typename... Arrays>
std::size_t array_bytes(const Arrays&... arrays) {
    return (std::span(arrays).size_bytes() + ...);
}

std::size_t scene_bytes(const Scene& scene) {
    std::size_t bytes = array_bytes(scene.nodes);
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& p : mesh.primitives) {
            bytes += array_bytes(p.indices, p.positions, p.normals, p.tangents, p.colours, p.texcoords[0],
                                 p.texcoords[1], p.influences, p.extra_influences);
            for (const MorphTarget& target : p.morph_targets) {
                bytes += array_bytes(target.positions, target.normals, target.tangents);
            }
        }
    }
    for (const Image& image : scene.images) {
        bytes += image.bytes.size();
    }
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            bytes += array_bytes(track.times, track.values);
        }
    }
    return bytes;
}

} // namespace

void Document::open(Revision revision, bool saved) {
    history_ = {std::move(revision)};
    position_ = 0;
    saved_ = saved ? current().scene : nullptr;
}

void Document::commit(Revision revision) {
    history_.resize(position_ + 1);
    history_.push_back(std::move(revision));
    std::size_t bytes = 0;
    for (const Revision& kept : history_) {
        bytes += scene_bytes(*kept.scene);
    }
    while (bytes > history_bytes_ && history_.size() > 2) {
        bytes -= scene_bytes(*history_.front().scene);
        history_.erase(history_.begin());
    }
    position_ = history_.size() - 1;
}

const Revision* Document::redoable() const {
    return position_ + 1 < history_.size() ? &history_[position_ + 1] : nullptr;
}

void Document::undo() {
    position_ -= undoable() != nullptr ? 1 : 0;
}

void Document::redo() {
    position_ += redoable() != nullptr ? 1 : 0;
}

} // namespace sinew::viewer
