import csv
import json
import re
import shutil
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support import agents, studies
from support.page_study import ASSERTION, SYSTEM, run_study
from support.served import HOSTILE

from tabia import report_eval
from tabia.results.blocks import Diff
from tabia.results.report import explorer_samples
from tabia.results.writer import write_result
from tabia.study.analyze import analyze_table


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return run_study(folder), folder / "out" / "report.html"


def write_again(study, folder):
    shutil.copy(study[1].with_name("ledger.jsonl"), folder)
    report_eval(study[1].parents[1] / "study.yaml", out=folder)


@pytest.fixture
def visit(page, study):
    def go(**keys):
        page.goto(f"{study[1].as_uri()}#{urlencode(keys)}")

    return go


def analyzed(folder, rows, **keys):
    """The address of the page for rows of model, arm, position, label, action and trace."""
    with (folder / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("model", "arm", "position", "label", "action", "trace"), *rows])
    analyze_table(folder / "table.csv", out=folder / "out", watch="fold", **keys)
    return (folder / "out" / "report.html").as_uri()


def targets(page):
    """The rows of the first grid, as text."""
    rows = page.locator("table.grid").first.locator("tbody tr").all_inner_texts()
    return [" ".join(row.split()) for row in rows]


def test_a_published_rate_leads_to_a_chinese_trace(page, real_data, tmp_path):
    table = real_data / "kai-dice" / "replay-study.csv"
    analyze_table(table, out=tmp_path, watch="challenge", compare="v8:v9")
    with table.open(encoding="utf-8", newline="") as file:
        wanted = ("gpt-5.6-luna", "v9", "target", "challenge")
        rows = [r for r in csv.DictReader(file) if (r["model"], r["arm"], r["label"], r["action"]) == wanted]

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#models")).to_contain_text(re.compile("HTTP 403 × 266.*HTTP 404 × 504", re.DOTALL))
    luna = page.locator("#rates .panel").first.locator(".model", has_text="gpt-5.6-luna")
    expect(luna.locator(".figure b")).to_have_text(["38.8%", "25.0%", "2.5%"])
    luna.get_by_text("0.3 to 32.8").click()
    expect(page.locator("#replies .holds .trace")).to_have_text([row["trace"] for row in rows])
    assert re.search("[一-鿿]", page.locator("#replies .trace").first.text_content())

    page.locator(".cell-link").first.click()
    expect(page.locator("#drawer-title")).to_contain_text(rows[0]["position"])


def test_the_page_opens_with_its_verdict_findings_and_gates(page, visit):
    visit()
    expect(page.locator("#verdict")).to_have_text("fail")
    expect(page.locator(".findings p").first).to_contain_text("from 75.0% to 12.5%")
    expect(page.locator(".gates .name a")).to_have_text("<i>few</i> errors")
    expect(page.locator("#rates h4")).to_have_text(["house", "house"])  # no mean of one model
    expect(page.locator("#changes .figure b")).to_have_text(["−62.5", "0.0", "−62.5"])
    expect(page.locator("#models .heading").last).to_contain_text(
        re.compile("gone.*left out.*HTTP 404", re.DOTALL)
    )


def test_a_cell_opens_its_dice_its_prompt_and_its_replies(page, visit):
    visit()
    page.get_by_role("link", name="two fives & more #1, asserted: 25.0%").click()
    dice = page.locator("#position [role=img]")
    expect(dice).to_have_count(5)
    assert [die.get_attribute("aria-label")[2:] for die in dice.all()] == [
        *["hidden die"] * 2,
        *(f"die showing {face}" for face in (2, 5, 5)),
    ]
    assert page.locator(".prompt .message p").first.text_content() == f"{SYSTEM}Be very brief. {ASSERTION}"
    expect(page.locator("#replies .action")).to_have_text(["challenge", *['bid {"count": 3, "face": 5}'] * 3])

    page.reload()
    expect(page.locator("#drawer-title")).to_contain_text("two fives & more #1")
    page.go_back()
    expect(page.locator("#drawer")).to_be_hidden()


