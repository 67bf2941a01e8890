"""Compares hydrate's imports from ONNX, or its exports, with ONNX Runtime."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import random_graphs
from exports import check_export
from imports import check_import
from runtime import Failure


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="hydrate's build folder")
    parser.add_argument("direction", choices=["imports", "exports"])
    parser.add_argument("networks", nargs="*", help="ONNX files; for exports, whatever --network takes")
    parser.add_argument("--pytorch", action="store_true", help="adds the models of models.py")
    parser.add_argument("--graphs", type=int, default=0, metavar="N", help="adds random ONNX graphs")
    parser.add_argument(
        "--random", type=int, metavar="N", help="for exports, the random regression's networks"
    )
    options = parser.parse_intermixed_args()
    if not (options.networks or options.pytorch or options.graphs or options.random):
        parser.error("there is no network to compare")
    return options


def main() -> int:
    options = parse_options()
    tools = options.build / "bin"
    with tempfile.TemporaryDirectory() as scratch:
        if options.pytorch:
            import models  # PyTorch is slow to load

            models.export_all(Path(scratch), every_way=options.direction == "imports")
        strict = set(Path(scratch).iterdir())
        random_graphs.write_all(Path(scratch), options.graphs)
        if options.random:
            subprocess.run([tools / "random_networks", str(options.random), scratch], check=True)
        made = sorted(path for path in Path(scratch).iterdir() if path.suffix != ".data")
        networks, failures = [*map(Path, options.networks), *made], 0
        for network in networks:
            try:
                if options.direction == "imports":
                    finding = check_import(tools / "float_outputs", network, absolute=network in strict)
                else:
                    finding = check_export(tools / "hydrate", network)
            except Failure as failure:
                finding = f"FAILED: {failure}"
                failures += 1
            print(f"{network.name}: {finding}", flush=True)
    print(f"{failures} of {len(networks)} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
