/* The interface between Sinew and a plugin, in plain C99. It is all that a plugin needs: there is nothing to link.
 * docs/plugins.md walks through an example.
 *
 * A plugin is a DLL or shared object that exports GetInfo, Init, Setup and Exit, which are called in that order.
 *
 * Growth.  A struct that starts with `size` only ever grows at its end. Whoever owns it sets `size` to its sizeof. A
 *          plugin checks the host's `size` before it uses a member that is newer than the oldest host it supports.
 * Memory.  Whoever allocates frees. The host copies all that it is handed before the call returns, except where a
 *          member says otherwise. No C++ type or exception crosses.
 * Text.    UTF-8, ending in a zero, paths too. The host takes null as empty, and never hands out null for text.
 * Threads. Calls come on any thread, but one at a time, unless a format sets SINEW_FORMAT_CONCURRENT.
 * Scenes.  As in glTF: right-handed, +Y up, metres, counter-clockwise front faces, texture origin top left, linear
 *          colour, quaternions as x, y, z, w, and matrices by columns. */
#ifndef SINEW_PLUGIN_H
#define SINEW_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_PLUGIN_MAGIC 0x57454E53u
/* Changes only if an older plugin would break. Growth does not change it. */
#define SINEW_PLUGIN_INTERFACE 1u

#ifdef _WIN32
#define SINEW_PLUGIN_EXPORT __declspec(dllexport)
#else
#define SINEW_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif

/* ---- The scene ---- */

/* A position in one of a scene's lists, or SINEW_NONE. */
typedef int32_t SinewIndex;
#define SINEW_NONE (-1)

/* A scene's lists. Primitives have an owner, which is a mesh, and so have tracks, whose owner is a clip. */
enum {
    SINEW_NODES,
    SINEW_MESHES,
    SINEW_PRIMITIVES,
    SINEW_MATERIALS,
    SINEW_IMAGES,
    SINEW_SKINS,
    SINEW_CLIPS,
    SINEW_TRACKS
};

/* Scales, then rotates, then translates. An element of arrays, so it never grows. */
typedef struct SinewTransform {
    float translation[3];
    float rotation[4]; /* Of unit length. */
    float scale[3];
} SinewTransform;

/* Four of a vertex's joints, as positions in its skin's `joints`. An element of arrays, so it never grows. */
typedef struct SinewInfluences {
    uint16_t joints[4];
    float weights[4];
} SinewInfluences;

typedef struct SinewNode {
    uint32_t size;
    const char* name;
    SinewIndex parent;    /* Comes before this node. */
    SinewTransform local; /* The default pose. */
    SinewIndex mesh;
    SinewIndex skin;      /* With a skin, the joints alone place the mesh. */
    uint32_t morph_count; /* The same as its mesh's. */
    const float* morph_weights;
} SinewNode;

typedef struct SinewMesh {
    uint32_t size;
    const char* name;
    uint32_t morph_count; /* Each of its primitives has this many morph targets. New ones move nothing. */
} SinewMesh;

enum { SINEW_TRIANGLES, SINEW_LINES, SINEW_POINTS };

/* Indexed geometry with one material. Each vertex array but `positions` may be null. */
typedef struct SinewPrimitive {
    uint32_t size;
    uint32_t topology;
    SinewIndex material;
    uint32_t vertex_count;
    size_t index_count;
    const uint32_t* indices;
    const float* positions;    /* 3 a vertex. */
    const float* normals;      /* 3. The host scales them to unit length, and makes them for triangles without. */
    const float* tangents;     /* 4; the bitangent is cross(normal, tangent) * w. */
    const float* colours;      /* 4. */
    const float* texcoords[2]; /* 2. */
    /* The first four and the next four. The host sorts a vertex's weights, strongest first, and scales them to sum
     * to 1. None may be negative, and one must be positive. */
    const SinewInfluences* influences[2];
} SinewPrimitive;

/* Offsets from a primitive's vertices, 3 floats each. Each array may be null. */
typedef struct SinewMorphTarget {
    uint32_t size;
    const char* name;      /* Shared by the mesh's primitives. */
    uint32_t vertex_count; /* The same as its primitive's. */
    const float* positions;
    const float* normals;
    const float* tangents;
} SinewMorphTarget;

