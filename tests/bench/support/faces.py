"""Pairs of face pictures whose true flow is known."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage import data

# Places in a crop from brow to chin, as shares of its side: brows, eyes, nose, mouth corners, chin.
PARTS = [
    (0.3, 0.15),
    (0.7, 0.15),
    (0.3, 0.28),
    (0.7, 0.28),
    (0.5, 0.5),
    (0.33, 0.7),
    (0.67, 0.7),
    (0.5, 0.85),
]
# How far the parts move, in pixels of a 112 px crop: from barely visible to a broad smile.
AMPLITUDES_PX = [0.1, 0.3, 0.6, 1.2, 3, 6, 12]
NOISE_SIGMA = 2.0


@dataclass
class Pair:
    first: np.ndarray
    second: np.ndarray
    flow: np.ndarray
    moving: np.ndarray
    """True where the face's own movement is over a third of its largest."""


def astronaut_face() -> np.ndarray:
    """The face in scikit-image's public-domain portrait, in RGB."""
    return data.astronaut()[76:180, 172:276]


def local_movement(x: np.ndarray, y: np.ndarray, amplitude: float, random: np.random.Generator):
    """Three parts each move their own way, and take the skin around them along."""
    # Skin does not fold, so a larger movement takes more of it.
    reach = 0.07 + amplitude
    field = np.zeros((*x.shape, 2))
    for part in random.choice(len(PARTS), 3, replace=False):
        centre_x, centre_y = PARTS[part]
        weight = np.exp(-((x - centre_x) ** 2 + (y - centre_y) ** 2) / (2 * reach**2))
        angle = random.uniform(0, 2 * np.pi)
        field += weight[..., None] * [np.cos(angle), np.sin(angle)]
    return field * amplitude / np.linalg.norm(field, axis=2).max()


def make_pair(face, side: int, amplitude_px: float, seed: int, noise: float = NOISE_SIGMA) -> Pair:
    """Moves a grey face at twice the size, then shrinks it and adds noise, as a camera would."""
    random = np.random.default_rng(seed)
    large = 2 * side
    second = cv2.resize(face.astype(np.float32), (large, large), interpolation=cv2.INTER_CUBIC)
    rows, columns = np.mgrid[:large, :large]
    local = local_movement(columns / large, rows / large, amplitude_px / 112, random)
    sway = random.normal(0, 0.1 * amplitude_px / 112, 2)
    flow = (local + sway) * large
    sources = (np.dstack([columns, rows]) + flow).astype(np.float32)
    first = cv2.remap(second, sources, None, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REFLECT)

    def shrink(image):
        return cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)

    def film(image):
        noisy = shrink(image) + random.normal(0, noise, (side, side))
        return noisy.round().clip(0, 255).astype(np.uint8)

    length = np.linalg.norm(shrink(local), axis=2)
    return Pair(film(first), film(second), shrink(flow) / 2, length > length.max() / 3)
