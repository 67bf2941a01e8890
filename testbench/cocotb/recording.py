"""Reads a trace that `hydrate run --record` has written. docs/traces.md gives the format."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Event:
    line: int
    kind: str
    engine: str
    fields: dict[str, int]
    data: bytearray = field(default_factory=bytearray)


@dataclass
class Recording:
    engines: list[str] = field(default_factory=list)
    memory_bytes: int = 0
    cycles: int = 0
    events: list[Event] = field(default_factory=list)


def read_recording(path: Path) -> Recording:
    lines = path.read_text().splitlines()
    if lines[:1] != ["hydrate-trace 1"]:
        raise ValueError(f"{path}: this is no trace of version 1")
    recording = Recording()
    for number, line in enumerate(lines, start=1):
        match line.partition("#")[0].split():
            case ["design", setting] if setting.startswith("lstm.lanes="):
                layers = [f"lstm{layer}" for layer in range(setting.count(",") + 1)]
                recording.engines = ["pre", "nnpe", *layers, "hd", "post"]
            case ["memory", size]:
                recording.memory_bytes = int(size, 0)
            case ["+", *pairs]:
                recording.events[-1].data += bytes.fromhex("".join(pairs))
            case [cycle, kind, *words] if cycle.isdigit():
                engine = words.pop(0) if words and "=" not in words[0] else ""
                fields = {name: int(value, 0) for name, value in (word.split("=") for word in words)}
                recording.events.append(Event(number, kind, engine, fields))
                recording.cycles = int(cycle)
    return recording
