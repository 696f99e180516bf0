"""motion.py BUILD FOLDER: our LBP beside scikit-image's, and our Farneback flow beside OpenCV's."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import map_coordinates
from skimage import data
from skimage.feature import local_binary_pattern

build, folder = map(Path, sys.argv[1:])
portrait = data.astronaut()[40:203, 150:301]
# Its warning is about ties between floats, which `compare_lbp` deals with.
warnings.filterwarnings("ignore", message=".*local_binary_pattern.*")


def compare_lbp(picture: np.ndarray, radius: int) -> dict:
    """Counts the codes that differ, and those of them that no tie explains."""
    command = [build / "tests" / "lbp_probe", *map(str, (*picture.shape[::-1], radius))]
    printed = subprocess.run(command, input=picture.tobytes(), stdout=subprocess.PIPE, check=True)
    inner = (slice(radius, -radius),) * 2
    theirs = local_binary_pattern(picture, 8, radius)[inner].astype(int)
    ours = np.frombuffer(printed.stdout, np.float32).reshape(2, *theirs.shape).astype(int)
    # A neighbour as bright as its centre sets its bit, but scikit-image's rounding may clear it.
    rows, columns = np.mgrid[: len(picture), : picture.shape[1]][(slice(None), *inner)]
    ties = np.zeros_like(theirs)
    for bit in range(8):
        down, right = np.round(
            radius * np.array([-np.sin(bit * np.pi / 4), np.cos(bit * np.pi / 4)]), 5
        )
        neighbour = map_coordinates(picture.astype(float), [rows + down, columns + right], order=1)
        ties |= (np.abs(neighbour - picture[inner]) < 1e-9) << bit
    return {
        "codes": ours.size,
        "differ": int((ours != theirs).sum()),
        "differBeyondTies": int((ours != theirs | ties).sum()),
    }


def compare_farneback(settings: dict) -> float:
    """The mean distance between the two flows in pixels, away from the edges."""
    first = cv2.cvtColor(portrait, cv2.COLOR_RGB2GRAY)
    move = cv2.getRotationMatrix2D((60, 90), 1.5, 1.02)
    second = cv2.warpAffine(first, move, first.shape[::-1], borderMode=cv2.BORDER_REFLECT)
    paths = [folder / name for name in ("first.png", "second.png", "ours.flo")]
    cv2.imwrite(str(paths[0]), first)
    cv2.imwrite(str(paths[1]), second)
    options = [f"--{name}={value}" for name, value in settings.items()]
    command = [build / "microexpr", "flow", *paths[:2], "-o", paths[2], "--method=farneback"]
    subprocess.run(command + options, check=True)
    usual = dict(scale=0.5, levels=3, window=15, iterations=3, neighbourhood=5, sigma=1.2)
    theirs = cv2.calcOpticalFlowFarneback(first, second, None, *(usual | settings).values(), 0)
    apart = np.linalg.norm(cv2.readOpticalFlow(str(paths[2])) - theirs, axis=2)
    return float(apart[40:-40, 40:-40].mean())


whole = cv2.cvtColor(portrait, cv2.COLOR_RGB2GRAY).astype(np.float32)
noisy = whole + np.random.default_rng(1).normal(0, 2, whole.shape).astype(np.float32)
cases = [(slice(None), 1), (slice(None), 2), (slice(None), 3), (slice(5), 1)]
others = [
    dict(scale=0.7, levels=2, window=21, iterations=2, neighbourhood=7, sigma=1.5),
    dict(levels=0, window=7, iterations=1, neighbourhood=3, sigma=0.9),
]
results = {
    "lbpOfFloats": [compare_lbp(noisy[:, part], radius) for part, radius in cases],
    "lbpOfBytes": [compare_lbp(whole[:, part], radius) for part, radius in cases],
    "farnebackPx": [compare_farneback(settings) for settings in [{}, *others]],
}
print(json.dumps(results))
