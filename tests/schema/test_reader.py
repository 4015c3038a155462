import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uptake.domain.trees import SourceTree
from uptake.schema.reader import SchemaReader

SCRIPT = """import argparse
from kit.limits import LIMIT
parser = argparse.ArgumentParser()
parser.add_argument("--limit", default={})
parser.parse_args()
"""


def tree(default="LIMIT", limits="LIMIT = 1\n"):
    return {"train.py": SCRIPT.format(default), "kit/limits.py": limits}


def limit(files, reader=None):
    return (reader or SchemaReader()).read(SourceTree.of(files)).entry_points[0].keys["--limit"]


def test_the_next_release_opens_only_what_changed_and_sees_the_change():
    reader, opened = SchemaReader(), []
    assert limit(tree(), reader).default == 1
    later = SourceTree(
        tree(limits="LIMIT = 2\n"), lambda text: opened.append(text) or text.encode()
    )
    assert reader.read(later).entry_points[0].keys["--limit"].default == 2
    assert opened == ["LIMIT = 2\n"]


def test_a_file_that_cannot_be_had_is_named():
    files = tree()
    lacking = SourceTree(files, lambda text: text.encode() if "parser" in text else "it is missing")
    schema = SchemaReader().read(lacking)
    assert schema.unread_files == ("kit/limits.py",)
    assert not schema.entry_points[0].keys["--limit"].default_is_known


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in tree().items()}
    assert limit(saved) == limit(tree())


def test_the_code_is_not_run(tmp_path):
    mark = tmp_path / "ran"
    assert not limit(tree(f"open({str(mark)!r}, 'w').write('')")).default_is_known
    assert not mark.exists()


@pytest.mark.parametrize(
    "limits",
    [
        "LIMIT = 9**9**9\n",
        "LIMIT = [0] * 10**12\n",
        "LIMIT = LIMIT + 1\n",
        "from kit.limits import LIMIT\n",
        "def get_config():\n    return get_config()\nLIMIT = get_config()\n",
        "def get_config():\n    x = []\n    x.append(x)\n    return x\nLIMIT = get_config()\n",
        "A0 = [0]\n" + "".join(f"A{n + 1} = [A{n}, A{n}]\n" for n in range(60)) + "LIMIT = A60\n",
    ],
)
def test_a_default_that_is_huge_or_circular_is_not_known(limits):
    assert not limit(tree(limits=limits)).default_is_known


PIECES = st.sampled_from(
    [
        *("1", "'a'", "None", "LIMIT", "[]", "{}", "1e999", "(", ")", "[", "]", "{", "}", ",", ":"),
        *("+", "-", "*", "/", "**", " in ", " if ", " else ", " or ", "lambda:", ".parent", "\n"),
        *("int(", "dict(", "sorted(", "type(", ".split(", '"""', "f'{LIMIT}'", " for x in "),
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=7).map("".join))
def test_any_default_gives_json_or_is_not_known(default):
    for entry in SchemaReader().read(SourceTree.of(tree(default))).entry_points:
        for key in entry.keys.values():
            assert json.loads(json.dumps(key.default, allow_nan=False)) == key.default
