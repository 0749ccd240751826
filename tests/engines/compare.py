#!/usr/bin/python3
"""Finishes the sample characters, and has other programs play them. Usage: compare.py SINEW SAMPLES READER...

What each must show is what three.js shows of the character before it was finished. Exit 77 means skipped.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
STEPS = 5  # Through each clip.
JOINT = 0.003  # Metres that a joint may be off. The hero is 1.7 m tall.
SURFACE = 0.01  # The same for a side of the surface's box, which a new bind pose moves a little.
FLOOR = 0.015  # Of the height: how far off the floor another character's clips may have the lowest sole.
JOINTS = {
    "own": ["Hips", "Head", "LeftForeArm", "RightHand", "LeftLeg", "RightFoot"],
    "godot": ["Hips", "Head", "LeftLowerArm", "RightHand", "LeftLowerLeg", "RightFoot"],
    "unreal": ["pelvis", "head", "lowerarm_l", "hand_r", "calf_l", "foot_r"],
}
PRESET_NAMES = {"web": "own", "godot": "godot", "unity": "godot", "unreal": "unreal"}


def run(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        sys.exit(f"FAILED: {words}\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def result_of(*words):
    output = run(*words)
    lines = [line for line in output.splitlines() if line.startswith("RESULT ")]
    return json.loads(lines[0].split(" ", 1)[1]) if lines else sys.exit(f"FAILED: {words}\n{output}")


def in_three(file):
    return result_of("node", HERE / "three_reader.mjs", file, STEPS)


def in_autodesks_sdk(file):
    run(os.environ["SINEW_FBX2GLTF"], "--binary", "--anim-framerate", "bake30", "--input", file, "--output", "sdk.glb")
    return in_three("sdk.glb")


def in_blender(file):
    return result_of("blender", "--background", "--factory-startup", "--python", HERE / "blender_reader.py", "--",
                     Path(file).resolve(), STEPS)


def run_godot(project, until, *words):
    """Debian's server build hangs as it quits, so it is ended once the project has a file that matches `until`."""
    with subprocess.Popen(["godot3-server", "--path", project, *words], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as godot:
        deadline = time.monotonic() + 120
        while not any(project.glob(until)) and godot.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        godot.kill()
    require(any(project.glob(until)), f"Godot wrote no {until}")


def in_godot(file):
    project = Path(tempfile.mkdtemp(dir="."))
    # Godot 3 bakes 15 keys a second and then thins them, unless it is told otherwise.
    (project / "project.godot").write_text(
        '[importer_defaults]\nscene={"animation/fps": 30, "animation/optimizer/enabled": false}\n')
    shutil.copy(file, project / "model.glb")
    shutil.copy(HERE / "godot_reader.gd", project)
    run_godot(project, ".import/*.md5", "--editor")
    run_godot(project, "result.json", "--script", "godot_reader.gd", str(STEPS))
    return json.loads((project / "result.json").read_text())


def require(holds, what):
    if not holds:
        sys.exit(f"FAILED: {what}")


def places(clip, names):
    return np.array([[frame["joints"][name] for name in names] for frame in clip["frames"]])


class Character:
    """A sample with two clips: a walk, which loops and travels, and its first part, which does not loop."""

    def __init__(self, mesh):
        self.name, self.file = Path(mesh).stem, f"{Path(mesh).stem}.glb"
        run(SINEW, "animate", SAMPLES / mesh, "walk", "--fps", 30, "--keep-clip", "walk", "-o", self.file)
        run(SINEW, "animate", self.file, self.file, "--trim", "0:0.3", "--fps", 30, "--rename-clip", "1=step",
            "-o", self.file)
        self.truth = in_three(self.file)

    def finished(self, output, *flags):
        run(SINEW, "convert", self.file, *flags, "-o", output)
        return output

    def check(self, reader, played, names, root):
        """Posed joints and surface, the root's travel, and the loop."""
        worst = 0
        for name, wanted in self.truth["clips"].items():
            what = f"{self.name}'s {name} in {reader}"
            (clip,) = [clip for key, clip in played["clips"].items() if name in key]
            require(abs(clip["seconds"] - wanted["seconds"]) < 0.5 / 30 + 1e-4, f"{what} lasts {clip['seconds']} s")
            joints, truth = places(clip, names), places(wanted, JOINTS["own"] if self.name == "hero" else names)
            worst = max(worst, np.linalg.norm(joints - truth, axis=2).max())
            require(worst < JOINT, f"{what}: a joint is {worst:.4f} m off")
            for frame, true_frame in zip(clip["frames"], wanted["frames"]):
                off = np.abs(np.subtract(frame.get("box", true_frame["box"]), true_frame["box"])).max()
                require(off < SURFACE, f"{what}: the surface is {off:.4f} m off")
            require(clip.get("loops", name == "walk") == (name == "walk"), f"{what} is wrongly marked as to looping")
            if name == "walk":
                path = places(clip, [root])
                travel, stride = (path[-1] - path[0])[0], truth[-1, 0] - truth[0, 0]
                require(stride[2] > 0.1 and np.abs(travel - stride).max() < JOINT, f"{what}: the root goes {travel}")
                require(np.abs(path[..., 1]).max() < JOINT, f"{what}: the root leaves the floor")
                require(np.abs((joints - path)[-1] - (joints - path)[0]).max() < JOINT, f"{what} has a seam")
        require(not any(name.lower().endswith("_end") for name in played["rest"]["joints"]) or reader == "three-vrm",
                f"{self.name} has an end node in {reader}")
        print(f"{self.name} in {reader}: joints within {1000 * worst:.2f} mm")

    def check_preset(self, reader, play, preset, extension):
        played = play(self.finished(f"{self.name}_{preset}.{extension}", "--for", preset))
        is_human = self.name == "hero"
        names = JOINTS[PRESET_NAMES[preset]] if is_human else ["Hips", "Head", "LeftFrontFoot", "RightHindFoot"]
        self.check(f"{reader} (--for {preset})", played, names, "root" if is_human and preset == "unreal" else "Root")
        if is_human:
            ends = {"unreal": ("hand_l", "upperarm_l"), "web": ("LeftHand", "LeftArm")}
            arm = np.subtract(*(played["rest"]["joints"][name]
                                for name in ends.get(preset, ("LeftHand", "LeftUpperArm"))))
            droop = np.degrees(np.arctan2(-arm[1], arm[0]))
            require(abs(droop - (45 if preset == "unreal" else 0)) < 1, f"the arm rests {droop:.1f}° down in {reader}")


def with_a_tail(file):
    """Gives the hero's hips a chain of three joints, as a character with a tail has, and binds it again."""
    run(SINEW, "convert", file, "-o", "tailed.gltf")
    document = json.loads(Path("tailed.gltf").read_text())
    nodes = document["nodes"]
    parent = next(node for node in nodes if node.get("name") == "Hips")
    for name in "Tail", "Tail1", "Tail2", "Tail_End":
        parent.setdefault("children", []).append(len(nodes))
        parent = {"name": name, "translation": [0, -0.05, -0.2]}
        nodes.append(parent)
    Path("tailed.gltf").write_text(json.dumps(document))
    return "tailed.gltf"


def check_vrm():
    hero = Character("hero.glb")
    hero.file = with_a_tail(hero.file)
    played = in_three(hero.finished("hero.vrm", "--vrm-meta", "authors=Ada"))
    hero.check("three-vrm", played, JOINTS["own"], "Root")
    avatar = played["avatar"]
    meta, bones = avatar["meta"], {name: np.array(place) for name, place in avatar["bones"].items()}
    require(meta["metaVersion"] == "1" and meta["authors"] == ["Ada"] and not meta.get("allowRedistribution"), meta)
    require(len(bones) == 52, f"the map has {len(bones)} bones")
    for start, end, way in ("leftUpperArm", "leftHand", (1, 0, 0)), ("rightUpperLeg", "rightFoot", (0, -1, 0)):
        limb = bones[end] - bones[start]
        require(limb @ way > 0.9999 * np.linalg.norm(limb), f"{start} is not in a T-pose")
    require(bones["leftToes"][2] > bones["leftFoot"][2] and abs(played["rest"]["box"][0][1]) < 1e-3, "it stands amiss")
    require(avatar["springs"] == 3 and avatar["colliders"] > 0, f"it has {avatar['springs']} springs")
    require(avatar["atRest"] < 1e-3 < 0.02 < avatar["turning"], f"they swing {avatar['atRest']}, {avatar['turning']}")


def with_other_legs(name, stretch, height):
    """The bare hero, with all that lies below its hips stretched, rigged and finished at that height."""
    lines = [line.split() for line in (SAMPLES / "hero.obj").read_text().splitlines() if line[:2] in ("v ", "f ")]
    points = np.array([line[1:4] for line in lines if line[0] == "v"], float)
    points[:, 1] -= points[:, 1].min()
    points[:, 1] += (stretch - 1) * np.minimum(points[:, 1], 0.45 * points[:, 1].max())
    faces = [" ".join(word.split("/")[0] for word in line) for line in lines if line[0] == "f"]
    Path(f"{name}.obj").write_text("\n".join([f"v {x} {y} {z}" for x, y, z in points] + faces) + "\n")
    run(SINEW, "rig", f"{name}.obj", "--height", height, "--for", "web", "-o", f"{name}.glb")
    return f"{name}.glb"


def check_sharing():
    """One file of clips keeps the feet of a taller and of a shorter character on the floor."""
    run(SINEW, "animate", SAMPLES / "hero.glb", "idle", "walk", "--keep-clip", "idle", "--keep-clip", "walk",
        "--for", "web", "--clips-only", "-o", "clips.glb")
    for name, stretch, height in ("tall", 1.25, 2.2), ("short", 0.7, 1.2):
        file = with_other_legs(name, stretch, height)

        def worst_gap(*more):
            clips = result_of("node", HERE / "three_reader.mjs", file, 12, "clips.glb", *more)["clips"]
            require(len(clips) == 2, f"clips.glb has {list(clips)}")
            return max(abs(frame["box"][0][1]) for clip in clips.values() for frame in clip["frames"]) / height

        gap, unscaled = worst_gap(), worst_gap("unscaled")
        print(f"{name}: the soles are within {gap:.1%} of the height of the floor, and {unscaled:.1%} unscaled")
        require(gap < FLOOR < unscaled, f"the {name} one leaves the floor")


def with_eye_joints(file):
    """Gives the hero's head two eye joints, which turn 20 degrees to its left and 10 down in its first clip."""
    run(SINEW, "convert", file, "-o", "eyed.gltf")
    document = json.loads(Path("eyed.gltf").read_text())
    nodes, clip = document["nodes"], document["animations"][0]
    head = next(node for node in nodes if node.get("name") == "Head")
    yaw, pitch = np.radians(10), np.radians(5)  # Half angles.
    turn = [np.cos(yaw) * np.sin(pitch), np.sin(yaw) * np.cos(pitch), -np.sin(yaw) * np.sin(pitch),
            np.cos(yaw) * np.cos(pitch)]
    Path("eyes.bin").write_bytes(np.array([0, 0.25, 0, 0, 0, 1, *turn], "<f4").tobytes())
    document["buffers"].append({"uri": "eyes.bin", "byteLength": 40})
    document["bufferViews"].append({"buffer": len(document["buffers"]) - 1, "byteLength": 40})
    keys = {"bufferView": len(document["bufferViews"]) - 1, "componentType": 5126, "count": 2}
    clip["samplers"].append({"input": len(document["accessors"]), "output": len(document["accessors"]) + 1})
    document["accessors"] += [keys | {"type": "SCALAR", "min": [0], "max": [0.25]},
                              keys | {"type": "VEC4", "byteOffset": 8}]
    for name, side in ("LeftEye", 1), ("RightEye", -1):
        head["children"].append(len(nodes))
        clip["channels"].append({"sampler": len(clip["samplers"]) - 1,
                                 "target": {"node": len(nodes), "path": "rotation"}})
        nodes.append({"name": name, "translation": [0.05 * side, 0.1, 0.08]})
    document["skins"].append({"joints": [nodes.index(head), len(nodes) - 2, len(nodes) - 1]})
    Path("eyed.gltf").write_text(json.dumps(document))
    return "eyed.gltf"


def vrma_in_three(avatar, motion, *times):
    return result_of("node", HERE / "three_face_reader.mjs", avatar, motion, *times)


def check_expressions_and_gaze(version, shut):
    """three-vrm plays our VRMA on our avatar as its source had it, and as Sinew bakes it into that avatar."""
    for name, source in ("shapes", SAMPLES / "hero.glb"), ("joints", "eyed.gltf"):
        what, avatar = f"a VRM {version} avatar that looks by {name}", f"{name}{version}.vrm"
        run(SINEW, "convert", source, "--vrm-version", version, "-o", avatar)
        run(SINEW, "animate", avatar, "wave.vrma", "-o", "baked.vrm")
        played = vrma_in_three(avatar, "wave.vrma", 0.5, shut)
        baked = vrma_in_three("baked.vrm", "-", 0.5, shut)
        require(played["version"] == version and {"blink", "happy", "aa"} <= set(played["expressions"]), what)
        gaze = {"lookLeft": 20 / 30, "lookDown": 10 / 30} if name == "shapes" else {}
        for blink, ours, theirs in zip((0, 1), baked["frames"], played["frames"]):
            wanted = {"Smile": 1, "Blink": blink} | gaze
            for shape, weight in theirs["shapes"].items():
                require(max(abs(weight - wanted.get(shape, 0)), abs(weight - ours["shapes"][shape])) < 0.02,
                        f"{what}: {shape} is {weight:.2f} in three-vrm, and {ours['shapes'][shape]:.2f} as baked")
            require(len(theirs["eyes"]) == (2 if name == "joints" else 0), f"{what} has the eyes {theirs['eyes']}")
            for eye, turn in theirs["eyes"].items():
                angle = 2 * np.degrees(np.arccos(abs(turn[3])))
                apart = 2 * np.degrees(np.arccos(min(1, abs(np.dot(turn, ours["eyes"][eye])))))
                require(abs(angle - 22.3) < 0.5 and apart < 0.5, f"{what}: {eye} turns {angle:.1f}°, {apart:.1f}° off")
            off = max(np.linalg.norm(np.subtract(at, ours["bones"][bone])) for bone, at in theirs["bones"].items())
            require(off < 0.03, f"{what}: a bone is {off:.3f} m from where Sinew bakes it")
        print(f"{what}: expressions and gaze agree in three-vrm, and bones within {1000 * off:.1f} mm")


def check_faces():
    run(SINEW, "convert", SAMPLES / "hero.glb", "--keep-clip", "Wave", "-o", "wave.glb")
    shut = 0.6 * in_three("wave.glb")["clips"]["Wave"]["seconds"] + 0.08  # When the sample has its eyes shut.
    run(SINEW, "convert", with_eye_joints("wave.glb"), "-o", "wave.vrma")
    for version in "1", "0":
        check_expressions_and_gaze(version, shut)


def check_reader(reader):
    if check := {"sharing": check_sharing, "vrm": check_vrm, "faces": check_faces}.get(reader):
        return check()
    play, outputs = {
        "three": (in_three, [("web", "glb")]),
        "autodesk": (in_autodesks_sdk, [("unity", "fbx"), ("unreal", "fbx")]),
        "godot": (in_godot, [("godot", "glb")]),
        "blender": (in_blender, [("godot", "glb"), ("unreal", "fbx")]),
    }[reader]
    slow = reader in ("godot", "blender")
    for character in map(Character, ["hero.obj", "fox.obj"] if slow else ["hero.glb"]):
        for preset, extension in outputs:
            character.check_preset(reader, play, preset, extension)


SINEW, SAMPLES = (Path(word).resolve() for word in sys.argv[1:3])
for variable in ["SINEW_THREE"] + ["SINEW_FBX2GLTF"] * ("autodesk" in sys.argv[3:]):
    if variable not in os.environ:
        print(f"skipped: {variable} is not set; scripts/test and scripts/engines install that reader and set it")
        sys.exit(77)
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ.update(XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch, XDG_CACHE_HOME=scratch)
    for each in sys.argv[3:]:
        check_reader(each)
