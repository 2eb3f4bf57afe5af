"""The tests that `--tabia` collects. An eval runs once, when the first of its tests does."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from tabia.errors import TabiaError
from tabia.files.documents import read_document
from tabia.files.evals import load_eval
from tabia.results.report.changed import grouped
from tabia.results.report.junit import WHOLE_RUN, JunitCase, case_name, cases
from tabia.results.writer import add_step_summary
from tabia.study.rounds import gate_names
from tabia.study.run import run_eval, start_afresh
from tabia.text import inert, printable


def pytest_configure(config: pytest.Config) -> None:
    if getattr(config.option, "dist", "no") not in ("no", "loadfile", "loadscope"):
        raise pytest.UsageError("an eval runs in one process: with --tabia and -n, add --dist loadfile")


def _as_text(message: str) -> str:
    """It may hold a model's words, which must command neither a terminal nor a CI runner."""
    return inert(printable(message))


def _is_eval(path: Path) -> bool:
    try:
        data = read_document(path).data
    except TabiaError:
        # An eval with a slip in it must fail, and never just go uncollected.
        return bool(re.search(rb"(?m)^(arms|gates) *:", path.read_bytes()))
    return (
        isinstance(data, dict)
        and bool(data.keys() & {"arms", "gates"})
        and bool(data.keys() & {"format", "positions"})
    )


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> "EvalTests | None":
    if file_path.suffix in (".yaml", ".yml") and _is_eval(file_path):
        return EvalTests.from_parent(parent, path=file_path)
    return None


class EvalTests(pytest.File):
    def collect(self) -> Iterator["GateTest"]:
        try:
            self.eval = load_eval(self.path)
        except TabiaError as error:
            start_afresh(self.path)
            raise self.CollectError(_as_text(str(error))) from None
        gates = [case_name(*names) for names in gate_names(self.eval)]
        seen = Counter[str]()
        for index, name in enumerate([WHOLE_RUN, *gates] if gates else []):
            seen[name] += 1
            yield GateTest.from_parent(
                self, name=f"{name} ({seen[name]})" if seen[name] > 1 else name, tests=self, index=index
            )

    @cached_property
    def result(self) -> list[JunitCase] | TabiaError:
        """An error is kept too, or each gate would run the eval again, with a budget of its own."""
        try:
            report = run_eval(self.eval)
            add_step_summary(report)
            self.page = report.page
        except TabiaError as error:
            return error
        return cases(report)


class GateTest(pytest.Item):
    def __init__(self, *, tests: EvalTests, index: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._tests, self._index = tests, index

    def runtest(self) -> None:
        result = self._tests.result
        if isinstance(result, TabiaError):
            pytest.fail(_as_text(str(result)), pytrace=False)
        case = result[self._index]
        message = f"{case.verdict}: {case.reason}"
        if not case.blocking:
            pytest.skip(_as_text(message))
        if case.problem:
            lines = [message, *grouped(case.changed), f"Report: {self._tests.page}"]
            pytest.fail(_as_text("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
