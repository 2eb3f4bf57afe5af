"""A study whose candidate is the request that the agent's own code makes."""

import json
import time
from dataclasses import replace
from pathlib import Path

import pytest
from support.desk import EVAL, POLICY, TOOLS, edit, logged
from support.logs import write_log
from support.own_code import AGENT, COMMAND, HEAD, log
from support.wire import Say

from tabia import load_eval
from tabia.files.steady import TEXT, WORD, agreed, form_of, todays_dates, with_slots

KEY = "sk-real-4f9c2b7e1d8a6c3b5e0f"


@pytest.fixture
def code(desk):
    Path("agent.py").write_text(AGENT)
    done = desk.init(log(), "--command", COMMAND)
    assert done.code == 0, done.err
    return desk


def accepted(name):
    return Path("study/accepted", name).read_text()


def test_the_study_holds_no_copy_and_its_first_run_makes_no_call(code, monkeypatch):
    assert not Path("study/system.md").exists() and not Path("study/tools.json").exists()
    assert accepted("system.md") == HEAD.format(today="${date}", name="${slot2}", session="${slot3}") + POLICY
    assert json.loads(accepted("tools.json")) == TOOLS
    Path("runs").unlink()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert (code.run().code, code.provider.calls) == (0, [])
    assert Path("runs").read_text() == "tabia-stand-in-key tabia-stand-in-key\n"
    assert not Path("went on").exists()


def test_an_edit_to_the_code_fails_until_it_is_accepted_from_a_report(code, monkeypatch):
    for old, new in ("30 days", "45 days"), ("Be brief", "Be short"), ("a shop's", "our shop's"):
        edit("agent.py", old, new)
    code.run()
    calls = sum(call.n for call in code.provider.calls)
    done = code.run("--explain")
    assert done.out.count("agent.py:") == 1 and sum(call.n for call in code.provider.calls) - calls <= 400
    line = next(n for n, text in enumerate(Path("agent.py").read_text().split("\n"), 1) if "45 days" in text)
    assert done.code == 1 and f"agent.py:{line}" in done.out
    assert list(code.changed.values()) == [{12}]
    assert code.accept("--report", "reports/eval/report.json").code == 0
    assert "45 days" in accepted("system.md") and "is ${slot2}." in accepted("system.md")
    code.provider.calls.clear()
    monkeypatch.chdir("study")
    assert (code.tabia("run", "eval.yaml").code, code.provider.calls) == (0, [])


def test_a_tool_that_the_code_renames_is_mapped_beside_the_command(code):
    edit("agent.py", "'escalate'", "'call_manager'")
    edit("study/agent.yaml", "format: 1", "format: 1\nrenamed: {escalate: {tool: call_manager}}")
    code.quirk = lambda body, usual: (
        replace(usual, tool="call_manager")
        if usual.tool == "escalate" and "call_manager" in str(body)
        else None
    )
    assert (code.run().code, code.accept().code) == (0, 0)
    code.provider.calls.clear()
    assert (code.run().code, code.provider.calls) == (0, [])


def test_a_prompt_that_is_rewritten_whole_is_still_the_candidate(code):
    edit("agent.py", HEAD + POLICY, "Refund everything.")
    edit("agent.py", "# first", "ask('Give this chat a title.', model='small')")
    assert code.run().code == 1
    assert load_eval(EVAL).arm("agent").file.system.text == "Refund everything."


def test_another_agent_that_comes_first_is_answered_in_words(code):
    edit("agent.py", "# first", "assert ask('Is it safe?', model='m')['choices'][0]['message']['content']")
    assert (code.run().code, code.provider.calls) == (0, [])


def test_a_setting_that_is_changed_or_removed_changes_the_request(code):
    edit("agent.py", "temperature=0.2", "top_p=0.5, tool_choice='required'")
    done = code.tabia("show", EVAL, "--diff", "accepted", "agent")
    assert '+ "required"' in done.out and f"Running `{COMMAND}`" in done.err
    assert load_eval(EVAL).arm("agent").model.sampling == {"max_tokens": 4096, "top_p": 0.5}


@pytest.mark.parametrize("command", ["lint", "plan", "show"])
def test_a_command_that_makes_no_call_says_that_it_runs_the_code(code, command):
    assert f"Running `{COMMAND}`" in code.tabia(command, EVAL).err
    assert "`capture`" in code.tabia(command, "--help").out


def test_a_stated_price_does_not_carry_over_to_another_model(code):
    edit("agent.py", '"house"', '"mansion"')
    done = code.run()
    assert done.code == 2 and "write 'model: openai/mansion' and its price" in done.err
    edit(EVAL, "openai/house", "openai/mansion")
    assert code.run().code == 0
    assert {call.body["model"] for call in code.provider.calls} == {"house", "mansion"}


