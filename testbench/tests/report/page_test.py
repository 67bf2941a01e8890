"""Uses a report in Chromium, at a desktop's width and a phone's. Its argument is the program."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from browser import Page, chromium

ODD = "</script><img src=x onerror=alert(1)>\"'"
POINTS = 50_000
FRONT = {7: (1.0, 0.5), 8: (2.0, 0.3), 9: (4.0, 0.1)}  # latency in ms and energy in mJ, by point

PLOT = "[...document.querySelectorAll('svg[data-plot]')].find(svg => svg.checkVisibility())"
PANEL = f"{PLOT}.parentNode.querySelector('.inspector')"

# The labels that the browser's own layout makes overlap, or leave their figure.
BAD_LABELS = """[...document.querySelectorAll('svg')].filter(svg => svg.checkVisibility()).flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll('text')];
  const boxes = labels.map(label => label.getBoundingClientRect());
  const shared = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                           Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  const isBad = (box, i) => box.left < frame.left - 1 || box.right > frame.right + 1 ||
                            boxes.slice(0, i).some(other => shared(box, other));
  return labels.filter((_, i) => isBad(boxes[i], i)).map(label => label.textContent);
})"""


def sweep_point(number: int, dice: random.Random) -> dict[str, Any]:
    latency, energy = FRONT.get(number, (dice.uniform(5, 100), dice.uniform(0.6, 9)))
    feasible = number in FRONT or number % 3 > 0
    return {
        "point": number,
        "design": ODD,
        "technology": "zu19eg",
        "network": "small",
        "settings": {"nnpe.units": number % 64 + 1},
        "front": "",
        "simulated": True,
        "fits": feasible,
        "feasible": feasible,
        "pareto": number in FRONT,
        "reason": "" if feasible else ODD,
        "figures": {"latency_ms": latency, "energy_per_frame_mj": energy},
    }


def write_report(program: str, folder: Path) -> Path:
    dice = random.Random(1)
    points = [sweep_point(number, dice) for number in range(1, POINTS + 1)]
    alone = [program, "report", "--design", "small", "--network", "small", "--json"]
    inputs = json.loads(subprocess.check_output(alone))["inputs"]
    sweep = {"format": 2, "version": "0", "sweep": ODD, "searched": False, "limits": [], "notes": [ODD]}
    sweep["network_digests"] = {"small": next(each["digest"] for each in inputs if each["kind"] == "network")}
    sweep |= dict.fromkeys(("space", "visited", "simulated", "feasible"), POINTS)
    sweep["objectives"] = [{"figure": name, "maximise": False} for name in points[0]["figures"]]
    (folder / "results.json").write_text(json.dumps(sweep | {"points": points}))
    (folder / "odd.toml").write_text(
        f"version = 1\nextends = 'small'\nname = {json.dumps(ODD)}\nnnpe.units = 8\n"
    )
    options = [
        "--design",
        "odd.toml",
        "--baseline",
        "small",
        "--network",
        "small",
        "--sweep",
        ".",
        "--out",
        ".",
    ]
    subprocess.run([program, "report", *options], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "report.html"


def check_inspection(page: Page) -> None:
    def expect(*phrases: str) -> None:
        page.settle()
        shown = page.evaluate(f"{PANEL}.textContent")
        assert all(phrase in shown for phrase in phrases), shown

    def mouse(kind: str, x: float, y: float) -> None:
        button = {} if kind == "mouseMoved" else {"button": "left", "clickCount": 1}
        page.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **button)

    def press(key: str) -> None:
        page.call("Input.dispatchKeyEvent", type="rawKeyDown", key=key)

    # Where the front's markers are drawn, whatever the script believes.
    page.evaluate(f"{PLOT}.scrollIntoView()")
    page.settle()
    markers = page.evaluate(
        f"""[...{PLOT}.querySelectorAll('path[fill="#0072b2"]')].map(path => path.getBoundingClientRect())
            .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
    )[-len(FRONT) :]
    mouse("mouseMoved", *markers[2])
    expect("Point 9: on the Pareto front", "Latency (ms)4", "nnpe.units10", ODD)
    for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
        mouse(kind, *markers[1])
    mouse("mouseMoved", *markers[0])
    expect("Point 7:")
    mouse("mouseMoved", 1, 1)
    expect("Point 8:", "Energy a frame (mJ)0.3")
    press("ArrowRight")
    expect("Point 9:")
    press("ArrowDown")
    expect("Latency (ms)5")
    press("Home")
    expect(f"{ODD}: a design of this report", "The frame rate of")


def check_page(page: Page, file: Path, width: int) -> None:
    page.open(file, width)
    assert page.evaluate("document.querySelector('h1').textContent") == f"{ODD} against small"
    assert page.evaluate("[document.scripts.length, document.images.length]") == [2, 0]
    check_inspection(page)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (bad := page.evaluate(BAD_LABELS)) == [], bad

    complaints = {"Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"}
    assert (heard := [event for event in page.events if event["method"] in complaints]) == [], heard
    requests = [event["params"] for event in page.events if event["method"] == "Network.requestWillBeSent"]
    assert (urls := {request["request"]["url"] for request in requests} - {"data:,"}) == {file.as_uri()}, urls


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as page:
        file = write_report(sys.argv[1], Path(folder).resolve())
        assert file.stat().st_size < 100 * POINTS
        for width in (1200, 375):
            check_page(page, file, width)


if __name__ == "__main__":
    main()
