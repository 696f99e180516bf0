"""Writes a model's network as ONNX and its trees for XGBoost: export_model.py MODEL FOLDER."""

import json
import sys
import warnings
from pathlib import Path

import gguf
import numpy as np
import torch
import xgboost

sys.path.append(str(Path(__file__).parents[2]))
from references.idsscnn import FEATURES, SIDE, Idsscnn


def write_network(tensors: dict[str, np.ndarray], path: Path) -> None:
    stored = [values for name, values in tensors.items() if name.endswith((".kernel", ".bias"))]
    model = Idsscnn()
    model.head = torch.nn.Linear(FEATURES, len(stored[-1]))
    for parameter, values in zip(model.parameters(), stored, strict=True):
        view = parameter.data.permute(0, 2, 3, 1) if parameter.dim() == 4 else parameter.data
        view.copy_(torch.from_numpy(values.astype(np.float32)).reshape(view.shape))
    inputs = (torch.zeros(1, 3, SIDE, SIDE),) * 2
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(model, inputs, path, input_names=["pictures", "flows"], dynamo=False)


def as_xgboost(number: int, tests: np.ndarray, thresholds: np.ndarray, leaves: np.ndarray) -> dict:
    """A complete tree, whose node n has the children 2n + 1 and 2n + 2."""
    splits, nodes = len(tests), len(tests) + len(leaves)
    unused = ("categories", "categories_nodes", "categories_segments", "categories_sizes")
    sizes = {"num_deleted": 0, "num_feature": FEATURES, "num_nodes": nodes, "size_leaf_vector": 1}
    return {
        "id": number,
        "tree_param": {name: str(size) for name, size in sizes.items()},
        "left_children": [2 * n + 1 if n < splits else -1 for n in range(nodes)],
        "right_children": [2 * n + 2 if n < splits else -1 for n in range(nodes)],
        "parents": [2**31 - 1] + [(n - 1) // 2 for n in range(1, nodes)],
        "split_indices": (tests % FEATURES).tolist() + [0] * len(leaves),
        "split_conditions": thresholds.tolist() + leaves.tolist(),
        "default_left": (tests // FEATURES).tolist() + [0] * len(leaves),
        "split_type": [0] * nodes,
        **{name: [0.0] * nodes for name in ("base_weights", "loss_changes", "sum_hessian")},
        **{name: [] for name in unused},
    }


def write_trees(tensors: dict[str, np.ndarray], classes: int, path: Path) -> None:
    """Puts them in the place of as many that XGBoost grew on nothing."""
    trees = list(
        zip(*(tensors[f"trees.{x}"] for x in ("tests", "thresholds", "leaves")), strict=True)
    )
    settings = {"objective": "multi:softprob", "num_class": classes, "base_score": 0}
    nothing = xgboost.DMatrix(np.zeros((1, FEATURES)), [0])
    saved = json.loads(xgboost.train(settings, nothing, len(trees) // classes).save_raw("json"))
    model = saved["learner"]["gradient_booster"]["model"]
    model["trees"] = [as_xgboost(number, *tree) for number, tree in enumerate(trees)]
    xgboost.Booster(model_file=bytearray(json.dumps(saved), "ascii")).save_model(path)


def main(model: str, folder: str) -> None:
    reader = gguf.GGUFReader(model)
    tensors = {tensor.name: np.array(tensor.data) for tensor in reader.tensors}
    classes = reader.fields["microexpr.classes"].contents()
    write_network(tensors, Path(folder, "network.onnx"))
    write_trees(tensors, len(classes), Path(folder, "trees.ubj"))
    Path(folder, "classes.json").write_text(json.dumps(classes))


if __name__ == "__main__":
    main(*sys.argv[1:])