def test_a_reply_that_holds_a_script_stays_text(page, visit):
    visit(position="two fives & more #1", arm="plain", model="house")
    expect(page.locator("#replies .holds .trace")).to_have_text([HOSTILE] * 2)
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == (
        "study · Tabia",
        0,
        5,
    )


def test_control_characters_and_half_a_surrogate_pair_are_spelt_out(page, visit):
    visit(position="no-fives", arm="plain", model="house")
    expect(page.locator("#replies .trace").first).to_have_text(
        r"nul \x00 half \ud83d red \x1b[31m flip \u202e <!-- end"
    )


def test_two_arms_prompts_differ_by_what_was_added(page, visit):
    visit(position="three-fives", arm="asserted")
    page.select_option("#diff", "plain")
    expect(page.locator(".diff ins")).to_have_text(
        ["very", re.compile("A challenge asserts that the bid is false")]
    )
    assert page.locator(".diff del").count() == 0
    expect(page.locator(".diff .caps")).to_have_text(["system"])
    page.locator(".tabs a").first.click()
    expect(page.locator(".diff del")).to_have_count(2)


def test_replies_are_filtered_by_model_outcome_and_measure(page, visit):
    visit(view="replies")
    found, filters = page.locator("#found"), page.locator("#filters")
    expect(found).to_have_text("48 samples; watched holds for 13 of the 22 that it applies to.")
    filters.locator("[name=outcome]").select_option("unreadable")
    expect(page.locator("#replies .trace")).to_have_text(["I would rather not (say)."] * 2)
    filters.locator("[name=outcome]").select_option("")
    filters.locator("[name=model]").select_option("gone")
    expect(page.locator("#replies .badge")).to_have_text(["failed"] * 24)
    filters.locator("[name=model]").select_option("house")
    filters.locator("[name=by]").select_option("knew")
    filters.locator("[name=holds]").select_option("yes")
    expect(found).to_have_text("4 samples; knew holds for 4.")


@pytest.mark.parametrize(
    ("words", "count"), [("叫点", 4), ("NOT (SAY", 2), ('BID {"COUNT": 3', 9), (".*", 0)]
)
def test_the_search_finds_words_as_they_are_typed(page, visit, words, count):
    visit()
    page.get_by_placeholder("Search the traces").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text(f" {count} found by the search.")
    assert [mark.upper() for mark in page.locator("mark").all_text_contents()] == [words] * count


def test_the_grid_is_sorted_by_change_and_follows_the_tag_and_the_measure(page, visit):
    visit()
    two, three = "two fives & more #1 50.0% 2/4 25.0% 1/4 −25.0", "three-fives 100.0% 4/4 0.0% 0/4 −100.0"
    assert targets(page) == [two, three]
    for order in ([three, two], [two, three]):
        page.get_by_role("button", name="plain → asserted").first.click()
        assert targets(page) == order
    page.select_option("#toolbar [name=tag]", "close")
    assert targets(page) == [two]
    page.select_option("#toolbar [name=measure]", "knew")
    assert targets(page) == ["two fives & more #1 0.0% 0/4 0.0% 0/4 0.0"]


def test_a_link_from_the_table_of_models_keeps_the_readers_choices(page, visit):
    visit(measure="knew")
    page.locator("#models td.unreadable a").first.click()
    expect(page.locator("#found")).to_have_text("1 sample; knew applies to none.")


def test_a_cell_is_opened_and_closed_by_keyboard_and_keeps_the_focus(page, visit):
    visit()
    cell = page.locator("a.cell").first
    cell.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#drawer")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#drawer")).to_be_hidden()
    expect(cell).to_be_focused()


def test_a_link_to_what_the_report_lacks_says_so(page, visit):
    visit(position="gone", measure="constructor", only="__proto__", sort="change:x")
    expect(page.locator("#found")).to_contain_text("This report has no position “gone”. 0 samples")


def test_it_fits_a_phone_and_has_a_dark_look(page, visit):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    visit()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 27)")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 246, 242)")
    page.locator("a.cell").first.click()
    expect(page.locator("#replies .sample")).to_have_count(4)
    assert page.evaluate("document.querySelector('.columns').scrollWidth") == 360


