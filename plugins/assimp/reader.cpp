// assimp-reader FILE: reads a model through Assimp, and writes it to standard output as records for the plugin.
#include "conversion.h"
#include "mending.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <array>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <shellapi.h>
#else
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <csignal>
#include <sys/prctl.h>
#endif

namespace assimp_plugin {
namespace {

#ifdef _WIN32

constexpr const char* null_device = "NUL";

std::string prepare(const char* /*path*/) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _setmode(1, _O_BINARY);
    int count = 0;
    const std::wstring wide = CommandLineToArgvW(GetCommandLineW(), &count)[1];
    std::string path(3 * wide.size() + 1, '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide.c_str(), -1, path.data(), static_cast<int>(path.size()), nullptr, nullptr);
    return path.substr(0, path.find('\0'));
}

#else

constexpr const char* null_device = "/dev/null";

std::string prepare(const char* path) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A reader that hangs does not outlive a Sinew that was killed.
#endif
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
#ifndef __SANITIZE_ADDRESS__
    // Assimp allocates whatever a header claims. A real file needs far less than this for each of its bytes.
    constexpr rlim_t base = 2ULL << 30U;
    constexpr rlim_t for_each_byte = 200;
    struct stat file {};
    stat(path, &file);
    const rlim_t bytes = base + for_each_byte * static_cast<rlim_t>(file.st_size);
    const rlimit memory{bytes, bytes};
    setrlimit(RLIMIT_AS, &memory);
#endif
    return path;
}

#endif

std::string extension_of(const std::string& path) {
    std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
    std::ranges::transform(extension, extension.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return extension;
}

/// The formats whose +Z is up, and that Assimp does not turn by itself.
bool has_z_up(const std::string& extension) {
    return std::ranges::count(std::array{".3mf", ".amf", ".blend", ".cob", ".smd"}, extension) > 0;
}

/// Reads the file, mends what Assimp makes of it, and only then has Assimp check and triangulate that.
const aiScene* read_mended(Assimp::Importer& importer, const std::string& path) {
    if (importer.ReadFile(path, 0) == nullptr) {
        return nullptr;
    }
    aiScene& scene = *const_cast<aiScene*>(importer.GetScene()); // NOLINT: Assimp's own steps change it in place too.
    const std::string extension = scene.mRootNode != nullptr ? extension_of(path) : "";
    if (extension == ".b3d") {
        mend_b3d(scene);
    } else if (extension == ".iqm") {
        add_iqm_rig(scene, path, *importer.GetIOHandler());
    } else if (extension == ".x") {
        take_out_mirrors(scene);
    }
    cover_last_keys(scene);
    return importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                        aiProcess_SortByPType | aiProcess_GenUVCoords | aiProcess_TransformUVCoords |
                                        aiProcess_FlipUVs);
}

void convert(const std::string& path, RecordWriter& out) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = read_mended(importer, path);
    if (scene == nullptr) {
        throw std::runtime_error(importer.GetErrorString());
    }
    if (scene->mRootNode == nullptr || (!scene->HasMeshes() && !scene->HasAnimations())) {
        throw std::runtime_error("it finds neither a mesh nor a clip");
    }
    const std::string extension = extension_of(path);
    if (extension == ".blend") {
        out.warn("any armature, skin and clips that it has are left out; export glTF from Blender to keep them");
    } else if (extension == ".md2" || extension == ".md3" || extension == ".mdc") {
        out.warn("only its first frame is read");
    }
    if (scene->HasCameras() || scene->HasLights()) {
        out.warn("its cameras and lights are left out");
    }
    Conversion conversion{*scene, out};
    aiNode upright("Upright");
    if (has_z_up(extension)) {
        upright.mTransformation = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
        conversion.nodes.push_back({upright.mName.C_Str(), SINEW_NONE, &upright});
    }
    list_nodes(conversion);
    write_materials(conversion);
    write_meshes(conversion);
    write_nodes(conversion);
    write_clips(conversion);
}

std::string one_line(std::string text) {
    constexpr std::size_t longest = 200; // Some messages quote all the rest of the file.
    text = text.size() > longest ? text.substr(0, longest) + "..." : text;
    text.erase(text.find_last_not_of(" \r\n") + 1);
    for (char& c : text) {
        c = c == '\n' || c == '\r' ? ' ' : c;
    }
    return text.find("bad_alloc") != std::string::npos ? "it would take too much memory" : text;
}

} // namespace
} // namespace assimp_plugin

int main(int count, char** words) {
    using namespace assimp_plugin;
    if (count != 2) {
        std::fputs("assimp-reader is part of Sinew's assimp plugin, which runs it\n", stderr);
        return 2;
    }
    const std::string path = prepare(words[1]);
    // Some of Assimp's readers print, which would garble the records and the user's terminal.
    std::FILE* records = fdopen(dup(1), "wb");
    if (records == nullptr || !std::freopen(null_device, "w", stdout) || !std::freopen(null_device, "w", stderr)) {
        return 1;
    }
    RecordWriter out(records);
    try {
        convert(path, out);
        out.write(Tag::end, Message{""});
    } catch (const std::exception& error) {
        out.write(Tag::failure, Message{("Assimp cannot read it: " + one_line(error.what())).c_str()});
    }
    return std::fclose(records) == 0 ? 0 : 1;
}
