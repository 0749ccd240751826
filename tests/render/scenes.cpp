#include "scenes.h"

#include "platform/input_file.h"
#include "render/deformer.h"
#include "render/framing.h"
#include "scene/keys.h"

#include <cmath>

namespace sinew::test {
namespace {

constexpr int tube_sides = 12;
constexpr float tube_length = 2.0F;

/// Ends the shared device while the graphics libraries are still loaded.
struct SharedDevice : testing::Environment {
    void TearDown() override { renderer.reset(); }

    std::optional<Renderer> renderer;
};

auto* const shared_device = static_cast<SharedDevice*>(testing::AddGlobalTestEnvironment(new SharedDevice));

/// Rings whose joints change from one to the next, so that neighbouring rings need one joint more than either.
Primitive tube_surface(int joints, int influences) {
    const int rings = std::max(joints, 16);
    Primitive tube{.material = 0, .morph_targets = {{}}};
    for (int vertex = 0; vertex < rings * tube_sides; ++vertex) {
        const int ring = vertex / tube_sides;
        const float angle = 6.2831853F * static_cast<float>(vertex % tube_sides) / tube_sides;
        const glm::vec3 normal(std::sin(angle), 0, std::cos(angle));
        const float along = static_cast<float>(ring) / static_cast<float>(rings - 1);
        tube.positions.push_back(0.2F * normal + glm::vec3(0, tube_length * along, 0));
        tube.normals.push_back(normal);
        tube.morph_targets[0].positions.push_back(0.2F * along * normal);
    }
    for (int vertex = 0; vertex < rings * tube_sides; ++vertex) {
        const int first = vertex / tube_sides * (joints - influences) / (rings - 1);
        std::vector<JointWeight> weights(influences);
        for (int i = 0; i < influences; ++i) {
            weights[i] = {static_cast<std::uint16_t>(first + i), 1.0F + 0.1F * static_cast<float>(i)};
        }
        set_influences(tube, vertex, weights);
        if (vertex + tube_sides < rings * tube_sides) {
            const auto here = static_cast<std::uint32_t>(vertex);
            const std::uint32_t next = here - here % tube_sides + (here + 1) % tube_sides;
            tube.indices.insert(tube.indices.end(),
                                {here, next, next + tube_sides, here, next + tube_sides, here + tube_sides});
        }
    }
    return tube;
}

} // namespace

Material unlit(const glm::vec4& colour) {
    return {.base_colour = colour, .unlit = true};
}

Primitive& add_square(Scene& scene, const Material& material, const Transform& place) {
    Primitive square{.material = static_cast<Index>(scene.materials.size()),
                     .indices = {0, 1, 2, 0, 2, 3},
                     .positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                     .normals = std::vector<glm::vec3>(4, {0, 0, 1})};
    square.texcoords[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    scene.materials.push_back(material);
    scene.nodes.push_back({.local = place, .mesh = static_cast<Index>(scene.meshes.size())});
    scene.meshes.push_back({.primitives = {square}});
    return scene.meshes.back().primitives[0];
}

Texture add_texture(Scene& scene, const std::vector<glm::vec4>& texels) {
    const auto side = static_cast<int>(std::lround(std::sqrt(texels.size())));
    Picture picture{side, side, {}};
    for (const glm::vec4& texel : texels) {
        const glm::vec<4, std::uint8_t> bytes(texel * 255.0F + 0.5F);
        picture.rgba.insert(picture.rgba.end(), {bytes.r, bytes.g, bytes.b, bytes.a});
    }
    scene.images.push_back({"texture.png", encode_png(picture)});
    return {.image = static_cast<Index>(scene.images.size() - 1), .nearest = true};
}

Scene bending_tube(int joints, int influences) {
    Scene scene{.materials = {{.base_colour = {0.8F, 0.5F, 0.2F, 1}, .double_sided = true}},
                .skins = {{}},
                .clips = {{"Bend"}}};
    const float share = 1.0F / static_cast<float>(joints);
    for (Index joint = 0; joint < joints; ++joint) {
        scene.nodes.push_back(
            {"Joint" + std::to_string(joint), joint - 1, {{0, joint > 0 ? tube_length * share : 0, 0}}});
        scene.skins[0].joints.push_back(joint);
        scene.skins[0].inverse_binds.push_back(
            to_matrix(Transform{{0, -tube_length * share * static_cast<float>(joint), 0}}));
        Track& turn = scene.clips[0].tracks.emplace_back(Track{joint, Property::rotation});
        add_key(turn, 0, glm::quat(1, 0, 0, 0));
        add_key(turn, 1, glm::angleAxis(5 * share, glm::normalize(glm::vec3(0.1F, 1, 0.6F))));
    }
    scene.clips[0].tracks.push_back({0, Property::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 1.6F, 1, 0.7F}});
    scene.clips[0].tracks.push_back({joints, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1}});
    scene.meshes.push_back({"Tube", {tube_surface(joints, influences)}, {"Swell"}});
    scene.nodes.push_back({.name = "Tube", .mesh = 0, .skin = 0, .morph_weights = {0}});
    validate(scene);
    return scene;
}

