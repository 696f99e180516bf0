/** The things that a visitor can have analysed. */
import { type AnalyzeOptions, MicroexprError, type Source, orderFrames } from "microexpr";
import { byId } from "./dom.ts";
import {
  AnimationPlayer,
  CameraPlayer,
  FolderPlayer,
  type Player,
  VideoPlayer,
} from "./players.ts";
import type { Take } from "./take.ts";

export interface Clip {
  name: string;
  /** It goes on until it is stopped, and cannot be analysed again. */
  live?: boolean;
  options?: Pick<AnalyzeOptions, "fps" | "single">;
  open(take: Take): Promise<{ source: Source; player: Player }>;
}

function playing(file: Blob, take: Take): { source: Source; player: Player } {
  const isAnimation = file.type.startsWith("image/") && "ImageDecoder" in window;
  return {
    source: file,
    player: isAnimation ? new AnimationPlayer(file, take) : new VideoPlayer(file),
  };
}

export const sample: Clip = {
  name: "sample.mp4",
  async open(take) {
    const response = await fetch("sample.mp4");
    if (!response.ok) throw new MicroexprError("system", `the server said ${response.status}`);
    return playing(await response.blob(), take);
  },
};

export const camera: Clip = {
  name: "Webcam",
  live: true,
  async open(take) {
    if (!navigator.mediaDevices) throw new DOMException("", "NotSupportedError");
    const video = { facingMode: "user", width: 640, height: 480, frameRate: 60 };
    const player = new CameraPlayer(await navigator.mediaDevices.getUserMedia({ video }), take);
    return { source: player.frames(), player };
  },
};

/** Gives nothing if the visitor cancels. */
function askForTiming(): Promise<Clip["options"]> {
  const dialog = byId<HTMLDialogElement>("folder-dialog");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const fps = byId<HTMLInputElement>("folder-fps").valueAsNumber;
      const single = byId<HTMLInputElement>("folder-single").checked;
      resolve(dialog.returnValue ? { fps, single } : undefined);
    };
  });
}

/** Several pictures are a clip's frames, and otherwise one file is a video. */
export async function clipOf(files: File[], folder?: string): Promise<Clip | undefined> {
  const images = orderFrames(files);
  if (images.length < 2) {
    const videos = files.filter(({ type }) => type.startsWith("video/"));
    const [file] = videos.length > 0 ? videos : files;
    if (files.length === 1 || videos.length === 1) {
      return { name: file.name, open: (take) => Promise.resolve(playing(file, take)) };
    }
    const message = `expected one video or a clip's frames, but got ${files.length} other files`;
    const open = () => Promise.reject(new MicroexprError("input", message));
    return { name: folder ?? "Your files", open };
  }
  // Two pictures are an onset and an apex.
  const options = images.length === 2 ? { single: true } : await askForTiming();
  const open = (take: Take) =>
    Promise.resolve({ source: images, player: new FolderPlayer(images, take) });
  return options && { name: folder ?? `${images.length} frames`, options, open };
}
