// A rigged scene together with what Sinew has found out about its body, so that it is found only once.
#pragma once

#include <sinew/scene.h>

#include <any>
#include <map>
#include <typeindex>

namespace sinew {

struct Body;

/// Wherever a function takes a `Character`, a `Scene` will do. Make one to share the work between several calls:
///
///     const sinew::Character character(hero);
///     hero.clips.push_back(sinew::retarget(walk, character));
///     hero.clips.push_back(sinew::retarget(run, character));
///
/// The scene must outlive it. Clips may come and go, but after any change to the nodes, meshes or skins, make a new
/// one. Each thread needs its own.
class Character {
public:
    Character(const Scene& scene) : scene_(&scene) {}
    /// For Sinew's own steps, which may know the body already.
    Character(const Scene& scene, const Body& body);

    [[nodiscard]] const Scene& scene() const { return *scene_; }

    /// The skeleton, sorted into chains. `anatomy` gives its public view. Throws `limit`.
    [[nodiscard]] const Body& body() const;

    /// What `find` gives for this character. It is called once, and there is one such result for each type.
    template <typename Result>
    [[nodiscard]] const Result& cached(Result (*find)(const Character&)) const {
        std::any& slot = cache_[typeid(Result)];
        if (!slot.has_value()) {
            slot = find(*this);
        }
        return *std::any_cast<Result>(&slot);
    }

private:
    const Scene* scene_;
    mutable std::map<std::type_index, std::any> cache_;
};

} // namespace sinew
