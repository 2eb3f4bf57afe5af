"""Which samples are drawn again when two sides were answered by different versions of a model."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from support.agents import agent, agent_position
from support.studies import arm, folding, judged, position, study

from tabia.gates.drift import Version, drift_between
from tabia.models.protocol import ModelSpec
from tabia.sampling.cells import Cell
from tabia.spool import Spool

MODEL = ModelSpec(name="m", model="openai/m")
START = datetime(2026, 1, 1, tzinfo=UTC)
OWN = "v1 with its own tool template"


def drift(before, after, *, shared=(), tools=False):
    """Each side has, for each of its cells, the day and the version of each sample. None is a call that failed."""
    records, sides = {}, []
    for name, cells in ("old", before), ("new", after):
        sides.append({})
        for number, samples in enumerate(cells):
            words = "Same." if number in shared else name
            sender = agent(system=words) if tools else arm(user=words)
            at = (agent_position if tools else position)(id=f"{name}{number}", state={"n": number})
            cell = Cell(MODEL, replace(sender, name=name), at, Spool())
            sides[-1][cell] = len(samples)
            for index, (day, version) in enumerate(samples):
                records[cell.draw(index).key] = SimpleNamespace(
                    time=START + timedelta(day), served_by=version or "v9", reply=version
                )
    found = drift_between(*sides, records)
    return found and ([cell.position.id for cell in found.stale], str(found))


def told(whose, old, new):
    return f"the samples of m under {whose} came from {old}, and later ones from {new}"


def test_the_side_that_was_sampled_first_is_drawn_again():
    assert drift([[(1, "v1")]], [[(2, "v2")]]) == (["old0"], told("old", "v1", "v2"))
    assert drift([[(2, "v2")]], [[(1, "v1")]]) == (["new0"], told("new", "v1", "v2"))


def test_only_cells_with_an_older_version_are_and_the_oldest_is_named():
    before = [[(5, "v3")], [(2, "v2"), (5, "v3")], [(1, "v1")]]
    assert drift(before, [[(3, "v3"), (4, "v3")]]) == (["old2", "old1"], told("old", "v1", "v3"))


def test_the_newest_version_may_be_on_either_side():
    assert drift([[(1, "v2"), (2, "v2"), (9, "v3")]], [[(3, "v2")]]) == (["old0"], told("old", "v2", "v3"))
    assert drift([[(1, "v1")]], [[(2, "v1"), (3, "v1"), (4, "v2")]]) == (["old0"], told("old", "v1", "v2"))
    assert drift([[(1, "v2")]], [[(2, "v1"), (3, "v2")]]) == (["new0"], told("new", "v1", "v2"))


def test_the_same_versions_on_both_sides_are_no_drift():
    assert drift([[(1, "v1"), (3, "v2")]], [[(2, "v1"), (4, "v2 via another host")]]) is None


def test_shared_samples_and_failed_calls_play_no_part():
    assert drift([[(1, "v1")], [(3, "v2")]], [[(1, "v1")], [(4, "v2")]], shared=[0]) is None
    assert drift([[(1, "v1")], [(2, "v1")]], [[(1, "v1")], [(4, "v2")]], shared=[0])[0] == ["old1"]
    assert drift([[(1, "v1"), (2, None)]], [[(3, "v1")]]) is None
    assert drift([[(1, "v1")]], [[(3, None)]]) is None


def test_a_tool_template_counts_only_where_tools_are_sent():
    assert drift([[(1, "v1")]], [[(2, OWN)]]) is None
    assert drift([[(1, "v1")]], [[(2, OWN)]], tools=True) == (["old0"], told("old", "v1", OWN))


def test_a_number_format_counts_only_where_both_state_one():
    assert drift([[(1, "v1")]], [[(2, "v1 in float32")]]) is None
    assert drift([[(1, "v1 in bfloat16")]], [[(2, "v1 in float32")]])[0] == ["old0"]


@pytest.mark.parametrize("version", ["v1", "v1 in float32", OWN, f"{OWN} in bfloat16"])
def test_a_version_is_told_as_it_was_stated_less_its_host(version):
    assert str(Version.of(f"{version} via a host", with_tools=True)) == version


def test_samples_of_one_moment_need_no_order():
    assert drift([[(1, "v1"), (2, "v2")]], [[(2, "v2")]]) == (["old0"], told("old", "v1", "v2"))


@pytest.mark.parametrize("keys", [{"max": 0.5}, {"decisions": "same"}])
def test_a_gate_is_broken_until_the_older_side_has_been_drawn_again(tmp_path, keys):
    path = study(tmp_path, gates=[{"baseline": "a", "arm": "b", **keys}], samples=16)
    versions = {"a": "v1", "b": "v2"}
    [gate] = judged(path, folding(a=0, b=0), served_by=lambda cell: versions[cell.arm.name]).gates
    assert gate.verdict == "broken"
    assert gate.brief == f"{told('a', 'v1', 'v2')}; run the eval to draw them again"
