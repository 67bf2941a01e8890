"""Finds every single small change that can be made to the RTL, and draws from them by seed."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Edit = tuple[str, int, int, str]  # the kind, where it starts and ends in the line, and the new text

# Neither logic nor a constant of the design. A parameter's default is always overridden.
DECLARATION = re.compile(
    r"\s*(`|(module|package|input|output|parameter|logic|integer|function|typedef)\b|\} \w+_t;)"
)
OPERATORS = {
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "+", "/": "*", "<<": ">>", ">>": "<<", ">>>": ">>", "&": "|", "|": "&", "^": "|",
}  # fmt: skip
# Not the size of a cast, a literal or a delay line: those are declarations too.
NUMBER = re.compile(r"(?:(?<=\d'[bd])|(?<=\W')|(?<![\w'$]))(?<!\.BITS\()\d+(?![\w'])")
TERM = r"!?[\w.:]+(?:\[\w+\])?(?: [=!]= [\w.:]+)?"
ASSIGNMENT = re.compile(r"(\{[^{}]*\}|\w+(\[.*\])?)\s+<=\s[^;]*;")


@dataclass(frozen=True)
class Mutant:
    file: str  # relative to rtl/
    line: int
    kind: str
    was: str
    now: str

    def apply(self, rtl: Path) -> None:
        lines = (rtl / self.file).read_text().split("\n")
        lines[self.line - 1] = self.now
        (rtl / self.file).write_text("\n".join(lines))

    def identity(self) -> tuple[str, str, str]:
        """Outlasts edits to other lines, and to the spacing."""
        return self.file, " ".join(self.was.split()), " ".join(self.now.split())

    def rank(self, seed: int) -> bytes:
        file, _, now = self.identity()
        return hashlib.sha256(f"{seed} {file} {now}".encode()).digest()


def depth_at(code: str, position: int) -> int:
    return code.count("(", 0, position) - code.count(")", 0, position)


def operator_edits(code: str) -> Iterator[Edit]:
    for match in re.finditer(r"(?<= )[-+*/<>=!&|^]+(?= |$)", code):
        assigns = match[0] == "<=" and depth_at(code, match.start()) == 0 and " = " not in code
        if match[0] in OPERATORS and not assigns:
            yield "operator", *match.span(), OPERATORS[match[0]]
    for match in re.finditer(r"[!~](?=[\w({])", code):
        yield "operator", *match.span(), ""


def constant_edits(code: str) -> Iterator[Edit]:
    for match in NUMBER.finditer(code):
        if code.lstrip().startswith("localparam") and match.start() < code.find("="):
            continue
        value = int(match[0])
        if value > 0:
            yield "constant", *match.span(), str(value - 1)
        if value == 0 or not code[: match.start()].endswith(("'", "'b")):
            yield "constant", *match.span(), str(value + 1)


def condition_edits(code: str) -> Iterator[Edit]:
    for pattern in (
        rf" (&&|\|\|) {TERM}(?=[);,}}]| &&| \|\|| \?|$)",
        rf"((?<=\()|(?<=[^=!>]= )){TERM} (&&|\|\|) ",
    ):
        for match in re.finditer(pattern, code):
            yield "condition", *match.span(), ""
    for match in re.finditer(r"\bif \(", code):
        ends = (
            at
            for at in range(match.end(), len(code))
            if depth_at(code, at + 1) == depth_at(code, match.start())
        )
        if (end := next(ends, None)) is not None:
            yield "condition", match.end(), end, "1"


def statement_edits(code: str) -> Iterator[Edit]:
    match = ASSIGNMENT.search(code)
    if match and depth_at(code, match.start()) == 0 and " = " not in code:
        yield "statement", *match.span(), ";"


def synthesised_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line's number and its code, without comments."""
    simulated_only = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("`ifndef SYNTHESIS", "`endif")):
            simulated_only = line.startswith("`ifndef")
        code = re.split(r"//|/\*", line)[0].rstrip()
        if not simulated_only and not DECLARATION.match(code):
            yield number, code


def all_mutants(rtl: Path) -> Iterator[Mutant]:
    for path in sorted(rtl.rglob("*.sv*")):
        file = path.relative_to(rtl).as_posix()
        if file.startswith(("checks/", "stream/")):
            continue
        for number, code in synthesised_lines(path.read_text()):
            for edits in (operator_edits, constant_edits, condition_edits, statement_edits):
                for kind, start, end, text in edits(code):
                    yield Mutant(file, number, kind, code, code[:start] + text + code[end:])


def draw(rtl: Path, seed: int) -> list[Mutant]:
    """All of them, shuffled, with one of each file first. An edit to the RTL keeps the others' order."""
    shuffled = sorted(dict.fromkeys(all_mutants(rtl)), key=lambda mutant: mutant.rank(seed))
    first_of_file = {mutant.file: mutant for mutant in reversed(shuffled)}
    return sorted(shuffled, key=lambda mutant: first_of_file[mutant.file] is not mutant)
