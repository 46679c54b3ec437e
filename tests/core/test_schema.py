"""The one loader of stored formats."""

import gzip

import pytest

from marscope.core.errors import MarscopeError
from marscope.core.schema import StoredFormat, Versioned


class Steps(Versioned):
    taken: list[int]


def step(number):
    return lambda table: table | {"taken": [*table["taken"], number]}


FORMAT = StoredFormat(Steps, version=4, migrations={2: step(2), 4: step(4)})


@pytest.mark.parametrize(("version", "taken"), [(1, [2, 4]), (2, [4]), (3, [4]), (4, [])])
def test_a_table_takes_each_step_after_its_version(version, taken):
    assert FORMAT.load({"version": version, "taken": []}).taken == taken


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, "no version; begin the file with “version = 4”"),
        ({"version": "4"}, "version must be a whole number"),
        ({"version": 4, "taken": 1}, "taken must be a list"),
        ({"version": 5, "taken": "of another kind by then"}, "written by a newer marscope"),
    ],
)
def test_a_typed_file_is_told_its_fault(table, message):
    with pytest.raises(MarscopeError, match=message):
        FORMAT.load(table)


@pytest.mark.parametrize("zipped", [False, True])
def test_json_is_whole_or_newer_or_damaged(zipped):
    def load(content, end=None):
        return FORMAT.load_json(
            (gzip.compress(content) if zipped else content)[:end], "bad", zipped
        )

    whole = b'{"version": 4, "taken": [7]}'
    assert load(whole).taken == [7]
    with pytest.raises(MarscopeError, match="newer"):
        load(b'{"version": 5}')
    for damage in (b"", b"[]", b"{}", b'{"version": 4}', b'{"a": "\xff"}', b'{"a":' * 100_000):
        with pytest.raises(MarscopeError, match=r"^bad$"):
            load(damage)
    with pytest.raises(MarscopeError, match=r"^bad$"):
        load(whole, -3)
