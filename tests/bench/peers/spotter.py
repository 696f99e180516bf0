"""A spotter with no learning, written with OpenCV, whose figures stand beside ours.

    python tests/bench/peers/spotter.py MICROEXPR CHOOSE.csv REPORT.csv

It takes dense flow against a reference frame, less the nose's motion; averages the strongest fifth
of the vectors in 13 regions; low-passes; finds peaks by prominence; grows each to a third of its
height; and merges those that overlap. Landmarks come from `microexpr landmarks`.

Its threshold and low-pass are the best on the recordings of CHOOSE.csv. It prints, as JSON, its
scores on those of REPORT.csv, by the rule of `microexpr score --spotting`, written again here.
Recordings must be videos of one face, at a constant rate.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage, signal

CROP_PX = 128
EYE_CORNERS_PX = 72  # between the outer ones, in the crop
# Points of MediaPipe's mesh. The first are those that expressions hardly move.
RIGID = [33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 127, 356, 234, 454]
NOSE = 195
BROWS, NOSE_WINGS, MOUTH = [70, 105, 107, 336, 334, 300], [129, 358], [61, 291, 0, 17, 200]
REGIONS = BROWS + NOSE_WINGS + MOUTH
REGION_RADIUS_PX = 6

POSE_SMOOTHING_S = 0.05
WINDOW_S = 8  # each has its own reference frame; they overlap by half
LONGEST_MICRO_S = 0.5005
THRESHOLDS_PX = np.geomspace(0.1, 4, 25)
CUTOFFS_HZ = [2, 3, 5, 8]


@dataclass(frozen=True)
class Span:
    onset: int
    offset: int
    macro: bool
    optional: bool = False


@dataclass
class Recording:
    fps: float
    frames: int
    truths: list[Span]
    windows: list[tuple[int, np.ndarray]]  # the first frame, and [frame, region, xy] shifts


def find_landmarks(program: str, video: Path) -> np.ndarray:
    """Rows of the frame's number, then x and y of each point."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "landmarks.csv")
        command = [program, "landmarks", video, "-o", file, "--threads", "1"]
        subprocess.run(command, check=True, capture_output=True)
        columns = [0] + [1 + 2 * point + axis for point in [*RIGID, *REGIONS] for axis in (0, 1)]
        return np.loadtxt(file, delimiter=",", skiprows=1, usecols=columns, ndmin=2)


def steady_points(rows: np.ndarray, fps: float) -> np.ndarray:
    """[frame, point] as complex numbers, with gaps filled and jitter smoothed."""
    frames = np.arange(rows[-1, 0] + 1)
    filled = np.stack([np.interp(frames, rows[:, 0], column) for column in rows.T[1:]], axis=1)
    smooth = ndimage.gaussian_filter1d(filled, POSE_SMOOTHING_S * fps, axis=0)
    return smooth[:, ::2] + 1j * smooth[:, 1::2]


def upright_face(points: np.ndarray) -> np.ndarray:
    """The person's usual landmarks, as they lie in the crop."""
    left, right = points[:, [RIGID.index(33)]], points[:, [RIGID.index(263)]]
    face = (points - (left + right) / 2) / (right - left) * EYE_CORNERS_PX
    return np.median(face.real, 0) + 1j * np.median(face.imag, 0) + CROP_PX * (0.5 + 0.27j)


