"""Makes single small changes to the RTL, and counts how many the co-simulation catches."""

import argparse
import functools
import os
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutants import Mutant, draw
from suite import SUITE, RandomCases, Step, Stillborn, block_of, fails, lint

HERE = Path(__file__).resolve().parent
BY_RANDOM, BY_DIRECTED = "caught by a random case", "caught by a directed test"
EQUIVALENT, SURVIVED, STILLBORN = "equivalent", "SURVIVED", "not valid RTL, and replaced"


class Campaign:
    def __init__(self, rtl: Path, programs: Path, scratch: Path) -> None:
        self.rtl = Path(shutil.copytree(rtl, scratch / "rtl"))
        self.programs = programs
        self.scratch = scratch
        listed = tomllib.loads((HERE / "equivalent.toml").read_text())["mutant"]
        self.equivalent = {(entry["file"], entry["was"], entry["now"]) for entry in listed}
        self.require_pass = functools.cache(self._require_pass)

    def _require_pass(self, step: Step, block: str) -> None:
        """Otherwise the step would seem to catch every mutant."""
        if fails(step, self.programs, self.rtl, block, self.scratch):
            raise RuntimeError(f"the RTL as it stands fails {step} with --rtl {block}")

    def first_catch(self, mutant: Mutant) -> Step | None:
        block = block_of(mutant.file)
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            rtl = Path(shutil.copytree(self.rtl, Path(folder) / "rtl"))
            mutant.apply(rtl)
            lint(rtl, block)
            return next(
                (step for step in SUITE if fails(step, self.programs, rtl, block, self.scratch)), None
            )

    def judge(self, mutant: Mutant) -> str:
        listed = mutant.identity() in self.equivalent
        place = f"{mutant.file}:{mutant.line}"
        try:
            step = self.first_catch(mutant)
        except Stillborn:
            return STILLBORN
        if step is None:
            fate = EQUIVALENT if listed else SURVIVED
            print(f"{place}: {fate}\n  was: {mutant.was.strip()}\n  now: {mutant.now.strip()}", flush=True)
            return fate
        self.require_pass(step, block_of(mutant.file))
        if listed:
            raise RuntimeError(f"{place} is listed as equivalent, but is caught by {step}")
        print(f"{place}: {mutant.kind} caught by {step}", flush=True)
        return BY_RANDOM if isinstance(step, RandomCases) else BY_DIRECTED

    def run(self, mutants: list[Mutant], count: int, jobs: int) -> Counter[str]:
        fates: Counter[str] = Counter()
        lint(self.rtl, "all")
        with ThreadPoolExecutor(jobs) as pool:
            while batch := mutants[fates.total() : count + fates[STILLBORN]]:
                fates.update(pool.map(self.judge, batch))
        return fates


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    root = HERE.parent.parent
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    parser.add_argument("--count", type=positive, default=100, help="mutants that are valid RTL (100)")
    parser.add_argument("--seed", type=int, default=1, help="which mutants are drawn (1)")
    parser.add_argument(
        "--jobs", type=positive, default=os.cpu_count(), help="mutants at a time (one a core)"
    )
    parser.add_argument("--only", action="append", metavar="FILE:LINE", help="draws from these lines alone")
    parser.add_argument("--rtl-dir", type=Path, default=root / "rtl", help="an edited copy of rtl/")
    parser.add_argument("--bin", type=Path, default=root / "build/bin", help="holds hydrate and test_random")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="hydrate-mutants-") as scratch:
        try:
            campaign = Campaign(options.rtl_dir, options.bin.resolve(), Path(scratch))
            mutants = draw(campaign.rtl, options.seed)
            if options.only:
                mutants = [mutant for mutant in mutants if f"{mutant.file}:{mutant.line}" in options.only]
            if not mutants:
                raise RuntimeError("there is nothing to mutate")
            fates = campaign.run(mutants, options.count, options.jobs)
        except (OSError, RuntimeError, Stillborn) as error:
            print(f"scripts/mutate: {error}", file=sys.stderr)
            return 2
    for fate in (BY_RANDOM, BY_DIRECTED, EQUIVALENT, SURVIVED, STILLBORN):
        print(f"{fates[fate]:5} {fate}")
    caught = fates[BY_RANDOM] + fates[BY_DIRECTED]
    print(f"Caught {caught} of {fates.total() - fates[STILLBORN]} mutants, drawn from {len(mutants)}")
    return 1 if fates[SURVIVED] else 0


if __name__ == "__main__":
    sys.exit(main())
