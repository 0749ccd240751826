// Plays a .vrma on a .vrm in three-vrm, and prints what the face and the body then do. Usage: AVATAR MOTION TIME...
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const from = (path) => import(pathToFileURL(`${process.env.SINEW_THREE}/node_modules/${path}`));
const THREE = await from("three/build/three.module.js");
const { GLTFLoader } = await from("three/examples/jsm/loaders/GLTFLoader.js");
const { VRMLoaderPlugin, VRMUtils } = await from("@pixiv/three-vrm/lib/three-vrm.module.js");
const { VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy, createVRMAnimationClip } = await from(
    "@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js",
);

const [avatar, motion, ...times] = process.argv.slice(2);
const loader = new GLTFLoader();
loader.register((parser) => new VRMLoaderPlugin(parser)).register((parser) => new VRMAnimationLoaderPlugin(parser));
const open = (file) => loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
const gltf = await open(avatar);
const vrm = gltf.userData.vrm;
VRMUtils.rotateVRM0(vrm);
if (vrm.lookAt) {
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: "gaze" }));
}

// Without a .vrma, the avatar's own last clip plays as any glTF's does.
const plain = !motion.endsWith(".vrma");
const clip = plain ? gltf.animations.at(-1) : createVRMAnimationClip((await open(motion)).userData.vrmAnimations[0], vrm);
const mixer = new THREE.AnimationMixer(vrm.scene);
mixer.clipAction(clip).play();

const frames = times.map((time) => {
    mixer.setTime(Number(time));
    if (!plain) {
        vrm.update(0);
    }
    vrm.scene.updateMatrixWorld(true);
    const frame = { shapes: {}, bones: {}, eyes: {} };
    vrm.scene.traverse((node) => {
        for (const [name, index] of Object.entries(node.morphTargetDictionary ?? {})) {
            frame.shapes[name] = node.morphTargetInfluences[index];
        }
    });
    for (const [name, { node }] of Object.entries(vrm.humanoid.humanBones)) {
        frame.bones[name] = node.getWorldPosition(new THREE.Vector3()).toArray();
        if (name.endsWith("Eye")) {
            frame.eyes[name] = node.quaternion.toArray();
        }
    }
    return frame;
});
const expressions = Object.keys(vrm.expressionManager.expressionMap);
const springs = vrm.springBoneManager?.joints.size ?? 0;
console.log("RESULT " + JSON.stringify({ version: vrm.meta.metaVersion, expressions, springs, frames }));
