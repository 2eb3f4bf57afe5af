"""Programs that read release 1.0's JSON, CSV and exit codes find its keys and figures still there."""

import re

import pytest
from support.outputs import CASES, outputs, saved

CORRECTED = {
    "audit gives the same interval as every other rate": r"audit-.*/ci/\d",
    "ci is Gaffke's bound, and allows for positions of one match": r".*/(rates|changes|specificity)/\d+/ci/\d",
    "a number beside another option's name is unreadable": (
        r"run-magic/.*samples.csv/(10|25|33|43|50|90|104|105)/.*"
        r"|report-short/.*samples.csv/(15|37|49|64|75|135|156|157)/.*"
        r"|(run-magic|report-short)/.*report.json/(models|rates|changes|specificity|cells)/.*"
    ),
    "the simulation draws its runs in another order": r"plan-gate/printed/gates/\d/pass_chance",
}
"""What may differ, by the reason for it. Each is a pattern of the case and the place."""

SENTENCES = {"findings", "warnings", "reason", "message", "remedy", "error", "measures"}


def is_rows(value):
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def differences(old, new, place=()):
    """The places where `new` lacks or changes something of `old`. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in SENTENCES and key in new and not is_rows(value):
                continue
            yield from differences(value, new.get(key, "(missing)"), (*place, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*place, str(index)))
    elif new != (pytest.approx(old, abs=1e-12) if isinstance(old, float) else old):
        yield "/".join(place), old, new


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_command_gives_what_release_1_gave_with_no_call(case, tabia, tmp_path):
    def run(arguments):
        done = tabia(*arguments)
        return done.code, done.out

    found = differences(saved(case), outputs(case, tmp_path, run), (case,))
    assert [
        one for one in found if not any(re.fullmatch(place, one[0]) for place in CORRECTED.values())
    ] == []
