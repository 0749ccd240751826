"""Plays a .glb or an .fbx in Blender, and prints what compare.py asks of every reader. Usage: -- FILE STEPS"""

import json
import sys

import bpy
import numpy as np

FPS = 30


def y_up(point):
    return [point[0], point[2], -point[1]]


def snapshot(armature):
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for thing in bpy.context.scene.objects:
        if thing.type == "MESH":
            posed = thing.evaluated_get(graph)
            points += [y_up(posed.matrix_world @ vertex.co) for vertex in posed.data.vertices]
    joints = {bone.name: y_up(armature.matrix_world @ bone.head) for bone in armature.pose.bones}
    return {"joints": joints, "box": [np.min(points, 0).tolist(), np.max(points, 0).tolist()]}


def main(file, steps):
    if "bool" not in vars(np):  # Blender 3.4's glTF importer uses a name that Debian's NumPy has dropped.
        np.bool = bool
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    (bpy.ops.import_scene.fbx if file.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=file)
    (armature,) = [thing for thing in bpy.context.scene.objects if thing.type == "ARMATURE"]
    for track in armature.animation_data.nla_tracks:
        track.mute = True
    clips = {}
    for action in bpy.data.actions:
        if not any(curve.data_path.startswith("pose.bones") for curve in action.fcurves):
            continue
        for bone in armature.pose.bones:
            bone.matrix_basis.identity()
        armature.animation_data.action = action
        first, last = action.frame_range
        frames = []
        for frame in np.linspace(first, last, int(steps) + 1):
            bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
            frames.append(snapshot(armature))
        clips[action.name] = {"seconds": (last - first) / bpy.context.scene.render.fps, "frames": frames}
    armature.data.pose_position = "REST"
    print("RESULT " + json.dumps({"rest": snapshot(armature), "clips": clips}))


main(*sys.argv[sys.argv.index("--") + 1:])
