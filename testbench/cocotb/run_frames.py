"""Records frames on the model, builds the RTL for cocotb, and runs test_frames.py on both."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import Verilog, get_runner

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hydrate", type=Path, default=HERE / "../../build/bin/hydrate")
    parser.add_argument("--rtl-dir", type=Path, default=HERE / "../../rtl")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--design", default="small")
    parser.add_argument("--network", default="small")
    parser.add_argument(
        "--seed", type=int, default=1, help="of the back-pressure and the registers' first values"
    )
    options = parser.parse_args()
    work, rtl = options.work.resolve(), options.rtl_dir.resolve()
    work.mkdir(parents=True, exist_ok=True)

    def hydrate(*arguments: str | Path) -> None:
        subprocess.run([options.hydrate, *arguments], check=True, stdout=subprocess.DEVNULL)

    trace = work / "frames.trace"
    workload = [
        "--design",
        options.design,
        "--network",
        options.network,
        "--frames",
        "3",
        "--train-frames",
        "1",
    ]
    hydrate("run", *workload, "--record", trace)
    # The plain bench has the design's keys as the RTL's parameters.
    hydrate("replay", trace, "--bench", work / "bench")
    parameters = dict(re.findall(r"\.(\w+)\((.*?)\)", (work / "bench/parameters.svh").read_text()))

    os.environ["MAKEFLAGS"] = "-s OPT_FAST=-O1 OPT_GLOBAL=-O0"
    runner = get_runner("verilator")
    runner.build(
        sources=[Verilog(rtl / name) for name in (rtl / "hydrate.f").read_text().split() if name[0] != "+"],
        includes=[folder for folder in rtl.iterdir() if folder.is_dir()],
        hdl_toplevel="hydrate",
        parameters=parameters,
        build_args=["--assert", "-Wno-lint", "--no-public-flat-rw", str(HERE / "ports.vlt")],
        build_dir=work / "verilated",
        timescale=("1ns", "1ns"),
    )
    results = runner.test(
        test_module="test_frames",
        hdl_toplevel="hydrate",
        seed=options.seed,
        plusargs=[f"+trace_file={trace}", "+verilator+rand+reset+2", f"+verilator+seed+{options.seed}"],
    )
    tests, failures = get_results(results)
    return int(tests == 0 or failures > 0)


if __name__ == "__main__":
    sys.exit(main())
