"""Checks and times training on a card: python3 tests/gpu/check.py

It needs nvcc, CMake, a C compiler and PyTorch, and ends within eight minutes. With --rehearse it
needs no card: it runs a tiny study on the emulation, whose times mean nothing.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
DEADLINE = time.monotonic() + 465
GOALS = {"plain": 5, "compiled": 2}
# The generated clips are easy, so a side that learns less than this has not done the work.
LEAST_ACCURACY = 0.9
SANITIZERS = ["memcheck", "racecheck", "synccheck"]


@dataclass
class Size:
    clips: int
    subjects: int
    epochs: int
    batch: int
    peer_seconds: float
    lanes: list[int]


FULL = Size(clips=442, subjects=68, epochs=60, batch=32, peer_seconds=8, lanes=[1, 8])
TINY = Size(clips=6, subjects=2, epochs=1, batch=2, peer_seconds=0, lanes=[1, 2])


@dataclass
class Outcome:
    status: int | None  # None if it ran out of time
    output: str

    def results(self) -> list[dict]:
        return [json.loads(line) for line in self.output.splitlines() if line.startswith('{"')]

    def trouble(self) -> str:
        ending = "ran out of time" if self.status is None else f"ended with status {self.status}"
        return "\n      ".join([ending, *self.output.splitlines()[-25:]])


def run(command: list, limit_s: float) -> Outcome:
    limit_s = min(limit_s, DEADLINE - time.monotonic())
    if limit_s <= 0:
        return Outcome(None, "")
    with subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=limit_s)
            return Outcome(process.returncode, output)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return Outcome(None, process.communicate()[0])
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise


class Check:
    def __init__(self, folder: Path, rehearses: bool) -> None:
        self.folder, self.rehearses = folder, rehearses
        self.size = TINY if rehearses else FULL
        self.probe = folder / "gpu_probe"
        self.failures = 0

    def say(self, passed: bool | None, text: str) -> bool:
        """None is for what has no verdict."""
        print({True: "ok   ", False: "FAIL ", None: "     "}[passed], text, flush=True)
        self.failures += passed is False
        return bool(passed)

    def architecture(self) -> list[str]:
        """Compiling for this card alone saves time."""
        if self.rehearses or not shutil.which("nvidia-smi"):
            return []
        query = ["nvidia-smi", "--query-gpu=compute_cap,name", "--format=csv,noheader"]
        card = run(query, 20).output.partition("\n")[0]
        self.say(None, card)
        number = card.partition(",")[0].replace(".", "")
        return [f"-DMX_CUDA_ARCHITECTURES={number}"] if number.isdigit() else []

    def build(self) -> bool:
        module = "mx_emulated_module" if self.rehearses else "mx_cuda"
        if shutil.which("ninja"):
            os.environ.setdefault("CMAKE_GENERATOR", "Ninja")
        configure = ["-S", REPOSITORY, "-B", self.folder, "-DMX_GPU_CHECK=ON", *self.architecture()]
        compile_all = ["--build", self.folder, "-j", os.cpu_count(), "-t", "gpu_probe", module]
        for arguments in (configure, compile_all):
            outcome = run(["cmake", *arguments], 400)
            if outcome.status != 0:
                return self.say(False, f"building {module} {outcome.trouble()}")
        name = "libemulated-cuda.so" if self.rehearses else "libmicroexpr-cuda.so"
        os.environ["MICROEXPR_CUDA_MODULE"] = str(self.folder / name)
        return self.say(True, f"built {name}")

    def compare(self) -> bool:
        """Whether it ran to its end."""
        outcome = run([self.probe, "compare", self.size.batch], 90)
        for row in outcome.results():
            text = f"{row['what']} differs by {row['difference']:.2g} (limit {row['limit']:g})"
            self.say(row["difference"] <= row["limit"], text)
        return outcome.status == 0 or self.say(False, f"the comparison {outcome.trouble()}")

    def sanitize(self) -> None:
        nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
        folders = os.pathsep.join([os.environ["PATH"], str(nvcc.parent)])
        sanitizer = shutil.which("compute-sanitizer", path=folders)
        if not sanitizer:
            self.say(None, "compute-sanitizer was not found, so it did not run")
            return

        def under(tool: str) -> Outcome:
            return run(
                [sanitizer, "--tool", tool, "--error-exitcode", 9, self.probe, "compare", 2], 100
            )

        with ThreadPoolExecutor() as pool:
            for tool, outcome in zip(SANITIZERS, pool.map(under, SANITIZERS), strict=True):
                is_clean = outcome.status == 0
                self.say(is_clean, f"{tool} {'is clean' if is_clean else outcome.trouble()}")

    def verdict(self, holds: bool) -> bool | None:
        return None if self.rehearses else holds

    def describe(self, name: str, result: dict) -> None:
        text = f"{result['seconds']:.1f} s, {result['lessons']} views"
        accuracy = result["accuracy"]
        self.say(
            self.verdict(accuracy >= LEAST_ACCURACY), f"{name}: {text}, accuracy {accuracy:.3f}"
        )

    def time_ours(self) -> float | None:
        size = self.size
        outcome = run([self.probe, "time", size.clips, size.subjects, size.epochs], 120)
        if outcome.status != 0:
            self.say(False, f"the study {outcome.trouble()}")
            return None
        (result,) = outcome.results()
        self.describe(f"microexpr, {size.subjects} folds of {size.clips} clips", result)
        self.say(None, f"of which {result['stepSeconds']:.1f} s were steps")
        return result["seconds"]

    def time_peer(self, inputs: Path, way: str, limit_s: float) -> float | None:
        """The time of its fastest way."""
        size = self.size
        command = [sys.executable, HERE / "peer.py", inputs, way, "--epochs", size.epochs]
        command += ["--batch", size.batch, "--seconds", size.peer_seconds]
        command += ["--device", "cpu" if self.rehearses else "cuda"]
        outcome = run([*command, "--lanes", *([1] if way == "plain" else size.lanes)], limit_s)
        for result in outcome.results():
            how = f"{result['lanes']} at once, scaled up from {result['foldsRun']} folds"
            self.describe(f"PyTorch, {way}, {how}", result)
        if outcome.status != 0:
            self.say(False, f"PyTorch, {way}, {outcome.trouble()}")
        return min((result["seconds"] for result in outcome.results()), default=None)

    def race(self) -> None:
        ours = self.time_ours()
        if ours is None:
            return
        inputs = self.folder / "inputs.floats"
        with inputs.open("wb") as file:
            sizes = [str(self.size.clips), str(self.size.subjects)]
            subprocess.run([self.probe, "inputs", *sizes], stdout=file, check=True)
        for way, limit_s in [("plain", 60), ("compiled", 200)]:
            theirs = self.time_peer(inputs, way, limit_s)
            if theirs is not None:
                text = f"{theirs / ours:.2f} times as fast as PyTorch, {way} (goal {GOALS[way]})"
                self.say(self.verdict(theirs / ours >= GOALS[way]), text)
            elif way == "compiled":
                self.time_peer(inputs, "graphs", 60)
        inputs.unlink()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rehearse", action="store_true")
    parser.add_argument("--build", type=Path, default=REPOSITORY / "build" / "gpu", help="a folder")
    options = parser.parse_args()
    check = Check(options.build.resolve(), options.rehearse)
    if check.build():
        runs = check.compare()
        check.sanitize()
        if runs:
            check.race()
    ending = " (a rehearsal: no card was used)" if options.rehearse else ""
    print(f"{check.failures} failed{ending}")
    return 1 if check.failures else 0


sys.exit(main())
