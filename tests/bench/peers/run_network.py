"""run_network.py FILE REPEATS: a .tflite file in LiteRT, or an .onnx file in ONNX Runtime.

It reads and writes floats as network.c does, but ONNX takes its inputs channel by channel.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

Run = Callable[[], object]
Read = Callable[[], list[np.ndarray]]


def open_litert(path: str, values: np.ndarray) -> tuple[Run, Read]:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(path, num_threads=1)
    interpreter.allocate_tensors()
    (given,) = interpreter.get_input_details()
    interpreter.set_tensor(given["index"], values.reshape(given["shape"]))
    outputs = sorted(interpreter.get_output_details(), key=lambda each: each["shape"].prod())
    return interpreter.invoke, lambda: [interpreter.get_tensor(each["index"]) for each in outputs]


def open_onnx_runtime(path: str, values: np.ndarray) -> tuple[Run, Read]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    binding, inputs = session.io_binding(), session.get_inputs()
    for given, part in zip(inputs, np.split(values, len(inputs)), strict=True):
        binding.bind_cpu_input(given.name, part.reshape(given.shape))
    for output in session.get_outputs():
        binding.bind_output(output.name)
    return lambda: session.run_with_iobinding(binding), binding.copy_outputs_to_cpu


def main(path: str, repeats: str) -> None:
    values = np.frombuffer(sys.stdin.buffer.read(), np.float32)
    run, read = (open_litert if path.endswith(".tflite") else open_onnx_runtime)(path, values)
    times = []
    for _ in range(int(repeats)):
        start = time.process_time()
        run()
        times.append(1000 * (time.process_time() - start))
    printed = np.concatenate([*(output.ravel() for output in read()), [min(times)]])
    sys.stdout.buffer.write(printed.astype(np.float32).tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
