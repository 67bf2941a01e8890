"""Compares the float network that hydrate reads from an ONNX file with ONNX Runtime on that file."""

import json
import math
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from runtime import Failure, run_model

TOLERANCE = 1e-4


def as_imported(tool: Path, file: Path) -> tuple[dict[str, Any], dict[str, Any], Any]:
    """The ports, random inputs by name, and all the outputs in a row."""
    pipe = subprocess.PIPE
    with subprocess.Popen([tool, file], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        assert process.stdout is not None
        ports = json.loads(process.stdout.readline() or '{"inputs": []}')
        random = np.random.default_rng(1)
        inputs = {port["name"]: random.standard_normal(port["shape"], np.float32) for port in ports["inputs"]}
        raw, message = process.communicate(b"".join(values.tobytes() for values in inputs.values()))
    if process.returncode != 0:
        raise Failure(f"exit status {process.returncode}: {message.decode(errors='replace').strip()}")
    return ports, inputs, np.frombuffer(raw, np.float32)


def as_declared(graph: onnx.GraphProto, inputs: dict[str, Any]) -> dict[str, Any]:
    """hydrate takes one of a fixed batch, and an LSTM's first state as zero."""
    random = np.random.default_rng(2)
    declared, weights = {}, {tensor.name for tensor in graph.initializer}
    for port in graph.input:
        if port.name not in weights:
            values = inputs.get(port.name, np.float32(0))
            sizes = [size.dim_value or 1 for size in port.type.tensor_type.shape.dim]
            declared[port.name] = values + np.zeros(sizes, np.float32)
            if port.name in inputs:  # the rest of a batch differs, so that a mean across it shows
                declared[port.name] = random.standard_normal(declared[port.name].shape, np.float32)
                declared[port.name][tuple(map(slice, values.shape))] = values
    return declared


def check_import(tool: Path, file: Path, absolute: bool) -> str:
    """The tolerance is a share of each output's peak, and if `absolute` a plain bound as well."""
    ports, inputs, imported = as_imported(tool, file)
    if not ports["has_weights"]:
        return "not compared: it has no weights"
    model = onnx.load(file)
    names = [port["name"] for port in ports["outputs"]]
    if not (ports["host_nodes"] or ports["notes"]) and names != [
        output.name for output in model.graph.output
    ]:
        raise Failure(f"the outputs are {names}, which are not the file's, and no note says why")
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in dict.fromkeys(names))
    batch = as_declared(model.graph, inputs)
    expected = run_model(model, batch, optimised=False)

    findings = []
    for port in ports["outputs"]:
        name, due = port["name"], expected[port["name"]]
        if any(batch[key].size > values.size for key, values in inputs.items()):
            due = due[tuple(map(slice, port["shape"]))]
        if list(due.shape) != port["shape"]:
            raise Failure(f"{name} has the shape {port['shape']}, not {list(due.shape)}")
        values, imported = np.split(imported, [math.prod(due.shape)])
        error, peak = np.abs(values - due.ravel()).max(), np.abs(due).max()
        findings.append(f"{error:.1e} of {peak:.3g}")
        if not error < TOLERANCE * (min(peak, 1) if absolute else peak):
            raise Failure(f"{name} differs by {findings[-1]}")
    on_host = "".join(f"; {node} is left to the host" for node in ports["host_nodes"])
    return f"{ports['layers']} layers; differs by at most {', '.join(findings)}{on_host}"