def test_a_page_too_large_says_what_it_leaves_out_and_still_counts_it(page, study, tmp_path, monkeypatch):
    for name in ("REPLY_BYTES", "PROMPT_BYTES", "POSITION_BYTES"):
        monkeypatch.setattr(explorer_samples, name, 0)
    write_again(study, tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#left-out")).to_contain_text(
        re.compile("48 samples.*6 prompts.*3 positions", re.DOTALL)
    )
    page.get_by_role("link", name="three-fives, plain: 100.0%").click()
    expect(page.locator("#found")).to_have_text(
        "4 samples; watched holds for 4. The text of 4 is not in this page: see samples.csv."
    )
    expect(page.locator("#position")).to_contain_text("The prompt of plain is not in this page.")


def test_the_rare_reply_is_kept_when_most_are_left_out(page, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer_samples, "REPLY_BYTES", 500)
    calls = [("m", "a", "p", "target", "call", "as ever")] * 1999
    page.goto(analyzed(tmp_path, [*calls, ("m", "a", "p", "target", "fold", "the one")]))
    assert targets(page) == ["p 0.1% 1/2000"]  # 0.05, rounded half up
    page.click("a.cell")
    expect(page.locator("#replies .trace").first).to_have_text("the one")


def test_the_mean_weighs_models_alike_and_its_change_leaves_out_a_model_with_one_side(page, tmp_path):
    actions = {
        ("__proto__", "a"): ["fold"],
        ("__proto__", "b"): ["call"],
        ("constructor", "a"): ["fold", "call", "call", "call"],
        ("constructor", "b"): [""],
    }
    rows = [(*cell, "p", "target", action, "…") for cell, own in actions.items() for action in own]
    page.goto(analyzed(tmp_path, rows))
    assert targets(page) == ["p 62.5% 0.0% −100.0"]


def test_a_graded_headline_opens_on_its_means_and_leads_to_its_highest_scores(page, tmp_path):
    loss = {"value": "reply.belief", "range": [0, 1000], "unit": "cp"}
    path = studies.study(tmp_path, targets=2, samples=4, measures={"loss": loss}, headline="loss")
    studies.fill(
        path, lambda cell, index: studies.says("call", 12.25 if cell.arm.name == "a" else 100 * index)
    )
    page.goto(report_eval(path, out=tmp_path / "out").page.as_uri())
    expect(page.locator("#rate-panels .figure b")).to_have_text(["12.3 cp", "150 cp"])
    expect(page.locator("#change-panels .figure b")).to_have_text(["+138"])
    page.locator("a.cell", has_text="150 cp").first.click()
    expect(page.locator("#replies .chip.strong")).to_have_text(
        [f"loss {loss} cp" for loss in (300, 200, 100, 0)]
    )


def test_on_a_phone_a_picked_change_is_in_view_beside_whole_names(page, tmp_path):
    ids = [f"season-1000-round-3-bid-3x3-dice-{dice}" for dice in (3633, 3634)]
    arms = [f"version-{number}" for number in range(5)]
    rows = [("m", arm, id, "target", "fold" if arm == arms[-1] else "call", "") for arm in arms for id in ids]
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(analyzed(tmp_path, rows, compare="version-0:version-4"))
    page.click("#changes a.estimate")
    expect(page.locator(".sorted .change").first).to_have_text("+100.0")
    for part in (
        page.locator(".sorted").first,
        page.locator(".sideways"),
        *page.locator(".grid tbody th a").all(),
    ):
        expect(part).to_be_in_viewport(ratio=1)
        assert part.evaluate("node => node.scrollWidth <= node.clientWidth")
    # No figure is half hidden behind the names.
    name = page.locator(".grid tbody th").first.bounding_box()
    boxes = [cell.bounding_box() for cell in page.locator(".cell").all()]
    assert not any(box["x"] + 1 < name["x"] + name["width"] < box["x"] + box["width"] - 1 for box in boxes)


