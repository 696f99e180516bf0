/** The npm package in Chromium, beside face-api.js and Human. */
import { join } from "node:path";
import { buildSync } from "esbuild";
import { browserPeers } from "../../tools/setup/consumers.ts";
import type { Result } from "../../wasm/src/types.ts";
import { ffmpeg, repository, scratch } from "../support/index.ts";
import type { Library } from "./peers/chromium.ts";
import type { Reading, Settings } from "./peers/chromium_video.ts";
import { type BrowserCost, type Contender, inChromium, ours } from "./support/chromium.ts";
import {
  type Footage,
  SAMPLE_SECONDS,
  countSurprises,
  describe,
  footage,
} from "./support/footage.ts";
import { report } from "./support/row.ts";

const WEBCAM: Footage = { width: 640, height: 480, fps: 30, seconds: 12 };
const HIGH_SPEED: Footage = { width: 640, height: 480, fps: 200, seconds: 6 };
/** As often as our own tracker looks at a head that moves. */
const RARE_DETECTION_MS = 327;
const START_ROUNDS = 3;

function peer(name: "video" | "start", settings: Settings | Library): Contender {
  const { outputFiles } = buildSync({
    entryPoints: [join(repository, "tests", "bench", "peers", `chromium_${name}.ts`)],
    ...{ bundle: true, format: "esm", minify: true, write: false, external: ["/peers/*"] },
  });
  return { script: outputFiles![0].text, settings, folders: { peers: browserPeers() } };
}

async function besidePeers(wanted: Footage, peers: Settings[]): Promise<BrowserCost<Result>> {
  const clip = footage(wanted);
  const own = await inChromium(clip);
  const { frames, framesWithFace, events } = own.result;
  const found = countSurprises(events);
  for (const settings of peers) {
    const theirs = await inChromium<Reading>(clip, peer("video", settings));
    const peerFound = theirs.result.changes.filter(({ label }) => /^surprise/.test(`${label}`));
    const repeats = wanted.seconds / SAMPLE_SECONDS;
    report({
      work: `Whole analysis in Chromium, a frame of ${describe(wanted)}`,
      peer: `${settings.library}${settings.detectEveryMs ? ", with 3 detections a second" : ""}`,
      ms: own.ms / frames,
      peerMs: theirs.ms / theirs.result.frames,
      goal: 3,
      mb: own.mb,
      peerMb: theirs.mb,
      answers:
        `a face in ${framesWithFace} / ${theirs.result.framesWithFace} frames; ` +
        `${found} / ${peerFound.length} of ${repeats} surprises`,
      asGood: framesWithFace >= theirs.result.framesWithFace && found === repeats,
    });
  }
  return own;
}

async function besidePlaying(): Promise<void> {
  const settings: Settings = { library: "face-api.js", detectEveryMs: RARE_DETECTION_MS };
  const { wallMs, mb, result } = await besidePeers(HIGH_SPEED, [settings]);
  const frames = HIGH_SPEED.fps * HIGH_SPEED.seconds;
  report({
    work: `Whole analysis in Chromium, ${HIGH_SPEED.seconds} s of ${describe(HIGH_SPEED)}, by the clock`,
    peer: "Playing it",
    ms: wallMs,
    peerMs: 1000 * HIGH_SPEED.seconds,
    goal: 1,
    mb,
    answers: `${result.frames} / ${frames} frames`,
    asGood: result.frames === frames,
  });
}

async function fromStart(): Promise<void> {
  const pair = scratch();
  const onsetAndApex = ["-vf", "select='eq(n,39)+eq(n,45)'", "-fps_mode", "passthrough"];
  ffmpeg(["-i", footage(WEBCAM), ...onsetAndApex, "-q:v", 2, join(pair, "%d.jpg")]);
  const totalMs = ({ startWallMs, wallMs }: BrowserCost<unknown>) => startWallMs + wallMs;
  const rounds = [];
  for (let round = 0; round < START_ROUNDS; round++) {
    const own = await inChromium(pair, ours({ single: true }));
    rounds.push({ own, theirs: await inChromium<string>(pair, peer("start", "face-api.js")) });
  }
  const [{ own, theirs }] = rounds;
  const label = own.result.events[0]?.label;
  report({
    work: "Start to first result in Chromium, by the clock",
    peer: "face-api.js",
    ms: Math.min(...rounds.map((round) => totalMs(round.own))),
    peerMs: Math.min(...rounds.map((round) => totalMs(round.theirs))),
    goal: 2,
    mb: own.mb,
    peerMb: theirs.mb,
    answers: `${label} from onset and apex / ${theirs.result} from the apex`,
    asGood: label === "surprise",
  });
}

await besidePeers(WEBCAM, [
  { library: "Human", detectEveryMs: RARE_DETECTION_MS },
  { library: "face-api.js", detectEveryMs: 0 },
  { library: "face-api.js", detectEveryMs: RARE_DETECTION_MS },
]);
await besidePlaying();
await fromStart();
