"""What the quality benchmarks share: a score, the held-out split, and the data's own scorer."""

import json
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path


@dataclass(frozen=True)
class Score:
    name: str
    value: float
    baseline: float | None = None
    target: float | None = None


def held_out(key: str) -> bool:
    """Half of all keys. Nothing is tuned on them."""
    return sha256(key.encode()).digest()[0] % 2 == 1


def graphsvc(*arguments: object) -> str:
    command = [sys.executable, "-m", "graphsvc", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def scored(data: Path, kind: str, gold: Path, output: Path) -> dict[str, float]:
    command = [sys.executable, data.parent / "tools" / "score.py", kind, gold, output]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