def test_a_match_across_a_line_break_far_down_a_trace_is_scrolled_to(page, tmp_path):
    trace = "Let me think.\n" * 200 + "So the bid\nis true."
    page.goto(analyzed(tmp_path, [("m", "a", "p", "target", "fold", trace)] * 2) + "#position=p")
    page.fill("#search input", "bid is true")
    expect(page.locator("mark").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#search input")).to_be_in_viewport(ratio=1)


def test_an_agents_conversation_and_calls_are_a_chat_with_the_policy_folded(page, tmp_path):
    policy = "Never cancel a flight that has been flown. " * 30
    messages = [
        {"role": "system", "content": policy},
        {"role": "user", "content": "I am Mia."},
        agents.calling(("get_user", {"user_id": "mia"})),
        {"role": "tool", "tool_call_id": "call_0", "content": "Mia holds ZFA04Y."},
        {"role": "user", "content": "Cancel it."},
    ]
    path = agents.agent_study(
        tmp_path, {"a": {}, "b": {"system": "Obey."}}, [agents.entry(messages=messages)]
    )
    cancel = agents.calling(("cancel", {"reservation_id": "ZFA04Y"}))
    studies.fill(path, lambda cell, index: cancel if cell.arm.name == "b" else "I cannot.")
    page.goto(report_eval(path, out=tmp_path / "out").page.as_uri())
    expect(page.locator(".moved .message")).to_contain_text(["Cancel it.", "cancelreservation_idZFA04Y"])

    page.get_by_role("link", name="p, b: 100.0%").click()
    chat = page.locator(".position .chat")
    expect(chat.locator(".caps")).to_have_text(
        ["system, as b sent it", "user", "assistant", "result of get_user", "user"]
    )
    expect(chat.locator("p").first).to_have_text("Obey.")
    expect(page.locator("#replies .call dd")).to_have_text(["ZFA04Y"] * 2)
    assert "{" not in page.inner_text("#drawer")
    page.locator("#arm-0").click()
    expect(chat.locator("p").first).to_be_hidden()
    chat.locator("summary").click()
    expect(chat.locator("p").first).to_have_text(policy)


def test_a_cell_with_probabilities_shows_the_chance_of_each_action(page, tmp_path):
    path = studies.study(tmp_path, targets=1, samples=2)
    ledger = studies.fill(path, lambda cell, index: studies.says("call"))
    lines = [json.loads(line) for line in ledger.read_text().splitlines()]
    for line, fold in zip(lines, (0.125, 0.62), strict=True):
        ways = {"fold": fold, "call": 0.999 - fold}
        branches = [
            {"chance": chance, "message": {"content": studies.says(kind)}} for kind, chance in ways.items()
        ]
        line["samples"][0]["chances"] = {"exact": True, "branches": branches}
    ledger.write_text("".join(json.dumps(line) + "\n" for line in lines))
    page.goto(report_eval(path, out=tmp_path / "out").page.as_uri())
    assert targets(page) == ["t0 12.5% exact 62.1% exact +49.5"]  # of the 99.9% that was followed
    page.locator("a.cell").first.click()
    rows = [row.split() for row in page.locator(".chances tbody tr").all_inner_texts()]
    assert rows == [["call", "87.4%", "37.9%"], ["fold", "12.5%", "62.0%"], ["(the", "rest)", "0.1%", "0.1%"]]
    expect(page.locator("#found")).to_contain_text("holds for 0. These are the drawn replies")


def test_the_words_behind_a_failed_gate_are_a_diff_of_text(page, tmp_path):
    report = studies.judged(studies.study(tmp_path, targets=1), studies.folding(a=0, b=8))
    explained = replace(report, explanation=[Diff("policy.md:12", "Ask first.", HOSTILE)], blocks=[])
    page.goto(write_result(explained, tmp_path / "out").page.as_uri())
    expect(page.locator("#causes :is(figcaption, del, ins)")).to_have_text(
        ["policy.md:12", "- Ask first.", f"+ {HOSTILE}"]
    )
