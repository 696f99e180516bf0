/** What shows a clip on the stage: a video, a folder's pictures, or the camera. */
import { html } from "./dom.ts";
import type { Take } from "./take.ts";

export interface Player {
  readonly element: HTMLElement;
  /** Of the upright picture; zeros until it is known. */
  readonly size: [number, number];
  /** Why there is no picture, if there is none. */
  readonly note: string;
  readonly ms: number;
  readonly playing: boolean;
  readonly canPlay: boolean;
  /** Called whenever any of the above may have changed. */
  onChange: () => void;
  seek(ms: number): void;
  toggle(): void;
  close(): void;
}

function silentVideo(player: Player): HTMLVideoElement {
  const video = html("video", { muted: true, playsInline: true, disablePictureInPicture: true });
  for (const name of ["loadeddata", "seeked", "play", "pause", "error"]) {
    video.addEventListener(name, () => player.onChange());
  }
  return video;
}

export class VideoPlayer implements Player {
  readonly element = silentVideo(this);
  onChange = () => {};
  /** Stands in for the video's own time where that cannot be played. */
  #soughtMs = 0;

  constructor(file: Blob) {
    this.element.src = URL.createObjectURL(file);
  }

  get size(): [number, number] {
    return [this.element.videoWidth, this.element.videoHeight];
  }
  get canPlay(): boolean {
    return !this.element.error;
  }
  get note(): string {
    return this.canPlay ? "" : "This browser cannot play this file, so only its analysis is shown.";
  }
  get ms(): number {
    return this.canPlay ? 1000 * this.element.currentTime : this.#soughtMs;
  }
  get playing(): boolean {
    return !this.element.paused;
  }

  /** Times are rounded to the millisecond, which may put one just before its frame. */
  seek(ms: number): void {
    this.#soughtMs = ms;
    this.element.currentTime = (ms + 1) / 1000;
  }

  toggle(): void {
    if (this.playing) this.element.pause();
    else this.element.play().catch(this.onChange);
  }

  close(): void {
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute("src");
    this.element.load();
  }
}

export class FolderPlayer implements Player {
  readonly element = html("img", { alt: "The clip’s current frame" });
  readonly note = "";
  readonly canPlay = true;
  playing = false;
  ms = 0;
  onChange = () => {};
  readonly #images: Blob[];
  readonly #take: Take;
  #shown = -1;
  #request = 0;

  constructor(images: Blob[], take: Take) {
    this.#images = images;
    this.#take = take;
    this.element.onload = () => this.seek(this.ms);
    this.seek(0);
  }

  get size(): [number, number] {
    return [this.element.naturalWidth, this.element.naturalHeight];
  }

  /** Frames are skipped while one is loading; it comes back here when it has. */
  seek(ms: number): void {
    this.ms = ms;
    const index = this.#take.indexAt(ms);
    if (index !== this.#shown && this.element.complete && index < this.#images.length) {
      URL.revokeObjectURL(this.element.src);
      this.element.src = URL.createObjectURL(this.#images[(this.#shown = index)]);
    }
    this.onChange();
  }

  toggle(): void {
    cancelAnimationFrame(this.#request);
    this.playing = !this.playing;
    const startMs = performance.now() - (this.ms < this.#take.latestMs ? this.ms : 0);
    const advance = () => {
      const ms = Math.min(performance.now() - startMs, this.#take.latestMs);
      this.playing = ms < this.#take.latestMs;
      if (this.playing) this.#request = requestAnimationFrame(advance);
      this.seek(ms);
    };
    if (this.playing) advance();
    this.onChange();
  }

  close(): void {
    cancelAnimationFrame(this.#request);
    URL.revokeObjectURL(this.element.src);
  }
}

/** Its frames are analysed as they come, and none is kept. */
export class CameraPlayer implements Player {
  readonly element = silentVideo(this);
  readonly playing = false;
  readonly canPlay = false;
  onChange = () => {};
  readonly #stream: MediaStream;
  readonly #take: Take;
  readonly #closed: Promise<void>;
  #endFrames = () => {};
  #soughtMs: number | undefined;

  constructor(stream: MediaStream, take: Take) {
    this.#stream = stream;
    this.#take = take;
    this.#closed = new Promise((resolve) => (this.#endFrames = resolve));
    stream.getVideoTracks()[0].onended = () => this.close();
    Object.assign(this.element, { srcObject: stream, autoplay: true });
  }

  get size(): [number, number] {
    return [this.element.videoWidth, this.element.videoHeight];
  }
  get note(): string {
    return this.#stream.active ? "" : "The camera is off. No video was recorded.";
  }
  get ms(): number {
    return this.#soughtMs ?? this.#take.latestMs;
  }

  /** The newest frame whenever one is asked for, until the camera is closed. */
  async *frames(): AsyncGenerator<HTMLVideoElement & { ms: number }> {
    let startMs: number | undefined;
    let latestMs = -Infinity;
    while (this.#stream.active) {
      const shown = new Promise<VideoFrameCallbackMetadata>((resolve) =>
        this.element.requestVideoFrameCallback((_, frame) => resolve(frame)),
      );
      const frame = await Promise.race([shown, this.#closed]);
      if (!frame) return;
      const ms = frame.captureTime ?? frame.presentationTime;
      if (ms < latestMs + 1) continue;
      startMs ??= ms;
      latestMs = ms;
      yield Object.assign(this.element, { ms: ms - startMs });
    }
  }

  seek(ms: number): void {
    if (!this.#stream.active) this.#soughtMs = ms;
  }

  toggle(): void {}

  close(): void {
    for (const track of this.#stream.getTracks()) track.stop();
    this.#endFrames();
  }
}
