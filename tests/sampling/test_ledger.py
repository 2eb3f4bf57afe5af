import json
import tracemalloc
from datetime import UTC, datetime, timedelta

import pytest
from support.sampling import line

from tabia.errors import TabiaError
from tabia.models.protocol import Reply
from tabia.sampling.ledger import Ledger, Record

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)

FORMAT_1 = (
    '{"format":1,"id":"0f","time":"2026-03-01T12:00:00+00:00","seconds":1.5,"name":"house",'
    '"model":"openai/house","api_base":null,"served_by":"house-1","provider":"openai","input_tokens":100,'
    '"output_tokens":40,"cost_usd":0.5,"cost_is_bound":false,"position":"p","replicate":0,"samples":['
    '{"key":"a","index":0,"message":{"role":"assistant","content":"yes"},"finish_reason":"length"},'
    '{"key":"b","index":1,"message":{"content":"n"},"failure":"error","error":"broke off"}],'
    '"request":{"messages":[],"n":2},"added_by_a_later_release":true}\n'
)


def texts(ledger, keys):
    return [(record := ledger.get(key)) and record.reply and record.reply.message["content"] for key in keys]


def test_a_line_of_format_1_is_read_for_good(path):
    path.write_text(FORMAT_1)
    ledger = Ledger(path)
    reply = Reply({"role": "assistant", "content": "yes"}, "length")
    assert ledger.get("a") == Record(reply, None, "", NOON, "house-1", 0.25, False, 50, 20, 1.5, 0, 100)
    assert ledger.get("b") == Record(
        None, "error", "broke off", NOON, "house-1", 0.25, False, 50, 20, 1.5, 0, 100
    )
    assert (ledger.total_usd("house"), ledger.total_usd("other"), ledger.warnings) == (0.5, 0, [])


def test_a_line_with_a_short_prompt_has_the_keys_of_format_1():
    assert list(json.loads(line("a", "x"))) == list(json.loads(FORMAT_1))[:-1]


def test_reading_a_ledger_that_is_not_there_makes_no_file(tmp_path):
    assert Ledger(tmp_path / "new" / "ledger.jsonl").get("a") is None
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("order", [1, -1])
def test_the_earliest_success_counts_whichever_ledger_comes_first(path, order):
    parts = [
        line("a", failure="500", time=NOON - HOUR),
        line("a", "first", time=NOON),
        line("a", "second", time=NOON + HOUR),
        line("a", failure="429", time=NOON + 2 * HOUR),
        line("b", failure="500", time=NOON),
        line("b", failure="403", time=NOON + HOUR),
    ]
    path.write_bytes(b"".join(parts[::order]))
    assert texts(Ledger(path), "a") == ["first"]
    assert Ledger(path).get("b").failure == "403"


def test_lines_that_two_merged_ledgers_share_are_paid_for_once(path):
    shared = line("a", "x", cost_usd=1)
    path.write_bytes(shared + line("b", "y", cost_usd=2) + shared + line("b", "z", cost_usd=4))
    assert Ledger(path).total_usd("house") == 7


def test_a_ledger_cut_at_any_byte_keeps_its_whole_lines_and_can_be_added_to(path):
    first, second = line("a", "x"), line("b", "y")
    for cut in [*range(30), *range(30, len(second) - 3, 23), *range(len(second) - 3, len(second) + 1)]:
        path.write_bytes(first + second[:cut])
        whole = cut >= len(second) - 1
        ledger = Ledger(path)
        with ledger.appending():
            pass
        assert texts(ledger, "ab") == ["x", "y" if whole else None]
        assert len(ledger.warnings) == (cut > 0 and not whole)
        assert path.read_bytes() == first + (second if whole else b"")


def test_a_torn_line_is_reported_by_its_number(path):
    path.write_bytes(line("a", "x") + line("b", "y")[:50])
    assert Ledger(path).warnings == [
        f"{path}:2: this line is torn or damaged, and left out; a run draws again what is missing"
    ]


