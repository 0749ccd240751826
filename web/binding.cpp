// The library as a few C functions, which package/src/core.ts calls. Requests and answers are JSON.
#include <sinew/files.h>
#include <sinew/make.h>
#include <sinew/motions.h>

#include <nlohmann/json.hpp>

#include <array>

extern "C" int sinew_progress(const char* stage, std::size_t size, float done); // In imports.js.

namespace sinew::web {
namespace {

using Json = nlohmann::ordered_json;

/// What one call is given and gives back. It lasts until `sinew_release`.
struct Exchange {
    Files inputs;
    Files outputs;
    std::string answer;
};

Exchange exchange;

Json describe(const Option& option) {
    constexpr std::array types{"flag", "number", "whole-number", "choice", "text", "input-file", "output-file"};
    constexpr std::array<std::pair<OptionUse, const char*>, 7> uses{{{in_convert, "convert"},
                                                                     {in_bind, "bind"},
                                                                     {in_rig, "rig"},
                                                                     {in_animate, "animate"},
                                                                     {on_motion, "motion"},
                                                                     {on_prop, "prop"},
                                                                     {on_garment, "garment"}}};
    Json places = Json::array();
    for (const auto& [use, word] : uses) {
        if ((option.uses & use) != 0) {
            places.push_back(word);
        }
    }
    return {{"name", option.name},       {"type", types.at(static_cast<std::size_t>(option.type))},
            {"value", option.value},     {"help", option.help},
            {"section", option.section}, {"uses", places},
            {"repeats", option.repeats}, {"fallback", option.fallback},
            {"least", option.least},     {"most", option.most},
            {"choices", option.choices}};
}

Json catalogue() {
    Json json = Json::object({{"templates", rig_templates()}});
    for (const Option& option : all_options()) {
        json["options"].push_back(describe(option));
    }
    for (const NamedMotion& motion : named_motions()) {
        json["motions"].push_back(
            {{"name", motion.name}, {"about", motion.about}, {"suits", motion.suits}, {"loops", motion.loops}});
    }
    for (const Format& format : builtin_formats()) {
        json["formats"].push_back({{"name", format.name},
                                   {"extensions", format.extensions},
                                   {"reads", static_cast<bool>(format.read)},
                                   {"writes", static_cast<bool>(format.write)}});
    }
    return json;
}

Json describe(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

Json describe(const RigReport& fit) {
    const glm::quat& turn = fit.placement.rotation;
    Json json{{"template", fit.template_name},
              {"placement",
               {{"translation", describe(fit.placement.translation)},
                {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                {"scale", describe(fit.placement.scale)}}},
              {"mirrorX", fit.mirror_x},
              {"markers", Json::array()},
              {"chains", Json::array()}};
    for (std::size_t i = 0; i < fit.markers.size(); ++i) {
        const Index twin = i < fit.twins.size() ? fit.twins[i] : none;
        json["markers"].push_back({{"joint", fit.markers[i].joint},
                                   {"position", describe(fit.markers[i].position)},
                                   {"twin", twin == none ? Json() : Json(fit.markers[twin].joint)}});
    }
    for (const ChainVerdict& chain : fit.chains) {
        json["chains"].push_back({{"chain", chain.chain},
                                  {"joint", chain.joint},
                                  {"confidence", chain.confidence},
                                  {"doubted", chain.doubted}});
    }
    return json;
}

Json describe(const Warnings& warnings) {
    Json json = Json::array();
    for (const Warning& warning : warnings) {
        json.push_back({{"kind", to_string(warning.kind)}, {"text", warning.text}});
    }
    return json;
}

Json describe(const Scene& scene) {
    std::size_t triangles = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            triangles += primitive.indices.size() / 3;
        }
    }
    Json clips = Json::array();
    for (const Clip& clip : scene.clips) {
        clips.push_back(clip.name);
    }
    return {{"triangles", triangles}, {"bare", is_bare(scene)}, {"clips", clips}};
}

Json run_make(const Json& request) {
    const RecipeFile file = recipes_from_json(request.at("recipe").get<std::string>());
    if (file.recipes.size() != 1) {
        throw Error(ErrorKind::bad_argument, "make takes one recipe, so call it once for each character of a cast");
    }
    Json json;
    MakeOptions options;
    options.measure = request.value("measure", false);
    options.progress = [](std::string_view stage, float done) {
        return sinew_progress(stage.data(), stage.size(), done) != 0;
    };
    options.inspect = [&json](const Scene& scene, Outcome& /*outcome*/) { json["character"] = describe(scene); };
    Outcome outcome = make(file.recipes.front(), exchange.inputs, options);
    append(outcome.warnings, file.warnings);
    json["results"] = outcome.results;
    json["warnings"] = describe(outcome.warnings);
    json["report"] = Json::parse(to_json(outcome));
    if (outcome.fit) {
        json["fit"] = describe(*outcome.fit);
    }
    exchange.outputs = std::move(outcome.files);
    return json;
}

Json dispatch(const Json& request) {
    const auto method = request.at("method").get<std::string>();
    if (method == "catalogue") {
        return catalogue();
    }
    if (method == "suitable-motions") {
        const auto& [name, bytes] = *exchange.inputs.begin();
        const Scene character = load(bytes, to_path(name));
        return motions_that_suit(character);
    }
    if (method == "recipe-file") {
        return recipes_to_json(recipes_from_json(request.at("recipe").get<std::string>()).recipes);
    }
    return run_make(request);
}

Json failure(ErrorKind kind, const char* message) {
    constexpr std::array kinds{"io",           "bad-input", "unsupported", "limit",
                               "bad-argument", "failed",    "device",      "cancelled"};
    return {{"error", {{"kind", kinds.at(static_cast<std::size_t>(kind))}, {"message", message}}}};
}

Json answer(const char* request) {
    try {
        Json json = Json::object({{"value", dispatch(Json::parse(request))}});
        for (const auto& [name, bytes] : exchange.outputs) {
            json["outputs"].push_back({{"name", name}, {"size", bytes.size()}});
        }
        return json;
    } catch (const Error& error) {
        return failure(error.kind(), error.what());
    } catch (const std::bad_alloc&) {
        return failure(ErrorKind::limit, "the job needs more memory than WebAssembly can have");
    } catch (const std::exception& error) {
        return failure(ErrorKind::failed, error.what());
    }
}

} // namespace
} // namespace sinew::web

extern "C" {

/// Room for the bytes of an input file, for the caller to fill.
std::uint8_t* sinew_input(const char* name, std::size_t size) {
    std::vector<std::uint8_t>& bytes = sinew::web::exchange.inputs[name];
    bytes.resize(size);
    return bytes.data();
}

/// The bytes of a file that the answer lists.
const std::uint8_t* sinew_output(const char* name) {
    return sinew::web::exchange.outputs.at(name).data();
}

/// Answers {"value": ..., "outputs": [...]} or {"error": {"kind": ..., "message": ...}}.
const char* sinew_call(const char* request) {
    using namespace sinew::web;
    exchange.answer = answer(request).dump(-1, ' ', false, Json::error_handler_t::replace);
    return exchange.answer.c_str();
}

void sinew_release() {
    sinew::web::exchange = {};
}

} // extern "C"