enum { SINEW_ALPHA_OPAQUE, SINEW_ALPHA_MASK, SINEW_ALPHA_BLEND };

/* glTF's metallic-roughness material. Each of its textures multiplies its factor. */
typedef struct SinewMaterial {
    uint32_t size;
    const char* name;
    float base_colour[4];
    float metallic;
    float roughness;
    float emissive[3];
    float normal_scale;
    float occlusion_strength;
    uint32_t alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool unlit;
} SinewMaterial;

enum {
    SINEW_TEXTURE_BASE_COLOUR,
    SINEW_TEXTURE_METALLIC_ROUGHNESS,
    SINEW_TEXTURE_NORMAL,
    SINEW_TEXTURE_OCCLUSION,
    SINEW_TEXTURE_EMISSIVE
};
enum { SINEW_WRAP_REPEAT, SINEW_WRAP_CLAMP, SINEW_WRAP_MIRROR };

/* An image as a material samples it. Texture coordinates are scaled, rotated, then offset. */
typedef struct SinewTexture {
    uint32_t size;
    SinewIndex image;
    uint32_t texcoord_set;
    uint32_t wrap[2];
    bool nearest;
    float offset[2];
    float rotation; /* Radians. */
    float scale[2];
} SinewTexture;

/* An image file in memory. Those in a scene are PNG or JPEG. */
typedef struct SinewImage {
    uint32_t size;
    const char* name;
    size_t byte_count;
    const uint8_t* bytes;
} SinewImage;

typedef struct SinewSkin {
    uint32_t size;
    const char* name;
    uint32_t joint_count;
    const SinewIndex* joints;   /* Nodes, each at most once. */
    const float* inverse_binds; /* 16 a joint: from the mesh's space to the joint's, in the bind pose. */
} SinewSkin;

typedef struct SinewClip {
    uint32_t size;
    const char* name;
} SinewClip;

enum { SINEW_TRANSLATION, SINEW_ROTATION, SINEW_SCALE, SINEW_MORPH_WEIGHTS };
enum { SINEW_STEP, SINEW_LINEAR, SINEW_CUBIC };

/* The keys of one property of one node. A clip has at most one track for each. */
typedef struct SinewTrack {
    uint32_t size;
    SinewIndex node;
    uint32_t property;
    uint32_t interpolation;
    size_t key_count;
    const float* times; /* Seconds: from 0 on, strictly rising. */
    size_t value_count;
    /* For each key 3 floats, 4 for a rotation, or one for each morph target. A cubic key holds three such values:
     * in-tangent, value, out-tangent. */
    const float* values;
} SinewTrack;

/* ---- What a plugin adds ---- */

/* One call into a plugin, with the scene that it works on. It is valid until that call returns, on its thread only.
 * Each such call gets back the `context` that it was added with, and returns false where it fails. */
typedef struct SinewJob SinewJob;

/* A menu entry, and an action for `sinew plugins run`. Its job holds a copy of the scene, which replaces the user's
 * only if `run` succeeds and the result is valid. */
typedef struct SinewAction {
    uint32_t size;
    const char* name;  /* Letters, digits, dashes and underscores. */
    const char* label; /* The menu's text. */
    const char* help;
    void* context;
    bool (*run)(void* context, SinewJob* job);
} SinewAction;

enum {
    /* `read` and `write` may run on several threads at once, and change no variable. */
    SINEW_FORMAT_CONCURRENT = 1,
    /* `write` gets only the posed surface: vertices in the scene's space, one node a mesh, and no skin or clip. */
    SINEW_FORMAT_SURFACE = 2
};

/* An importer, an exporter or both. A format that is built in comes first. */
typedef struct SinewFormat {
    uint32_t size;
    const char* name;
    const char* extensions; /* With their dots, parted by spaces: ".dae .zae". */
    uint32_t flags;
    void* context;
    /* Fills the job's empty scene from the file. May be null. */
    bool (*read)(void* context, SinewJob* job, const char* path);
    /* Hands the file's bytes to the host's `write`; `path` is where they will go. The scene is read-only. May be
     * null. */
    bool (*write)(void* context, SinewJob* job, const char* path);
} SinewFormat;