@pytest.mark.parametrize(("kept", "found"), [(60, [None, "y"]), (-1, ["x", "y"])])
def test_cat_loses_nothing_when_the_first_ledger_lacks_its_last_line_break(path, kept, found):
    path.write_bytes(line("a", "x")[:kept] + line("b", "y"))
    assert texts(Ledger(path), "ab") == found


def test_damage_in_the_middle_is_skipped_and_never_removed(path):
    content = line("a", "x") + b"\0\0\xff\n[1]\n" + b'{"format":1}\n' + line("b", "y") + b"my note"
    path.write_bytes(content)
    ledger = Ledger(path)
    with ledger.appending():
        pass
    assert texts(ledger, "ab") == ["x", "y"]
    assert f"{path}:2: lines 2, 3, 4 and 6 are torn or damaged" in ledger.warnings[0]
    assert path.read_bytes() == content + b"\n"


def test_marks_blank_lines_and_windows_line_ends_change_nothing(path):
    mark = b"\xef\xbb\xbf"
    path.write_bytes((mark + line("a", "x") + b"\n" + mark + line("b", "y") + b" \n").replace(b"\n", b"\r\n"))
    ledger = Ledger(path)
    assert (texts(ledger, "ab"), ledger.warnings) == (["x", "y"], [])


@pytest.mark.parametrize(
    "content", [b"model,arm\nx,y", b'{"format": 1, "verdict": "pass"}', b'{\n  "format": 1\n}']
)
def test_another_kind_of_file_is_not_taken_for_a_ledger(path, content):
    path.write_bytes(content)
    with pytest.raises(TabiaError, match="this is not a ledger"):
        Ledger(path)


def test_a_folder_is_not_taken_for_a_ledger(tmp_path):
    with pytest.raises(TabiaError, match="must be a plain file"):
        Ledger(tmp_path)


def test_a_newer_format_is_refused_and_not_paid_for_again(path):
    path.write_bytes(line("a", "x") + b'{"format":3}\n')
    with pytest.raises(TabiaError, match=r"ledger.jsonl:2: a newer Tabia wrote this line \(format 3\)"):
        Ledger(path)


def test_a_second_run_is_refused_while_the_first_holds_the_ledger_but_may_read_it(path):
    path.write_bytes(line("a", "x"))
    link = path.with_name("link.jsonl")
    link.symlink_to(path)
    with Ledger(path).appending():
        second = Ledger(link)
        assert texts(second, "a") == ["x"]
        with pytest.raises(TabiaError, match="another run is writing to this ledger"), second.appending():
            pass


def test_what_another_run_added_before_the_lock_was_taken_is_seen(path):
    late = line("b", "y")
    path.write_bytes(line("a", "x") + late[:40])
    ledger = Ledger(path)
    with path.open("ab") as file:
        file.write(late[40:])
    with ledger.appending():
        assert (texts(ledger, "ab"), ledger.warnings) == (["x", "y"], [])


def test_samples_older_than_max_age_do_not_count_and_those_asked_for_are_reported(path):
    old, new = datetime.now(UTC) - 3 * HOUR, datetime.now(UTC) - HOUR
    stale = [line(key, "old", time=old, cost_usd=1) for key in "abcd"]
    path.write_bytes(b"".join([*stale, line("a", "new", time=new)]))
    ledger = Ledger(path, max_age=2 * HOUR)
    assert texts(ledger, "abc") == ["new", None, None]
    assert ledger.warnings == [f"{path}: set aside 2 samples older than max_age"]
    assert ledger.total_usd("house") == 4
    assert texts(Ledger(path), "abc") == ["old"] * 3


def test_a_sample_of_a_model_in_someone_elses_folder_counts(path):
    path.write_bytes(line("a", "x").replace(b"openai/house", b"local/~no-such-user/model"))
    assert texts(Ledger(path), "a") == ["x"]


def test_requests_are_not_kept_in_memory(path):
    request = {"messages": [{"role": "user", "content": "x" * 3000}]}
    path.write_bytes(b"".join(line(f"{n:064}", f"{n:0300}", request=request) for n in range(1000)))
    tracemalloc.start()
    ledger = Ledger(path)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ledger.get(f"{999:064}")
    assert held / 1000 < 1500
