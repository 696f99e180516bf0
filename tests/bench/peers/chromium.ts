/** For the page: face-api.js and Human on their wasm back ends, finding a face and its expression. */
export type Library = "face-api.js" | "Human";

export interface Picture {
  image: CanvasImageSource;
  width: number;
  height: number;
}

/** Gives the likeliest expression, if there is a face. Unless it `detects`, it keeps its last box. */
export type Reader = (picture: Picture, detects: boolean) => Promise<string | undefined>;

const WASM_PATH = "/peers/@tensorflow/tfjs-backend-wasm/dist/";

/* eslint-disable @typescript-eslint/no-explicit-any -- their types are installed only with them */
const load = (path: string): Promise<any> => import(`/peers/@vladmandic/${path}`);

/** Gives a function that draws a box of a picture, by default all of it, at this size. */
function canvasOf(width: number, height: number) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  return (picture: Picture, box = [0, 0, picture.width, picture.height]) => {
    context.drawImage(picture.image, box[0], box[1], box[2], box[3], 0, 0, width, height);
    return canvas;
  };
}

/** Its smallest detector at a small size, on pictures that need no more scaling. */
async function faceApi(): Promise<Reader> {
  const [DETECTOR_SIDE, EXPRESSION_SIDE] = [128, 112];
  const api = await load("face-api/dist/face-api.esm.js");
  const { tinyFaceDetector, faceExpressionNet } = api.nets;
  api.tf.setWasmPaths(WASM_PATH);
  api.tf.enableProdMode();
  await api.tf.setBackend("wasm");
  const models = "/peers/@vladmandic/face-api/model";
  await Promise.all([tinyFaceDetector, faceExpressionNet].map((net) => net.loadFromUri(models)));
  const options = new api.TinyFaceDetectorOptions({ inputSize: DETECTOR_SIDE });
  const whole = canvasOf(DETECTOR_SIDE, (DETECTOR_SIDE * 3) / 4);
  const crop = canvasOf(EXPRESSION_SIDE, EXPRESSION_SIDE);
  let box: number[] | undefined;
  return async (picture, detects) => {
    if (detects) {
      const face = (await api.detectSingleFace(whole(picture), options))?.box;
      const scale = picture.width / DETECTOR_SIDE;
      box = face && [face.x, face.y, face.width, face.height].map((length) => scale * length);
    }
    const expressions = box && (await faceExpressionNet.predictExpressions(crop(picture, box)));
    return expressions?.asSortedArray()[0].expression;
  };
}

/** With no filters. It follows a face by its mesh, which costs less than detecting it anew. */
async function human(): Promise<Reader> {
  const { Human } = await load("human/dist/human.esm.js");
  const off = { enabled: false };
  const library = new Human({
    ...{ backend: "wasm", wasmPath: WASM_PATH, modelBasePath: "/peers/@vladmandic/human/models/" },
    ...{ warmup: "none", cacheModels: false, validateModels: false },
    ...{ filter: off, gesture: off, body: off, hand: off },
    face: { iris: off, description: off, emotion: { skipFrames: 0, minConfidence: 0 } },
  });
  await library.load();
  const whole = canvasOf(320, 240);
  return async (picture, detects) => {
    const { face } = await library.detect(whole(picture), { cacheSensitivity: detects ? 0 : 100 });
    return face[0]?.emotion[0]?.emotion;
  };
}

export const openReader = (library: Library) => (library === "Human" ? human() : faceApi());
