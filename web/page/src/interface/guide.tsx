// A small picture of where a joint belongs, and a sentence about it.
import { isFinger } from "../work/mending.ts";
import { inWords } from "../work/names.ts";

/** A joint's name, its place in a square of 100, and the radius of the flesh there. */
type Point = [name: string, x: number, y: number, radius: number];
type Figure = Point[][];

const mirrored = (line: Point[]): Point[] =>
  line.map(([name, x, y, radius]) => [name.replace("Left", "Right"), 100 - x, y, radius]);
const withTwins = (...lines: Point[][]) => [...lines, ...lines.map(mirrored)];

const person: Figure = [
  [
    ["Hips", 50, 51, 8],
    ["Spine", 50, 42, 7],
    ["Spine1", 50, 36, 7.5],
    ["Spine2", 50, 30, 8.5],
  ],
  [
    ["", 50, 26, 3],
    ["Neck", 50, 22, 2.6],
    ["Head", 50, 16, 3],
    ["Jaw", 50, 13.5, 4.5],
    ["", 50, 10, 6],
    ["Head_End", 50, 4, 0],
  ],
  ...withTwins(
    [
      ["LeftShoulder", 53, 25, 3],
      ["LeftArm", 60, 26, 3.6],
      ["LeftForeArm", 70, 36, 2.8],
      ["LeftHand", 79, 45, 2],
      ["LeftHand_End", 84, 50, 2.4],
    ],
    [
      ["LeftUpLeg", 55, 54, 4.8],
      ["LeftLeg", 56, 73, 3.4],
      ["LeftFoot", 57, 91, 2.2],
      ["LeftToeBase", 60, 95, 2.2],
    ],
  ),
];

/** From the side. */
const beast: Figure = [
  [
    ["Hips", 31, 47, 10],
    ["Spine", 41, 48, 9],
    ["Spine1", 51, 48, 9.5],
    ["Spine2", 60, 48, 11],
    ["Neck", 68, 42, 7],
    ["Head", 78, 31, 7],
    ["Jaw", 82, 35, 4],
    ["Head_End", 94, 35, 2.5],
  ],
  [
    ["Tail", 22, 42, 3],
    ["Tail1", 13, 38, 3],
    ["Tail_End", 5, 29, 2],
  ],
  [
    ["Ear", 77, 25, 2.5],
    ["Ear_End", 75, 17, 1],
  ],
  [
    ["FrontUpLeg", 63, 52, 6],
    ["FrontLeg", 60, 64, 3.8],
    ["FrontFoot", 62, 78, 2.5],
    ["FrontToeBase", 63, 86, 2.5],
    ["", 67, 87, 2],
  ],
  [
    ["UpLeg", 30, 51, 8],
    ["Leg", 35, 64, 4.5],
    ["Foot", 27, 75, 2.6],
    ["ToeBase", 29, 86, 2.5],
    ["", 33, 87, 2],
  ],
];

/** From above, as the next two are. */
const bird: Figure = [
  [
    ["Head_End", 50, 17, 1],
    ["Head", 50, 28, 5],
    ["Neck", 50, 37, 4],
    ["Spine", 50, 47, 8],
    ["Hips", 50, 60, 7],
    ["Tail", 50, 69, 4],
    ["Tail_End", 50, 82, 6],
  ],
  ...withTwins([
    ["LeftWing1", 57, 44, 6],
    ["LeftWing2", 69, 47, 7],
    ["LeftWing3", 81, 42, 5.5],
    ["LeftWing_End", 96, 50, 1.5],
  ]),
];

const insect: Figure = [
  [
    ["Head_End", 50, 12, 2],
    ["Head", 50, 22, 7],
    ["Neck", 50, 32, 3],
    ["Spine", 50, 42, 7],
    ["Hips", 50, 54, 5],
    ["Tail", 50, 62, 4],
    ["", 50, 75, 11],
    ["Tail_End", 50, 90, 2],
  ],
  ...withTwins(
    [
      ["LeftFrontUpLeg", 56, 37, 2],
      ["LeftFrontLeg", 68, 29, 2],
      ["LeftFrontFoot", 76, 19, 1.5],
      ["LeftFrontToeBase", 79, 11, 1],
    ],
    [
      ["LeftLeg2_1", 57, 45, 2],
      ["LeftLeg2_2", 72, 43, 2],
      ["LeftLeg2_3", 84, 48, 1.5],
      ["LeftLeg2_4", 93, 53, 1],
    ],
    [
      ["LeftUpLeg", 55, 53, 2],
      ["LeftLeg", 69, 60, 2],
      ["LeftFoot", 78, 74, 1.5],
      ["LeftToeBase", 82, 86, 1],
    ],
  ),
];

const fish: Figure = [
  [
    ["Head_End", 50, 8, 3],
    ["Head", 50, 21, 8],
    ["Spine", 50, 31, 10],
    ["Hips", 50, 42, 10],
    ["Tail", 50, 55, 8],
    ["Tail1", 50, 70, 5],
    ["", 50, 83, 2],
    ["Tail_End", 50, 93, 4],
  ],
  ...withTwins([
    ["LeftFin1", 59, 31, 4],
    ["LeftFin2", 68, 38, 3.5],
    ["LeftFin_End", 75, 47, 1],
  ]),
];

