// Drawing a scene through OpenGL or Direct3D 11: to a picture or a file in one call, or frame by frame into a window.
// Link `Sinew::render`. docs/rendering.md describes the picture.
#pragma once

#include <sinew/animation.h>

#include <filesystem>
#include <memory>
#include <optional>

struct ID3D11Device;
struct ID3D11DeviceContext;

namespace sinew {

class Crowd;

/// `automatic` is Direct3D 11 on Windows and OpenGL elsewhere.
enum class Backend { automatic, opengl, d3d11 };

enum class SkinningMode {
    indexed,         ///< Each vertex holds joint indices and weights.
    geometry,        ///< Each vertex holds weights only, and each draw call four matrices. May lose small weights.
    dual_quaternion, ///< Keeps the volume at a twisted joint.
    cpu,             ///< `skin` deforms the vertices, which are uploaded each frame.
};

/// The side of the model that is seen: `front` looks from +Z, `left` from +X, and `top` has +Z at the bottom.
enum class View { three_quarter, front, back, left, right, top };

/// A camera that orbits `target`. The defaults are the three-quarter view.
struct Camera {
    glm::vec3 target{0.0F};
    float yaw = 0.55F;           ///< Radians about +Y: 0 looks from +Z, and a quarter turn from +X.
    float pitch = 0.28F;         ///< Radians above the horizon, from minus to plus a quarter turn.
    float distance = 4.0F;       ///< From the target.
    float field_of_view = 0.45F; ///< Radians, from the picture's bottom to its top.
    bool orthographic = false;   ///< Shows at every depth as much as the perspective shows at the target.
    glm::vec2 shift{0.0F};       ///< Slides the picture right and up, in halves of its width and height.
};

/// A camera that looks from that side, orthographic for all but `three_quarter`. It still needs `fit`.
[[nodiscard]] Camera camera_for(View view);

/// `camera` with the target and distance at which `bounds` fills a picture whose width over height is `aspect`.
[[nodiscard]] Camera fit(Camera camera, const Bounds& bounds, float aspect);

/// From the camera's space, in which it looks down -Z with +Y up, to the scene's.
[[nodiscard]] glm::mat4 camera_to_scene(const Camera& camera);

/// The box that holds the scene all through a clip.
[[nodiscard]] Bounds bounds(const Scene& scene, const Clip& clip);

/// What is drawn over the model. Any of them combine.
struct Overlays {
    bool skeleton = false;  ///< Bones, seen through the skin. A scene with no mesh always shows them.
    bool weights = false;   ///< A heat map of `joint`'s weights, or without one a colour for each joint.
    bool wireframe = false; ///< The triangles' edges.
    bool normals = false;   ///< A short line along each vertex's normal.
    Index joint = none;     ///< The picked node, which the skeleton highlights.
};

/// How a scene is drawn, from wherever it is seen.
struct Look {
    SkinningMode skinning = SkinningMode::indexed;
    Overlays overlays{};
    std::optional<glm::vec4> background{}; ///< A plain sRGB colour and its alpha, in place of the studio's backdrop.
    bool floor = true;                     ///< The floor, and all shadows.
    /// A third of the pixels each way and no shadows, for a slow device while things move.
    bool draft = false;
    bool coarse_shadows = false; ///< Shadow maps of half the side, which are softer and take a quarter of the time.
};

/// All about one frame but the pose.
struct Shot {
    Camera camera{};
    /// Holds the model in every pose that will be drawn, so that the floor (its bottom) and the lights stay still.
    /// What leaves it is still drawn. Where it is empty, each pose's own bounds serve.
    Bounds stage{};
    Look look{};
    /// Where it is not empty, it promises that the last frame had this shot too, and that the model lay within it then
    /// and does now. Offscreen, only that part of the picture and its shadow are then finished anew.
    Bounds changes{};
};

/// From the scene's space to clip space, for picking: X runs right and Y up, from -1 to 1, on both back ends.
[[nodiscard]] glm::mat4 view_projection(const Shot& shot, float aspect);

struct RendererOptions {
    Backend backend = Backend::automatic;
    int width = 512; ///< Pixels.
    int height = 512;
    /// Null draws offscreen. For Direct3D 11 it is an HWND, which gets a swap chain. For OpenGL it is any other
    /// pointer, and means the window of the calling thread's context, which must be 3.3 core and stay current. That
    /// window needs no depth buffer, and must be neither multisampled nor sRGB-converting.
    void* window = nullptr;
};

/// A scene's images, ready for a device. Decoding is the slow part of `Renderer::set_scene`, and any thread can do
/// this.
class DecodedImages {
public:
    explicit DecodedImages(const Scene& scene);

private:
    friend class Renderer;
    struct Levels;
    std::shared_ptr<const Levels> levels_;
};

/// A graphics device with one scene on it, for use on the thread that made it. A call throws `device` where the device
/// is missing or lost; to recover, destroy the renderer and make another.
class Renderer {
public:
    explicit Renderer(const RendererOptions& options = {});
    ~Renderer();
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;

