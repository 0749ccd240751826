// Plays a .glb or a .vrm in three.js, and prints what compare.py asks of every reader. Usage: FILE STEPS
// [CLIPS [unscaled]]. With CLIPS it plays that file's clips instead, as docs/sharing-clips.md does.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const from = (path) => import(pathToFileURL(`${process.env.SINEW_THREE}/node_modules/${path}`));
const THREE = await from("three/build/three.module.js");
const { GLTFLoader } = await from("three/examples/jsm/loaders/GLTFLoader.js");
const { MeshoptDecoder } = await from("three/examples/jsm/libs/meshopt_decoder.module.js");
const { VRMLoaderPlugin } = await from("@pixiv/three-vrm/lib/three-vrm.module.js");

const [file, steps, clipFile, unscaled] = process.argv.slice(2);
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
if (file.endsWith(".vrm")) {
    loader.register((parser) => new VRMLoaderPlugin(parser));
}
const load = (path) => loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const gltf = await load(file);
if (clipFile) {
    const library = await load(clipFile);
    const hips = (model) => model.scene.getObjectByName("Hips").position.y;
    const scale = unscaled ? 1 : hips(gltf) / hips(library);
    gltf.animations = library.animations;
    for (const track of library.animations.flatMap((clip) => clip.tracks)) {
        if (track.name.endsWith(".position")) {
            track.values = track.values.map((value) => value * scale);
        }
    }
}
const place = (node) => node.getWorldPosition(new THREE.Vector3());

function snapshot() {
    gltf.scene.updateMatrixWorld(true);
    const joints = {};
    gltf.scene.traverse((node) => (joints[node.name] = place(node).toArray()));
    const box = new THREE.Box3().setFromObject(gltf.scene, true);
    return { joints, box: [box.min.toArray(), box.max.toArray()] };
}

/** The avatar's bones at rest, and how far its springs' tips swing at rest and after a bow. */
function avatar(vrm) {
    const bones = {};
    for (const [name, { node }] of Object.entries(vrm.humanoid.humanBones)) {
        bones[name] = place(node).toArray();
    }
    const springs = [...(vrm.springBoneManager?.joints ?? [])];
    const swing = (frames) => {
        vrm.humanoid.update();
        const posed = springs.map((joint) => place(joint.child));
        for (let frame = 0; frame < frames; ++frame) {
            vrm.update(1 / 60);
        }
        return Math.max(0, ...springs.map((joint, i) => place(joint.child).distanceTo(posed[i])));
    };
    const atRest = swing(60);
    vrm.humanoid.getNormalizedBoneNode("hips").rotation.y = 0.5;
    const turning = swing(1);
    vrm.humanoid.resetNormalizedPose();
    vrm.humanoid.update();
    vrm.springBoneManager?.reset();
    const colliders = vrm.springBoneManager?.colliders.length ?? 0;
    return { meta: vrm.meta, bones, springs: springs.length, colliders, atRest, turning };
}

const result = { rest: snapshot(), clips: {} };
for (const clip of gltf.animations) {
    const mixer = new THREE.AnimationMixer(gltf.scene);
    const frames = [];
    for (let step = 0; step <= steps; ++step) {
        const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce).reset().play();
        action.clampWhenFinished = true;
        mixer.setTime((clip.duration * step) / steps);
        frames.push(snapshot());
    }
    mixer.stopAllAction();
    result.clips[clip.name] = { seconds: clip.duration, frames };
}
if (gltf.userData.vrm) {
    result.avatar = avatar(gltf.userData.vrm);
}
console.log("RESULT " + JSON.stringify(result));