/* The frame that is about to be drawn. The host owns it, and a hook changes it in place. */
typedef struct SinewPose {
    uint32_t size;
    uint32_t node_count;
    SinewTransform* locals;      /* One a node. */
    float* const* morph_weights; /* For each node, its `morph_count` weights. */
    double seconds;              /* On a clock that runs on when playback stops. */
    SinewIndex clip;             /* The clip that is shown. */
    float clip_time;
    float camera[3];    /* The eye, in the scene's space. */
    bool another_frame; /* Set it to be called again soon, though nothing else moves. */
} SinewPose;

/* Called for each frame, after the clip is sampled. The scene is read-only. */
typedef struct SinewPoseHook {
    uint32_t size;
    void* context;
    bool (*adjust)(void* context, SinewJob* job, SinewPose* pose);
} SinewPoseHook;

enum {
    SINEW_BOOL,   /* A bool. */
    SINEW_INT,    /* An int32_t. */
    SINEW_FLOAT,  /* A float. */
    SINEW_VECTOR, /* Three floats. */
    SINEW_TEXT    /* An array of `most` + 1 chars. */
};

/* A control in the viewer, and a name for `--set`. */
typedef struct SinewVariable {
    uint32_t size;
    const char* name;  /* Letters, digits, dashes and underscores. */
    const char* label; /* The control's text. */
    const char* help;
    uint32_t type;
    void* value;  /* The plugin's own, valid until Exit. The host reads and writes it only between calls. */
    double least; /* The range of a number, or of each part of a vector. */
    double most;
} SinewVariable;

/* ---- The host ---- */

enum { SINEW_LOG_INFO, SINEW_LOG_WARNING, SINEW_LOG_ERROR };

/* The host's functions. The table is one plugin's own, and valid until its Exit returns. */
typedef struct SinewHost SinewHost;
struct SinewHost {
    uint32_t size;
    const char* version; /* Sinew's, such as "1.2.0". */
    const char* folder;  /* Where the plugin's file lies. */

    /* At any time, from any thread. */
    void (*log)(const SinewHost* host, uint32_t level, const char* line);

    /* During Setup only. A bad description returns false, and gets the plugin refused. All that was added goes away
     * before Exit. */
    bool (*add_action)(const SinewHost* host, const SinewAction* action);
    bool (*add_format)(const SinewHost* host, const SinewFormat* format);
    bool (*add_pose_hook)(const SinewHost* host, const SinewPoseHook* hook);
    bool (*add_variable)(const SinewHost* host, const SinewVariable* variable);

    /* The rest work on a job. A wrong call returns false, 0 or SINEW_NONE and fails the job, so a plugin need not
     * check each one. Once a job has failed or was cancelled, so do all later calls. */

    /* Fails the job with a cause, before which the host puts the file's or the action's name. Returns false. */
    bool (*fail)(SinewJob* job, const char* cause);
    /* Tells the user of something that the job left out or had to guess. */
    void (*warn)(SinewJob* job, const char* warning);
    /* `done` runs from 0 to 1. Returns false where the plugin should give up. */
    bool (*progress)(SinewJob* job, const char* stage, float done);
    /* Appends to an exporter's file, which appears only if the job succeeds. */
    bool (*write)(SinewJob* job, const void* bytes, size_t count);

    /* `owner` is SINEW_NONE but for primitives and tracks. */
    SinewIndex (*count)(SinewJob* job, uint32_t list, SinewIndex owner);
    /* Appends an item with default values, to any list but the images. Returns its position. */
    SinewIndex (*add)(SinewJob* job, uint32_t list, SinewIndex owner);
    /* Later items move down, and references follow them. A reference to the item itself becomes SINEW_NONE. */
    bool (*remove)(SinewJob* job, uint32_t list, SinewIndex owner, SinewIndex index);

