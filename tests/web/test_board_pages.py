import json
import re
from itertools import count

import pytest
from playwright.sync_api import expect
from support.served import HOSTILE, dice_match, forfeited, model_match, serving

from tabia import play_matches
from tabia.logs.match_file import save_match

MATCH, DICE = model_match(), dice_match()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    save_match(folder / "0001.json", MATCH)
    turns = list(MATCH.turns)
    turns[2] = turns[2].model_copy(update={"scores": (50, 0)})
    save_match(folder / "tampered.json", MATCH.model_copy(update={"turns": tuple(turns)}))
    save_match(folder / "forfeit.json", forfeited(MATCH))
    for name in ("dice", "older"):
        (folder / name).mkdir()
    save_match(folder / "dice" / "0001.json", DICE)
    play_matches("congkak", ["greedy", "random"], games=2, out=folder / "bots")
    # Release 1.0 wrote an ablation no page.
    (folder / "older" / "report.json").write_text(
        json.dumps({"effects": [], "findings": ["The rule did it."]})
    )
    (folder / "older" / "report.md").write_text(f"# Effects\n\n{HOSTILE}\n\n| piece |\n|---|\n| rule |\n")
    with serving(folder) as served:
        yield served.url


def seeds(page):
    """The top row from its store, then the bottom row to its store."""
    return [int(seeds) for seeds in page.locator("#board .count").all_text_contents()]


def test_a_replay_shows_refusals_and_the_prediction_before_the_move_and_the_truth_after(page, url):
    page.goto(url)
    page.locator("#matches a", has_text="site").click()
    page.get_by_role("link", name="0001").click()
    expect(page.locator("#check")).to_contain_text("re-checked by the rules")
    expect(page.locator("#coming .refused")).to_contain_text("refused: illegal there is no house 9")
    expect(page.locator("#coming .prediction")).to_have_text("Predicts store 99")
    assert seeds(page) == [0, *[7] * 14, 0]

    page.select_option("#speed", "fast")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#played")).to_contain_text("wrong Predicted store 99; it was 1.")
    assert seeds(page) == [0, *[7] * 7, 0, *[8] * 6, 1]

    page.keyboard.press("ArrowLeft")
    assert seeds(page) == [0, *[7] * 14, 0]
    page.keyboard.press("End")
    first, second = MATCH.result.scores
    expect(page.locator("#result")).to_contain_text(f"{max(first, second)} to {min(first, second)}")
    assert seeds(page) == [second, *[0] * 14, first]


def test_names_and_replies_in_a_replay_stay_text(page, url):
    page.goto(f"{url}/replay/0001.json")
    expect(page.locator("h1")).to_have_text("<b>house</b> against greedy")
    expect(page.locator("#coming .trace")).to_have_text([HOSTILE, "先走这一格 0\\x00\\ud83d"])
    assert page.locator("img").count() == 0


def test_a_move_can_be_linked_to(page, url):
    page.goto(f"{url}/replay/0001.json#move=5")
    expect(page.locator("#coming")).to_contain_text("Move 5")
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("#move=4$"))


def test_a_tampered_match_is_shown_only_as_far_as_it_holds(page, url):
    page.goto(f"{url}/replay/tampered.json")
    expect(page.locator("#discrepancy")).to_contain_text("move 3 does not hold")
    page.keyboard.press("End")
    expect(page.locator("#progress")).to_have_text("2 of 2 moves made")
    assert page.locator("#result").count() == 0


def test_the_sowing_is_shown_seed_by_seed(page, url):
    page.goto(f"{url}/play/congkak")
    page.select_option("#speed", "fast")
    expect(page.locator("#status")).to_have_text("Your move")
    page.evaluate("""() => {
        const board = document.getElementById("board");
        window.captions = [];
        new MutationObserver(() => captions.push(board.querySelector("figcaption").textContent))
            .observe(board, {childList: true});
    }""")
    page.get_by_role("button", name="Play 1, holding 7").click()
    expect(page.locator("#log li")).to_have_count(1)
    in_hand = [f"{left} seeds in hand" for left in (6, 5, 4, 3, 2)]
    assert page.evaluate("captions")[:8] == ["Picks up 7 seeds", *in_hand, "1 seed in hand", "The last seed"]


def test_a_game_against_the_search_bot_is_played_to_its_end(page, url):
    page.goto(url)
    page.get_by_role("link", name="Congkak").click()
    page.select_option("#speed", "off")
    status = page.locator("#status")
    while True:
        page.locator("button.piece, #status:text-matches('won|draw')").first.wait_for()
        if status.text_content() != "Your move":
            break
        made = page.locator("#log li").count()
        page.locator("button.piece").first.dispatch_event("click")
        page.locator("#log li").nth(made).wait_for()
    theirs, *houses, mine = seeds(page)
    assert (houses, mine + theirs) == ([0] * 14, 98)
    expect(status).to_have_text(f"search:4 won, {theirs} to {mine}")


