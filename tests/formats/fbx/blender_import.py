"""Writes each model as FBX, imports it into Blender, and compares Blender's posed surface with Sinew's.

    blender -b --factory-startup --python-exit-code 1 -P tests/formats/fbx/blender_import.py -- SINEW MODEL...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
from mathutils import Vector, kdtree

TOLERANCE = 2e-3  # Of the diagonal.


def sinew(program, *arguments):
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def our_points(program, model, scratch, *pose):
    """In Blender's axes, where Z is up."""
    sinew(program, "convert", model, "-o", scratch / "posed.obj", *pose)
    rows = [line.split()[1:4] for line in (scratch / "posed.obj").read_text().splitlines() if line.startswith("v ")]
    return [Vector((float(x), -float(z), float(y))) for x, y, z in rows]


def their_points():
    graph = bpy.context.evaluated_depsgraph_get()
    posed = [item.evaluated_get(graph) for item in bpy.data.objects if item.type == "MESH"]
    return [item.matrix_world @ vertex.co for item in posed for vertex in item.data.vertices]


def distance(found, wanted):
    """The farthest that a point of either lies from the other, as a share of the wanted diagonal."""
    farthest = 0
    for points, others in (found, wanted), (wanted, found):
        tree = kdtree.KDTree(len(others))
        for index, point in enumerate(others):
            tree.insert(point, index)
        tree.balance()
        farthest = max(farthest, *(tree.find(point)[2] for point in points[:: len(points) // 2000 + 1]))
    return farthest / Vector([max(axis) - min(axis) for axis in zip(*wanted)]).length


def play(name, seconds):
    """Blender makes an action named OBJECT|TAKE of each object that a take moves."""
    owners = [item for item in [*bpy.data.objects, *bpy.data.shape_keys] if item.animation_data]
    for owner in owners:
        owner.animation_data.action = bpy.data.actions.get(f"{owner.name}|{name}"[:63])
    assert any(owner.animation_data.action for owner in owners), f"no action for {name}"
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)


def check(program, model, scratch):
    info = json.loads(sinew(program, "info", model, "--json"))
    sinew(program, "convert", model, "-o", scratch / "out.fbx")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(scratch / "out.fbx"), anim_offset=0)
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        if owner.animation_data:
            owner.animation_data.action = None
    for keys in bpy.data.shape_keys:
        for block in keys.key_blocks:
            block.slider_min, block.slider_max = -10, 10
    clips = [{**clip, "name": clip["name"] or f"take_{index}"} for index, clip in enumerate(info["clips"])]
    missing = [clip["name"] for clip in clips if not any(clip["name"][:30] in item.name for item in bpy.data.actions)]
    errors = [] if clips else [distance(their_points(), our_points(program, model, scratch))]
    for index in sorted({0, len(clips) // 2, len(clips) - 1}) if clips else []:
        seconds = 0.37 * clips[index]["duration"]
        play(clips[index]["name"], seconds)
        wanted = our_points(program, model, scratch, "--clip", index, "--time", seconds)
        errors.append(distance(their_points(), wanted))
    holds = max(errors) <= TOLERANCE and not missing
    bones = sum(len(armature.bones) for armature in bpy.data.armatures)
    images = sum(image.size[0] > 0 for image in bpy.data.images)
    print(
        f"{'ok  ' if holds else 'FAIL'} {model.name}: off by {max(errors):.3%} of the diagonal;",
        f"{len(bpy.data.armatures)} armatures, {bones} bones, {images} images,",
        f"{len(clips) - len(missing)} of {len(clips)} clips",
    )
    return holds


def main(program, *models):
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(program, Path(model), Path(scratch)) for model in models]
    assert results and all(results), "Blender shows some model differently"


main(*sys.argv[sys.argv.index("--") + 1:])
