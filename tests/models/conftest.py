"""The fixtures of sampling, since a backend is tested through it."""

from sampling.conftest import _no_keys_and_short_waits, path, provider  # noqa: F401
