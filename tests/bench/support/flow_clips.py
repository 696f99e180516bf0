"""Labelled .flo clips in any number. Each class moves a part of the face, under so much noise that
a tenth of the clips are misread: easy clips would flatter an SVM's time."""

from pathlib import Path

import cv2
import numpy as np

SIDE, SUBJECTS = 28, 50
FLO_HEADER = b"PIEH" + np.array([SIDE, SIDE], np.int32).tobytes()
NOISE = 0.22

# Where the left half of the face moves, and how: x, y, u, v. The right half mirrors it.
MOVEMENTS = {
    "negative": (0.35, 0.2, 0.6, 0.8),
    "positive": (0.3, 0.75, -0.7, -0.7),
    "surprise": (0.3, 0.15, 0, -1),
}


def draw_flow(label: str, random: np.random.Generator) -> np.ndarray:
    x, y, u, v = MOVEMENTS[label] + random.normal(0, [0.03, 0.03, 0.2, 0.2])
    rows, columns = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE
    bump = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 0.02)
    half = bump[..., None] * [u, v] * random.random()
    noise = cv2.resize(random.normal(0, NOISE, (7, 7, 2)), (SIDE, SIDE))
    return (half + half[:, ::-1] * [-1, 1] + noise).astype(np.float32)


def write_clips(folder: Path, count: int, seed: int = 1) -> list[str]:
    """Returns a manifest's rows. The first few of them make a smaller set."""
    random, rows = np.random.default_rng(seed), []
    for clip in range(count):
        label, name = list(MOVEMENTS)[clip % len(MOVEMENTS)], f"{seed}-{clip}.flo"
        (folder / name).write_bytes(FLO_HEADER + draw_flow(label, random).tobytes())
        rows.append(f"s{seed}-{clip % SUBJECTS},{name},{label}\n")
    return rows


def write_manifest(path: Path, rows: list[str]) -> Path:
    path.write_text("subject,path,label\n" + "".join(rows))
    return path
