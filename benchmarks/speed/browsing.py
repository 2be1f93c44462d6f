"""How long a librarian waits in the workbench. It needs Chromium, and Playwright from the extra `dev`."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median, quantiles

import graphsvc
from benchmarks.speed.measuring import Row, Usage

EARLIER_DECISIONS = 500
_ROUNDS = 10
# Each runs in the page, and gives the seconds until its result has been drawn.
_TIMED = """async (argument) => {
  const started = performance.now();
  await (%s)(argument);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - started) / 1000;
}"""
_SEARCH = _TIMED % '(text) => { byId("search").value = text; byId("search").dispatchEvent(new Event("input")); }'
_DECIDE = _TIMED % "(asked) => editor.decide([asked])"
_ANSWER = _TIMED % '() => document.querySelector(".case [aria-keyshortcuts=y]").onclick()'
_UNDO = _TIMED % "() => undo(made.at(-1))"


def timed_in_browser(workspace: Path) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    concepts = graphsvc.load_scheme(workspace).concepts
    parents, departments = {one.parent for one in concepts}, [one for one in concepts if one.level == 1]
    leaves = [one for one in concepts if one.level > 1 and one.id not in parents]
    Random(0).shuffle(leaves)
    with graphsvc.curating(workspace) as curator:
        for _ in range(min(EARLIER_DECISIONS, len(leaves) // 4)):
            with suppress(graphsvc.InputError):
                curator.decide("accept", leaves.pop().id)
    command = [sys.executable, "-m", "graphsvc", "serve", "--no-open", "--port", "0", "-w", str(workspace)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = server.stdout.readline()
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            started = time.perf_counter()
            page.goto(address, timeout=0)
            yield Row(f"open the workbench, {len(concepts):,} concepts", Usage(time.perf_counter() - started))
            page.wait_for_timeout(1_000)
            labels = [leaves.pop().label.text for _ in range(_ROUNDS)]
            texts = [text for one in labels for text in (one[:1], one[:4], one, one[:3] + one[4:])]
            yield from _rows("search", [page.evaluate(_SEARCH, text) for text in texts])
            page.evaluate(_SEARCH, "")
            seconds = []
            for number in range(_ROUNDS):
                for action, other in {
                    "rename": f"renamed {leaves[-2].id} field",
                    "define": "A definition.",
                    "move": departments[number].id,
                    "merge": leaves.pop().id,
                    "reject": "",
                    "add": departments[number].id,
                }.items():
                    name = f"added {leaves.pop().id} field" if action == "add" else leaves.pop().id
                    page.evaluate("(id) => go(['browse', id])", name)
                    seconds.append(page.evaluate(_DECIDE, {"action": action, "name": name, "other": other}))
            yield from _rows("a decision", seconds)
            yield from _rows("undo", [page.evaluate(_UNDO) for _ in range(2 * _ROUNDS)])
            page.click("nav >> text=Review")
            yield from _rows("an answer in review", [page.evaluate(_ANSWER) for _ in range(2 * _ROUNDS)])
        finally:
            server.terminate()


def _rows(work: str, seconds: list[float]) -> Iterator[Row]:
    for name, value in (
        ("median", median(seconds)),
        ("95th percentile", quantiles(seconds, n=20, method="inclusive")[-1]),
    ):
        yield Row(f"{work} ({name})", Usage(value), result=f"{value * 1000:.0f} ms")
