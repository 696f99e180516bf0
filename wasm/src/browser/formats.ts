/** Names a video's format, for the message that says that this browser cannot decode it. */

/** By mediabunny's name for a codec, or else the container's. */
const CODECS: Record<string, string | undefined> = {
  avc: "H.264",
  hevc: "HEVC (H.265)",
  vp8: "VP8",
  vp9: "VP9",
  av1: "AV1",
  prores: "ProRes",
  mp4v: "MPEG-4 Part 2",
  fmp4: "MPEG-4 Part 2",
  xvid: "MPEG-4 Part 2",
  jpeg: "Motion JPEG",
  mjpg: "Motion JPEG",
  h264: "H.264",
};

export function codecInWords(id: string): string {
  return `${CODECS[id.toLowerCase()] ?? id} video`;
}

const SIGNATURES: Record<string, string> = {
  "\0\0\x01\xba": "MPEG-1 or MPEG-2 video",
  "\0\0\x01\xb3": "MPEG-1 or MPEG-2 video",
  "0&\xb2u": "Windows Media video",
  FLV: "Flash video",
  GIF8: "a GIF animation",
  OggS: "Ogg video",
  YUV4MPEG2: "raw Y4M video",
};

const HEADER_BYTES = 1024;

/** For the containers that mediabunny does not read. */
export async function containerInWords(file: Blob): Promise<string | undefined> {
  const header = String.fromCharCode(
    ...new Uint8Array(await file.slice(0, HEADER_BYTES).arrayBuffer()),
  );
  if (/^RIFF.{4}AVI /s.test(header)) {
    const codec = /vids(\w{4})/.exec(header)?.[1];
    return `${codec ? codecInWords(codec) : "video"} in an AVI file`;
  }
  return Object.entries(SIGNATURES).find(([start]) => header.startsWith(start))?.[1];
}
