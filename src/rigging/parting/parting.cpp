#include "rigging/parting/parting.h"

#include "platform/fail.h"
#include "rigging/parting/wounds.h"

#include <fmt/ranges.h>

#include <optional>

namespace sinew::rigging::parting {
namespace {

/// Whether some triangle joins the limb to another part far from its root. Most meshes need no closer look.
bool may_be_fused(const Scene& scene, const LimbAxis& limb) {
    const float root_end = limb.root_end(0) + limb.shortest_slit();
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            std::vector<bool> on_limb(primitive.positions.size());
            for (std::size_t vertex = 0; vertex < on_limb.size(); ++vertex) {
                on_limb[vertex] = limb.own_share(vertex_weights(primitive, vertex)) > 0.5F;
            }
            const std::vector<std::uint32_t>& corners = primitive.indices;
            for (std::uint32_t i = 0; primitive.topology == Topology::triangles && i < corners.size(); ++i) {
                if (on_limb[corners[i]] && !on_limb[corners[WeldedSkin::next(i)]] &&
                    limb.station(primitive.positions[corners[i]]).along > root_end) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace

Warnings part_limbs(Scene& scene, const Body& body) {
    const bool skirted =
        std::ranges::any_of(body.chains, [&](const Chain& chain) { return hangs_from_leg(body, chain); });
    std::optional<WeldedSkin> skin;
    std::vector<std::string> parted;
    Warnings warnings;
    for (const Chain& chain : body.chains) {
        if (chain.limb.lower == none || (chain.kind == ChainKind::leg && skirted) ||
            !may_be_fused(scene, LimbAxis(scene, body, chain))) {
            continue;
        }
        if (!skin) {
            skin = read_skin(scene);
        }
        LimbAxis limb(scene, body, chain, skin->space);
        if (const Seams seams = limb.measure(*skin) ? find_seams(*skin, limb) : Seams(); !seams.fused.empty()) {
            cut_and_close(seams, limb, *skin);
            parted.push_back(describe(body, chain));
            if (std::ranges::any_of(seams.fused, &Seam::through_flesh)) {
                warn(warnings, WarningKind::unsure,
                     "unsure of the {}: the cut that parts it runs through flesh; markers for its joints settle it",
                     parted.back());
            }
        }
    }
    if (skin && !parted.empty()) {
        write_skin(*skin, scene);
        warn(warnings, WarningKind::repaired,
             "parted the {} from the rest of the skin, and closed the cuts; --keep-fused leaves the mesh as it is",
             fmt::join(parted, " and the "));
    }
    return warnings;
}

} // namespace sinew::rigging::parting