    /// Replaces the scene, which at first is empty. `scene` must stay alive and unchanged for as long as it is drawn.
    /// Images that the scene before had too are not decoded again, nor are those in `images`.
    void set_scene(const Scene& scene);
    void set_scene(const Scene& scene, const DecodedImages& images);

    /// A side of less than 1 counts as 1.
    void resize(int width, int height);

    /// Draws the scene in `pose`. A window's whole back buffer is filled and left bound, so that an interface can be
    /// drawn on top. Afterwards the caller may change any state of the device.
    void draw(const Pose& pose, const Shot& shot);

    /// The same for every member of a crowd of the scene, instanced from one palette texture. Skinning is always
    /// `indexed`, there is no skeleton or normals overlay, and blended surfaces are not sorted from member to member.
    void draw_crowd(const Crowd& crowd, const Shot& shot);

    /// Fills the window with the last frame again, at a fraction of its cost. Nothing is drawn before the first frame.
    void draw_again();

    /// The last frame drawn. In a window that includes what was drawn on top, and must come before `present`.
    [[nodiscard]] Picture read_pixels();

    /// Shows a Direct3D window's frame at the next refresh. With OpenGL, swap the window's buffers yourself.
    void present();

    /// What drawing has had to leave out since the last call, such as the weights that geometry blending lost.
    [[nodiscard]] Warnings take_warnings();

    /// Such as "OpenGL 4.5 on llvmpipe".
    [[nodiscard]] std::string description() const;

    /// The renderer's own objects, for drawing on top. Null with OpenGL.
    [[nodiscard]] ID3D11Device* d3d11_device() const;
    [[nodiscard]] ID3D11DeviceContext* d3d11_context() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct RenderOptions {
    Backend backend = Backend::automatic;
    int width = 0; ///< Pixels of a frame. 0 is 1024 for a still, 480 for a film, and 256 on a sheet.
    int height = 0;
    View view = View::three_quarter; ///< Any other has no floor or shadow.
    Look look{};
    /// With `none`, a still shows the default pose, and a film or a sheet the first clip or else a turntable.
    Index clip = none;
    float time = 0.0F;               ///< Seconds into the clip, for a still or a turntable.
    bool turntable = false;          ///< A film or a sheet circles the still, in place of playing the clip.
    float frames_per_second = 25.0F; ///< Of a film. A GIF can show up to 50.
    Progress progress{};
    /// The camera's yaw and pitch, as in `Camera`, in place of the view's own.
    std::optional<glm::vec2> angles{};
    /// Columns and rows. In place of a still, the picture is a sprite sheet: so many frames, evenly spread, row by row.
    std::optional<glm::ivec2> sheet{};
};

/// A picture, with what was left out of it.
struct Still : Picture {
    Warnings warnings{};
};

/// A still that frames the whole posed model, or a sheet.
[[nodiscard]] Still render(const Scene& scene, const RenderOptions& options = {});

using TakeFrame = std::function<void(Picture picture, int frame, int count)>;

/// Draws a film from one camera, and hands `take` each frame in turn. The frames are evenly spread over the clip, and
/// leave out its last moment, which in a loop is also the first. Returns what it left out.
Warnings render_frames(const Scene& scene, const RenderOptions& options, const TakeFrame& take);

/// Writes a still or a sheet to a `.png`, or a film to a `.gif`, `.webp` or `.mp4`, and returns what it left out. MP4
/// needs the program `ffmpeg`, and throws `unsupported` without it. A failure leaves the old file as it was.
Warnings render_to_file(const Scene& scene, const std::filesystem::path& path, const RenderOptions& options = {});

/// The film of a recipe's "preview" option, for `MakeOptions::draw`. It has coarse shadows, and leaves out the
/// triangles that make less than a pixel's difference.
Warnings render_preview(const Scene& scene, Index clip, const std::filesystem::path& path, const Progress& progress);

} // namespace sinew
