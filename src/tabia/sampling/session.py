"""A session: the ledger, the budget, progress and signals around some sampling. Every command samples through one."""

import asyncio
import signal
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, Self, TypeVar

from tabia.errors import BrokenRun, TabiaError
from tabia.files.arms import Arm, started
from tabia.models.backends import Pool
from tabia.models.cluster import Cluster
from tabia.sampling.attempt import Attempt
from tabia.sampling.cells import Draw
from tabia.sampling.guard import Budget
from tabia.sampling.ledger import Ledger
from tabia.sampling.progress import Progress
from tabia.sampling.scheduler import Follow, Scheduler
from tabia.text import counted, dollars

_SIGNALS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP

Runner = Callable[[Coroutine[Any, Any, Any]], Any]


class Signals:
    def __init__(self) -> None:
        self._task: asyncio.Task[Any] | None = None
        self._received = self._cancelling = False

    @contextmanager
    def handled(self) -> Iterator[None]:
        """A signal that `nohup` ignores, or that the host program handles, is left as it is."""
        on_main_thread = threading.current_thread() is threading.main_thread()
        taken = [one for one in _SIGNALS if on_main_thread and signal.getsignal(one) is signal.SIG_DFL]
        for one in taken:
            signal.signal(one, self._stop)
        try:
            yield
        finally:
            for one in taken:
                signal.signal(one, signal.SIG_DFL)

    def run(self, runner: Runner, work: Coroutine[Any, Any, Any]) -> Any:
        """A signal cancels the work where it next waits, so that no reply is half recorded."""
        try:
            return runner(self._watch(work))
        finally:
            if self._cancelling:
                self._cancelling = False
                raise KeyboardInterrupt

    async def _watch(self, work: Coroutine[Any, Any, Any]) -> Any:
        self._task = asyncio.current_task()
        try:
            return await work
        finally:
            self._task = None

    def _stop(self, *_: object) -> None:
        # `timeout` and a closing terminal each send theirs twice, and that must not end the wait for paid calls.
        if self._received:
            return
        self._received = True
        if (task := self._task) is None:
            raise KeyboardInterrupt
        self._cancelling = True
        task.get_loop().call_soon_threadsafe(task.cancel)


T = TypeVar("T")


class Session:
    """While it is entered, the arms' commands run and the ledger is locked. One budget covers all that it draws.

        with Session(ledger, arms, budget_usd=1) as session:
            session.sample(draws)

    One that is `offline` takes no lock and draws nothing.
    """

    def __init__(
        self,
        ledger: Ledger,
        arms: Sequence[Arm] = (),
        *,
        budget_usd: float | None = None,
        concurrency: int = 16,
        ray: str | None = None,
        progress: bool = False,
        offline: bool = False,
    ) -> None:
        self.ledger = ledger
        self.calls = 0
        """Retries included."""
        self.spent_usd: dict[str, float] = defaultdict(float)
        self.saved_usd: dict[str, float] = defaultdict(float)
        """Both by model name. What is saved, is saved by prompt caches."""
        self._arms, self.offline, self._signals = arms, offline, Signals()
        self._budget, self.progress = Budget(budget_usd), Progress(progress)
        self._models = Pool() if ray is None else Cluster(ray)
        self.scheduler = Scheduler(
            ledger, self._models, self._budget, concurrency, self.progress, self._record
        )

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self._signals.handled())
            stack.push(self._break_once_called)
            stack.enter_context(started(self._arms))
            if not self.offline:
                self._append = stack.enter_context(self.ledger.appending())
            self._run = _event_loop(stack)
            stack.callback(self.progress.close)
            stack.callback(lambda: self.run(self._models.close()))
            stack.callback(lambda: self.run(self.scheduler.finish_calls()))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def sample(self, draws: Iterable[Draw], follow: Follow | None = None) -> None:
        """Draws what the ledger lacks, in the order given. Each answered draw goes on at once to its `follow`."""
        if not self.offline and (wanted := list(draws)):
            self.run(self.scheduler.sample(wanted, follow))

    def check(self, draws: Iterable[Draw]) -> None:
        """Raises whatever refusal `sample` would, and sends nothing."""
        if not self.offline:
            self.scheduler.check(draws)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """For work that awaits `scheduler.sample` many times at once. Ctrl-C, SIGTERM or SIGHUP cancels it."""
        result: T = self._signals.run(self._run, work)
        return result

    @property
    def total_usd(self) -> float:
        return sum(self.spent_usd.values())

    @property
    def out_of_budget(self) -> bool:
        return self._budget.empty

    @property
    def faults(self) -> list[str]:
        """What breaks the run, whatever its samples say."""
        faults = ["The budget ran out."] if self.out_of_budget else []
        if self._excess_usd:
            faults.append(f"The run spent {dollars(self._excess_usd)} more than it was allowed.")
        return faults

    @property
    def _excess_usd(self) -> float:
        excess = self.total_usd - (self._budget.usd or 0)
        return excess if excess > 1e-9 else 0  # a sum of floats may pass a budget that it only fills

    def warnings(self, *, with_forecast: bool = True) -> list[str]:
        """`with_forecast` adds what finishing would cost, which holds only if all that is wanted was asked for."""
        warnings = self.scheduler.warnings
        if self._excess_usd:
            budget = "no budget" if self._budget.usd is None else f"a budget of {dollars(self._budget.usd)}"
            warnings.append(
                f"the run spent {dollars(self.total_usd)} with {budget}, which is {dollars(self._excess_usd)} "
                "too much: calls were billed more than had been set aside for them"
            )
        if with_forecast and self.out_of_budget:
            warnings.append(self._cost_to_finish())
        return list(dict.fromkeys([*warnings, *self.ledger.warnings]))

    def _cost_to_finish(self) -> str:
        samples, expected, worst = self.scheduler.cost_to_finish()
        return (
            f"the budget of {dollars(self._budget.usd)} ran out with {counted(samples, 'sample')} still to draw; "
            f"finishing would cost about {dollars(expected)}, and at most {dollars(worst)}; "
            "run again to go on, with --budget to allow more"
        )

    def _record(self, attempt: Attempt) -> None:
        self.calls += 1
        self.spent_usd[attempt.name] += attempt.cost_usd
        self.saved_usd[attempt.name] += attempt.saved_usd
        self._append(attempt)
        drawn = sum(not sample.failure for sample in attempt.samples)
        self.progress.advance(drawn=drawn, cost_usd=attempt.cost_usd)

    def _break_once_called(self, _: object, error: BaseException | None, __: object) -> None:
        """Exit 2 promises that nothing was sent."""
        if self.calls and isinstance(error, TabiaError) and not isinstance(error, BrokenRun):
            raise BrokenRun(f"{error}\nThe replies are kept in {self.ledger.path}.") from error


def _event_loop(stack: ExitStack) -> Runner:
    """What runs coroutines until the stack closes. In a notebook, whose own loop is running, that takes a thread."""
    runner = asyncio.Runner()
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return stack.enter_context(runner).run
    thread = stack.enter_context(ThreadPoolExecutor(1))
    stack.callback(lambda: thread.submit(runner.close).result())
    return lambda work: thread.submit(runner.run, work).result()
