#include "solids.h"

#include "textures.h"

namespace sinew::samples {
namespace {

struct Corner {
    glm::vec3 position;
    glm::vec3 normal;
};

/// Adds convex polygons to a primitive, each textured along the axis that it faces most.
class Polygons {
public:
    Polygons(Primitive& target, const glm::mat4& place)
        : target_(target), place_(place), uv_offset_(scatter(static_cast<int>(target.positions.size()), 1),
                                                     scatter(static_cast<int>(target.positions.size()), 2)) {}

    /// The corners may run either way round: their normals decide which side is the front.
    void add(const std::vector<Corner>& corners) {
        constexpr float tile = 0.6F; // Metres.
        glm::vec3 facing(0.0F);
        for (const Corner& corner : corners) {
            facing += corner.normal;
        }
        const glm::vec3 size = glm::abs(facing);
        const bool faces_x = size.x > std::max(size.y, size.z);
        const bool faces_y = !faces_x && size.y > size.z;
        const auto first = static_cast<std::uint32_t>(target_.positions.size());
        for (const auto& [position, normal] : corners) {
            target_.positions.emplace_back(place_ * glm::vec4(position, 1));
            target_.normals.push_back(glm::normalize(glm::mat3(place_) * normal));
            target_.texcoords[0].push_back(uv_offset_ +
                                           glm::vec2(position[faces_x ? 2 : 0], position[faces_y ? 2 : 1]) / tile);
        }
        for (std::uint32_t i = 2; i < corners.size(); ++i) {
            const glm::vec3 origin = corners[0].position;
            const float area =
                glm::dot(glm::cross(corners[i - 1].position - origin, corners[i].position - origin), facing);
            if (area != 0) {
                target_.indices.insert(target_.indices.end(),
                                       {first, first + (area > 0 ? i - 1 : i), first + (area > 0 ? i : i - 1)});
            }
        }
    }

private:
    Primitive& target_;
    glm::mat4 place_;
    glm::vec2 uv_offset_;
};

} // namespace

void add_block(Primitive& target, const glm::mat4& place, const glm::vec3& size, float bevel) {
    Polygons polygons(target, place);
    // The corner of the face across `axis` that lies towards `signs`, which are counted from the axis `first`.
    const auto corner = [&](int first, const glm::vec3& signs, int axis) {
        Corner result{};
        for (int i = 0; i < 3; ++i) {
            const int k = (first + i) % 3;
            result.position[k] = signs[i] * (size[k] / 2 - (i == axis ? 0 : bevel));
            result.normal[k] = i == axis ? signs[i] : 0;
        }
        return result;
    };
    for (const float a : {-1.0F, 1.0F}) {
        for (int k = 0; k < 3; ++k) {
            polygons.add({corner(k, {a, -1, -1}, 0), corner(k, {a, 1, -1}, 0), corner(k, {a, 1, 1}, 0),
                          corner(k, {a, -1, 1}, 0)});
        }
        for (const float b : {-1.0F, 1.0F}) {
            for (int k = 0; k < 3; ++k) {
                polygons.add({corner(k, {a, b, -1}, 0), corner(k, {a, b, 1}, 0), corner(k, {a, b, 1}, 1),
                              corner(k, {a, b, -1}, 1)});
            }
            for (const float c : {-1.0F, 1.0F}) {
                polygons.add({corner(0, {a, b, c}, 0), corner(0, {a, b, c}, 1), corner(0, {a, b, c}, 2)});
            }
        }
    }
}

void add_lathed(Primitive& target, const glm::mat4& place, const std::vector<glm::vec2>& profile, int sides,
                float turns) {
    Polygons polygons(target, place);
    const auto swept = [&](const glm::vec2& point, float side) {
        const float angle = glm::two_pi<float>() * turns * side / static_cast<float>(sides);
        return glm::vec3(point.x * std::cos(angle), point.y, point.x * std::sin(angle));
    };
    const float inset = sides < 8 ? 0.5F : 0.0F;
    for (std::size_t i = 1; i < profile.size(); ++i) {
        const glm::vec2 outwards =
            glm::normalize(glm::vec2(profile[i].y - profile[i - 1].y, profile[i - 1].x - profile[i].x));
        for (int side = 0; side < sides; ++side) {
            const auto from = static_cast<float>(side);
            const glm::vec3 leading = swept(outwards, from + inset);
            const glm::vec3 trailing = swept(outwards, from + 1 - inset);
            polygons.add({{swept(profile[i - 1], from), leading},
                          {swept(profile[i], from), leading},
                          {swept(profile[i], from + 1), trailing},
                          {swept(profile[i - 1], from + 1), trailing}});
        }
    }
}

} // namespace sinew::samples
