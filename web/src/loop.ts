/** The chosen event in slow motion, forth and back: plain beside magnified. */
import type { Evidence, Flow, Pixels } from "microexpr";
import { byId, showPlaying } from "./dom.ts";

/** From the onset to the apex and back. */
const PERIOD_MS = 2600;
/** A pane's pixels for each of the crop's. */
const SCALE = 4;
/** In pixels of the crop. */
const [ARROW_SPACING, LONGEST_ARROW] = [7, 8];
/** Shorter arrows than this share of the longest would be clutter. */
const LEAST_ARROW_SHARE = 0.2;

const canvases = new WeakMap<Pixels, OffscreenCanvas>();

/** Each is made when it is first shown: a whole film's at once would hold the page. */
function canvasOf(pixels: Pixels): OffscreenCanvas {
  if (!canvases.has(pixels)) {
    const canvas = new OffscreenCanvas(pixels.width, pixels.height);
    canvas.getContext("2d")!.putImageData(new ImageData(pixels.data, pixels.width), 0, 0);
    canvases.set(pixels, canvas);
  }
  return canvases.get(pixels)!;
}

/** A veil that is dark where the network's weight is least, and glows where it is most. */
function veilOf({ side, weights }: Evidence["attention"]): Pixels {
  const [least, most] = [Math.min(...weights), Math.max(...weights)];
  const data = new Uint8ClampedArray(4 * weights.length);
  weights.forEach((weight, cell) => {
    const share = most > least ? (weight - least) / (most - least) : 0.5;
    data.set([20 + 235 * share, 15 + 175 * share, 70 - 30 * share, 190 - 70 * share], 4 * cell);
  });
  return { data, width: side, height: side };
}

type Arrow = Record<"x" | "y" | "dx" | "dy", number>;

function arrowsOf({ width, height, u, v }: Flow): Arrow[] {
  const arrows: Arrow[] = [];
  for (let y = ARROW_SPACING >> 1; y < height; y += ARROW_SPACING) {
    for (let x = ARROW_SPACING >> 1; x < width; x += ARROW_SPACING) {
      arrows.push({ x: x + 0.5, y: y + 0.5, dx: u[y * width + x], dy: v[y * width + x] });
    }
  }
  const longest = Math.max(...arrows.map(({ dx, dy }) => Math.hypot(dx, dy)));
  const gain = LONGEST_ARROW / longest;
  return arrows
    .filter(({ dx, dy }) => Math.hypot(dx, dy) > LEAST_ARROW_SHARE * longest)
    .map(({ x, y, dx, dy }) => ({ x, y, dx: dx * gain, dy: dy * gain }));
}

function strokeArrows(pane: CanvasRenderingContext2D, arrows: Arrow[], share: number): void {
  pane.beginPath();
  for (const arrow of arrows) {
    const [dx, dy] = [arrow.dx * share, arrow.dy * share];
    const [x, y] = [arrow.x + dx, arrow.y + dy];
    pane.moveTo(arrow.x, arrow.y);
    pane.lineTo(x, y);
    // The head's barbs go a third back and a fifth aside.
    pane.moveTo(x - dx / 3 - dy / 5, y - dy / 3 + dx / 5);
    pane.lineTo(x, y);
    pane.lineTo(x - dx / 3 + dy / 5, y - dy / 3 - dx / 5);
  }
  pane.lineCap = pane.lineJoin = "round";
  Object.assign(pane, { strokeStyle: "#0008", lineWidth: 1.3 }).stroke();
  Object.assign(pane, { strokeStyle: "#fff", lineWidth: 0.6 }).stroke();
}

interface Reel {
  plain: Pixels[];
  magnified: Pixels[];
  veil: Pixels;
  arrows: Arrow[];
}

export class Loop {
  readonly #place = byId<HTMLInputElement>("loop-place");
  readonly #showFlow = byId<HTMLInputElement>("show-flow");
  readonly #showAttention = byId<HTMLInputElement>("show-attention");
  #reel: Reel | undefined;
  #playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #request = 0;

  constructor() {
    byId("loop-play").onclick = () => this.#play(!this.#playing);
    this.#place.oninput = () => this.#play(false);
    this.#showFlow.onchange = this.#showAttention.onchange = () => this.#play(this.#playing);
  }

  show(evidence: Evidence | undefined): void {
    this.#reel = undefined;
    if (evidence?.film.length) {
      // As copies, their canvases are let go of with the reel.
      this.#reel = {
        plain: evidence.film.map(({ plain }) => ({ ...plain })),
        magnified: evidence.film.map(({ magnified }) => ({ ...magnified })),
        veil: veilOf(evidence.attention),
        arrows: arrowsOf(evidence.flow),
      };
    }
    byId("loop").hidden = !this.#reel;
    this.#place.value = this.#place.max;
    // The event's card is laid out in this frame, which is work enough for one.
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#play(this.#playing));
  }

  #play(playing: boolean): void {
    cancelAnimationFrame(this.#request);
    this.#playing = playing;
    showPlaying(byId("loop-play"), playing, "the loop");
    const reel = this.#reel;
    if (!reel) return;
    const share = this.#place.valueAsNumber / 100;
    const startMs = performance.now() - (PERIOD_MS * Math.acos(1 - 2 * share)) / (2 * Math.PI);
    const advance = () => {
      const now = (1 - Math.cos((2 * Math.PI * (performance.now() - startMs)) / PERIOD_MS)) / 2;
      this.#place.valueAsNumber = 100 * now;
      this.#draw(reel, now);
      if (playing) this.#request = requestAnimationFrame(advance);
    };
    advance();
  }

  #draw(reel: Reel, share: number): void {
    const { width, height } = reel.plain[0];
    const place = share * (reel.plain.length - 1);
    const [plain] = (["plain", "magnified"] as const).map((name) => {
      const canvas = byId<HTMLCanvasElement>(name);
      if (canvas.width !== SCALE * width) canvas.width = canvas.height = SCALE * width;
      const pane = canvas.getContext("2d")!;
      pane.setTransform(SCALE, 0, 0, SCALE, 0, 0);
      // Slowed down this far, a cut from one still to the next would jump.
      pane.drawImage(canvasOf(reel[name][Math.floor(place)]), 0, 0);
      pane.globalAlpha = place % 1;
      pane.drawImage(canvasOf(reel[name][Math.ceil(place)]), 0, 0);
      pane.globalAlpha = 1;
      return pane;
    });
    if (this.#showAttention.checked) plain.drawImage(canvasOf(reel.veil), 0, 0, width, height);
    if (this.#showFlow.checked) strokeArrows(plain, reel.arrows, share);
  }
}