Scene material_sampler() {
    Scene scene;
    const Texture tiles = add_texture(scene, {red, green, blue, white});
    const Texture holes = add_texture(scene, {white, nothing, nothing, white});
    const Texture bumps = add_texture(
        scene, {{0.5F, 0.8F, 0.9F, 1}, {0.8F, 0.5F, 0.9F, 1}, {0.2F, 0.5F, 0.9F, 1}, {0.5F, 0.2F, 0.9F, 1}});
    add_square(scene, {.base_colour_texture = tiles}, {{-2, 2, 0}});
    add_square(scene,
               {.metallic = 1,
                .emissive = glm::vec3(0.2F),
                .metallic_roughness_texture = tiles,
                .normal_texture = bumps,
                .occlusion_texture = tiles,
                .emissive_texture = tiles},
               {{0, 2, 0}});
    add_square(scene, {.base_colour = green}, {.translation = {2, 2, 0}, .scale = {-1, 1, 1}});
    add_square(scene, {.alpha_mode = AlphaMode::mask, .base_colour_texture = holes}, {{-2, 0, 1}});
    add_square(scene, {.base_colour = {1, 0, 0, 0.6F}, .alpha_mode = AlphaMode::blend}, {{0, 1, 1}});
    add_square(scene, {.double_sided = true}, {{2, 0, 0}, {0, 0, 1, 0}}).colours = {red, green, blue, white};
    add_square(scene, {}, {{4, 0, 0}, {0, 0, 1, 0}});
    for (const Topology topology : {Topology::lines, Topology::points}) {
        Primitive& strokes = add_square(scene, {.base_colour = blue}, {{4, 2, topology == Topology::lines ? 0 : 1}});
        strokes.topology = topology;
        strokes.normals.clear();
    }
    validate(scene);
    return scene;
}

RenderOptions small_view(View view) {
    return {.width = 96, .height = 96, .view = view, .look = {.background = nothing}};
}

Renderer& shared_renderer() {
    return shared_device->renderer ? *shared_device->renderer : shared_device->renderer.emplace();
}

Picture drawn(const Scene& scene, const RenderOptions& options, Warnings* warnings) {
    Pose pose = default_pose(scene);
    if (options.clip != none) {
        sample(scene, scene.clips[options.clip], options.time, pose);
    }
    drawing::Deformer deformer(scene);
    deformer.set_pose(pose, options.look.skinning == SkinningMode::dual_quaternion);
    drawing::Framing framing(camera_for(options.view),
                             static_cast<float>(options.width) / static_cast<float>(options.height));
    deformer.for_each_run([&framing](auto points, const Affine& to_scene) { framing.add(points, to_scene); });
    Shot shot{framing.camera(), framing.bounds(), options.look};
    shot.look.floor = shot.look.floor && options.view == View::three_quarter;

    Renderer& renderer = shared_renderer();
    renderer.resize(options.width, options.height);
    renderer.set_scene(scene);
    renderer.draw(pose, shot);
    if (Warnings said = renderer.take_warnings(); warnings != nullptr) {
        *warnings = std::move(said);
    }
    return renderer.read_pixels();
}

glm::vec4 colour_at(const Picture& picture, float x, float y) {
    const glm::ivec2 cell(glm::vec2(x, y) * glm::vec2(picture.width, picture.height));
    const std::uint8_t* pixel = &picture.rgba.at(std::size_t{4} * (cell.y * picture.width + cell.x));
    return glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F;
}

testing::AssertionResult same_colour(const glm::vec4& found, const glm::vec4& wanted) {
    return testing::AssertionResult(glm::all(glm::lessThan(glm::abs(found - wanted), glm::vec4(2.5F / 255))))
           << "found " << found.r << ' ' << found.g << ' ' << found.b << ' ' << found.a;
}

double differing_share(const Picture& a, const Picture& b, int steps) {
    if (a.width != b.width || a.height != b.height) {
        return 1;
    }
    int differing = 0;
    const std::uint8_t* p = a.rgba.data();
    const std::uint8_t* q = b.rgba.data();
    for (int pixel = 0; pixel < a.width * a.height; ++pixel, p += 4, q += 4) {
        bool differs = std::abs(p[3] - q[3]) > steps;
        for (int channel = 0; channel < 3; ++channel) {
            differs = differs || std::abs(p[channel] * p[3] - q[channel] * q[3]) > 255 * steps;
        }
        differing += differs ? 1 : 0;
    }
    return static_cast<double>(differing) / (a.width * a.height);
}

Bounds covered(const Picture& picture) {
    Bounds box;
    for (int pixel = 0; pixel < picture.width * picture.height; ++pixel) {
        if (picture.rgba[4 * pixel + 3] > 127) {
            const glm::ivec2 cell(pixel % picture.width, pixel / picture.width);
            box.add({(glm::vec2(cell) + 0.5F) / glm::vec2(picture.width, picture.height), 0});
        }
    }
    return box;
}

Picture read_picture(const std::filesystem::path& path) {
    return decode({"picture", read_file(path)});
}

} // namespace sinew::test
