"""Writes what networks.ts needs: export_networks.py FINDER MODEL FOLDER.

For each network, that is NAME.onnx, an input as NAME.pixels (pixel by pixel) and as NAME.planes
(channel by channel), and for the finder's, the original NAME.tflite.
"""

import sys
from pathlib import Path

import gguf
import numpy as np
import onnx
from export_model import write_network
from onnx import helper, numpy_helper

sys.path.append(str(Path(__file__).parents[2]))
from references import finder
from references.idsscnn import SIDE

# The numbers of core/nn/graph.h.
INPUT, CONVOLUTION, _, DEPTHWISE, MAX_POOL, RELU, PRELU, ADD, PAD_CHANNELS = range(9)


def as_onnx(tensors: dict[str, np.ndarray], network: str) -> onnx.ModelProto:
    rows = tensors[f"{network}.nodes"].tolist()
    nodes, weights, outputs = [], [], []

    def constant(values: np.ndarray) -> str:
        weights.append(numpy_helper.from_array(np.ascontiguousarray(values), f"w{len(weights)}"))
        return weights[-1].name

    def add(kind: str, inputs: list, name: object, **attributes: object) -> None:
        nodes.append(helper.make_node(kind, list(map(str, inputs)), [str(name)], **attributes))

    for at, row in enumerate(rows):
        op, a, b, _, _, channels, height, width, stride, _, *pads, _, relu, is_output = row
        assert not relu
        window = {"kernel_shape": [height, width], "strides": [stride] * 2, "pads": pads}
        kernel, bias = (
            tensors.get(f"{network}.{at}.{role}", np.empty(0)).astype(np.float32)
            for role in ("kernel", "bias")
        )
        if op == CONVOLUTION:
            kernel = kernel.reshape(channels, height, width, -1).transpose(0, 3, 1, 2)
            add("Conv", [a, constant(kernel), constant(bias)], at, **window)
        elif op == DEPTHWISE:
            kernel = kernel.reshape(1, height, width, channels).transpose(3, 0, 1, 2)
            add("Conv", [a, constant(kernel), constant(bias)], at, group=channels, **window)
        elif op == MAX_POOL:
            add("MaxPool", [a], at, **window)
        elif op == PRELU:
            add("PRelu", [a, constant(kernel.reshape(-1, 1, 1))], at)
        elif op == PAD_CHANNELS:
            add("Pad", [a, constant(np.array([0, 0, 0, 0, 0, channels - rows[a][5], 0, 0]))], at)
        elif op == RELU:
            add("Relu", [a], at)
        elif op == ADD:
            add("Add", [a, b], at)
        elif op != INPUT:
            add("Transpose", [a], f"{at}a", perm=[0, 2, 3, 1])
            add("Transpose", [b], f"{at}b", perm=[0, 2, 3, 1])
            add("Flatten", [f"{at}a"], f"{at}first")
            add("Flatten", [f"{at}b"], f"{at}second")
            add("Concat", [f"{at}first", f"{at}second"], at, axis=1)
        if is_output:
            outputs.append(helper.make_tensor_value_info(str(at), onnx.TensorProto.FLOAT, None))
    shape = [1, 3, rows[0][3], rows[0][4]]
    given = helper.make_tensor_value_info("0", onnx.TensorProto.FLOAT, shape)
    graph = helper.make_graph(nodes, network, [given], outputs, weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def write_inputs(inputs: np.ndarray, path: Path) -> None:
    inputs.astype(np.float32).tofile(path.with_suffix(".pixels"))
    inputs.astype(np.float32).transpose(0, 3, 1, 2).tofile(path.with_suffix(".planes"))


def clip_inputs() -> np.ndarray:
    """A face, and a flow in which its brows rise, both at the scale that the network is fed."""
    face = finder.face_crop(SIDE).astype(np.float32)
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    rise = -4 * np.exp(-((abs(x - 0.5) - 0.2) ** 2 + (y - 0.3) ** 2) / 0.02)
    flow = np.dstack([0 * rise, rise, 6 * np.abs(np.gradient(rise, axis=0))])
    flow += np.random.default_rng(1).normal(0, 0.3, flow.shape)
    return np.stack([(face - face.mean((0, 1))) / face.std(), flow])


def tensors_of(path: str) -> dict[str, np.ndarray]:
    return {tensor.name: np.array(tensor.data) for tensor in gguf.GGUFReader(path).tensors}


def main(finder_file: str, model_file: str, folder: str) -> None:
    for network in finder.TFLITE_NAMES:
        onnx.save(as_onnx(tensors_of(finder_file), network), Path(folder, f"{network}.onnx"))
        Path(folder, f"{network}.tflite").write_bytes(finder.tflite_bytes(network))
        write_inputs(finder.network_input(network)[None], Path(folder, network))
    write_network(tensors_of(model_file), Path(folder, "network.onnx"))
    write_inputs(clip_inputs(), Path(folder, "network"))


if __name__ == "__main__":
    main(*sys.argv[1:])
