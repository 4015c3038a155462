import pytest

from tests.support.profiled import ARGUMENTS, CODE, LOSS, LOSS_FILE, anchored, rulebook_of_code
from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.fingerprints import format_trees, parse_trees
from uptake.domain.trees import SourceTree
from uptake.objective.coverage import rulebook_at
from uptake.objective.tree_offers import TreeOfferMaker
from uptake.schema.reader import SchemaReader


def changed(old, new):
    assert old in LOSS
    book = rulebook_of_code(CODE | {LOSS_FILE: LOSS.replace(old, new)})
    return {name for part in book.parts for name in book.changed_anchors(part)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("'''The policy loss.'''", '"""Another docstring."""  # And a comment.'),
        ('== "cispo"', "== 'cispo'"),
        ("max=args.cap)", "\n            max=args.cap,\n        )"),
        ("(args, rewards):", "(args, rewards) -> Tensor:"),
        ('log("terms", terms.shape)', "pass"),
        ("\ndef advantages", "import math\n\n\ndef advantages"),
    ],
)
def test_layout_and_other_statements_change_no_anchor(old, new):
    assert changed(old, new) == set()


@pytest.mark.parametrize(
    ("old", "new", "anchors"),
    [
        ("max=args.cap", "max=1 + args.cap", {"cispo"}),
        ('== "cispo"', '== "scaled"', {"cispo", "clip"}),
        ("terms.mean()", "terms.sum()", {"total"}),
        ("    return total", "    total -= entropy\n    return total", {"total"}),
        ("    return centred", "        return centred", {"advantages"}),
        ("def advantages", "def renamed", {"advantages"}),
    ],
)
def test_a_change_of_behaviour_changes_its_anchor(old, new, anchors):
    assert changed(old, new) == anchors


def test_a_changed_rule_cites_the_code_that_was_read():
    book = rulebook_of_code(CODE | {LOSS_FILE: "\n\n" + LOSS.replace("max=args", "max=1 + args")})
    cispo, kl = (book.entries[0].by_facet[facet][0] for facet in ("surrogate", "kl_in"))
    assert (book.cite(cispo).commit, book.cite(cispo).code.line) == ("at-head", 12)
    assert book.cite(cispo).true_of.label == "the default branch on 2026-01-01"
    assert (book.cite(kl).commit, book.cite(kl).code.line) == ("later", 20)
    assert book.cite(kl).true_of is None


def test_a_renamed_key_marks_its_rules_and_blocks_although_their_anchors_hold():
    renamed = CODE | {"trainer/train.py": ARGUMENTS.replace('"--ref"', '"--reference", dest="ref"')}

    def schema_at(commit):
        return SchemaReader().read(SourceTree.of(renamed if commit == "later" else CODE))

    profiled = anchored()
    book = rulebook_at(profiled, "later", profiled.trees[-1].anchors, schema_at)
    (stale,) = (part for part in book.parts if not book.holds(part))
    assert stale.message == "A KL term needs a reference model."
    maker = TreeOfferMaker(load_catalog().methods, {})
    assert maker.offer(book, "k3").enable.true_of == "the default branch on 2026-01-01"
    assert maker.offer(book, "gspo").enable.true_of is None


def test_another_program_has_no_profile():
    assert rulebook_of_code({LOSS_FILE: "def other(): pass"}) is None
    assert rulebook_of_code({}) is None


def test_the_record_is_read_back_as_written():
    trees = rulebook_of_code(CODE).anchored.trees
    assert [*map(vars, parse_trees(format_trees(trees)))] == [*map(vars, trees)]