def cut_crop(frame: np.ndarray, points: np.ndarray, face: np.ndarray) -> np.ndarray:
    seen, wanted = points[: len(RIGID)], face[: len(RIGID)]
    centred = seen - seen.mean()
    turn = np.vdot(centred, wanted) / np.vdot(centred, centred)
    shift = wanted.mean() - turn * seen.mean()
    # Cut at twice the size and then averaged, so that noise does not alias.
    matrix = 2 * np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    large = cv2.warpAffine(grey, matrix, (2 * CROP_PX,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)


def pixels_around(centres: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of a square about each centre: [centre, pixel]."""
    rows, columns = np.mgrid[(slice(-REGION_RADIUS_PX, REGION_RADIUS_PX + 1),) * 2]
    return tuple(
        np.clip(np.rint(middle)[:, None] + steps.ravel(), 0, side - 1).astype(int)
        for middle, steps in ((centres.imag, rows), (centres.real, columns))
    )


def follow_regions(crops: list[np.ndarray], face: np.ndarray) -> np.ndarray:
    """Each region's shift since the first crop: [frame, region, xy]."""
    dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    dis.setFinestScale(1)
    nose = pixels_around(face[[RIGID.index(NOSE)]], len(crops[0]))
    regions = pixels_around(face[len(RIGID) :], len(crops[0]))
    shifts = []
    for crop in crops:
        flow = dis.calc(crops[0], crop, None)
        vectors = flow[regions] - flow[nose].mean(axis=1)
        strongest = np.argsort((vectors**2).sum(axis=2))[:, -vectors.shape[1] // 5 :]
        shifts.append(np.take_along_axis(vectors, strongest[..., None], axis=1).mean(axis=1))
    return np.array(shifts)


def true_span(row: dict[str, str], fps: float) -> Span:
    onset, offset = int(row["onset"]), int(row["offset"])
    macro = row["kind"] == "macro" if row.get("kind") else offset - onset > LONGEST_MICRO_S * fps
    return Span(onset, offset, macro, row["label"] == "unclassed")


def measure(program: str, video: Path, rows: list[dict[str, str]]) -> Recording:
    cv2.setNumThreads(1)
    capture = cv2.VideoCapture(str(video))
    fps = float(rows[0].get("fps") or capture.get(cv2.CAP_PROP_FPS))
    points = steady_points(find_landmarks(program, video), fps)
    face = upright_face(points)
    crops = []
    while (frame := capture.read()[1]) is not None:
        crops.append(cut_crop(frame, points[min(len(crops), len(points) - 1)], face))
    hop = round(WINDOW_S * fps / 2)
    starts = range(0, max(len(crops) - hop, 1), hop)
    windows = [(start, follow_regions(crops[start : start + 2 * hop], face)) for start in starts]
    truths = [true_span(row, fps) for row in rows if row["label"] != "none"]
    return Recording(fps, len(crops), truths, windows)


def find_peaks(recording: Recording, cutoff_hz: float) -> list[tuple[int, int, float]]:
    """The onset, offset and prominence of every region's peaks, by onset."""
    low_pass = signal.butter(2, min(cutoff_hz, 0.45 * recording.fps), fs=recording.fps)
    quarter = WINDOW_S * recording.fps / 4
    peaks = []
    for start, shifts in recording.windows:
        # The median is the face at rest, even if the reference frame shows an expression.
        smooth = signal.filtfilt(*low_pass, shifts - np.median(shifts, axis=0), axis=0)
        first = quarter if start > 0 else 0
        last = 3 * quarter if start < recording.windows[-1][0] else len(shifts)
        for curve in np.linalg.norm(smooth, axis=2).T:
            places, about = signal.find_peaks(curve, prominence=THRESHOLDS_PX[0])
            _, _, onsets, offsets = signal.peak_widths(curve, places, rel_height=2 / 3)
            peaks += [
                (start + int(onset), start + int(np.ceil(offset)), height)
                for place, onset, offset, height in zip(
                    places, onsets, offsets, about["prominences"], strict=True
                )
                if first <= place < last
            ]
    return sorted(peaks)


def merge(peaks: list[tuple[int, int, float]], threshold_px: float, fps: float) -> list[Span]:
    merged: list[list[int]] = []
    for onset, offset, height in peaks:
        if height < threshold_px:
            continue
        if merged and onset <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], offset)
        else:
            merged.append([onset, offset])
    return [Span(onset, offset, offset - onset > LONGEST_MICRO_S * fps) for onset, offset in merged]


def overlap(first: Span, second: Span) -> float:
    shared = min(first.offset, second.offset) - max(first.onset, second.onset) + 1
    return shared / (max(first.offset, second.offset) - min(first.onset, second.onset) + 1)


def pair_up(truths: list[Span], found: list[Span]) -> list[tuple[Span | None, Span | None]]:
    """One to one, the best overlap first; what is left is paired with None."""
    pairs = [pair for pair in product(truths, found) if overlap(*pair) >= 0.5]
    truths, found, chosen = list(truths), list(found), []
    for truth, event in sorted(pairs, key=lambda pair: (pair[0].optional, -overlap(*pair))):
        if truth in truths and event in found:
            truths.remove(truth)
            found.remove(event)
            chosen.append((truth, event))
    return chosen + [(truth, None) for truth in truths] + [(None, event) for event in found]


def score(recordings: list[Recording], found: list[list[Span]]) -> dict:
    pairs = [
        (truth, event)
        for recording, events in zip(recordings, found, strict=True)
        for truth, event in pair_up(recording.truths, events)
        if not (truth and truth.optional)
    ]
    scores: dict = {}
    for name, kinds in (("micro", [False]), ("macro", [True]), ("all", [False, True])):
        counts = Counter(
            tuple(bool(span) and span.macro in kinds for span in pair) for pair in pairs
        )
        hits, missed, false = counts[True, True], counts[True, False], counts[False, True]
        scores[name] = {
            "events": hits + missed,
            "hits": hits,
            "missed": missed,
            "false": false,
            "precision": hits / max(hits + false, 1),
            "recall": hits / max(hits + missed, 1),
            "f1": 2 * hits / max(2 * hits + missed + false, 1),
        }
    minutes = sum(recording.frames / recording.fps for recording in recordings) / 60
    return scores | {"minutes": minutes, "falsePerMinute": scores["all"]["false"] / minutes}


def sweep(recordings: list[Recording], cutoff_hz: float, thresholds_px) -> list[dict]:
    peaks = [(find_peaks(recording, cutoff_hz), recording.fps) for recording in recordings]
    return [
        score(recordings, [merge(each, threshold_px, fps) for each, fps in peaks])
        | {"cutoffHz": cutoff_hz, "thresholdPx": float(threshold_px)}
        for threshold_px in thresholds_px
    ]


def read_manifest(path: Path) -> dict[Path, list[dict[str, str]]]:
    videos = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            videos[(path.parent / row["path"]).resolve()].append(row)
    return videos


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    manifests = [read_manifest(Path(path)) for path in sys.argv[2:]]
    if manifests[0].keys() & manifests[1].keys():
        sys.exit("The threshold must be chosen on other recordings than those reported.")
    with ProcessPoolExecutor() as pool:
        choosing, reporting = (
            list(pool.map(partial(measure, sys.argv[1]), videos, videos.values()))
            for videos in manifests
        )
    trials = [trial for cutoff in CUTOFFS_HZ for trial in sweep(choosing, cutoff, THRESHOLDS_PX)]
    best = max(trials, key=lambda trial: trial["micro"]["f1"] + trial["all"]["f1"])
    [result] = sweep(reporting, best["cutoffHz"], [best["thresholdPx"]])
    print(json.dumps(result | {"whereChosen": best}))


if __name__ == "__main__":
    main()
