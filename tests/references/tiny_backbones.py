"""Writes two tiny networks with random weights into a folder: tiny_backbones.py FOLDER [--faulty].

They differ in all that a backbone's record holds. The faulty ones are to be refused."""

import json
import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save


def network(nodes, input_shape, weights=None, input_type=TensorProto.FLOAT):
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("image", input_type, input_shape)],
        [helper.make_tensor_value_info("features", input_type, None)],
        [numpy_helper.from_array(np.float32(w), name) for name, w in (weights or {}).items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)


def classifier(rng, input_shape, order, cell, gain, count):
    """Its pooling leaves 4 x 4 cells, so that the features tell where the face moved."""
    nodes = [
        helper.make_node("Transpose", ["image"], ["planes"], perm=order),
        helper.make_node("Conv", ["planes", "kernel"], ["convolved"], pads=[1] * 4),
        helper.make_node("Relu", ["convolved"], ["active"]),
        helper.make_node("AveragePool", ["active"], ["pooled"], kernel_shape=cell, strides=cell),
        helper.make_node("Flatten", ["pooled"], ["flat"]),
        helper.make_node("MatMul", ["flat", "dense"], ["features"]),
    ]
    kernel = rng.normal(0, gain / 5, (6, 3, 3, 3))
    return network(nodes, input_shape, {"kernel": kernel, "dense": rng.normal(0, 0.1, (96, count))})


def write_sound(folder, rng):
    save(classifier(rng, [1, 3, 32, 32], [0, 1, 2, 3], [8, 8], 1, 24), folder / "planar.onnx")
    open_shape = ["batch", "height", "width", 3]
    save(classifier(rng, open_shape, [0, 3, 1, 2], [29, 37], 1 / 60, 17), folder / "caffe.onnx")
    description = {"width": 149, "height": 117, "channels": "bgr", "white": 255}
    description |= {"mean": [104, 117, 123], "std": [1, 1, 1]}
    (folder / "caffe.json").write_text(json.dumps(description))


def write_faulty(folder, rng):
    flatten = [helper.make_node("Flatten", ["image"], ["features"])]
    save(network(flatten, [1, 1, 8, 8]), folder / "grey.onnx")
    save(network(flatten, [1, 8]), folder / "flat.onnx")
    save(network(flatten, [1, 3, 8, 8], input_type=TensorProto.UINT8), folder / "bytes.onnx")
    save(network(flatten, [1, 3, 8, 5000]), folder / "wide.onnx")
    save(network(flatten, [1, 3, 224, 224]), folder / "headless.onnx")
    save(
        network([helper.make_node("Log", ["image"], ["features"])], [1, 3, 8, 8]),
        folder / "nan.onnx",
    )
    whole = classifier(rng, [1, 3, 32, 32], [0, 1, 2, 3], [8, 8], 1, 24)
    save(whole, folder / "split.onnx", save_as_external_data=True, location="split.data")


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
(write_faulty if "--faulty" in sys.argv else write_sound)(folder, np.random.default_rng(1))
print(json.dumps(str(folder)))
