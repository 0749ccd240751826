// A thousand copies of a character, each at its own time: crowd CHARACTER [PICTURE.png]
// It plays in a window, or with a second argument saves one frame and needs no display.
#include <sinew/crowd.h>
#include <sinew/files.h>
#include <sinew/formats.h>
#include <sinew/render.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#ifdef _WIN32
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>
#endif

#include <cstdio>
#include <random>

namespace {

constexpr int columns = 40;
constexpr int rows = 25;
constexpr int width = 1280;
constexpr int height = 720;

class Parade {
public:
    explicit Parade(const sinew::Scene& scene) : crowd_(scene) {
        if (scene.clips.empty()) {
            throw std::runtime_error("the character has no clip; give it one with \"sinew animate\"");
        }
        for (const sinew::Clip& clip : scene.clips) {
            durations_.push_back(sinew::duration(clip));
        }
        const float spacing = 0.8F * sinew::bounds(scene, sinew::default_pose(scene)).size().y;
        std::minstd_rand dice;
        std::uniform_real_distribution<float> chance(-0.5F, 0.5F);
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                const glm::vec3 place = glm::vec3(column, 0, row) + 0.4F * glm::vec3{chance(dice), 0, chance(dice)};
                const glm::quat turn = glm::angleAxis(chance(dice), glm::vec3(0, 1, 0));
                members_.push_back({.placement = sinew::to_affine(sinew::Transform{spacing * place, turn}),
                                    .clip = static_cast<sinew::Index>(dice() % scene.clips.size()),
                                    .time = 100 * chance(dice)});
            }
        }
    }

    /// Moves every member on, and draws them all with one instanced call for each part of the character.
    void draw(sinew::Renderer& renderer, float seconds, float aspect) {
        for (sinew::CrowdMember& member : members_) {
            member.time = sinew::looped(member.time + seconds, durations_[member.clip]);
        }
        crowd_.pose(members_);
        renderer.draw_crowd(crowd_, {sinew::fit({.yaw = 0.15F, .pitch = 0.5F}, crowd_.bounds(), aspect)});
    }

private:
    sinew::Crowd crowd_;
    std::vector<float> durations_;
    std::vector<sinew::CrowdMember> members_;
};

void save_frame(const sinew::Scene& scene, const char* picture) {
    Parade parade(scene);
    sinew::Renderer renderer({.width = width, .height = height});
    renderer.set_scene(scene);
    parade.draw(renderer, 0, static_cast<float>(width) / height);
    sinew::write_file(picture, sinew::encode_png(renderer.read_pixels()));
    std::printf("%d characters, through %s\n", columns * rows, renderer.description().c_str());
}

GLFWwindow* open_window() {
    glfwInit();
#ifdef _WIN32
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
#else
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
#endif
    GLFWwindow* window = glfwCreateWindow(width, height, "A crowd", nullptr, nullptr);
    if (window == nullptr) {
        throw std::runtime_error("cannot open a window; name a picture to save one frame");
    }
    return window;
}

void play(const sinew::Scene& scene) {
    Parade parade(scene);
    GLFWwindow* window = open_window();
#ifdef _WIN32
    sinew::Renderer renderer({.window = glfwGetWin32Window(window)});
#else
    glfwMakeContextCurrent(window);
    sinew::Renderer renderer({.window = window});
#endif
    renderer.set_scene(scene);
    for (double before = glfwGetTime(); glfwWindowShouldClose(window) == 0; glfwPollEvents()) {
        glm::ivec2 size;
        glfwGetFramebufferSize(window, &size.x, &size.y);
        size = (glm::max)(size, 1);
        renderer.resize(size.x, size.y);
        const double now = glfwGetTime();
        parade.draw(renderer, static_cast<float>(now - before), static_cast<float>(size.x) / size.y);
        before = now;
#ifdef _WIN32
        renderer.present();
#else
        glfwSwapBuffers(window);
#endif
    }
}

} // namespace

int main(int count, char** words) {
    if (count != 2 && count != 3) {
        std::fputs("usage: crowd CHARACTER [PICTURE.png]\n", stderr);
        return 2;
    }
    try {
        const sinew::Scene scene = sinew::load(words[1]);
        count == 3 ? save_frame(scene, words[2]) : play(scene);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
