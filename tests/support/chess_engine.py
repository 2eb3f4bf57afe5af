"""Stockfish, which Debian puts in a folder that is not on every PATH."""

import os
import shutil

import pytest


def stockfish():
    found = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)("Stockfish is not installed")
