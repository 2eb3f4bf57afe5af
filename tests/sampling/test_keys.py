from pathlib import Path

import pytest
from support.provider import fault
from support.sampling import draws, sample

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec

KEY = "hk-9f3/a+51c7e0"
ROUTES = [
    *("openai/house", "openai/o3", "openrouter/a/b", "anthropic/house", "gemini/house", "groq/house"),
    *(
        "mistral/house",
        "azure/house",
        "azure_ai/house",
        "hosted_vllm/house",
        "ollama/house",
        "ollama_chat/house",
    ),
    *("cohere_chat/house", "huggingface/house", "databricks/house", "minimax/house", "lm_studio/house"),
    "bedrock/anthropic.claude-3-haiku-20240307-v1:0",
]
OTHER_CREDENTIALS = [
    *("OPENAI_API_KEY", "OLLAMA_API_KEY", "COHERE_API_KEY", "HF_TOKEN", "ANTHROPIC_AUTH_TOKEN"),
    *("AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "AZURE_OPENAI_API_KEY"),
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"),
]


def find_key(spec):
    return backend_of(spec).find_key()


@pytest.mark.parametrize("value", [None, "", " "])
def test_a_missing_key_is_named_before_anything_is_sent(provider, path, monkeypatch, value):
    if value is not None:
        monkeypatch.setenv("HOUSE_KEY", value)
    with pytest.raises(
        TabiaError, match=r"model house: no API key; set HOUSE_KEY in the environment or in a \.env"
    ):
        sample(path, draws(provider.spec("open"), 1) + draws(provider.spec(api_key_env="HOUSE_KEY"), 1))
    assert provider.calls == []


@pytest.mark.parametrize("empty", [False, True])
@pytest.mark.parametrize("name", ["openai", "anthropic", "gemini", "openrouter", "groq"])
def test_a_providers_usual_variable_is_named(monkeypatch, name, empty):
    if empty:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", "")
    with pytest.raises(TabiaError, match=f"set {name.upper()}_API_KEY"):
        find_key(ModelSpec(name=name, model=f"{name}/some-model"))


def test_a_route_that_litellm_does_not_know_is_refused():
    with pytest.raises(TabiaError, match="litellm knows no route 'opnai/x'; write PROVIDER/MODEL"):
        find_key(ModelSpec(name="x", model="opnai/x"))


def test_a_key_written_in_place_of_its_variable_is_not_repeated(provider):
    with pytest.raises(TabiaError, match="must be the name of a variable") as refusal:
        find_key(provider.spec(api_key_env=KEY))
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("content", [f"HOUSE_KEY={KEY}", f'\ufeffexport HOUSE_KEY = "{KEY}" # mine\r\n'])
def test_a_key_may_come_from_a_dotenv_file_above_the_working_folder(provider, path, monkeypatch, content):
    path.with_name(".env").write_text(content)
    path.with_name(".git").mkdir()
    path.with_name("evals").mkdir()
    monkeypatch.chdir("evals")
    sample(path, draws(provider.spec(api_key_env="HOUSE_KEY"), 1))
    assert provider.calls[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "make_git", [Path.mkdir, Path.touch, None], ids=["clone", "worktree", "no repository"]
)
def test_no_dotenv_file_is_read_from_above_the_project(provider, tmp_path, monkeypatch, make_git):
    (tmp_path / ".env").write_text(f"HOUSE_KEY={KEY}")
    (tmp_path / "project").mkdir()
    if make_git:
        (tmp_path / ".git").mkdir()
        make_git(tmp_path / "project" / ".git")
    monkeypatch.chdir("project")
    with pytest.raises(TabiaError, match="no API key; set HOUSE_KEY"):
        find_key(provider.spec(api_key_env="HOUSE_KEY"))


@pytest.mark.parametrize("named", [None, "HOUSE_KEY"])
@pytest.mark.parametrize("route", ROUTES)
def test_an_api_base_is_sent_no_key_but_the_one_that_the_model_names(
    provider, path, monkeypatch, route, named
):
    for variable in (f"{route.partition('/')[0].upper()}_API_KEY", *OTHER_CREDENTIALS):
        monkeypatch.setenv(variable, "not-for-this-address")
    monkeypatch.setenv("HOUSE_KEY", "the-named-one")
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    provider.script = fault(401)
    sample(path, draws(provider.spec(model=route, api_key_env=named), 1))
    sent = str(provider.calls)
    assert provider.calls and "not-for-this-address" not in sent
    assert ("the-named-one" in sent) == bool(named)


@pytest.mark.parametrize("route", ["vertex_ai/gemini-2.5-pro", "sagemaker_chat/house", "watsonx/house"])
def test_a_route_that_signs_in_by_its_own_means_can_have_no_api_base(provider, route):
    with pytest.raises(TabiaError, match="remove api_base, or write openai/MODEL"):
        find_key(provider.spec(model=route))


@pytest.mark.parametrize("route", ["openai/house", "cerebras/house"])
def test_headers_from_the_environment_reach_no_api_base(provider, path, monkeypatch, route):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}")
    with pytest.raises(TabiaError, match="OPENAI_CUSTOM_HEADERS"):
        sample(path, draws(provider.spec(model=route), 1))
    assert provider.calls == []


def test_a_key_that_litellm_would_prefer_to_the_named_one_is_not_sent(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    with pytest.raises(TabiaError, match="write groq/house"):
        find_key(ModelSpec(name="house", model="house", api_base="https://api.groq.com/openai/v1"))


@pytest.mark.parametrize("named", [None, "HOUSE_KEY"])
def test_a_401_says_to_name_a_key_if_none_is_named(provider, path, monkeypatch, named):
    monkeypatch.setenv("HOUSE_KEY", KEY)
    provider.script = fault(401)
    (warning,) = sample(path, draws(provider.spec(api_key_env=named), 5)).warnings()
    assert ("api_key_env" in warning) == (named is None)


def test_the_environment_wins_over_a_dotenv_file(provider, path, monkeypatch):
    path.with_name(".env").write_text("HOUSE_KEY=stale")
    monkeypatch.setenv("HOUSE_KEY", f"{KEY}\n")
    assert find_key(provider.spec(api_key_env="HOUSE_KEY")) == KEY


def test_a_dotenv_file_in_another_encoding_is_named(provider, path):
    path.with_name(".env").write_text("HOUSE_KEY=x", encoding="utf-16")
    with pytest.raises(TabiaError, match=r"\.env: cannot be read: it is not text in UTF-8"):
        find_key(provider.spec())


@pytest.mark.parametrize("variable", ["HOUSE", None])
def test_a_key_in_an_error_is_in_no_ledger_or_message(provider, path, monkeypatch, capfd, variable):
    monkeypatch.setenv(variable or "OPENAI_API_KEY", KEY)
    provider.script = fault(401, f"Wrong key {KEY} in /v1/hk-9f3%2Fa%2B51c7e0/chat")
    session = sample(path, draws(provider.spec(api_key_env=variable), 5), progress=True)
    assert "Wrong key [redacted] in /v1/[redacted]/chat" in session.warnings()[0]
    assert "51c7e0" not in "".join([path.read_text(), *session.warnings(), *capfd.readouterr()])


def test_a_password_in_the_address_is_not_written(provider, path):
    address = provider.url.replace("//", "//me:hunter22@")
    provider.script = fault(404, f"No {address}/v1 here")
    sample(path, draws(provider.spec(api_base=f"{address}/v1"), 1))
    assert "[redacted]@127.0.0.1" in path.read_text()
    assert "hunter22" not in path.read_text()
