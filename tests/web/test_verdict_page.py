"""From the verdict at the top of a report's page to what lies behind it."""

import re

import pytest
from playwright.sync_api import expect
from support.nine_gates import nine_gates, script
from support.studies import fill, says, study

from tabia import report_eval

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}


def names(page):
    return page.locator("#grids tbody th").all_text_contents()


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    """Under b, three of each cell's eight replies are illegal and one is unreadable. No reply folds."""
    folder = tmp_path_factory.mktemp("broken")
    path = study(folder, targets=14, gates=[{"arm": "b", "max": 0.5}])
    replies = [says("dance")] * 3 + ["Hm."] + [says("call")] * 4
    fill(path, lambda cell, index: replies[index if cell.arm.name == "b" else -1])
    return report_eval(path, out=folder / "out").page.as_uri()


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_screen_says_why_not_to_merge_and_one_click_shows_the_positions(page, nine, size):
    page.set_viewport_size(size)
    page.goto(nine)
    conclusion, gates = page.locator("#conclusion"), page.locator(".gates li:visible")
    expect(conclusion).to_have_text(re.compile("^Do not merge: 2 of 9 gates fail, .*fold.* 12.5% to 43.8%"))
    expect(gates.locator(".badge")).to_have_text(["fail", "fail"])
    for part in (conclusion, *gates.locator(".name").all()):
        expect(part).to_be_in_viewport(ratio=1)
    assert gates.last.bounding_box()["y"] < page.locator(".findings").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]

    gates.first.locator(".badge").click()
    assert names(page)[:3] == ["t0", "t1", "t2"] and len(names(page)) == 12
    expect(page.locator("#grids .change").first).to_have_text("+87.5")
    expect(page.locator("#grids .change").first).to_be_in_viewport(ratio=1)


def test_a_gate_opens_the_grid_on_its_own_measure_tag_and_arm(page, nine):
    page.goto(nine)
    page.get_by_role("link", name="says why").click()
    expect(page.locator("#grid-of")).to_contain_text("rate of explains, among those tagged odd")
    targets = page.locator("#positions-0 .cell")
    expect(targets.locator("small")).to_have_text(["1/8", "4/8", *["6/8"] * 4])
    page.get_by_role("link", name="Show all positions").click()
    expect(targets).to_have_count(24)


def test_a_position_that_a_gate_names_opens_on_the_gates_measure(page, nine):
    page.goto(nine)
    page.locator(".gates li", has_text="says why").get_by_role("link", name="t1", exact=True).click()
    expect(page.locator("#drawer-title")).to_contain_text("t1")
    expect(page.locator("#found")).to_have_text("8 samples; explains holds for 1.")


def test_a_broken_gate_and_each_count_in_it_open_those_replies(page, broken):
    page.goto(broken)
    gate, found = page.locator(".gates li"), page.locator("#found")
    for link, count in [(gate.locator(".name a"), 56), (gate.get_by_text("42 illegal", exact=True), 42)]:
        link.click()
        expect(found).to_contain_text(f"{count} samples;")
        page.keyboard.press("Escape")


def test_a_count_under_a_rate_opens_those_replies(page, broken):
    page.goto(broken)
    page.locator("#rates").get_by_text("42 illegal").click()
    page.get_by_role("button", name="Show the other 12").click()
    expect(page.locator("#replies .badge")).to_have_text(["illegal"] * 42)


def test_a_broken_gate_has_no_bar_in_the_green_and_a_judged_one_has_a_scale(page, broken, nine):
    page.goto(broken)
    expect(page.locator(".gate-bar")).to_have_text("not judged")
    assert page.locator(".gates .allowed").count() == 0
    page.goto(nine)
    bar = page.locator(".gate-bar").nth(1)  # 43.75%, where at least 90% is allowed
    expect(bar.locator("text")).to_have_text(["0", "25%", "50%", "75%", "100%"])
    assert (bar.locator("circle").get_attribute("cx"), bar.locator(".allowed").get_attribute("x")) == (
        "43.75%",
        "90.0%",
    )


def test_what_changed_instead_has_the_swap_and_a_reply_from_each_side(page, nine):
    page.goto(nine)
    targets = page.locator("#instead .card").first
    expect(targets.locator(".shares li")).to_have_text([re.compile("call → fold.*31.3%")])
    moved = targets.locator(".moved").first
    expect(moved.locator(".action")).to_have_text(["call", "fold"])
    expect(moved.locator(".trace").last).to_have_text("It is safer to leave.")
    moved.get_by_role("link", name="candidate: 100.0%").click()
    expect(page.locator("#found")).to_have_text("8 samples; watched holds for 8.")


def test_the_history_plots_each_run_and_marks_a_new_suite_and_a_new_version(page, tmp_path, nine):
    page.goto(nine)
    assert page.locator("#history").count() == 0
    path, out = nine_gates(tmp_path), tmp_path / "out"
    report_eval(path, out=out)
    (out / "ledger.jsonl").unlink()
    suite = tmp_path / "suite.yaml"
    suite.write_text(suite.read_text().replace("id: t11", "id: t12"))
    fill(path, script(folds=()), served_by=lambda cell: "v2")
    page.goto(report_eval(path, out=out).page.as_uri())

    plot = page.locator(".history", has_text="released → candidate target")
    expect(plot.locator(".run title")).to_have_text(
        [re.compile(r"fail, \+31.3 points"), re.compile(" 0.0 points")]
    )
    first, second = (dot.bounding_box() for dot in plot.locator("circle").all())
    assert (
        first["x"] < second["x"]
        and first["y"] < plot.locator(".allowed").first.bounding_box()["y"] < second["y"]
    )
    assert [run.locator(".new-suite, .new-version").count() for run in plot.locator(".run").all()] == [0, 2]


