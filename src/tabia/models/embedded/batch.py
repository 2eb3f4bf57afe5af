"""Continuous batching: calls join as there is room, and each leaves when its last reply is written."""

import time
from collections import deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from tabia.models.embedded.attention import Span
from tabia.models.embedded.chat import Chat, TokenPrompt
from tabia.models.embedded.network import Network
from tabia.models.embedded.row import ChanceSearch, Continuation, Row
from tabia.models.protocol import Chances, Completion, Reply

# Each span costs a product in every layer of every step, which a few shared tokens do not repay.
_WORTH_A_SPAN = 32


class Prefixes:
    def __init__(self) -> None:
        self._spans: dict[Span, None] = {}
        """The least recently used first, and every span before its parent."""

    def find(self, tokens: list[int]) -> tuple[Span | None, int]:
        """The last span of the longest stored beginning of `tokens`, and that beginning's length."""
        last, done = None, 0
        while children := [span for span in self._spans if span.parent is last]:
            shared, child = max(
                ((_shared(span.tokens, tokens[done:]), span) for span in children), key=lambda x: x[0]
            )
            if shared < len(child.tokens):
                if shared >= _WORTH_A_SPAN:
                    last, done = self._split(child, shared), done + shared
                break
            last, done = child, done + shared
        if last:
            self.keep(last)
        return last, done

    def keep(self, last: Span) -> None:
        for span in reversed(last.path):
            self._spans.pop(span, None)
            self._spans[span] = None

    def trim(self, in_use: set[Span], spare: int) -> None:
        """Forget what is not in use, the oldest first, until it comes to `spare` tokens at most."""
        idle = [span for span in self._spans if span not in in_use]
        size = sum(len(span.tokens) for span in idle)
        for span in idle:
            if size <= spare:
                break
            size -= len(span.tokens)
            del self._spans[span]

    def _split(self, span: Span, length: int) -> Span:
        """The span keeps its identity and its end, since others hang below it. Returns its new parent."""
        head, tail = span.only(list(range(length))), span.only(list(range(length, len(span.tokens))))
        vars(span).update(vars(tail), parent=head)
        return head


def _shared(a: list[int], b: list[int]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False)))


_GROUP_ROWS = 8  # rows of one span score each other's keys only to mask them, so the waste grows with this
_CHUNK = 512  # prompt tokens in one step, which bounds its memory and the wait after Ctrl-C
_LONG_REPLY = 512  # the room that is set aside for a reply with a high limit, or none


@dataclass(eq=False)
class Job:
    prompt: TokenPrompt
    n: int
    future: Future[Completion] = field(default_factory=Future)
    """Stays pending until it has its result, so that it can be cancelled at any time."""
    started: int = 0
    replies: dict[int, Reply] = field(default_factory=dict)
    chances: dict[int, Chances | None] = field(default_factory=dict)
    """For each reply that has come to its action. None while they are worked out."""
    exact: bool = False
    """Whether the first reply's chances are those of all."""
    output_tokens: int = 0
    busy_seconds: float = 0.0

    @property
    def is_complete(self) -> bool:
        return len(self.replies) == self.n and None not in self.chances.values()

    def reply(self, index: int) -> Reply:
        return replace(self.replies[index], chances=self.chances.get(0 if self.exact else index))

    def settle(self, outcome: Completion | BaseException) -> None:
        with suppress(InvalidStateError):  # cancelled, or failed already
            if isinstance(outcome, Completion):
                self.future.set_result(outcome)
            else:
                self.future.set_exception(outcome)


@dataclass(eq=False)
class _Group:
    """Some rows of one call, and the span that holds their tokens."""

    call: Job
    span: Span
    rows: dict[Row, int]
    """For each unfinished row, the position of its first token that is not computed."""


@dataclass(eq=False)
class _Fork:
    """The ways in which one row might go on, and the span that holds their tokens."""

    call: Job
    span: Span
    index: int
    search: ChanceSearch
    paths: list[Continuation]
    """For the next step. With none, the search is over."""