/** The first pattern that matches gives the joint's everyday name, where it has one, and where it belongs. */
const advice: [pattern: RegExp, name: string | undefined, where: string][] = [
  [/_End$/, undefined, "At the very tip of the part."],
  [/Thumb|Index|Middle|Ring|Pinky/, undefined, "In the middle of the finger, at the knuckle where it bends."],
  [/^Hips/, undefined, "In the middle of the pelvis, a little above where the legs begin."],
  [/^Spine/, undefined, "Inside the trunk, spaced evenly between the hips and the neck."],
  [/^Neck/, undefined, "In the middle of the neck. The first one lies where it leaves the shoulders."],
  [/^Head/, undefined, "Where the skull meets the neck, about level with the ears."],
  [/^Jaw/, undefined, "At the hinge of the jaw, below and in front of the ears."],
  [/Eye$/, undefined, "At the centre of the eyeball."],
  [/Shoulder$/, "CollarBone", "At the inner end of the collar bone, beside the base of the neck."],
  [/ForeArm$/, "Elbow", "In the middle of the elbow."],
  [/Arm$/, "Shoulder", "In the ball of the shoulder, straight above the armpit."],
  [/Hand$/, "Wrist", "In the middle of the wrist, where the palm begins."],
  [/(?<=Front)UpLeg$/, "Shoulder", "Inside the body, where the foreleg swings from."],
  [/(?<=Front)Leg$/, "Elbow", "In the middle of the foreleg, at its first bend."],
  [/(?<=Front)Foot$/, "Wrist", "In the middle of the foreleg, at its second bend."],
  [/UpLeg$/, "Hip", "Inside the body, where the leg swings from. On a person that is just above the crotch."],
  [/Leg$/, "Knee", "In the middle of the knee."],
  [/Foot$/, "Ankle", "In the middle of the ankle. On an animal that is the hock, well above the ground."],
  [/ToeBase$/, "Toes", "At the ball of the foot, where the toes bend."],
  [/Wing/, undefined, "Along the front edge of the wing, where it folds. The first one lies at the body."],
  [/./, undefined, "In the middle of the flesh, where it should bend. The first one lies at the body."],
];

const adviceFor = (joint: string) => advice.find(([pattern]) => pattern.test(joint));

export function jointInWords(joint: string): string {
  const [pattern, name] = adviceFor(joint) ?? [];
  return inWords((pattern && name ? joint.replace(pattern, name) : joint).replace(/_End$/, "Tip"));
}

/** The joint's point in the figure that is most like this body and has one. */
function locate(joint: string, template: string): { figure: Figure; point?: Point } {
  const likest: Partial<Record<string, Figure>> = { humanoid: person, bird, arthropod: insect, fish, snake: fish };
  const first = likest[template] ?? beast;
  const name = (isFinger(joint) ? joint.replace(/Hand.*/, "Hand_End") : joint)
    .replace("Hind", "")
    .replace(/Leg\d+_/, "Leg2_");
  const spellings = [
    name,
    name.replace(/\d+(_End)/, "$1"),
    name.replace(/_End$/, ""),
    ...["2", "1", ""].map((last) => name.replace(/\d+$/, last)),
  ];
  for (const figure of [first, beast, person, bird, insect, fish]) {
    for (const spelling of spellings) {
      const point = figure
        .flat()
        .find(([each]) => each !== "" && (each === spelling || each === spelling.replace(/^(Left|Right)/, "")));
      if (point) {
        return { figure, point };
      }
    }
  }
  return { figure: first };
}

/** Flesh is drawn as a row of discs between each two points. */
function flesh(line: Point[]) {
  const discs = 10;
  return line.slice(1).flatMap((to, i) => {
    const from = line[i] ?? to;
    return Array.from({ length: discs + 1 }, (_, k) => {
      const mix = (member: 1 | 2 | 3) => from[member] + ((to[member] - from[member]) * k) / discs;
      return <circle cx={mix(1)} cy={mix(2)} r={mix(3)} />;
    });
  });
}

export function Guide({ joint, template }: { joint?: string; template: string }) {
  const { figure, point } = locate(joint ?? "", template);
  return (
    <div class="guide">
      <svg viewBox="0 0 100 100" role="img" aria-label={joint ? `Where this joint belongs` : "A skeleton of this kind"}>
        <g class="flesh">{figure.map(flesh)}</g>
        {figure.map((line) => (
          <polyline points={line.map(([, x, y]) => `${x},${y}`).join(" ")} />
        ))}
        {figure.flat().map(([name, x, y]) => name && <circle class="dot" cx={x} cy={y} r={1.2} />)}
        {point && <circle class="here" cx={point[1]} cy={point[2]} r={3.4} />}
      </svg>
      <div aria-live="polite">
        <b>{joint ? jointInWords(joint) : "Drag a joint to move it"}</b>
        <p class="hint">
          {joint
            ? adviceFor(joint)?.[2]
            : "Or reach it with Tab, and use the arrow keys. Check from the front and from the side."}
        </p>
      </div>
    </div>
  );
}