def test_a_game_is_played_by_keyboard_survives_a_reload_and_can_be_taken_back(page, url):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}/play/congkak")
    expect(page.locator("#status")).to_have_text("Your move")
    expect(page.locator("#speed")).to_have_value("0")
    page.keyboard.press("1")
    expect(page.locator("#log li")).to_have_count(1)
    page.reload()
    expect(page.locator("#log li")).to_have_count(1)
    assert seeds(page)[-1] == 1
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#log li")).to_have_count(0)
    assert seeds(page) == [0, *[7] * 14, 0]


def test_every_page_fits_a_phone(page, url):
    page.set_viewport_size({"width": 360, "height": 740})
    for path, last in [
        ("/", "#play"),
        ("/matches/", "table"),
        ("/replay/0001.json", ".board"),
        ("/play/congkak", ".board"),
    ]:
        page.goto(url + path)
        page.wait_for_selector(last)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_liars_dice_keeps_each_outcome_and_ends_on_the_deciding_round_with_names(page, url):
    challenges = [n for n, turn in enumerate(DICE.turns, 1) if turn.action["type"] == "challenge"]
    page.goto(f"{url}/replay/dice/0001.json#move={challenges[0]}")
    page.select_option("#speed", "off")
    page.click("#next")
    loser = DICE.players[DICE.turns[challenges[0] - 1].scores.index(4)].name
    expect(page.locator("#played figcaption")).to_contain_text(f"{loser} loses a die")

    page.keyboard.press("End")
    last = DICE.turns[-1]
    hand = page.locator("#board .row").nth(0 if last.seat else 2)
    expect(hand.locator(".caps")).to_have_text(DICE.players[last.seat].name)
    assert [
        int(die.get_attribute("aria-label")[-1]) for die in hand.locator("[role=img]").all()
    ] == last.state["dice"]
    expect(page.locator("#board .is-die")).to_have_count(sum(last.scores) + 1)
    assert "player" not in page.inner_text("#board").lower()


def test_a_forfeit_ends_on_its_reason(page, url):
    page.goto(f"{url}/replay/forfeit.json")
    page.keyboard.press("End")
    expect(page.locator("#progress")).to_have_text("1 of 1 moves made")
    expect(page.locator("#coming")).to_contain_text("greedy won by forfeit<b>house</b> had 3 replies refused")
    expect(page.locator("#coming .refused")).to_contain_text(["there is no house 9"] * 3)
    expect(page.locator(".seat b")).to_have_text(["forfeited", "won"])
    assert "to move" not in page.inner_text("main")


@pytest.fixture
def playing(page, url):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}/play/congkak")
    expect(page.locator("#status")).to_have_text("Your move")
    return page.locator("#log li")


def test_another_opponent_erases_a_game_only_after_a_question(page, playing):
    page.keyboard.press("1")
    expect(playing).to_have_count(1)
    page.once("dialog", lambda question: question.dismiss())
    page.select_option("#bot", "greedy")
    expect(page.locator("#bot")).to_have_value("search:4")
    expect(playing).to_have_count(1)
    page.once("dialog", lambda question: question.accept())
    page.select_option("#bot", "greedy")
    expect(playing).to_have_count(0)


def test_a_double_click_makes_one_move(page, playing):
    asked = []
    page.on("request", lambda request: asked.append(request.post_data_json.get("pick")))
    page.get_by_role("button", name="Play 1, holding 7").click()
    # The next turn's board is there before the second half of the click comes.
    page.get_by_role("button", name="Play 2, holding 8").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.click("#undo")
    expect(playing).to_have_count(0)
    assert list(filter(None, asked)) == [{"type": "sow", "house": 1}]


@pytest.mark.parametrize("lost", [1, 2], ids=["the person's move", "the bot's"])
def test_a_game_goes_on_after_a_lost_request(page, playing, lost):
    numbers = count(1)
    page.route(
        "**/api/**",
        lambda route: route.abort("connectionreset") if next(numbers) == lost else route.continue_(),
    )
    page.keyboard.press("3")
    page.get_by_role("button", name="Try again").click()
    expect(playing.first).to_contain_text("search:4")
    expect(playing.filter(has_text="You")).to_have_text([re.compile("Sow house 3")])
    expect(page.locator("#trouble")).to_be_empty()


def test_the_rules_are_on_the_page_of_the_game(page, playing):
    page.get_by_text("How to play").click()
    expect(page.get_by_text("If the last seed falls in your store, move again.")).to_be_visible()


@pytest.mark.parametrize("folder", ["bots", "older"])
def test_a_result_is_listed_with_its_kind_and_opens_as_a_page_with_a_way_back(page, url, folder):
    page.goto(url)
    listed = page.locator("#reports li", has=page.get_by_role("link", name=folder, exact=True))
    expect(listed.locator(".chip")).to_have_text({"bots": "play", "older": "ablate"}[folder])
    expect(listed.locator("p").first).to_contain_text({"bots": "greedy", "older": "The rule did it."}[folder])
    listed.locator(".name").click()
    expect(page.locator("main table").first).to_be_visible()
    assert page.locator("main script").count() == 0
    assert page.get_by_role("link", name="Replay the matches").count() == (folder == "bots")
    page.get_by_role("link", name="All results").click()
    expect(page.locator("#reports")).to_be_visible()
