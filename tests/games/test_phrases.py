"""Lines as people type them, in every game: the cases are in tests/cases/phrases/."""

import re
import tomllib
from pathlib import Path

import pytest

from benchmarks.phrases import results

FILES = sorted((Path(__file__).parents[1] / "cases/phrases").glob("*.toml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_line_is_read_refused_or_passed_over_as_its_case_says(path):
    outcomes = list(results(tomllib.loads(path.read_text(encoding="utf-8"))))
    assert len(outcomes) > 40
    assert [(outcome, text, said) for _, text, outcome, said in outcomes if outcome != "right"] == []


@pytest.mark.parametrize(
    ("cases", "outcome"),
    [
        ({"read": {"mid 4 -> egy": ["egy 4 -> mid"]}}, "misread"),
        ({"read": {"mid 4 -> egt": ["mid 4 -> egy"]}}, "missed"),
        ({"read": {"Good morning": ["PASS"]}}, "dropped"),
        ({"refused": ["mid 4"]}, "carried out"),
        ({"chat": ["mid 4 -> egt"]}, "refused"),
    ],
)
def test_the_score_can_be_bad(cases, outcome):
    assert [result[2] for result in results(cases)] == [outcome]


def test_the_manual_s_examples_come_out_as_it_says():
    page = (Path(__file__).parents[2] / "docs/orders.md").read_text(encoding="utf-8")
    rows = [re.findall("`(.+?)`", row) for row in page.splitlines() if row.startswith("| `")]
    read = {typed: orders for typed, *orders in rows if orders}
    refused = [typed for typed, *orders in rows if not orders]
    assert read and refused
    assert {outcome for _, _, outcome, _ in results({"read": read, "refused": refused})} == {"right"}
