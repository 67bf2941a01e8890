"""Compares ONNX Runtime on an exported network with hydrate's integer reference."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnx

from runtime import Failure, run_model


def check_export(hydrate: Path, network: str | Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model.onnx")
        options = ["--network", str(network), "-o", str(file), "--test-data", scratch, "--every-layer"]
        finished = subprocess.run([hydrate, "export", *options], capture_output=True, text=True, check=False)
        if finished.returncode != 0:
            raise Failure(f"exit status {finished.returncode}: {finished.stderr.strip()}")
        model = onnx.load(file)
        tensors = [onnx.load_tensor(path) for path in Path(scratch).glob("*.pb")]
    onnx.checker.check_model(model, full_check=True)
    expected = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in tensors}
    inputs = {port.name: expected.pop(port.name) for port in model.graph.input}

    for optimised in (False, True):
        outputs = run_model(model, inputs, optimised)
        if not outputs or outputs.keys() != expected.keys():
            raise Failure("the test data are not the file's outputs")
        for name, values in outputs.items():
            due = expected[name]
            if (values.dtype, values.shape) != (due.dtype, due.shape):
                raise Failure(f"{name} is {values.dtype}{values.shape}, not {due.dtype}{due.shape}")
            if not np.array_equal(values, due):
                at = tuple(np.argwhere(values != due)[0].tolist())
                raise Failure(f"{name}, at {at}: hydrate {due[at]}, ONNX Runtime {values[at]}")
    return f"{sum(values.size for values in expected.values()):,} values of {len(expected)} outputs are equal"
