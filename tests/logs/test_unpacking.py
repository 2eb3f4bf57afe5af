"""Small files that unpack to gigabytes, each given to a real process whose memory is capped at 1.5 GB."""

import gzip
import json
import os
import struct
import subprocess
import sys

import pytest

from tabia.errors import TabiaError
from tabia.logs import read_logs

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
from tabia.cli import main
main()
"""
GAME_STATE = '{"greToClientEvent": {"greToClientMessages": [{"gameStateMessage": {}}]}}\n'
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to the cap")


def refusal(log, format):
    command = [sys.executable, "-c", CAPPED, "extract", log.name, "--from", format, "--out", "suite.yaml"]
    quiet = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "COLUMNS": "300"}
    done = subprocess.run(command, cwd=log.parent, env=quiet, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2, done.stderr[-300:]
    return done.stderr


def packed(path, start, piece, megabytes):
    """Gzip's members follow one another, so one megabyte is packed once."""
    path.write_bytes(gzip.compress(start) + gzip.compress(piece * (10**6 // len(piece))) * megabytes)
    return path


@linux
@pytest.mark.parametrize(
    ("format", "start", "piece", "limit"),
    [
        ("decisions", b"", b"a", "200 MB"),
        ("decisions", b"[\n", b"0,\n", "200 MB"),
        ("calls", b"{\n", b"\n", "200 MB"),
        ("calls", b"", b"\n", "1,000,000 lines"),
        ("kai", b"", b" \n", "200 MB"),
        ("mtga", b"{\n", b" a\n", "1,000,000 lines"),
        ("pgn", b"1. e4 {\n", b"aa\n", "1,000,000 lines"),
        ("puzzles", b'PuzzleId,FEN,Moves\n"', b'a\n","', "1,000,000 lines"),
    ],
)
def test_a_gzip_record_of_gigabytes_is_refused_within_the_cap(tmp_path, format, start, piece, limit):
    said = refusal(packed(tmp_path / "log.gz", start, piece, 2000), format)
    assert "log.gz:1: " in said and f"limit of {limit}" in said


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "log.eval"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_ZSTANDARD) as file,
        file.open("samples/1.json", "w") as member,
    ):
        for _ in range(2000):
            member.write(b" " * 10**6)
    return path


@linux
def test_an_archives_member_of_gigabytes_is_refused_within_the_cap(archive):
    assert "samples/1.json unpacks to over the limit of 200 MB" in refusal(archive, "inspect")


@linux
def test_a_member_that_understates_its_size_is_not_unpacked_whole(archive, tmp_path):
    content = archive.read_bytes().replace(struct.pack("<I", 2 * 10**9), struct.pack("<I", 1000))
    (tmp_path / "log.eval").write_bytes(content)
    assert "damaged" in refusal(tmp_path / "log.eval", "inspect")


def test_a_member_packed_by_a_method_that_has_no_bound_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "log.eval", "w", zipfile.ZIP_BZIP2) as file:
        file.writestr("samples/1.json", '{"id": 1}')
    with pytest.raises(TabiaError, match="neither deflate nor Zstandard"):
        list(read_logs(tmp_path / "log.eval", "inspect"))


def test_a_gzipped_log_may_be_larger_than_the_limit_of_a_record(tmp_path):
    line = json.dumps({"state": {}, "note": "a" * 999_000}).encode() + b"\n"
    assert sum(1 for _ in read_logs(packed(tmp_path / "log.gz", b"", line, 250), "decisions")) == 250


@pytest.mark.parametrize(
    ("format", "start", "record", "count"),
    [
        ("calls", "", '{"messages": [{"role": "user", "content": "Hi"}], "response": "No"}\n', 50),
        ("pgn", "", '[Event "?"]\n\n1. e4 *\n\n', 50),
        ("puzzles", "PuzzleId,FEN,Moves\n", "a,4k3/8/8/8/8/8/P7/4K3 w - - 0 1,a2a3 e8e7\n", 50),
        ("mtga", GAME_STATE, "words\n{\n a\n}\n", 0),
    ],
)
def test_each_reader_counts_records_apart_and_a_plain_file_has_no_limit(
    tmp_path, monkeypatch, format, start, record, count
):
    content = (start + record * 50).encode()
    (tmp_path / "log.gz").write_bytes(gzip.compress(content))
    (tmp_path / "log").write_bytes(content)
    for name, most in ("log.gz", 150), ("log", 1):
        monkeypatch.setattr("tabia.logs.files.MAX_BYTES", most)
        assert len(list(read_logs(tmp_path / name, format))) == count
