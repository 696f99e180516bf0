"""Whole analysis from MediaPipe, OpenCV, ONNX Runtime and XGBoost, on one thread.

    pipeline.py MODEL_FOLDER CLIP LANDMARKS_EVERY_MS

It finds one face's landmarks, cuts crops, spots movement as spotter.py does, and names each with
our own network and trees, which export_model.py wrote. Like us, it passes over frames that come
within 15 ms of the last. It prints the events, and the processor time that they took, as JSON.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import spotter
import xgboost
from mediapipe.python.solutions.face_mesh import FaceMesh
from scipy import signal

LEAST_STEP_MS = 14.9
SIDE, FEATURES_FROM, FEATURES = 112, 98, 280
CUTOFF_HZ, THRESHOLD_PX = 5, 0.5
MAGNIFICATION, BAND_HZ = 20, [1, 5]
# Between the corners of each eye and of the mouth, and where the network expects those.
ANCHORS = [[33, 133], [362, 263], [61, 291]]
ANCHORS_IN_CROP = SIDE * np.array([0.3 + 0.28j, 0.7 + 0.28j, 0.5 + 0.71j])
POINTS = spotter.RIGID + spotter.REGIONS


def fit_pose(points: np.ndarray) -> np.ndarray:
    """The turn and the shift, as complex numbers, that lead from the picture to the crop."""
    seen = points[[[POINTS.index(point) for point in pair] for pair in ANCHORS]].mean(axis=1)
    centred = seen - seen.mean()
    turn = np.vdot(centred, ANCHORS_IN_CROP) / np.vdot(centred, centred)
    return np.array([turn, ANCHORS_IN_CROP.mean() - turn * seen.mean()])


def cut_crop(frame: np.ndarray, pose: np.ndarray) -> np.ndarray:
    turn, shift = 2 * pose  # cut at twice the size and then averaged, so that noise does not alias
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    large = cv2.warpAffine(frame, matrix, (2 * SIDE,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def find_points(mesh: FaceMesh, frame: np.ndarray) -> np.ndarray:
    picture = cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
    picture.flags.writeable = False  # spares MediaPipe a copy
    found = mesh.process(picture).multi_face_landmarks[0].landmark
    height, width, _ = frame.shape
    return np.array([complex(found[n].x * width, found[n].y * height) for n in POINTS])


def read_crops(clip: str, mesh: FaceMesh, every_ms: float) -> tuple[list, list, np.ndarray]:
    """Their times, the crops, and where the landmarks lie in them."""
    capture = cv2.VideoCapture(clip, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    times, crops, seen_ms, pose = [], [], -np.inf, None
    while capture.grab():
        ms = capture.get(cv2.CAP_PROP_POS_MSEC)
        if times and ms - times[-1] < LEAST_STEP_MS:
            continue
        frame = capture.retrieve()[1]
        if ms - seen_ms >= every_ms:
            points, seen_ms = find_points(mesh, frame), ms
            # Landmarks jitter, so the crop stays until the head has left it.
            if pose is None or abs(pose[0] * points[0] + pose[1] - ANCHORS_IN_CROP[0]) > SIDE / 5:
                pose = fit_pose(points)
                face = pose[0] * points + pose[1]
        times.append(ms)
        crops.append(cut_crop(frame, pose))
    return times, crops, face


def magnify_last(crops: list[np.ndarray], fps: float) -> np.ndarray:
    halves = np.stack([cv2.pyrDown(crop) for crop in crops]).astype(np.float32)
    band = signal.butter(1, BAND_HZ, "bandpass", fs=fps)
    change = signal.lfilter(*band, halves - halves[0], axis=0)[-1]
    return (crops[-1] + cv2.pyrUp(MAGNIFICATION * change)).clip(0, 255)


def flow_input(flow: np.ndarray) -> np.ndarray:
    """As core/pipeline/network_input.c makes it."""
    flow = flow - np.median(flow, axis=(0, 1))
    flow /= np.hypot(np.linalg.norm(flow, axis=2).mean(), 0.01)
    flow /= np.sqrt(1 + np.linalg.norm(flow, axis=2, keepdims=True) / 2)
    (uy, ux), (vy, vx) = np.gradient(flow[..., 0]), np.gradient(flow[..., 1])
    strain = 6 * np.sqrt(ux**2 + vy**2 + (uy + vx) ** 2 / 2)
    return np.dstack([flow, strain / np.sqrt(1 + strain / 2)])


class Namer:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.network = onnxruntime.InferenceSession(folder / "network.onnx", options)
        self.trees = xgboost.Booster({"nthread": 1}, model_file=folder / "trees.ubj")
        self.classes = json.loads((folder / "classes.json").read_text())
        self.dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)

    def read(self, picture: np.ndarray, flow: np.ndarray) -> np.ndarray:
        pictures, flows = (np.float32([each.transpose(2, 0, 1)]) for each in (picture, flow))
        [outputs] = self.network.run(None, {"pictures": pictures, "flows": flows})
        return outputs[:, FEATURES_FROM : FEATURES_FROM + FEATURES]

    def name(self, crops: list[np.ndarray], greys: list[np.ndarray], fps: float) -> str:
        flow = flow_input(self.dis.calc(greys[0], greys[-1], None))
        picture = magnify_last(crops, fps)[..., ::-1]
        picture = picture - picture.mean(axis=(0, 1))
        picture /= np.hypot(picture.std(), 4)
        both = self.read(picture, flow) + self.read(picture[:, ::-1], flow[:, ::-1] * [-1, 1, 1])
        return self.classes[self.trees.inplace_predict(both / 2).argmax()]


def analyse(clip: str, mesh: FaceMesh, namer: Namer, every_ms: float) -> list[dict]:
    times, crops, face = read_crops(clip, mesh, every_ms)
    fps = 1000 * (len(times) - 1) / (times[-1] - times[0])
    greys = [cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY) for crop in crops]
    shifts = spotter.follow_regions(greys, face)
    peaks = spotter.find_peaks(spotter.Recording(fps, len(crops), [], [(0, shifts)]), CUTOFF_HZ)
    events = []
    for span in spotter.merge(peaks, THRESHOLD_PX, fps):
        moved = shifts[span.onset : span.offset + 1] - shifts[span.onset]
        apex = span.onset + np.linalg.norm(moved, axis=2).sum(axis=1).argmax()
        rise = slice(max(span.onset - 1, 0), apex + 1)
        label = namer.name(crops[rise], greys[rise], fps)
        events.append({"apex": {"ms": times[apex]}, "label": label})
    return events


def main(folder: str, clip: str, every_ms: str) -> None:
    cv2.setNumThreads(1)
    namer = Namer(Path(folder))
    with FaceMesh(max_num_faces=1) as mesh:
        start = time.process_time()
        events = analyse(clip, mesh, namer, float(every_ms))
        print(json.dumps({"events": events, "ms": 1000 * (time.process_time() - start)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
