import pytest
from support.provider import fault
from support.sampling import draws, sample

from tabia.errors import TabiaError
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec

KEY = "hk-9f3/a+51c7e0"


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
    path.with_name("evals").mkdir()
    monkeypatch.chdir("evals")
    sample(path, draws(provider.spec(api_key_env="HOUSE_KEY"), 1))
    assert provider.calls[0].headers["authorization"] == f"Bearer {KEY}"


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
