"""Measures the face finder against LiteRT on the original .tflite files, and on scenes whose faces
lie where we put them. Usage: finder.py BUILD_FOLDER. It prints JSON for finder.test.ts."""

import json
import re
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from gguf import GGUFReader
from skimage import data

PACKAGE = Path(__file__).parents[2] / "node_modules/@mediapipe/face_mesh"
TFLITE_NAMES = {"detector": "face_detection_short_range.tflite", "mesh": "face_landmark.tflite"}
ASTRONAUT = data.astronaut()
FACE_CENTRE, FACE_SIDE = np.array([224.0, 124.0]), 100


def tflite_bytes(network: str) -> bytes:
    loader = (PACKAGE / "face_mesh_solution_packed_assets_loader.js").read_text()
    place = re.search(TFLITE_NAMES[network] + r'", "start": (\d+), "end": (\d+)', loader)
    assets = (PACKAGE / "face_mesh_solution_packed_assets.data").read_bytes()
    return assets[int(place[1]) : int(place[2])]


def open_litert(network: str) -> Interpreter:
    interpreter = Interpreter(model_content=tflite_bytes(network), num_threads=1)
    interpreter.allocate_tensors()
    return interpreter


def run_litert(interpreter: Interpreter, values: np.ndarray) -> list[np.ndarray]:
    """The outputs, the smallest first."""
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], values[None])
    interpreter.invoke()
    outputs = interpreter.get_output_details()
    return sorted((interpreter.get_tensor(output["index"]).ravel() for output in outputs), key=len)


def probe(build: Path, arguments: list, given: np.ndarray) -> list[dict]:
    command = [build / "finder_probe", build / "finder.gguf", *map(str, arguments)]
    printed = subprocess.run(command, input=given.tobytes(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in printed.stdout.splitlines()]


def probe_picture(build: Path, picture: np.ndarray) -> dict:
    height, width = picture.shape[:2]
    return probe(build, [width, height], cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA))[0]


def find_faces(build: Path, picture: np.ndarray) -> list[dict]:
    return [face for face in probe_picture(build, picture)["faces"] if face["presence"] >= 0.9]


def face_crop(side: int) -> np.ndarray:
    return cv2.resize(ASTRONAUT[44:204, 144:304], (side, side), interpolation=cv2.INTER_CUBIC)


def network_input(network: str) -> np.ndarray:
    values = face_crop(128) / 127.5 - 1 if network == "detector" else face_crop(192) / 255
    return values.astype(np.float32)


def compare_network(build: Path, network: str) -> list[float]:
    """For each output, the largest difference over the largest value."""
    values = network_input(network)
    command = [build / "tests/bench/bench_network", build / "finder.gguf", "microexpr-finder"]
    printed = subprocess.check_output([*command, network, "1"], input=values.tobytes())
    theirs = run_litert(open_litert(network), values)
    ours = np.split(np.frombuffer(printed, np.float32)[:-1], [len(theirs[0])])
    pairs = zip(ours, theirs, strict=True)
    return [float(np.abs(our - their).max() / np.abs(their).max()) for our, their in pairs]


def compare_landmarks(build: Path) -> float:
    """From the same pixels: the largest difference in x, y or depth."""
    _, theirs = run_litert(open_litert("mesh"), network_input("mesh"))
    ours = probe_picture(build, face_crop(192))["whole"]["points"]
    return float(np.abs(ours - theirs.reshape(-1, 3)).max())


def read_with_gguf_package(build: Path) -> dict:
    reader = GGUFReader(build / "finder.gguf")
    stored = reader.fields["microexpr.crc32"]
    end = stored.offset + sum(part.nbytes for part in stored.parts)
    whole = (build / "finder.gguf").read_bytes()
    assets = (PACKAGE / "face_mesh_solution_packed_assets.data").read_bytes()
    weights = [tensor for tensor in reader.tensors if not tensor.name.endswith(".nodes")]
    return {
        "architecture": reader.fields["general.architecture"].contents(),
        "checksumIsZlibs": zlib.crc32(whole[: end - 4] + whole[end:]) == stored.contents(),
        "weightTypes": sorted({tensor.tensor_type.name for tensor in weights}),
        "weightsAreTheOriginals": all(tensor.data.tobytes() in assets for tensor in weights),
    }


def stage(size: tuple[int, int], places: list[tuple]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Copies the astronaut's head to each (x, y, face side, roll). Returns the maps too."""
    picture = np.full((size[1], size[0], 3), 110, np.uint8)
    head = cv2.circle(np.zeros(ASTRONAUT.shape[:2], np.uint8), (224, 112), 95, 1, -1)
    maps = []
    for x, y, side, roll in places:
        matrix = cv2.getRotationMatrix2D(FACE_CENTRE - 0.5, -roll, side / FACE_SIDE)
        matrix[:, 2] += [x, y] - FACE_CENTRE
        smooth = cv2.GaussianBlur(ASTRONAUT, (0, 0), 0.35 * FACE_SIDE / side)
        inside = cv2.warpAffine(head, matrix, size) > 0
        picture[inside] = cv2.warpAffine(smooth, matrix, size)[inside]
        maps.append(matrix)
    return picture, maps


def measure_scene(build: Path, original: np.ndarray, size: tuple, places: list[tuple]) -> dict:
    """The error is the worst face's mean distance from the truth, over that face's side."""
    picture, maps = stage(size, places)
    found = [np.array(face["points"])[:, :2] for face in find_faces(build, picture)]
    errors = []
    for matrix, (_, _, side, _) in zip(maps, places, strict=True):
        truth = (original - 0.5) @ matrix[:, :2].T + matrix[:, 2] + 0.5
        distances = [np.linalg.norm(points - truth, axis=1).mean() / side for points in found]
        errors.append(min(distances, default=1))
    return {"placed": len(places), "found": len(found), "error": float(max(errors))}


SCENES = {
    "edge to edge": ((280, 340), [(140, 170, 320, 0)]),
    "tiny picture": ((48, 56), [(24, 28, 40, 0)]),
    "tilted": ((640, 360), [(150, 180, 130, 40), (470, 160, 100, -40)]),
    "in a corner": ((1280, 720), [(1220, 660, 100, 0)]),
    "large and small": ((720, 1280), [(360, 420, 400, 5), (600, 1100, 110, -5)]),
    "eight faces": (
        (1920, 1080),
        [(240 + 480 * (n % 4), 270 + 540 * (n // 4), 150 + 12 * n, 4 * n - 14) for n in range(8)],
    ),
}


def measure_pose(build: Path) -> dict:
    def pose(picture):
        face = find_faces(build, np.ascontiguousarray(picture))[0]
        return {"yaw": face["yaw"], "pitch": face["pitch"]}

    rolled, _ = stage((400, 400), [(200, 200, 150, 35)])
    return {"plain": pose(ASTRONAUT), "mirrored": pose(ASTRONAUT[:, ::-1]), "rolled": pose(rolled)}


def main(build: Path) -> dict:
    original = np.array(find_faces(build, ASTRONAUT)[0]["points"])[:, :2]
    faceless = [data.coffee(), data.rocket(), np.zeros((1, 1, 3), np.uint8)]
    return {
        "networks": {network: compare_network(build, network) for network in TFLITE_NAMES},
        "landmarkErrorPx": compare_landmarks(build),
        "file": read_with_gguf_package(build),
        "scenes": {name: measure_scene(build, original, *scene) for name, scene in SCENES.items()},
        "falseFaces": sum(len(find_faces(build, picture)) for picture in faceless),
        "pose": measure_pose(build),
    }


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1]))))
