/** Whole analysis on one thread: beside the same steps in Python, and beside decoding alone. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { environment, referencePython } from "../../tools/setup/conda.ts";
import type { Result } from "../../wasm/src/types.ts";
import {
  data,
  needsData,
  program,
  repository,
  runOk,
  sampleClip,
  scratch,
} from "../support/index.ts";
import {
  type Footage,
  SAMPLE_SECONDS,
  type Sighting,
  countSurprises,
  describe,
  footage,
} from "./support/footage.ts";
import { type Cost, measure, race, report } from "./support/row.ts";

const WEBCAM: Footage = { width: 640, height: 480, fps: 30, seconds: 24 };
const HIGH_SPEED: Footage = { width: 640, height: 480, fps: 200, seconds: 12 };
const FULL_HD: Footage = { width: 1920, height: 1080, fps: 30, seconds: 6 };
/** As often as our own tracker looks at a head that moves. */
const RARE_LANDMARKS_MS = 327;

const peers = join(repository, "tests", "bench", "peers");
const python = join(environment("pipeline"), "bin", "python");

const analyse = (clip: string) => measure(program, ["analyze", clip, "--json", "--threads", 1]);
const printedBy = <Printed>({ stdout }: Cost) => JSON.parse(stdout) as Printed;

function besidePython(wanted: Footage, model: string, landmarksEveryMs: number): void {
  const clip = footage(wanted);
  // The peer's own clock leaves out its start, which has a row of its own. Ours is counted.
  const inPython = () => {
    const cost = measure(python, [join(peers, "pipeline.py"), model, clip, landmarksEveryMs]);
    return { ...cost, ms: printedBy<{ ms: number }>(cost).ms };
  };
  const [ours, theirs] = race([() => analyse(clip), inPython], ({ ms }) => ms, 2);
  const [[found, wrong], [peerFound, peerWrong]] = [ours, theirs].map((cost) => {
    const { events } = printedBy<{ events: Sighting[] }>(cost);
    return [countSurprises(events), events.length - countSurprises(events)];
  });
  const frames = wanted.fps * wanted.seconds;
  report({
    work: `Whole analysis, a frame of ${describe(wanted)}`,
    peer: `The same steps in Python${landmarksEveryMs ? ", with 3 landmark fits a second" : ""}`,
    ms: ours.ms / frames,
    peerMs: theirs.ms / frames,
    goal: landmarksEveryMs ? undefined : 5,
    mb: ours.mb,
    peerMb: theirs.mb,
    answers: `${found} / ${peerFound} of ${wanted.seconds / SAMPLE_SECONDS} events; ${wrong} / ${peerWrong} false`,
    asGood: found >= peerFound && wrong <= peerWrong,
  });
}

function besideDecoding(wanted: Footage, mostTimes: number): void {
  const clip = footage(wanted);
  const options = ["-v", "error", "-progress", "-", "-threads", 1, "-i", clip, "-f", "null", "-"];
  const [ours, theirs] = race(
    [() => analyse(clip), () => measure("ffmpeg", options)],
    ({ ms }) => ms,
  );
  const frames = printedBy<Result>(ours).framesWithFace;
  const decoded = Number(theirs.stdout.match(/(?<=^frame=)\d+/gm)?.at(-1));
  const megabits = (8e-6 * statSync(clip).size) / wanted.seconds;
  report({
    work: `Whole analysis, a frame of ${describe(wanted)}${wanted.source ? ", real" : ""}`,
    peer: `Decoding alone, ${megabits.toPrecision(2)} Mb/s`,
    ms: ours.ms / frames,
    peerMs: theirs.ms / decoded,
    goal: 1 / mostTimes,
    mb: ours.mb,
    peerMb: theirs.mb,
    answers: `${frames} / ${decoded} frames`,
    asGood: frames === decoded,
  });
}

function fromStart(): void {
  const inPython = () => measure(python, [join(peers, "first_landmarks.py"), sampleClip]);
  const [ours, theirs] = race([() => analyse(sampleClip), inPython], ({ wallMs }) => wallMs);
  const found = countSurprises(printedBy<Result>(ours).events);
  report({
    work: "Start to first result, by the clock",
    peer: "MediaPipe in Python",
    ms: ours.wallMs,
    peerMs: theirs.wallMs,
    goal: 2,
    mb: ours.mb,
    peerMb: theirs.mb,
    answers: `${found} event in all 90 frames / landmarks of one frame`,
    asGood: found === 1,
  });
}

const model = scratch();
runOk(referencePython(), [join(peers, "export_model.py"), "models/default.gguf", model]);
for (const wanted of [WEBCAM, HIGH_SPEED, FULL_HD]) besidePython(wanted, model, 0);
besidePython(WEBCAM, model, RARE_LANDMARKS_MS);
besideDecoding(FULL_HD, 2);
besideDecoding(HIGH_SPEED, 4);
if (needsData.skip) {
  console.error(`skipped: ${needsData.skip}`);
} else {
  const source = data("clips", "frown-turn-surprise.mp4");
  besideDecoding({ ...FULL_HD, source }, 2);
  besideDecoding({ ...HIGH_SPEED, seconds: 6, source }, 4);
}
fromStart();
