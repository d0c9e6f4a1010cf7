"""Writes the expected values that the Rust tests read."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures"


def write(name: str, sections: Mapping[str, Sequence[object]]) -> None:
    """Writes tests/fixtures/NAME.json with one case a line, so that a diff shows which cases moved."""

    def section(title: str, cases: Sequence[object]) -> str:
        lines = (json.dumps(case, separators=(",", ":"), allow_nan=False) for case in cases)
        return f'"{title}": [\n' + ",\n".join(lines) + "\n]"

    body = ",\n".join(section(title, cases) for title, cases in sections.items())
    (FIXTURES / f"{name}.json").write_text("{\n" + body + "\n}\n", encoding="utf-8")
