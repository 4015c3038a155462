import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.edits import edits_between
from uptake.advisories.diffs.probes import is_flawed, is_mended, searchable

SOURCE = '''
class Trainer:
    def compute_loss(self, ratio, advantages):
        """The loss."""
        if self.args.loss_type == "cispo":
            capped = ratio.clamp(max=self.cap)
            loss = -capped * advantages
        else:
            loss = -ratio * advantages
        return loss.mean()
'''


def edits(old, new):
    return edits_between("pkg/trainer.py", old.encode(), new.encode())


def test_an_edit_knows_its_function_and_conditions():
    (edit,) = edits(SOURCE, SOURCE.replace("self.cap)", "self.cap).detach()"))
    assert edit.scope == ("Trainer", "compute_loss")
    assert edit.guards == (("loss_type=cispo",),)
    assert edit.new_names == ("detach",)


def test_an_else_branch_is_not_under_the_value_of_its_if():
    (edit,) = edits(SOURCE, SOURCE.replace("-ratio * adv", "ratio * adv"))
    assert edit.guards == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(max=self.cap)", "(\n                max=self.cap,\n            )"),
        ('"cispo"', "'cispo'"),
        ("The loss.", "The policy loss."),
        ("-capped * advantages", "-capped * advantages  # no gradient"),
        ("capped", "truncated"),
        ("capped =", "capped: Tensor ="),
        (
            "            loss = -capped",
            "            logger.info(capped)\n            loss = -capped",
        ),
        ("        return", "        self._metrics['loss'].append(loss)\n        return"),
        (
            "        return",
            "        if loss is None:\n            raise ValueError\n        return",
        ),
    ],
)
def test_what_changes_no_behaviour_is_no_edit(old, new):
    assert old in SOURCE
    assert edits(SOURCE, SOURCE.replace(old, new)) == []


@pytest.mark.parametrize(
    ("old", "new"), [("-capped *", "-ratio *"), ("loss.mean", "loss.sum"), ("max=", "min=")]
)
def test_another_name_in_its_place_is_no_rename(old, new):
    assert len(edits(SOURCE, SOURCE.replace(old, new))) == 1


@pytest.mark.parametrize(
    ("opening", "guards"),
    [
        ("if cfg.get('use_tis', False) and x:", (("use_tis",), ("x",))),
        ("if cfg.loss_type in ('a', 'b') or f():", (("loss_type=a", "loss_type=b", "?"),)),
        ("if adv_estimator == Estimator.RLOO.value:", (("adv_estimator=rloo",),)),
        ("if not self.config.norm_by_std:", (("norm_by_std=false",),)),
        ("if cfg['filter_groups'].enable is not None:", (("filter_groups_enable",),)),
        ("if loss_type != 'a':", ()),
        ("match loss_type:\n      case 'a' | 'b':", (("loss_type=a", "loss_type=b"),)),
    ],
)
def test_conditions(opening, guards):
    source = f"def loss():\n    {opening}\n        y = 1\n"
    assert edits(source, source.replace("y = 1", "y = 2"))[0].guards == guards


def test_a_flaw_is_found_however_a_release_is_formatted():
    fixed = SOURCE.replace("self.cap)", "self.cap).detach()")
    (edit,) = edits(SOURCE, fixed)
    wrapped = searchable(SOURCE.replace("(max=self.cap)", "(  # cap\n max=self.cap,\n)").encode())
    assert is_flawed(edit, wrapped)
    assert not is_mended(edit, wrapped)
    assert is_mended(edit, searchable(fixed.encode()))
    assert not is_flawed(edit, searchable(fixed.encode()))


@given(st.integers(0, len(SOURCE)), st.integers(0, 30), st.binary(max_size=20))
def test_any_damage_gives_edits_that_can_be_stored(start, length, inserted):
    old = SOURCE.encode()
    new = old[:start] + inserted + old[start + length :]
    for edit in edits_between("loss.py", old, new) + edits_between("loss.py", new, old):
        assert "\0" not in "".join((*edit.scope, *edit.names, *edit.before, *edit.after))
    assert edits_between("loss.py", new, new) == []
