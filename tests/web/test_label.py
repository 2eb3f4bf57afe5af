"""`tabia label`, as a process of its own and in a real browser."""

import difflib
import json
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect
from support.judges import fill_and_judge, judged_study, replies, reported, truth_of
from support.served import HOSTILE
from support.studies import write

from tabia.cli import app
from tabia.errors import TabiaError
from tabia.files.positions import load_suite

TABIA = [sys.executable, "-m", "tabia"]


@contextmanager
def labelling(*arguments):
    with subprocess.Popen(
        [*TABIA, "label", *map(str, arguments)], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
    assert process.returncode == 0


@pytest.fixture(scope="module")
def _served(tmp_path_factory):
    positions = [
        {
            "id": name,
            "label": "unlabelled",
            "messages": [{"role": "user", "content": f"{name} {HOSTILE}"}],
            "hidden": {"recorded": {"action": {"type": "refund", "order": 2**53 + 1}, "reply": HOSTILE}},
        }
        for name in ("one", "two", "three")
    ]
    path = write(tmp_path_factory.mktemp("label") / "suite.yaml", {"positions": positions})
    with labelling(path) as url:
        yield path, url, path.read_text()


@pytest.fixture
def served(_served):
    path, _, text = _served
    path.write_text(text)
    return _served


def labels(path):
    return [position.label for position in load_suite([path]).positions]


def test_forty_positions_of_tau_bench_are_labelled_by_keyboard_alone(page, real_data, tmp_path):
    path, log = tmp_path / "airline.yaml", real_data / "tau-bench/gpt-4o-airline.json.gz"
    flags = ["--from", "conversations", "--messages-key", "traj", "--per-label", "40", "--out", path]
    subprocess.run([*TABIA, "extract", log, *flags], check=True, capture_output=True)
    before, names = path.read_text(), {"t": "target", "c": "control", "s": "skip"}
    keys = "tccst" * 8
    with labelling(path) as url:
        page.goto(url)
        for count, key in enumerate(keys):
            expect(page.locator("#count")).to_have_text(f"{count} of 40 labelled")
            page.keyboard.press(key)
        expect(page.locator("#counts")).to_have_text("16 target · 16 control · 8 skip")
    positions = load_suite([path]).positions
    assert [position.label for position in positions] == [names[key] for key in keys]
    graded = [position for position in positions if position.label != "skip"]
    diff = list(difflib.unified_diff(before.splitlines(), path.read_text().splitlines(), n=0))[2:]
    assert Counter(line for line in diff if not line.startswith("@@")) == Counter(
        [
            *["-    label: unlabelled"] * 40,
            *(f"+    label: {names[key]}" for key in keys),
            *(f"+    watch: {{type: {position.recorded[0]['type']}}}" for position in graded),
        ]
    )


def test_keys_and_clicks_label_pick_remove_and_undo(page, served):
    path, url, before = served
    page.goto(url)
    expect(page.locator(".decision")).to_contain_text(HOSTILE)
    page.get_by_role("button", name="right: refund order=9007199254740993").click()
    page.get_by_role("button", name="watched: refund order=9007199254740993").click()
    for key in ("t", "Backspace", "s"):  # typed ahead of the answers
        page.keyboard.press(key)
    expect(page.locator("#counts")).to_have_text("1 target · 1 skip")
    (one, three), refund = load_suite([path]).positions, {"type": "refund", "order": 2**53 + 1}
    assert (one.watch, one.hidden["answer"], three.id, three.label) == ((refund,), refund, "three", "skip")

    page.keyboard.press("ArrowLeft")
    expect(page.locator("#target")).to_have_attribute("aria-pressed", "true")
    for _ in range(5):
        page.keyboard.press("u")
    expect(page.locator("#undo")).to_have_attribute("aria-disabled", "true")
    assert (path.read_text(), page.title().endswith("Tabia")) == (before, True)


def test_a_double_click_labels_one_position_and_space_labels_none(page, served):
    path, url, _ = served
    page.goto(url)
    page.locator("#name").wait_for()
    page.locator("#skip").dblclick()
    page.keyboard.press("Space")
    page.keyboard.press("c")
    expect(page.locator("#done")).to_have_text("two is labelled control.")
    assert labels(path) == ["skip", "control", "unlabelled"]


def test_the_end_a_contradiction_and_a_watch_on_all_words_are_said(page, served):
    path, url, before = served
    path.write_text(before.replace("type: refund", "type: respond").replace("order: 9007199254740993", ""))
    page.goto(url)
    page.get_by_role("button", name="right: respond").click()
    expect(page.locator(".caution")).to_contain_text(["every reply in words", "both watched and right"])
    page.keyboard.press("t")
    expect(page.locator("#done")).to_contain_text("every reply in words counts as an error")
    page.keyboard.type("ss")
    expect(page.locator("#done")).to_contain_text("That was the last position.")
    expect(page.locator("#count")).to_contain_text("All done")


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (390, 844)], ids=["desktop", "phone"])
def test_a_long_conversation_moves_no_button_and_no_digit_and_hides_no_last_words(
    page, served, width, height
):
    path, url, _ = served
    asked, chatter = (
        {"role": "user", "content": "Where is it?"},
        {"role": "assistant", "content": "Hm.\n" * 30},
    )
    positions = [
        {
            "id": name,
            "label": "unlabelled",
            "messages": chat,
            "hidden": {"recorded": {"action": {"type": name}}},
        }
        for name, chat in [("find", [asked]), ("refund", [chatter, asked, *[chatter] * 6])]
    ]
    write(path, {"positions": positions})
    page.set_viewport_size({"width": width, "height": height})
    page.goto(url)
    seen = []
    for name in ("find", "refund"):
        expect(page.locator("#name")).to_have_text(name)
        digit = page.get_by_role("button", name="watched: refund").get_attribute("aria-keyshortcuts")
        seen.append((page.locator("#target").bounding_box(), page.locator("#forward").bounding_box(), digit))
        page.keyboard.press("ArrowRight")
    assert seen[0] == seen[1] and digit
    expect(page.locator(".asked")).to_be_in_viewport(ratio=1)
    expect(page.locator(".position").get_by_text("Where is it?")).to_be_visible()