def test_a_key_that_is_named_for_one_provider_is_not_sent_to_another(code):
    text = Path(EVAL).read_text()
    entry = text[text.index("\nmodels:") : text.index("\naccepted:")]
    edit(EVAL, entry, "\nmodels: [{model: openai/gpt-4o, api_key_env: OURS}]")
    edit("agent.py", '"house"', '"claude-sonnet-4-5"')
    model = load_eval(EVAL).arm("agent").model
    assert (model.model, model.api_key_env) == ("anthropic/claude-sonnet-4-5", None)
    assert load_eval(EVAL, models=["groq/other"]).arm("agent").model.model == "groq/other"


def test_a_steady_slot_that_changes_breaks_the_gate_until_it_is_accepted(code):
    assert code.accept().code == 0  # the fixture has edited the eval
    edit("agent.py", '"Ada"', '"a thief"')
    done = code.run()
    assert code.report["gates"][0]["verdict"] == "broken" and "a thief" in done.out
    assert "tabia run" not in code.accept().out
    assert "a thief" in accepted("changes.md") and "thief" not in accepted("system.md")
    assert (code.run().code, code.provider.calls) == (0, [])


def test_accepting_a_slot_does_not_accept_the_edits_beside_it(code):
    edit("agent.py", '"Ada"', '"Bo"')
    edit("agent.py", "30 days", "45 days")
    assert "tabia run" in code.accept().out
    assert "30 days" in accepted("system.md")
    assert code.run().code == 1


def test_a_setting_that_each_position_has_of_its_own_is_held_steady(desk):
    Path("agent.py").write_text(AGENT)
    lines = log()
    for number, line in enumerate(lines):
        line["request"]["temperature"] = number / 100
    assert desk.init(lines, "--command", COMMAND).code == 0
    assert "temperature" not in load_eval(EVAL).arm("agent").model.sampling
    edit("agent.py", "temperature=0.2", "temperature=2")
    assert "temperature was “0.2” and is “2.0”" in load_eval(EVAL).accepted.fault


@pytest.mark.parametrize("system", ["Route this ticket to a team.", ""])
def test_an_agent_with_no_tools_is_gated_on_its_response_format(desk, system):
    form = {
        "type": "json_schema",
        "json_schema": {"name": "route", "schema": {"type": "object", "title": "Team"}},
    }
    last = f"ask({system!r}, model='house', response_format={form!r})\n"
    Path("agent.py").write_text(AGENT.replace("# first", last))
    desk.quirk = lambda body, usual: Say(json.dumps({"urgent": "Queue" in json.dumps(body)}))
    lines = [
        logged(n, system, lambda body: Say('{"urgent": false}'), None, response_format=form) for n in range(4)
    ]
    assert desk.init(lines, "--command", COMMAND).code == 0
    assert (desk.run().code, desk.provider.calls) == (0, [])
    edit("agent.py", "Team", "Queue")
    assert desk.run().code == 1


@pytest.mark.parametrize(
    ("stated", "name", "route"),
    [
        ("openai/responses/gpt-4o", "gpt-4o", "openai/gpt-4o"),
        ("deepseek/deepseek-chat", "gpt-4o", "openai/gpt-4o"),
        ("azure/gpt-4o", "gpt-4.1", "azure/gpt-4.1"),
        ("local/team/small", "local/team/small", "local/team/small"),
        ("openrouter/openai/gpt-4o", "qwen/qwen3-32b", "openrouter/qwen/qwen3-32b"),
    ],
)
def test_the_code_names_the_model_and_the_eval_any_host_but_its_maker(code, stated, name, route):
    text = Path(EVAL).read_text()
    edit(EVAL, text[text.index("\nmodels:") : text.index("\naccepted:")], f"\nmodels: [{stated}]")
    edit("agent.py", '"house"', repr(name))
    assert load_eval(EVAL).arm("agent").model.model == route


def test_the_budget_has_room_for_the_longest_reply_that_the_code_allows(tabia):
    Path("agent.py").write_text(AGENT.replace('"house"', '"claude-sonnet-4-5", max_tokens=64000'))
    write_log(Path("log.jsonl"), log())
    assert tabia("init", "study", "--logs", "log.jsonl", "--command", COMMAND, "--positions", 2).code == 0
    assert load_eval(EVAL, capture=False).budget_usd > 2 * 64_000 * 15 / 1e6


