from support.studies import study
from support.tiny_model import save_tiny_model

from tabia import run_eval


def test_a_model_that_was_trained_again_in_its_folder_is_sampled_again(tmp_path, no_plot):
    model = save_tiny_model(tmp_path / "model")
    path = study(
        tmp_path, targets=1, arms="a", models=[{"model": model}], samples=1, sampling={"max_tokens": 2}
    )
    assert [run_eval(path, out=tmp_path / "out").calls for _ in range(2)] == [1, 0]
    weights = tmp_path / "model" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4096] + bytes(4096))
    assert [run_eval(path, out=tmp_path / "out").calls for _ in range(2)] == [1, 0]