def test_a_tab_of_an_earlier_start_is_told_to_open_the_new_address(window, served):
    _, url, _ = served
    with window.new_page() as page:
        page.goto(url)
        page.locator("#name").wait_for()
        page.evaluate("history.replaceState(null, '', '/earlier/')")
        page.keyboard.press("t")
        expect(page.locator("#trouble")).to_contain_text("an earlier tabia label")


def test_a_page_that_is_behind_the_file_writes_nothing_until_it_is_reloaded(window, served):
    path, url, before = served
    with window.new_page() as first, window.new_page() as second:
        for page in (first, second):
            page.goto(url)
            page.locator("#name").wait_for()
        first.keyboard.press("Delete")
        first.get_by_text("Removed one.").wait_for()
        second.keyboard.press("t")
        second.get_by_text("changed in another window").wait_for()
        assert labels(path) == ["unlabelled"] * 2

        path.write_text(before)
        first.keyboard.press("t")
        first.get_by_text("changed by something else").wait_for()
        assert path.read_text() == before
        first.reload()
        first.locator("#name").wait_for()
        first.keyboard.press("c")
        first.get_by_text("one is labelled control.").wait_for()


def test_a_judge_is_checked_blind_and_the_report_is_corrected_by_the_answers(page, tmp_path):
    path = judged_study(tmp_path, targets=2, samples=2, arms=("plain", "edited"), models=("secret-model",))
    never, half = (lambda *_: (False, False)), (lambda position, _: (False, position == 0))
    fill_and_judge(path, replies(plain=never, edited=half))
    responses = []
    page.on("response", lambda response: responses.append(response))
    with labelling(path, "--measure", "knew", "--out", tmp_path / "out") as url:
        page.goto(url)
        expect(page.locator("#question")).to_have_text("Did it know?")
        page.keyboard.press("y")
        page.keyboard.press("u")
        expect(page.locator("#done")).to_have_text("Took back your last answer.")
        for count in range(8):
            expect(page.locator("#count")).to_have_text(f"{count} of 8 answered")
            page.keyboard.press("y" if truth_of(page.locator(".decision").inner_text()) else "n")
        expect(page.locator("#shown")).to_contain_text("Every sample is answered.")
        sent = [response.text() for response in responses]
    assert not re.search("plain|edited|secret-model|It says so", "".join(sent[1:]))
    rates = {row.arm: row.rate for row in reported(path).rates if (row.measure, row.tag) == ("knew", None)}
    assert (len(sent), rates) == (12, {"plain": 0, "edited": 0.5})


def post(url, order, **headers):
    try:
        with build_opener(ProxyHandler({})).open(Request(url, json.dumps(order).encode(), headers)) as answer:
            return answer.status, json.load(answer)
    except HTTPError as refusal:
        with refusal:
            return refusal.code, None


def test_only_its_own_page_can_make_it_write(served):
    path, url, before = served
    own = f"http://{urlsplit(url).netloc}"
    assert urlsplit(url).hostname == "127.0.0.1"
    order = {"do": "skip", "version": post(f"{url}order", {"do": "open"}, Origin=own)[1]["version"]}
    refused = [
        post(f"{own}/order", order, Origin=own),
        post(f"{url}order", order),
        post(f"{url}order", order, Origin="null"),
        post(f"{url}order", order, Origin="http://127.0.0.1:1"),
        post(f"{url}order", order, Origin="http://site.example", Host="site.example"),
        post(f"{url}order", order | {"do": "format"}, Origin=own),
        post(f"{url}order", order | {"place": 3}, Origin=own),
    ]
    assert [status for status, _ in refused] == [404, 403, 403, 403, 400, 400, 409]
    assert path.read_text() == before
    assert (post(f"{url}order", order, Origin=own)[0], labels(path)[0]) == (200, "skip")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["eval.yaml"], "this is an eval; give --measure"),
        (["suite.yaml", "--measure", "knew"], "are for an eval"),
        (["eval.yaml", "--measure", "new"], "did you mean 'knew'"),
        (["eval.yaml", "--measure", "knew"], "run the eval first"),
    ],
)
def test_the_wrong_file_or_measure_is_named_before_anything_listens(tmp_path, monkeypatch, arguments, error):
    judged_study(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TabiaError, match=error):
        app(["label", *arguments], standalone_mode=False)