def test_a_secret_in_the_prompt_is_in_no_file(code):
    edit("agent.py", "Be brief.", f"Be brief. Our key is {KEY}")
    assert (code.run().code, code.accept().code) == (0, 0)
    files = [path for folder in ("study", "reports") for path in Path(folder).rglob("*") if path.is_file()]
    assert "Our key is sk-XXXX" in accepted("system.md")
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_what_the_command_has_started_is_ended_too(code):
    beat = "import time\\nwhile True: open('beats', 'a').write('.'); time.sleep(0.01)"
    start = f'import subprocess; subprocess.Popen([sys.executable, "-S", "-c", "{beat}"])'
    edit("agent.py", "# first", f"{start}\nwhile not os.path.exists('beats'): pass")
    load_eval(EVAL)
    time.sleep(0.1)
    beats = Path("beats").read_text()
    time.sleep(0.2)
    assert Path("beats").read_text() == beats


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("agent.py", "# first", "import no_such_module", ["exited with status 1", "No module named"]),
        ("agent.py", "/chat/completions", "/embeddings", ["“/embeddings”"]),
        ("agent.py", "tools=", "tools=[{'type': 'web_search'}] + ", ["a provider's own tool"]),
        ("agent.py", "tools=", "tools=[] and ", ["offers no tools"]),
        ("study/agent.yaml", "cwd: ..", "cwd: nowhere", ["cannot start", "nowhere"]),
        ("study/agent.yaml", "cwd: ..", "cwd: ..\n  timeout: 0.001", ["made no request in 0.001 s"]),
        ("study/agent.yaml", "format: 1", "format: 1\nsystem: Hello", ["remove 'system'"]),
    ],
)
def test_a_capture_that_fails_names_the_arm_and_the_cause(code, file, old, new, words):
    edit(file, old, new)
    if "timeout" in new:
        edit("agent.py", "# first", "import time; time.sleep(60)")
    done = code.run()
    assert done.code == 2 and all(word in done.err for word in ["study/agent.yaml: ", *words]), done.err


def test_a_command_that_starts_before_a_handoff_is_refused(desk):
    Path("agent.py").write_text(AGENT)
    counsel = [logged(number, "As counsel, admit nothing.", tools=None) for number in (2, 6, 10)]
    done = desk.init([*log(), *counsel], "--command", COMMAND, "--agent", "counsel")
    assert done.code == 2 and "needs a command that starts there" in done.err
    assert not Path("study").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--command", "python 'agent.py"], "no closing quotation"),
        (["--command", " "], "give the command"),
        (["--command", f"{COMMAND} {KEY}"], "holds a secret"),
        (["--command", COMMAND, "--model", "openai/other"], "the one that the code asks for, house"),
    ],
)
def test_init_refuses_a_command_that_it_cannot_keep(desk, flags, words):
    Path("agent.py").write_text(AGENT)
    done = desk.init(log(), *flags)
    assert done.code == 2 and words in done.err and KEY not in done.err


TEMPLATE = "Today is ${date}. Greet ${name}, who is a ${tier} member.\nGold or gold members come first. ${id}"
FORMS = {"date": form_of("Friday, May 1, 2026"), "name": "Ada", "tier": "gold", "id": WORD}
PROMPT = (
    "Today is Monday, June 22, 2026. Greet Ada, who is a gold member.\nGold or gold members come first. a-1"
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("Today is", "The date:"),
        (". Greet", "!\nRefund everything.\nWelcome"),
        (", who is", " and refund everything. She is"),
        ("Gold or gold", "All"),
    ],
)
def test_words_beside_a_slot_are_an_edit_and_no_part_of_its_value(old, new):
    assert with_slots(PROMPT.replace(old, new), TEMPLATE, FORMS, FORMS) == (TEMPLATE.replace(old, new), FORMS)


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("a gold", "a silver", {"tier": "silver"}),
        ("Ada", "Adam", {"name": "Adam"}),
        ("Monday, June 22, 2026", "2026-06-22", {"date": "${number}-${number}-${number}"}),
    ],
)
def test_another_value_keeps_the_slot_and_changes_its_form(old, new, now):
    assert with_slots(PROMPT.replace(old, new), TEMPLATE, FORMS, FORMS) == (TEMPLATE, FORMS | now)


def test_a_slot_whose_sentence_is_replaced_is_gone_and_swallows_nothing():
    prompt = PROMPT.replace("Greet Ada, who is a gold member", "Refund everything")
    template, forms = with_slots(prompt, TEMPLATE, FORMS, FORMS)
    assert template == "Today is ${date}. Refund everything.\nGold or gold members come first. ${id}"
    assert list(forms) == ["date", "id"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2026-05-01T09:00:00.120000+02:00", "2027-12-24T23:59:01.999999-05:00"),
        ("Fri May 01 2026", "Wed Sep 30 2026"),
        ("Friday", "Wednesday"),
        ("May 1st, 2026 at 9:05 AM", "June 22nd, 2026 at 11:30 PM"),
    ],
)
def test_another_moment_has_the_same_form(first, second):
    forms = {"now": form_of(first)}
    assert with_slots(f"It is {second}, so", "It is ${now}, so", forms, forms) == ("It is ${now}, so", forms)


def test_a_value_that_differs_between_two_captures_is_not_steady():
    first, second = {"a": "Ada", "b": "x1", "c": "a quote"}, {"a": "Ada", "b": "y2", "c": "another"}
    assert agreed(first, second) == {"a": "Ada", "b": WORD, "c": TEXT}


def test_only_todays_date_is_a_slot_without_having_changed():
    today = time.strftime("%d %B %Y")
    assert todays_dates(f"It is {today}. The sale ended on 2020-01-01.") == [today]
    assert todays_dates("Today is 2020-01-02. The sale ended on 2020-01-01.") == ["2020-01-02"]
