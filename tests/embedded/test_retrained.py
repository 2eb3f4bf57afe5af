import pytest
from support.arena import ARM
from support.studies import study, write
from support.tiny_model import save_tiny_model

from tabia import TabiaError, hunt_eval, play_matches, run_eval

pytestmark = pytest.mark.usefixtures("no_plot")


def train(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4096] + bytes(4096))


@pytest.mark.parametrize("command", [run_eval, hunt_eval])
def test_a_model_that_was_trained_again_in_its_folder_is_sampled_again(tmp_path, command):
    model = save_tiny_model(tmp_path / "model")
    path = study(
        tmp_path, targets=1, arms="a", models=[{"model": model}], samples=1, sampling={"max_tokens": 2}
    )
    before = [command(path, out=tmp_path / "out").calls for _ in range(2)]
    train(tmp_path / "model")
    after = [command(path, out=tmp_path / "out").calls for _ in range(2)]
    assert before[0] > 0
    assert before == after == [before[0], 0]


def test_the_matches_of_a_model_are_not_counted_once_it_was_trained_again(tmp_path):
    player = f"{save_tiny_model(tmp_path / 'model')}@{write(tmp_path / 'arm.yaml', ARM)}"

    def play():
        options = {"out": tmp_path / "out", "games": 1, "sampling": {"max_tokens": 2}}
        return play_matches("congkak", [player, "greedy"], **options)

    assert [play().calls for _ in range(2)] == [3, 0]
    train(tmp_path / "model")
    with pytest.raises(TabiaError, match=r"0001\.json: the files of local/.* have changed"):
        play()
