"""backbone_features.py IMAGE.rgb FILE.onnx..: the features of a colour image at each quarter turn,
by OpenCV and Python's ONNX Runtime. It prints a list of turns for each network."""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

IMAGENET = {
    "channels": "rgb",
    "mean": [0.485, 0.456, 0.406],
    "std": [0.229, 0.224, 0.225],
    "white": 1,
}


def features_of(path, image):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    described = path.with_suffix(".json")
    wants = IMAGENET | (json.loads(described.read_text()) if described.exists() else {})
    (port,) = session.get_inputs()
    planar = port.shape[1] == 3
    height, width = port.shape[2:] if planar else (wants["height"], wants["width"])
    for turns in range(4):
        pixels = cv2.resize(np.ascontiguousarray(np.rot90(image, -turns)), (width, height))
        pixels = pixels[..., ::-1] if wants["channels"] == "bgr" else pixels
        pixels = (pixels / 255 * wants["white"] - wants["mean"]) / wants["std"]
        tensor = np.float32(pixels.transpose(2, 0, 1) if planar else pixels)[None]
        yield session.run(None, {port.name: tensor})[0].ravel().tolist()


image = np.fromfile(sys.argv[1], np.float32).reshape(3, 112, 112).transpose(1, 2, 0)
print(json.dumps([list(features_of(Path(path), image)) for path in sys.argv[2:]]))
