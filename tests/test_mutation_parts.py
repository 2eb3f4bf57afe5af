"""The table of parts in `tools/mutate.py` keeps up with the files."""

import runpy
from collections import Counter


def test_each_part_has_files_of_its_own_and_tests_that_exist(root):
    tool = runpy.run_path(str(root / "tools" / "mutate.py"))
    files = Counter(file for part in tool["PARTS"] for file in tool["files_of"](part))
    assert [file for file, parts in files.items() if parts > 1] == []
    tests = [test for _, tests in tool["PARTS"].values() for test in tests]
    assert [test for test in tests if not (root / "tests" / test).exists()] == []
