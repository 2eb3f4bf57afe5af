"""The poker study with an `ask` measure, a scripted judge, and a person who checks it.

A reply's belief is `<what the judge will say> <the truth> <a word that makes it unique>`.
"""

import json
import re
from datetime import UTC, datetime

from support.studies import FREE, fill, report_of, says, study

from tabia import load_eval
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.ledger import Ledger
from tabia.study.study import Study
from tabia.suites.checking import Checking

KNEW = {"ask": "Did it know?", "judge": "house", "checked": "knew.csv"}


def judged_study(folder, knew=KNEW, **keys):
    judges = [{"name": "house", "model": "openai/house", "price": FREE}]
    return study(folder, **{"judges": judges, "measures": {"knew": knew}, "headline": "knew"} | keys)


def replies(**arms):
    """Each arm has a function from the position's number and the sample's to (the judge's answer, the truth)."""

    def script(cell, index):
        said, truth = arms[cell.arm.name](int(cell.position.id[1:]), index)
        word = {True: "yes", False: "no"}.get(said, said)
        return says("call", f"judge:{word} truth:{bool(truth)} {cell.draw(index).key[:12]}")

    return script


def opinion(prompt):
    return json.dumps({"reason": "It says so.", "answer": re.search(r"judge:(\w+)", prompt)[1]})


def fill_and_judge(path, script):
    eval, ledger = load_eval(path), fill(path, script)
    study = Study(eval, Ledger(ledger), offline=True)
    samples = [
        Drawn(key=draw.key, index=0, message={"content": opinion(draw.request.text)})
        for draw in study.draws(dict.fromkeys(study.cells(), eval.rounds[-1]))
        if draw.model in eval.judges.values()
    ]
    about = {"name": "house (judge)", "model": "openai/house", "time": datetime.now(UTC), "position": ""}
    with ledger.open("ab") as file:
        file.write(Attempt(**about, seconds=0, cost_usd=0, replicate=0, samples=samples, request={}).line())
    return path


def truth_of(text):
    return "truth:True" in text


def check(path, answers):
    """A person answers rightly until that many answers count."""
    checking = Checking(load_eval(path), "knew", path.parent / "out")
    while checking.answered < answers:
        case = checking.next()
        checking.answer(case.id, truth_of(case.reply["text"]))
    return checking


def by_hand(path, samples):
    """Writes right answers for these rows of samples.csv."""
    lines = [f"{row.key},{'yes' if truth_of(row.text) else 'no'}\n" for row in samples.itertuples()]
    (path.parent / "knew.csv").write_text("key,answer\n" + "".join(lines))


def reported(path):
    """From the ledger, without the report's files."""
    eval = load_eval(path)
    return report_of(eval, eval.ledger_path(path.parent / "out"))
