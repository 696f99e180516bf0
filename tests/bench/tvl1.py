"""TV-L1 beside OpenCV's, and beside DIS, its fastest method of like accuracy."""

from functools import partial

import cv2
import numpy as np
from support.faces import AMPLITUDES_PX, Pair, astronaut_face, make_pair
from support.harness import DATA, drive, fastest, report, skip

TVL1 = "OpenCV TV-L1"
DIS = "OpenCV DIS, medium"
SEEDS_AN_AMPLITUDE = 2
SUBTLE_PX = 1.2
SCENE_ERROR_ALLOWANCE = 1.1


def our_flow(pair: Pair, repeats: int):
    height, width = pair.first.shape
    planes, ms = drive("flow", [repeats, width, height, 0], np.stack([pair.first, pair.second]))
    return np.dstack(planes.reshape(2, height, width)), ms


def peer_flow(method, pair: Pair, repeats: int):
    return fastest(lambda: method.calc(pair.first, pair.second, None), repeats)


def measure(find_flow, pair: Pair, repeats: int) -> list[float]:
    """Milliseconds, and the mean endpoint error over all pixels and over those that count most."""
    flow, ms = find_flow(pair, repeats)
    errors = np.linalg.norm(flow - pair.flow, axis=2)
    return [ms, errors.mean(), errors[pair.moving].mean()]


def report_faces(work: str, peer: str, results: np.ndarray) -> None:
    (ms, overall, moving), (peer_ms, peer_overall, peer_moving) = results.mean(axis=0)
    report(
        work,
        peer,
        ms=ms,
        peer_ms=peer_ms,
        answers=f"error {overall:.3f} / {peer_overall:.3f} px; "
        f"where it moves {moving:.3f} / {peer_moving:.3f}",
        as_good=overall <= peer_overall and moving <= peer_moving,
    )


def compare_on_faces(side: int, peer: str, method, peer_repeats: int) -> None:
    face = cv2.cvtColor(astronaut_face(), cv2.COLOR_RGB2GRAY)
    amplitudes = np.repeat(AMPLITUDES_PX, SEEDS_AN_AMPLITUDE)
    pairs = [make_pair(face, side, size, 1000 + i) for i, size in enumerate(amplitudes)]
    theirs = partial(peer_flow, method)
    results = np.array(
        [[measure(our_flow, pair, 10), measure(theirs, pair, peer_repeats)] for pair in pairs]
    )
    subtle = amplitudes <= SUBTLE_PX
    report_faces(f"TV-L1, face, {side} px, subtle", peer, results[subtle])
    report_faces(f"TV-L1, face, {side} px, broad", peer, results[~subtle])


def compare_on_scene(folder) -> None:
    first, second = (
        cv2.cvtColor(cv2.imread(str(folder / name)), cv2.COLOR_BGR2GRAY)
        for name in ("frame10.png", "frame11.png")
    )
    truth = cv2.readOpticalFlow(str(folder / "flow10.flo"))
    known = (np.abs(truth) < 1e8).all(axis=2)
    pair = Pair(first, second, truth * known[..., None], known)
    ms, _, error = measure(our_flow, pair, 3)
    theirs = partial(peer_flow, cv2.optflow.DualTVL1OpticalFlow_create())
    peer_ms, _, peer_error = measure(theirs, pair, 1)
    report(
        f"TV-L1, Middlebury {folder.name}",
        TVL1,
        ms=ms,
        peer_ms=peer_ms,
        answers=f"error {error:.3f} / {peer_error:.3f} px",
        as_good=error <= SCENE_ERROR_ALLOWANCE * peer_error,
    )


cv2.setNumThreads(1)
for side in (112, 224):
    compare_on_faces(side, TVL1, cv2.optflow.DualTVL1OpticalFlow_create(), 1)
    compare_on_faces(side, DIS, cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), 10)
scenes = sorted(DATA.glob("middlebury/*/flow10.flo"))
for scene in scenes:
    compare_on_scene(scene.parent)
if not scenes:
    skip(f"no Middlebury scenes in {DATA}; set MICROEXPR_DATA")