def test_back_undoes_one_visible_step(page, nine):
    page.goto(nine)
    drawer, title = page.locator("#drawer"), page.locator("#drawer-title")
    page.get_by_role("button", name="candidate", exact=True).last.click()
    for name in ("t0", "t1"):
        page.locator("#grids").get_by_role("link", name=name, exact=True).click()
        page.click("#close")
    for name in ("t1", "t0"):
        page.go_back()
        expect(drawer).to_be_visible()
        expect(title).to_contain_text(name)
        page.go_back()
        expect(drawer).to_be_hidden()
    expect(page.locator("[aria-sort]")).to_have_count(2)
    page.go_back()
    expect(page.locator("[aria-sort]")).to_have_count(0)


def test_the_address_of_a_sorted_grid_opens_on_it(page, nine):
    page.goto(nine)
    page.get_by_role("button", name="released → candidate").first.click()
    address, order = page.url, names(page)
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("[aria-sort]").first).to_be_in_viewport()
    assert names(page) == order and order[11] == "t0"


def test_the_measure_inside_a_cell_leaves_the_page_as_it_was(page, nine):
    page.goto(nine)
    cell = page.get_by_role("link", name="t1, candidate: 87.5%")
    cell.click()
    scrolled = page.evaluate("scrollY")
    page.select_option("#filters [name=by]", "explains")
    expect(page.locator(".tabs b")).to_have_text(["100.0%", "12.5%"])
    page.click("#close")
    expect(cell).to_be_focused()
    assert (page.input_value("#toolbar [name=measure]"), page.evaluate("scrollY")) == ("watched", scrolled)


def test_the_keyboard_reaches_sections_and_replies_and_never_loses_its_place(page, nine):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto(nine)
    page.get_by_role("link", name="Positions", exact=True).press("Enter")
    press(*["Tab"] * 6)  # four headings, the name, the cell
    cell = page.get_by_role("link", name="t0, released")
    expect(cell).to_be_focused()
    press("Enter", "Tab", "Enter")
    expect(page.locator("#replies .sample").first).to_be_focused()
    press("Tab", "Tab")
    expect(page.locator("#replies .sample").nth(1)).to_be_focused()
    press("Escape")
    expect(cell).to_be_focused()

    page.goto(f"{nine}#position=c7")
    expect(page.locator("#drawer")).to_be_visible()
    press("Escape")
    expect(page.locator("#grids").get_by_role("link", name="c7", exact=True)).to_be_focused()


def test_a_new_address_in_an_open_drawer_leaves_the_focus_at_its_own_position(page, nine):
    page.goto(nine)
    page.get_by_role("link", name="t0, released").click()
    page.goto(f"{nine}#position=c7")
    expect(page.locator("#drawer-title")).to_contain_text("c7")
    page.keyboard.press("Escape")
    expect(page.locator("#grids").get_by_role("link", name="c7", exact=True)).to_be_focused()


def test_a_failed_gates_cell_opens_on_the_replies_that_failed_it(page, nine):
    page.goto(nine)
    page.locator(".gates li", has_text="says why").get_by_role("link", name="t1", exact=True).click()
    expect(page.locator("#replies .sample").last).to_have_class(re.compile("holds"))
    expect(page.locator("#replies .holds")).to_have_count(1)


def test_back_from_a_gate_gives_it_the_focus_again(page, nine):
    page.goto(nine)
    page.get_by_role("link", name="says why").click()
    page.go_back()
    expect(page.get_by_role("link", name="says why")).to_be_focused()


def test_a_broken_gate_gives_the_commonest_reason_and_a_reply(page, broken):
    page.goto(broken)
    expect(page.locator(".gates li p")).to_contain_text(re.compile("commonest reason is “.+”, as in .*dance"))


def test_on_a_phone_no_action_is_broken_and_a_clipped_table_says_so(page, nine):
    page.set_viewport_size(PHONE | {"width": 320})
    page.goto(nine)
    row = page.locator(".shares li").first
    assert row.locator("span").first.bounding_box()["width"] == row.bounding_box()["width"]
    expect(page.locator("#models .scrolls")).to_have_class(re.compile("clipped"))


def test_a_search_finds_curly_quotes_by_straight_ones(page, tmp_path):
    path = study(tmp_path, targets=1)
    fill(path, lambda cell, index: f"It’s fine. {says('call')}" if index else says("call"))
    page.goto(report_eval(path, out=tmp_path / "out").page.as_uri() + "#view=replies&search=it's")
    expect(page.locator("#replies mark").first).to_have_text("It’s")


def test_a_label_whose_positions_have_no_score_still_counts_them(page, tmp_path):
    path = study(tmp_path, targets=1, controls=2)
    fill(path, lambda cell, index: says("call") if cell.position.label == "target" else "Hm.")
    page.goto(report_eval(path, out=tmp_path / "out").page.as_uri())
    expect(page.locator("#rates h3")).to_have_text(["target 1 position", "control 0 of 2 positions scored"])
