"""Compares the class that hydrate gives each MNIST test image with the one from the qonnx package."""

import csv
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.transformation.change_batchsize import ChangeBatchSize
from qonnx.transformation.infer_shapes import InferShapes
from qonnx.util.cleanup import cleanup_model

IDX_HEADER_BYTES = 16


def pixels_of(file: Path) -> NDArray[np.uint8]:
    return np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=IDX_HEADER_BYTES)


def by_qonnx(model_file: str, mnist: Path) -> list[int]:
    (file,) = mnist.glob("t10k-images*.gz")
    images = pixels_of(file).reshape(-1, 1, 28, 28).astype(np.float32) / 255
    model = cleanup_model(ModelWrapper(model_file), override_inpsize=len(images))
    model = model.transform(ChangeBatchSize(len(images))).transform(InferShapes())
    (scores,) = execute_onnx(model, {model.graph.input[0].name: images}).values()
    return [int(number) for number in scores.argmax(1)]


def by_hydrate(program: str, network: str, mnist: Path) -> list[tuple[int, int]]:
    with tempfile.TemporaryDirectory() as out:
        command = [program, "eval", str(mnist), "--network", network, "--out", out]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with open(Path(out) / "samples.csv") as table:
            return [(int(row["label"]), int(row["class"])) for row in csv.DictReader(table)]


def by_stream(program: str, network: str, mnist: Path, lanes: str, bits: int) -> list[int]:
    """Through the simulated hardware of a FINN design."""
    (images,) = mnist.glob("t10k-images*.gz")
    with tempfile.NamedTemporaryFile(suffix=".csv") as table:
        np.savetxt(table, pixels_of(images).reshape(-1, 28 * 28), fmt="%d", delimiter=",")
        table.flush()
        command = [program, "run", table.name, "--design", "finn-sfc", "--network", network, "--json"]
        for setting in (f"lane.type={lanes}", f"stream.input_bits={bits}", f"stream.activation_bits={bits}"):
            command += ["--set", setting]
        run = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [result["class"] for result in run["results"]]


def main(program: str, mnist: str, *model_files: str) -> int:
    failed = False
    for file in model_files:
        theirs = by_qonnx(file, Path(mnist))
        labels, ours = np.array(by_hydrate(program, file, Path(mnist))).T
        differing = int((ours != theirs).sum())
        lanes, bits = ("binary", 1) if "1W1A" in Path(file).name else ("ternary", 2)
        streamed = int((np.array(by_stream(program, file, Path(mnist), lanes, bits)) != theirs).sum())
        print(
            f"{Path(file).name}: {differing} of {len(ours)} classes differ, and {streamed} on {lanes} lanes;",
            f"qonnx is right on {(labels == theirs).mean():.2%}, hydrate on {(labels == ours).mean():.2%}",
        )
        failed |= differing + streamed > 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