    /* Each `get` fills a struct whose `size` is set. Its pointers are the host's, and valid until the scene next
     * changes. They may be handed to the `set` that changes it. */
    bool (*get_node)(SinewJob* job, SinewIndex index, SinewNode* node);
    bool (*set_node)(SinewJob* job, SinewIndex index, const SinewNode* node);
    bool (*get_mesh)(SinewJob* job, SinewIndex index, SinewMesh* mesh);
    bool (*set_mesh)(SinewJob* job, SinewIndex index, const SinewMesh* mesh);
    bool (*get_primitive)(SinewJob* job, SinewIndex mesh, SinewIndex index, SinewPrimitive* primitive);
    bool (*set_primitive)(SinewJob* job, SinewIndex mesh, SinewIndex index, const SinewPrimitive* primitive);
    bool (*get_morph_target)(SinewJob* job, SinewIndex mesh, SinewIndex primitive, SinewIndex index,
                             SinewMorphTarget* target);
    bool (*set_morph_target)(SinewJob* job, SinewIndex mesh, SinewIndex primitive, SinewIndex index,
                             const SinewMorphTarget* target);
    bool (*get_material)(SinewJob* job, SinewIndex index, SinewMaterial* material);
    bool (*set_material)(SinewJob* job, SinewIndex index, const SinewMaterial* material);
    bool (*get_texture)(SinewJob* job, SinewIndex material, uint32_t slot, SinewTexture* texture);
    bool (*set_texture)(SinewJob* job, SinewIndex material, uint32_t slot, const SinewTexture* texture);
    bool (*get_skin)(SinewJob* job, SinewIndex index, SinewSkin* skin);
    bool (*set_skin)(SinewJob* job, SinewIndex index, const SinewSkin* skin);
    bool (*get_clip)(SinewJob* job, SinewIndex index, SinewClip* clip);
    bool (*set_clip)(SinewJob* job, SinewIndex index, const SinewClip* clip);
    bool (*get_track)(SinewJob* job, SinewIndex clip, SinewIndex index, SinewTrack* track);
    bool (*set_track)(SinewJob* job, SinewIndex clip, SinewIndex index, const SinewTrack* track);
    bool (*get_image)(SinewJob* job, SinewIndex index, SinewImage* image);

    /* Adds a PNG, JPEG, TGA, BMP, GIF, PSD or PNM image. Anything else gives a warning and SINEW_NONE, and the job
     * goes on. */
    SinewIndex (*add_image)(SinewJob* job, const SinewImage* image);
    /* The same for a file as an importer's model spells it, which is searched for near the model and added once. */
    SinewIndex (*load_image)(SinewJob* job, const char* path);

    /* Removes triangles until `ratio` of them are left, or the surface would move by `max_error` of its mesh's size.
     * A host has this only where its `size` reaches so far. */
    bool (*simplify)(SinewJob* job, float ratio, float max_error);
};

enum { SINEW_WINDOW_WIN32 = 1, SINEW_WINDOW_X11, SINEW_WINDOW_WAYLAND };

/* The viewer's window, valid until Exit returns. */
typedef struct SinewWindow {
    uint32_t size;
    uint32_t kind;
    uintptr_t handle; /* An HWND, an X11 Window or a wl_surface*. */
    void* display;    /* A Display* or a wl_display*; null on Windows. */
} SinewWindow;

/* ---- The four exports ---- */

typedef struct SinewPluginInfo {
    uint32_t size;
    uint32_t magic;             /* SINEW_PLUGIN_MAGIC. */
    uint32_t interface_version; /* SINEW_PLUGIN_INTERFACE. */
    const char* name;           /* Letters, digits, dashes and underscores. */
    const char* author;
    const char* version;
    const char* description;
} SinewPluginInfo;

/* Returns static data, and does nothing else. The host checks it before any other call. */
SINEW_PLUGIN_EXPORT const SinewPluginInfo* GetInfo(void);

/* Takes what the plugin needs. Returns null, or static text that says why it cannot run; it then gets no Exit. */
SINEW_PLUGIN_EXPORT const char* Init(void);

/* Adds what the plugin offers. `window` is null without one. Returns as Init does, but Exit follows a failure. */
SINEW_PLUGIN_EXPORT const char* Setup(const SinewHost* host, const SinewWindow* window);

/* Frees everything, and ends the plugin's threads. The library is unloaded next. */
SINEW_PLUGIN_EXPORT void Exit(void);

#ifdef __cplusplus
}
#endif

#endif
