"""Work that grew with the square of these files would take hours, so they need no clock."""

import pytest

from tests.support.edits import edits_between
from tests.support.pull_requests import NAME, open_pull, rows
from tests.support.world import METHODS, present, released_framework, track_only
from uptake.options.examples import read_examples
from uptake.options.reader import MAX_OPTIONS_IN_A_FILE, OptionReader
from uptake.pipeline.sync import sync
from uptake.store.tables.code import OptionSpanRow
from uptake.store.tables.findings import FrameworkRow
from uptake.store.tables.pulls import PullHeadRow

CLASS, FUNCTION = "class GRPOConfig:\n", "def loss(advantages):\n"
FIELD = "    kl_coef: float = 1\n"
READ = "    return config.kl_coef\n"
BLOCK = "```\nrun kl_coef=1\n```\n"


def filled(start, piece, end=""):
    return start + piece * (990_000 // len(piece)) + end


@pytest.mark.parametrize(
    ("start", "piece", "end"),
    [
        (CLASS, "    # kl loss\n", FIELD),
        (CLASS + "    pass\n", "\\\n", "\n" + FIELD),
        (CLASS + '    """A', "\n", 'B"""\n' + FIELD),
        (CLASS + '    a: "', "Literal[", '" = 1\n' + FIELD),
        (FUNCTION + '    """A', "\n", 'B"""\n' + READ),
        (FUNCTION + "    a = ", "register", "\n" + READ),
        (FUNCTION, "    # .add_argument(\n", READ),
        (FUNCTION + "    if ", "config.a_b or ", "a:\n        raise Error\n" + READ),
    ],
    ids=repr,
)
def test_the_option_after_a_megabyte_of_one_thing_is_found(start, piece, end):
    source = filled(start, piece, end)
    row, option = OptionReader().read("trainer/a.py", source.encode())[-1]
    assert (row, option.key) == (source.count("\n") - 1, "kl_coef")


@pytest.mark.parametrize(
    ("path", "start", "piece", "end"),
    [
        ("trainer/a.py", FUNCTION + "    if ", 'loss_type == "a" or ', "a:\n        pass\n"),
        ("trainer/a.py", "", '@register_loss("a")\n', FUNCTION + READ),
        ("trainer/a.py", CLASS + '    # A "b"\n' * 200 + "    ", "kl: str = 1;", "\n"),
        ("trainer/a.yaml", '# A "bc"\n' * 200 + "algorithm: [", "{kl_loss: a},     ", "]\n"),
    ],
    ids=lambda each: repr(each[:20]),
)
def test_options_past_the_limit_give_way_to_a_note(path, start, piece, end):
    *found, (_, note) = OptionReader().read(path, filled(start, piece, end).encode())
    assert len(found) == MAX_OPTIONS_IN_A_FILE
    assert note.value == "it has more than 5,000 options and citations"


def test_the_last_lines_of_a_long_comment_still_describe_their_option():
    source = CLASS + "    #\n" * 500 + "    # arXiv:2507.18071\n" + FIELD
    _, option = OptionReader().read("trainer/a.py", source.encode())[-1]
    assert (option.key, option.cited) == ("kl_coef", ("2507.18071",))


def test_blocks_before_a_fence_that_never_closes_are_read():
    document = BLOCK * 2 + "```" + "a" * 400_000 + "\n" + "x\n" * 200_000
    assert [each.line for each in read_examples("docs/a.md", document.encode())] == [1, 4]


@pytest.mark.parametrize(
    ("piece", "times", "edits"),
    [
        ("a = 1; ", 20_000, 1),
        ("a = 1; ", 100_000, 0),
        ("if a_b: return\n    ", 9000, 1),
        ('"\\', 150_000, 1),
    ],
)
def test_a_fix_is_compared_up_to_a_size(piece, times, edits):
    old = f"{FUNCTION}    {piece * times}pass\n{READ}"
    new = old.replace("return config", "return -config")
    assert len(edits_between("loss.py", old.encode(), new.encode())) == edits


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_sync_reads_such_files_or_notes_them(instance):
    track_only(instance, NAME)
    repository = released_framework(instance)
    files = {
        "trainer/comments.py": filled(CLASS, "    # kl loss\n", FIELD),
        "trainer/stacked.py": filled("", '@register_loss("a")\n', FUNCTION + READ),
        "docs/blocks.md": filled("", BLOCK),
    }
    open_pull(repository, 7, files, "Add")
    repository.commit(files)
    repository.tag("v0.2.0")

    assert sync(instance, "code") + sync(instance, "pulls") == []

    assert {e["path"]: e["reason"] for e in rows(instance, FrameworkRow)[0].unread_files} == {
        "trainer/stacked.py": "it has more than 5,000 options and citations",
        "docs/blocks.md": "it has more than 1,000 code blocks",
    }
    assert "kl_coef" in {each.key for each in rows(instance, OptionSpanRow)}
    assert [each.status for each in rows(instance, PullHeadRow)] == ["unreadable"]
    assert present(instance) == METHODS
