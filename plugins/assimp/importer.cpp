// Imports the long tail of formats. Assimp itself runs in a process of its own, assimp-reader: it takes a while to
// load, which no other file should pay for, and some damaged files crash it.
#include "child_process.h"
#include "records.h"

#include <chrono>

namespace assimp_plugin {
namespace {

const SinewHost* host = nullptr;
std::int32_t time_limit = 120; ///< Seconds.

/// Those of Assimp's extensions that name a model, and that Sinew does not read by itself.
constexpr const char* extensions =
    ".3d .3ds .3mf .ac .ac3d .acc .amf .ase .b3d .blend .cob .csm .dae .dxf .hmp .ifc .ifczip .iqm "
    ".irr .irrmesh .lwo .lws .lxo .md2 .md3 .md5anim .md5mesh .mdc .mdl .mesh .ms3d .ndo .nff .off .ogex .pmx .q3o "
    ".q3s .sib "
    ".smd .ter .x .x3d .xgl .zae .zgl";

class Builder {
public:
    Builder(SinewJob* job, std::span<const char> records) : job_(job), records_(records) {}

    /// Adds one record to the scene. Returns false after the last.
    bool next() {
        const auto heading = records_.read<Heading>();
        switch (heading.tag) {
        case Tag::node: append(SINEW_NODES, host->set_node); break;
        case Tag::mesh: mesh_ = append(SINEW_MESHES, host->set_mesh); break;
        case Tag::primitive: primitive_ = append(SINEW_PRIMITIVES, mesh_, host->set_primitive); break;
        case Tag::morph_target: add_morph_target(static_cast<SinewIndex>(heading.position)); break;
        case Tag::material: material_ = append(SINEW_MATERIALS, host->set_material); break;
        case Tag::texture: add_texture(heading.position); break;
        case Tag::image: add_image(); break;
        case Tag::skin: append(SINEW_SKINS, host->set_skin); break;
        case Tag::clip: clip_ = append(SINEW_CLIPS, host->set_clip); break;
        case Tag::track: append(SINEW_TRACKS, clip_, host->set_track); break;
        case Tag::warning: host->warn(job_, records_.read<Message>().name); break;
        case Tag::failure: return host->fail(job_, records_.read<Message>().name);
        default: RecordReader::require(heading.tag == Tag::end); return false;
        }
        return true;
    }

private:
    template <typename Item>
    SinewIndex append(std::uint32_t list, bool (*set)(SinewJob*, SinewIndex, const Item*)) {
        const auto item = records_.read<Item>();
        const SinewIndex index = host->add(job_, list, SINEW_NONE);
        set(job_, index, &item);
        return index;
    }

    template <typename Item>
    SinewIndex append(std::uint32_t list, SinewIndex owner,
                      bool (*set)(SinewJob*, SinewIndex, SinewIndex, const Item*)) {
        const auto item = records_.read<Item>();
        const SinewIndex index = host->add(job_, list, owner);
        set(job_, owner, index, &item);
        return index;
    }

    void add_morph_target(SinewIndex index) {
        const auto target = records_.read<SinewMorphTarget>();
        host->set_morph_target(job_, mesh_, primitive_, index, &target);
    }

    void add_image() {
        const auto image = records_.read<SinewImage>();
        images_.push_back(image.bytes != nullptr ? host->add_image(job_, &image) : host->load_image(job_, image.name));
    }

    void add_texture(std::uint32_t slot) {
        auto texture = records_.read<SinewTexture>();
        RecordReader::require(texture.image >= 0 && texture.image < std::ssize(images_));
        texture.image = images_[texture.image];
        host->set_texture(job_, material_, slot, &texture);
    }

    SinewJob* job_;
    RecordReader records_;
    SinewIndex mesh_ = SINEW_NONE;
    SinewIndex primitive_ = SINEW_NONE;
    SinewIndex material_ = SINEW_NONE;
    SinewIndex clip_ = SINEW_NONE;
    std::vector<SinewIndex> images_;
};

bool import_model(void* /*context*/, SinewJob* job, const char* path) try {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(time_limit);
    const std::vector<char> records = output_of(std::string(host->folder) + "/assimp-reader", path, [job, deadline] {
        if (std::chrono::steady_clock::now() > deadline) {
            return host->fail(job, ("Assimp gave no answer in " + std::to_string(time_limit) + " s").c_str());
        }
        return host->progress(job, "reading", 0);
    });
    for (Builder builder(job, records); builder.next();) {
    }
    return true;
} catch (const std::exception& error) {
    return host->fail(job, error.what());
}

} // namespace
} // namespace assimp_plugin

const SinewPluginInfo* GetInfo() {
    static const SinewPluginInfo info{sizeof info,
                                      SINEW_PLUGIN_MAGIC,
                                      SINEW_PLUGIN_INTERFACE,
                                      "assimp",
                                      "Sinew",
                                      SINEW_VERSION,
                                      "Imports DirectX .x, Collada, 3DS, MD5 and more, through Assimp"};
    return &info;
}

const char* Init() {
    return nullptr;
}

const char* Setup(const SinewHost* given, const SinewWindow* /*window*/) {
    using namespace assimp_plugin;
    host = given;
    const SinewFormat format{sizeof format, "Assimp", extensions, SINEW_FORMAT_CONCURRENT, nullptr, import_model};
    const SinewVariable limit{sizeof limit,
                              "time-limit",
                              "Time limit",
                              "The seconds that Assimp may take over one file",
                              SINEW_INT,
                              &time_limit,
                              1,
                              3600};
    host->add_format(host, &format);
    host->add_variable(host, &limit);
    return nullptr;
}

void Exit() {}
