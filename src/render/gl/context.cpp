#include "render/gl/context.h"

#include "platform/fail.h"

#define EGL_NO_X11
#include <epoxy/egl.h>

#include <array>
#include <mutex>
#include <span>

namespace sinew::drawing::gl {
namespace {

bool lists(const char* extensions, std::string_view name) {
    return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

/// The displays worth trying, best first: each GPU, then Mesa's own choice, then the software devices.
std::vector<EGLDisplay> candidate_displays() {
    const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    std::vector<EGLDisplay> displays;
    std::vector<EGLDisplay> software;
    if (lists(extensions, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLDeviceEXT device : std::span(devices).first(count)) {
            const bool emulated = lists(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
            (emulated ? software : displays)
                .push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
        }
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless")) {
        displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    displays.insert(displays.end(), software.begin(), software.end());
    return displays;
}

} // namespace

HeadlessContext::HeadlessContext() {
    // libepoxy loads and binds the process's libraries on first use, which is not safe on two threads at once.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    if (epoxy_has_egl()) {
        for (EGLDisplay display : candidate_displays()) {
            if (open(display)) {
                return;
            }
        }
    }
    fail(ErrorKind::device,
         "found no OpenGL 3.3 driver that works through EGL; on Debian, install libegl1, libgl1 and libgl1-mesa-dri");
}

// The display is never terminated, as the whole process shares it.
HeadlessContext::~HeadlessContext() {
    if (eglGetCurrentContext() == context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display_, context_);
}

void HeadlessContext::make_current() const noexcept {
    if (eglGetCurrentContext() != context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
    }
}

bool HeadlessContext::open(void* display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
        eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
        return false;
    }
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                           EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglChooseConfig(display, wanted.data(), &config, 1, &count);
    constexpr std::array<EGLint, 7> version{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
    if (context == EGL_NO_CONTEXT) {
        return false;
    }
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
        eglDestroyContext(display, context);
        return false;
    }
    display_ = display;
    context_ = context;
    return true;
}

} // namespace sinew::drawing::gl
