"""What the benchmarks of optical flow share: their pictures, their two sides, and their rows."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from .faces import AMPLITUDES_PX, Pair, astronaut_face, make_pair
from .harness import BUILD, DATA, fastest, measure, peaks_mb, report, skip

TVL1, FARNEBACK = 0, 1  # as mx_flow_method has them
# Wasm starts on a quick compiler's code, and is timed once the optimising one has taken over.
WASM_PIXELS_TO_RUN = 1_500_000


@dataclass
class Result:
    ms: float
    mb: float
    error_px: float  # the mean endpoint error, where the true flow is known
    moving_error_px: float  # the same where a face moves; all of a scene does


Side = Callable[[Pair], Result]


def judge(flow: np.ndarray, pair: Pair, ms: float, mb: float) -> Result:
    errors = np.linalg.norm(flow - pair.flow, axis=2)
    return Result(ms, mb, np.nanmean(errors), errors[pair.moving].mean())


def program_side(command: list, method: int, repeats: int | None = None) -> Side:
    """A program that works as flow.c does."""

    def run(pair: Pair) -> Result:
        height, width = pair.first.shape
        runs = repeats or WASM_PIXELS_TO_RUN // pair.first.size
        pictures = np.float32([pair.first, pair.second]).tobytes()
        cost = measure([*command, runs, width, height, method], pictures)
        values = np.frombuffer(cost.printed, np.float32)
        flow = np.dstack(values[:-1].reshape(2, height, width))
        return judge(flow, pair, float(values[-1]), cost.mb)

    return run


def native_side(method: int, repeats: int) -> Side:
    return program_side([BUILD / "tests" / "bench" / "bench_flow"], method, repeats)


def opencv_side(method, repeats: int) -> Side:
    def run(pair: Pair) -> Result:
        peaks_mb["peerMb"] = 0
        flow, ms = fastest(lambda: method.calc(pair.first, pair.second, None), repeats)
        return judge(flow, pair, ms, peaks_mb["peerMb"])

    return run


def wasm_commands() -> dict[str, list[str]]:
    script = Path(__file__).with_name("wasm_flow.ts")
    ran = subprocess.run(["node", "--import", "tsx", script], stdout=subprocess.PIPE, check=True)
    return json.loads(ran.stdout.splitlines()[-1])


def race(sides: list[Side], pairs: list[Pair]) -> list[Result]:
    """Each side's mean. They take turns on each pair, so a change of load falls on all."""
    results = np.array([[list(vars(side(pair)).values()) for side in sides] for pair in pairs])
    return [Result(*means) for means in results.mean(axis=0).tolist()]


def face_pairs(side: int, seeds: int) -> list[tuple[float, Pair]]:
    """Each with how far it moves."""
    face = cv2.cvtColor(astronaut_face(), cv2.COLOR_RGB2GRAY)
    amplitudes = np.repeat(AMPLITUDES_PX, seeds)
    return [(size, make_pair(face, side, size, 1000 + i)) for i, size in enumerate(amplitudes)]


def scenes() -> dict[str, Pair]:
    """Middlebury's. Unknown flow is NaN."""
    pairs = {}
    for path in sorted(DATA.glob("middlebury/*/flow10.flo")):
        first, second = (
            cv2.cvtColor(cv2.imread(str(path.with_name(name))), cv2.COLOR_BGR2GRAY)
            for name in ("frame10.png", "frame11.png")
        )
        truth = cv2.readOpticalFlow(str(path))
        known = (np.abs(truth) < 1e8).all(axis=2)
        pairs[path.parent.name] = Pair(
            first, second, np.where(known[..., None], truth, np.nan), known
        )
    if not pairs:
        skip(f"no Middlebury scenes in {DATA}; set MICROEXPR_DATA")
    return pairs


def report_flow(work: str, peer: str, results: list[Result], goal: float, allowance: float) -> None:
    """Each of our errors may be `allowance` times the peer's."""
    ours, theirs = results
    answers = f"error {ours.error_px:.3f} / {theirs.error_px:.3f} px"
    if not np.isclose(ours.error_px, ours.moving_error_px):
        answers += f"; where it moves {ours.moving_error_px:.3f} / {theirs.moving_error_px:.3f}"
    as_good = (
        ours.error_px <= allowance * theirs.error_px
        and ours.moving_error_px <= allowance * theirs.moving_error_px
    )
    costs = {"ms": ours.ms, "mb": ours.mb, "peer_ms": theirs.ms, "peer_mb": theirs.mb}
    report(work, peer, **costs, goal=goal, answers=answers, as_good=as_good)
