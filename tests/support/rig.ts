/** A small made-up face rig in the files of ICT-FaceKit. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./index.ts";

type Point = [x: number, y: number];

function ring(count: number, [x, y]: Point, [across, up]: Point): Point[] {
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return [x - across * Math.cos(angle), y + up * Math.sin(angle)];
  });
}

function line(count: number, [x, y]: Point, [right, up]: Point): Point[] {
  return Array.from({ length: count }, (_, i) => [x + i * right, y + i * up]);
}

/** In centimetres, rightward and upward. */
const LANDMARKS = [
  ...ring(32, [0, 0], [7.4, -11]).slice(0, 17),
  ...line(10, [-5.4, 2.7], [1.2, 0]),
  ...line(4, [0, 0], [0, -1]),
  ...line(5, [-1.2, -4.6], [0.6, 0]),
  ...ring(6, [-3.2, 0], [1.4, 0.5]),
  ...ring(6, [3.2, 0], [1.4, 0.5]),
  ...ring(12, [0, -6.8], [2.5, 1]),
  ...ring(8, [0, -6.8], [2, 0.01]),
];
const SKIN = line(27, [-7.5, -12], [0, 0.75]).flatMap((start) => line(21, start, [0.75, 0]));

/** Where a shape moves the skin, and how far. The others do not move it. */
const MOVES: Record<string, [centre: Point, shift: Point]> = {
  browDown_L: [
    [3, 2.7],
    [-0.3, -0.5],
  ],
  browInnerUp_L: [
    [1.5, 2.7],
    [0, 0.6],
  ],
  browOuterUp_L: [
    [4, 2.7],
    [0, 0.8],
  ],
  mouthSmile_L: [
    [3, -6.5],
    [0.8, 0.9],
  ],
};
const STILL = `generic_neutral_mesh cheekPuff_L cheekRaiser_L cheekSquint_L eyeSquint_L eyeWide_L
  mouthDimple_L mouthFrown_L mouthLowerDown_L mouthPress_L mouthStretch_L mouthUpperUp_L noseSneer_L
  jawLeft jawOpen mouthClose mouthFunnel mouthLeft mouthPucker mouthRollLower mouthRollUpper
  mouthShrugLower mouthShrugUpper`.split(/\s+/);

/** Returns the rig's folder. */
export function writeRig(): string {
  const folder = scratch();
  for (const name of [...STILL, ...Object.keys(MOVES)]) {
    const [centre, shift] = MOVES[name] ?? [
      [0, 0],
      [0, 0],
    ];
    const vertices = [...LANDMARKS, ...SKIN].map(([x, y]) => {
      const share = Math.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / 5);
      return `v ${x + share * shift[0]} ${y + share * shift[1]} ${11 - (x * x) / 8}\n`;
    });
    writeFileSync(join(folder, `${name}.obj`), vertices.join(""));
  }
  const indices = { idx_to_landmark_verts: [...LANDMARKS.keys()] };
  writeFileSync(join(folder, "vertex_indices.json"), JSON.stringify(indices));
  return folder;
}