class Batch:
    def __init__(self, chat: Chat, network: Network) -> None:
        self._chat = chat
        self._network = network
        self._prefixes = Prefixes()
        self._groups: list[_Group] = []
        self._forks: list[_Fork] = []

    def __bool__(self) -> bool:
        return bool(self._groups or self._forks)

    def advance(self, waiting: deque[Job]) -> None:
        """Take calls from the left of `waiting` while there is room, then write a token in every row."""
        self._drop_finished()
        while waiting:
            call = waiting[0]
            if call.future.done() or call.started == call.n:
                waiting.popleft()
            elif self._has_room(call):
                try:
                    self._start(call)
                except Exception as error:
                    call.settle(error)
            else:
                break
        self._drop_finished()
        try:
            if self:
                self._step()
        except Exception as error:  # such as running out of memory; their spans are now half written
            for work in self._work:
                work.call.settle(error)

    @property
    def _work(self) -> list[_Group | _Fork]:
        return [*self._groups, *self._forks]

    def _drop_finished(self) -> None:
        self._groups = [group for group in self._groups if group.rows and not group.call.future.done()]
        self._forks = [fork for fork in self._forks if fork.paths and not fork.call.future.done()]

    def _has_room(self, call: Job) -> bool:
        rows = min(_GROUP_ROWS, call.n - call.started)
        needed = len(call.prompt.tokens) + rows * min(call.prompt.max_tokens, _LONG_REPLY)
        busy = sum(len(group.rows) for group in self._groups) + sum(len(fork.paths) for fork in self._forks)
        return not self or (
            busy + rows <= self._network.most_rows and self._reserved() + needed <= self._network.capacity
        )

    def _prompt_spans(self) -> set[Span]:
        return {span for work in self._work for span in work.span.path[:-1]}

    def _reserved(self) -> int:
        stored = [*self._prompt_spans(), *(fork.span for fork in self._forks)]
        return sum(len(span.tokens) for span in stored) + sum(
            max(len(group.span.tokens), len(group.rows) * min(group.call.prompt.max_tokens, _LONG_REPLY))
            for group in self._groups
        )

    def _start(self, call: Job) -> None:
        indices = range(call.started, min(call.n, call.started + _GROUP_ROWS))
        call.started = indices.stop
        rows = [Row(self._chat, call.prompt, index) for index in indices]
        # Every row opens with the same forced tokens. The last is left to the rows, for its logits.
        common = (call.prompt.tokens + rows[0].tokens)[:-1]
        above, done = self._prefixes.find(common)
        if done < len(common):
            above = Span(above)
            for start in range(done, len(common), _CHUNK):
                if call.future.done():
                    return
                above.add(common[start : start + _CHUNK], start)
                self._run([above], [], [call])
            self._prefixes.keep(above)
        group = _Group(call, Span(above), dict.fromkeys(rows, len(common)))
        self._groups.append(group)
        self._retire(group)
        self._prefixes.trim(self._prompt_spans(), spare=min(self._network.capacity // 4, 16_384))

    def _step(self) -> None:
        groups, wanted = self._groups, []
        for group in groups:
            for row, done in group.rows.items():
                sequence = group.call.prompt.tokens + row.tokens
                group.span.add(sequence[done:], done, row.index)
                group.rows[row] = len(sequence)
                wanted.append((group.span, len(group.span.tokens) - 1))
        payers = [group.call for group in groups for _ in group.rows]
        forks: list[_Fork] = []
        for fork in self._forks:
            # The others wait, which bounds a step's memory.
            if len(wanted) - len(payers) < self._network.most_rows:
                forks.append(fork)
                wanted += [(fork.span, _add_path(fork, path)) for path in fork.paths]
        payers += [fork.call for fork in forks for _ in fork.paths]
        logits = iter(
            self._run([*(group.span for group in groups), *(fork.span for fork in forks)], wanted, payers)
        )
        for group in groups:
            own = [(row, next(logits)) for row in group.rows]
            try:
                for row, scores in own:
                    self._fork(group, row, scores)
                    row.draw(scores)
                self._retire(group)
            except Exception as error:
                group.call.settle(error)
        for fork in forks:
            followed = [(path, next(logits)) for path in fork.paths]
            try:
                for path, scores in followed:
                    fork.search.take(path, scores)
                fork.paths = fork.search.next_paths()
                if not fork.paths:
                    fork.call.chances[fork.index] = fork.search.chances()
                    self._hand_over(fork.call)
            except Exception as error:
                fork.call.settle(error)

    def _fork(self, group: _Group, row: Row, logits: Any) -> None:
        """If the row has just come to its action, start to work out the chances of all that it might write."""
        call, weighing = group.call, group.call.prompt.weighing
        if not weighing or row.index in call.chances or (call.exact and row.index):
            return
        if (answer := row.answer) is None or weighing.after not in answer:
            return
        call.exact = not row.has_drawn
        # Where one search serves every sample, it may as well serve every measure.
        search = ChanceSearch(row, logits, whole=weighing.whole or call.exact)
        paths = search.next_paths()
        call.chances[row.index] = None if paths else search.chances()
        if paths:
            span = group.span.only([i for i, own in enumerate(group.span.rows) if own == row.index])
            span.rows = [0] * len(span.rows)
            self._forks.append(_Fork(call, span, row.index, search, paths))

    def _run(self, spans: list[Span], wanted: list[tuple[Span, int]], payers: list[Job]) -> Any:
        """Runs the network, and shares its time out equally."""
        started = time.perf_counter()
        logits = self._network.run(spans, wanted)
        share = (time.perf_counter() - started) / len(payers)
        for call in payers:
            call.busy_seconds += share
        return logits

    def _retire(self, group: _Group) -> None:
        """Hand over the rows that have finished, and drop their keys."""
        call, span = group.call, group.span
        finished = [(row, row.reply) for row in group.rows if row.reply]
        for row, reply in finished:
            del group.rows[row]
            call.replies[row.index] = reply
            call.output_tokens += len(row.tokens)
        if finished and group.rows:
            live = {row.index for row in group.rows}
            group.span = span.only([i for i, row in enumerate(span.rows) if row in live])
        self._hand_over(call)

    def _hand_over(self, call: Job) -> None:
        if call.is_complete:
            call.settle(
                Completion(
                    tuple(map(call.reply, range(call.n))),
                    served_by=self._served_by(call.prompt),
                    provider="embedded",
                    input_tokens=len(call.prompt.tokens),
                    output_tokens=call.output_tokens,
                    busy_seconds=round(call.busy_seconds, 3),
                )
            )

    def _served_by(self, prompt: TokenPrompt) -> str:
        """All that shapes a reply and is not in its key."""
        template = " with its own tool template" if prompt.in_tool_template else ""
        return f"{self._chat.source.served_by}{template} in {self._network.number_format}"


def _add_path(fork: _Fork, path: Continuation) -> int:
    """Adds its own tokens to the fork's span, and gives the index of the last."""
    span, number = fork.span, path.lineage[-1]
    span.lineages[number] = path.lineage
    span.add(path.row.tokens[path.computed :], len(fork.call.prompt.tokens) + path.computed, number)
    return len(span.tokens) - 1
