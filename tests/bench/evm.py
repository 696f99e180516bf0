"""Eulerian magnification beside OpenCV's pyramids with SciPy's Butterworth filter."""

import cv2
import numpy as np
from scipy import signal
from support.faces import NOISE_SIGMA, astronaut_face
from support.harness import drive, fastest, report

FRAMES, FPS, FACTOR = 60, 100, 20
MIN_TOP_SIDE = 4
# The two sides treat the picture's edge, and the time between frames, a little differently.
DIFFERENCE_ALLOWANCE = 0.05
BAND_PASS = [part.astype(np.float32) for part in signal.butter(1, [1, 5], "bandpass", fs=FPS)]


def swaying_face(side: int) -> np.ndarray:
    face = cv2.resize(astronaut_face().astype(np.float32), (side, side))
    shifts = 0.3 * np.sin(2 * np.pi * 2.5 * np.arange(FRAMES) / FPS)
    moves = [np.float32([[1, 0, shift], [0, 1, shift / 2]]) for shift in shifts]
    clip = np.stack(
        [cv2.warpAffine(face, move, (side, side), borderMode=cv2.BORDER_REFLECT) for move in moves]
    )
    noise = np.random.default_rng(1).normal(0, NOISE_SIGMA, clip.shape)
    return (clip + noise).clip(0, 255).astype(np.float32)


def reduce(clip: np.ndarray) -> np.ndarray:
    return np.stack([cv2.pyrDown(frame, borderType=cv2.BORDER_REPLICATE) for frame in clip])


def expand(clip: np.ndarray, like: np.ndarray) -> np.ndarray:
    return np.stack([cv2.pyrUp(frame, dstsize=like.shape[2:0:-1]) for frame in clip])


def band_pass(clip: np.ndarray) -> np.ndarray:
    return signal.lfilter(*BAND_PASS, clip - clip[0], axis=0)


def gaussian_pyramid(clip: np.ndarray) -> list[np.ndarray]:
    levels = [clip]
    while (levels[-1].shape[1] + 1) // 2 >= MIN_TOP_SIDE:
        levels.append(reduce(levels[-1]))
    return levels


def add_back(clip: np.ndarray, change: np.ndarray) -> np.ndarray:
    magnified = expand(FACTOR * change, clip)
    magnified += clip
    return magnified.clip(0, 255, out=magnified)


def band_by_band(clip: np.ndarray) -> np.ndarray:
    """As the paper has it: filter each Laplacian band but the finest, and collapse them."""
    levels = gaussian_pyramid(reduce(clip))
    change = np.zeros_like(levels[-1])
    for fine, coarse in zip(levels[-2::-1], levels[:0:-1], strict=True):
        change = expand(change, fine) + band_pass(fine - expand(coarse, fine))
    return add_back(clip, change)


def compare(side: int) -> None:
    clip = swaying_face(side)
    planes, ms = drive("evm", [5, side, side, FRAMES, FPS], clip.transpose(0, 3, 1, 2))
    ours = planes.reshape(FRAMES, 3, side, side).transpose(0, 2, 3, 1)
    theirs, peer_ms = fastest(lambda: band_by_band(clip), 5)
    difference = np.abs(ours - theirs).mean() / np.abs(theirs - clip).mean()
    report(
        f"EVM, {FRAMES} colour frames, {side} px",
        "OpenCV and SciPy",
        ms=ms,
        peer_ms=peer_ms,
        goal=5,
        answers=f"differ by {100 * difference:.1f} % of the added change",
        as_good=difference <= DIFFERENCE_ALLOWANCE,
    )


cv2.setNumThreads(1)
compare(112)
compare(448)
