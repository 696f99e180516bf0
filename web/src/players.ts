/** What shows a clip on the stage: a video, a folder's pictures, an animation, or the camera. */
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

/** Shows one picture after another, at the times that the analysis gave them. */
abstract class StillsPlayer {
  readonly note = "";
  readonly canPlay = true;
  playing = false;
  ms = 0;
  onChange = () => {};
  readonly #take: Take;
  #shown = -1;
  #loading = false;
  #closed = false;
  #request = 0;

  constructor(take: Take) {
    this.#take = take;
  }

  protected abstract show(index: number): Promise<void>;

  /** Frames are skipped while one is loading; it comes back here when it has. */
  seek(ms: number): void {
    this.ms = ms;
    const index = this.#take.indexAt(ms);
    if (index !== this.#shown && !this.#loading && !this.#closed) {
      [this.#shown, this.#loading] = [index, true];
      // The analysis reports a picture that is damaged.
      void Promise.allSettled([this.show(index)]).then(() => {
        this.#loading = false;
        this.seek(this.ms);
      });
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
    this.#closed = true;
    cancelAnimationFrame(this.#request);
  }
}

const FRAME_TITLE = "The clip’s current frame";

export class FolderPlayer extends StillsPlayer implements Player {
  readonly element = html("img", { alt: FRAME_TITLE });
  readonly #images: Blob[];

  constructor(images: Blob[], take: Take) {
    super(take);
    this.#images = images;
    this.seek(0);
  }

  get size(): [number, number] {
    return [this.element.naturalWidth, this.element.naturalHeight];
  }

  protected show(index: number): Promise<void> {
    URL.revokeObjectURL(this.element.src);
    this.element.src = URL.createObjectURL(this.#images[index]);
    return this.element.decode();
  }

  override close(): void {
    super.close();
    URL.revokeObjectURL(this.element.src);
  }
}

/** A video element cannot play a GIF or its like, and an image element cannot seek in one. */
export class AnimationPlayer extends StillsPlayer implements Player {
  readonly element = html("canvas", { role: "img", ariaLabel: FRAME_TITLE, width: 0, height: 0 });
  readonly #decoder: ImageDecoder;

  constructor(file: Blob, take: Take) {
    super(take);
    this.#decoder = new ImageDecoder({ type: file.type, data: file.stream() });
    this.seek(0);
  }

  get size(): [number, number] {
    return [this.element.width, this.element.height];
  }

  protected async show(frameIndex: number): Promise<void> {
    const { image } = await this.#decoder.decode({ frameIndex });
    Object.assign(this.element, { width: image.displayWidth, height: image.displayHeight });
    this.element.getContext("2d")!.drawImage(image, 0, 0);
    image.close();
  }

  override close(): void {
    super.close();
    this.#decoder.close();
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
