"""The face finder's two networks beside LiteRT, on the original .tflite files."""

import sys
from pathlib import Path

from support.harness import BUILD, fastest, report

sys.path.append(str(Path(__file__).parents[1]))
from references.finder import compare_network, network_input, open_litert, probe, run_litert

# Each side's time is the mean of some runs, in the best of some rounds.
RUNS, ROUNDS = 20, 10


def compare(network: str, work: str) -> None:
    values = network_input(network)
    interpreter = open_litert(network)
    run_litert(interpreter, values)
    _, peer_ms = fastest(lambda: [interpreter.invoke() for _ in range(RUNS)], ROUNDS)
    ms = min(probe(BUILD, ["network", network, RUNS], values)[0]["ms"] for _ in range(ROUNDS))
    difference = max(compare_network(BUILD, network))
    report(
        work,
        "LiteRT",
        ms=ms,
        peer_ms=peer_ms / RUNS,
        answers=f"outputs differ by {difference:.0e} of the largest",
        as_good=difference < 1e-4,
    )


compare("detector", "Face detector, one input")
compare("mesh", "Face mesh, one input")
