import numpy as np
import pytest

from tabia.errors import TabiaError
from tabia.models.embedded.sampling import Sampling

LOGITS = np.array([-np.inf, *np.log([0.1, 0.4, 0.2, 0.3]), -np.inf], dtype=np.float32)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, [1, 4, 2, 3]),
        ({"temperature": 0.5}, [1, 16, 4, 9]),
        ({"temperature": 0}, [0, 1, 0, 0]),
        ({"top_k": 3}, [0, 4, 2, 3]),
        ({"top_k": 99}, [1, 4, 2, 3]),
        ({"top_p": 0.69}, [0, 4, 0, 3]),
        ({"top_p": 0.71}, [0, 4, 2, 3]),
        ({"top_k": 2, "top_p": 0.5}, [0, 1, 0, 0]),
    ],
)
def test_tokens_are_drawn_in_proportion_to_what_the_settings_leave(settings, weights):
    sampling = Sampling.read(settings)
    drawn = [sampling.draw(LOGITS, chance / 1000) for chance in range(1000)]
    shares = np.bincount(drawn, minlength=6) / 1000
    assert shares[0] == shares[5] == 0
    np.testing.assert_allclose(shares[1:5], np.array(weights) / sum(weights), atol=0.002)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"temprature": 1}, "no sampling setting 'temprature'.*did you mean 'temperature'"),
        ({"frequency_penalty": 1}, "no sampling setting 'frequency_penalty'"),
        ({"temperature": -1}, "temperature: should be greater than or equal to 0, but is -1"),
        ({"max_tokens": "many"}, "max_tokens: .* but is 'many'"),
        ({"stop": ""}, "stop: .* but is ''"),
    ],
)
def test_a_setting_that_would_not_be_honoured_is_refused_by_name(settings, message):
    with pytest.raises(TabiaError, match=message):
        Sampling.read(settings)


def test_logits_that_overflowed_are_a_failure_and_not_a_token():
    with pytest.raises(RuntimeError, match="not finite"):
        Sampling().draw(np.array([0, np.nan], dtype=np.float32), 0.5)
