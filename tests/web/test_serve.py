import http.client
import json
import re
import signal
import socket
import sys

import pytest
from support.served import model_match, serving

from tabia.logs.match_file import save_match

SECRET = "sk-not-for-the-browser"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    top = tmp_path_factory.mktemp("top")
    site, outside = top / "site", top / "site-private"
    run = site / "reports" / "run #1 é?"
    for folder in (
        run,
        outside,
        site / "matches",
        site / ".cache",
        site / "links",
        site / "torn",
        site / "many",
    ):
        folder.mkdir(parents=True)
    (run / "report.html").write_text("<p>the page</p>")
    findings = {"verdict": "fail", "gates": [{}], "findings": ["v9 is <worse>."]}
    (run / "report.json").write_text(json.dumps(findings))
    (site / "torn" / "report.json").write_text('{"verdict": ')
    for file in (
        site / ".env",
        run / "ledger.jsonl",
        site / "keys.json",
        outside / "report.html",
        site / ".cache" / "report.html",
    ):
        file.write_text(SECRET)
    match = model_match()
    for file in (site / "matches" / "0001.json", outside / "0001.json"):
        save_match(file, match)
    (site / "matches" / "0002.json").write_text((site / "matches" / "0001.json").read_text()[:900])
    for number in range(101):
        save_match(site / "many" / f"{number:04}.json", match.model_copy(update={"turns": ()}))
    for name, target in {
        "report.html": outside / "report.html",
        "report.md": site / ".env",
        "report.json": run / "ledger.jsonl",
        "samples.csv": site / "links" / "samples.csv",
        "0001.json": outside / "0001.json",
        "away": outside,
    }.items():
        (site / "links" / name).symlink_to(target)
    with serving(site) as served:
        served.outside = outside
        yield served


def fetch(server, path, body=None, **headers):
    """Sends the path as it is written, where a browser would tidy it."""
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def play(server, **sitting):
    status, text = fetch(
        server, "/api/play/congkak", json.dumps({"bot": "search:4", "seed": 1, "moves": [], **sitting})
    )
    return status, json.loads(text)


def sow(house):
    return {"type": "sow", "house": house}


def test_it_listens_on_loopback_unless_told_otherwise(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_the_index_lists_reports_and_matches_and_nothing_hidden_or_linked(server):
    _, index = fetch(server, "/")
    names = re.findall(r'<a class="name" href="[^"]*">([^<]*)', index)
    assert sorted(names) == ["Congkak", "many", "matches", "reports/run #1 é?", "torn"]
    assert "v9 is &lt;worse&gt;." in index
    assert '<span class="badge fail">' in index


def test_a_report_in_a_folder_with_an_odd_name_opens_from_its_link(server):
    link = re.search(r'href="([^"]*report\.html)"', fetch(server, "/")[1])[1]
    assert fetch(server, link) == (200, "<p>the page</p>")


@pytest.mark.parametrize("route", ["/", "/files/", "/replay/", "/matches/", "/api/steps/1/"])
def test_no_secret_and_nothing_outside_the_folder_is_served(server, route):
    paths = [
        ".env",
        ".cache/report.html",
        "keys.json",
        "reports/run%20%231%20%C3%A9%3F/ledger.jsonl",
        "../site-private",
        "../site-private/report.html",
        "%2e%2e%2fsite-private%2f0001.json",
        f"{server.outside}/report.html",
        *(
            f"links/{name}"
            for name in ("report.html", "report.md", "report.json", "samples.csv", "0001.json")
        ),
        "links",
        "links/away",
        "links/away/report.html",
        "report.html%00",
        "x" * 5000,
    ]
    answers = {path: fetch(server, route + path) for path in paths}
    assert {path: status for path, (status, _) in answers.items()} == dict.fromkeys(paths, 404)
    assert not any(SECRET in text for _, text in answers.values())


def test_a_request_under_another_host_name_is_refused(server):
    assert fetch(server, "/", Host="elsewhere.invalid")[0] == 400
    assert fetch(server, "/", Host="localhost:8377")[0] == 200


def test_a_cut_off_match_is_named_and_hides_no_other(server):
    _, listing = fetch(server, "/matches/matches")
    assert 'href="/replay/matches/0001.json"' in listing
    assert re.search(r"0002\.json:\d+: not valid JSON", listing)
    status, text = fetch(server, "/replay/matches/0002.json")
    assert (status, "not valid JSON" in text) == (400, True)


def test_matches_are_listed_a_hundred_to_a_page(server):
    pages = [fetch(server, f"/matches/many?page={page}") for page in (1, 2, 3)]
    assert [(status, text.count('href="/replay/')) for status, text in pages] == [
        (200, 100),
        (200, 1),
        (404, 0),
    ]


@pytest.mark.parametrize("number", [0, 9999, 10**30])
def test_a_move_that_the_match_lacks_has_no_pictures(server, number):
    status, text = fetch(server, f"/api/steps/{number}/matches/0001.json")
    assert (status, json.loads(text)) == (400, {"error": f"This match has no move {number}."})


def test_seven_seeds_from_the_first_house_end_in_the_store_and_earn_another_move(server):
    _, view = play(server, pick=sow(1))
    assert (view["scores"], view["turn"], view["move"]["name"]) == ([1, 0], "you", "Sow house 1")
    assert len(view["move"]["steps"]) == 1 + 7


@pytest.mark.parametrize(
    ("sitting", "error"),
    [
        ({"moves": [sow(1)], "pick": sow(1)}, "that move is refused: house 1 is empty"),
        ({"moves": [sow(8)]}, "that move is refused: there is no house 8: the houses are 1 to 7"),
        ({"moves": [sow(3)], "pick": sow(1)}, "that move is refused: it is not your turn"),
        ({"bot": "search:99"}, "unknown bot 'search:99'; did you mean 'search:4'?"),
        ({"moves": 3}, "the request: moves: should be a valid array, but is 3"),
    ],
)
def test_the_server_refuses_what_the_rules_do(server, sitting, error):
    assert play(server, **sitting) == (400, {"error": error})


def test_a_game_with_nothing_to_pick_is_not_offered(server):
    assert fetch(server, "/play/liars-dice")[0] == 404


def test_ctrl_c_stops_it_cleanly(tmp_path):
    with serving(tmp_path) as served:
        assert "None here yet" in fetch(served, "/")[1]
        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(30) == 0


def test_a_port_in_use_is_one_line(tabia):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = tabia("serve", "--port", port)
    assert result.code == 2
    assert (
        result.err
        == f"cannot listen on 127.0.0.1, port {port}: address already in use; give another --port or --host\n"
    )


def test_a_missing_folder_is_one_line(tabia):
    result = tabia("serve", "nowhere")
    assert (result.code, result.err) == (
        2,
        "nowhere: no such folder; give the one that holds your reports or matches\n",
    )


def test_a_missing_extra_is_one_line(tabia, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "tabia.web.app", raising=False)
    result = tabia("serve")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "pip install 'tabia[web]'" in result.err
