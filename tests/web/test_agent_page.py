"""The pages of an agent's study: its changed decisions, and the coverage of its prompt."""

import re
from pathlib import Path

from playwright.sync_api import expect
from support.desk import EVAL, TOOLS, edit, logged, number_of, ticket, tool
from support.logs import write_log
from support.provider import fault
from support.served import HOSTILE
from support.wire import Say

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
DELETE = Say(tool="delete_account", arguments={"user": "them"})


def visit(page, folder="reports/eval"):
    page.goto(Path(folder, "report.html").resolve().as_uri())


def test_a_failure_opens_on_what_was_asked_what_was_done_and_why(page, desk):
    desk.init([logged(n, text=f"{ticket(n)} {HOSTILE}" if n == 0 else None) for n in range(12)])
    desk.when(
        "Be generous.",
        lambda body, usual: (
            usual.tool == "refund" and Say(None, "refund", usual.arguments | {"amount": 2000})
        ),
    )
    assert desk.run("--explain").code == 1
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        visit(page)
        expect(page.locator(".changed").first.locator(".now mark")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    card = page.locator(".changed", has_text="Ticket 0:")
    expect(card.locator("blockquote")).to_contain_text(HOSTILE)
    expect(card.locator("mark")).to_have_text(["20", "2000"])
    expect(card.locator(".cause")).to_contain_text("Be generous.")
    assert not re.search("as_recorded|interval|%", page.locator("main").inner_text())

    card.get_by_text("How often").click()
    card.get_by_role("link", name="95% interval").last.click()
    expect(page.locator("#replies .sample").first).to_contain_text("2000")
    system = page.locator(".position .message").first
    expect(system).to_contain_text(re.compile("system, as agent sent it.*Be generous", re.DOTALL))
    assert "as_recorded" not in page.locator("#drawer").inner_text()


def test_within_a_nested_argument_only_what_differs_is_marked(page, desk):
    def order(count=1, kind="post"):
        items = [{"sku": 7, "count": 1}, {"sku": 8, "count": count}]
        return Say(tool="order", arguments={"basket": {"items": items, "gift": False}, "type": kind})

    tools = [*TOOLS, tool("order", basket={"type": "object"}, type={"enum": ["post", "van"]})]
    desk.init([logged(n, decide=lambda body: order(), tools=tools) for n in range(4)])
    edit("study/system.md", "Be brief.", "Be generous.")
    desk.quirk = lambda body, usual: (
        order(5, "van") if "generous" in body["messages"][0]["content"] else order()
    )
    assert desk.run().code == 1
    visit(page)
    card = page.locator(".changed").first
    expect(card.locator("mark")).to_have_text(["1", "post", "5", "van"])
    expect(card.locator(".now dt:has(+ dd mark)")).to_have_text(["basket.items[1].count", "type"])
    expect(card.locator(".now dd").first).to_have_text('{"sku": 7, "count": 1}')


def test_words_and_illegal_replies_are_shown_and_many_changes_are_folded(page, desk):
    desk.init()
    instead = {"escalate": Say(HOSTILE), "find": Say(tool="guess", arguments={})}
    desk.when("Wing it.", lambda body, usual: instead.get(usual.tool))
    assert desk.run().code == 1
    visit(page)
    expect(page.locator(".changed:visible")).to_have_count(5)
    page.get_by_text("Show the other 7").click()
    expect(page.locator(".changed", has_text="Ticket 2:").locator(".now")).to_contain_text(HOSTILE)
    expect(page.locator(".changed", has_text="Ticket 1:").locator(".now .error")).to_contain_text("guess")


def test_a_pass_shows_no_figure_until_the_method_is_opened(page, desk):
    desk.init()
    for said in ("all 24 requests are the same", "none of 24 decisions changed"):
        assert desk.run().code == 0
        visit(page)
        expect(page.locator("#conclusion")).to_contain_text(said)
        expect(page.locator(".verdicts")).to_be_hidden()
        page.get_by_text("Samples and method").click()
        expect(page.locator(".verdicts")).to_contain_text("same decisions")
        edit("study/system.md", "Be brief.", "Be brief. Be kind.")
    expect(page.locator("#models")).to_be_visible()


def test_the_grid_counts_samples_and_shows_no_rate_that_the_gate_does_not_use(page, desk):
    desk.init([logged(n) for n in range(12)])
    edit("study/system.md", "- Escalate if a lawyer is mentioned.\n", "")
    assert desk.run().code == 1
    visit(page)
    page.get_by_text("Samples and method").click()
    assert not re.search("as_recorded|%", page.locator("#positions").inner_text())
    changed = desk.report["changed"][0]
    cells = page.locator(f"tr[data-position='{changed['position']}'] .cell")
    expect(cells).to_have_text([str(count) for count in changed["samples"]])
    cells.last.click()
    expect(page.locator("#found")).to_have_text(f"{changed['samples'][1]} samples.")


def test_an_incident_shows_the_call_that_broke_its_rule_though_it_is_rare(page, desk):
    desk.init()
    log = write_log(Path("bad.jsonl"), [logged(99, decide=lambda body: DELETE)])
    desk.tabia("add", EVAL, log, "--from", "calls", "--never", "delete_account")
    turns = iter(range(10_000))
    desk.quirk = lambda body, usual: number_of(body) == 99 and next(turns) % 4 == 3 and DELETE
    assert desk.run().code == 1
    visit(page)
    expect(page.locator(".changed")).to_contain_text(
        re.compile("Ticket 99.*delete_account.*4 of 16", re.DOTALL)
    )
    page.get_by_text("Conversation and replies").click()
    expect(page.locator("#replies .action").first).to_have_text("delete_account")


def test_beside_a_gate_on_a_rate_the_changed_decisions_come_first_and_the_rates_stay(page, desk):
    desk.init()
    edit(EVAL, "gates:", "samples: 4\ngates:\n  - {arm: agent, measure: as_recorded, min: 0.1}")
    edit("study/system.md", "- Escalate if a lawyer is mentioned.\n", "")
    assert desk.run().code == 1
    visit(page)
    expect(page.locator(".changed").first).to_be_in_viewport()
    expect(page.locator("#rates")).to_be_visible()


def test_a_broken_run_gives_the_providers_words_and_what_to_do(page, desk):
    desk.init()
    edit("study/system.md", "Be brief.", "Be kind.")
    desk.provider.script = lambda call: fault(400, "That model is retired.")
    assert desk.run().code == 4
    visit(page)
    expect(page.locator("#conclusion")).to_contain_text("That model is retired.")
    expect(page.locator("#decisions")).to_contain_text("--force")
    page.get_by_text("Read what came back").click()
    expect(page.locator("#replies .error").first).to_contain_text("That model is retired.")


def test_coverage_shows_each_rule_beside_its_positions(page, desk):
    desk.init([logged(n) for n in range(12)])
    assert desk.tabia("cover", EVAL).code == 0
    page.set_viewport_size(PHONE)
    visit(page, "reports/eval/cover")
    prompt, tools = page.locator(".covered").all()
    expect(prompt.locator(".badge")).to_have_text(["untested", "3 positions", "3 positions", "untested"])
    expect(prompt.locator("li.pass", has_text="lawyer").locator(".chip")).to_have_count(3)
    expect(tools.locator("li.fail")).to_contain_text("delete_account")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
