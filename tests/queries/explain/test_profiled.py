import pytest

from tests.support.profiled_instance import TRAIN
from uptake.queries.explain.answer import explain
from uptake.queries.framework.targets import find_target


@pytest.fixture
def read(profiled_snapshot):
    def read(text, framework="trainer@2.0.0", to=None, **more):
        source, target = (name and find_target(profiled_snapshot, name) for name in (framework, to))
        return explain(profiled_snapshot, text, source, target, **more)

    return read


def slugs(methods):
    return [method.method for method in methods]


def problems(answer):
    return [(one.code, one.severity, one.key, one.use) for one in answer.problems]


def facet(answer, name):
    return next(row for row in answer.facets if row.facet == name)


def test_each_facet_comes_with_the_line_or_default_that_decides_it(read):
    answer = read(f"{TRAIN}\\\n --loss cispo \\\n --samples 8")
    assert (answer.basis, answer.objective["clip_high"], answer.problems) == ("model_read", 4, [])
    assert [(one.text, one.line) for one in facet(answer, "surrogate").decided_by] == [
        ("--loss cispo", 2)
    ]
    assert facet(answer, "clip_high").defaults == ["--cap=5.0"]
    assert facet(answer, "scale").defaults == ["--no-std=false"]
    assert facet(answer, "aggregation").defaults == facet(answer, "aggregation").decided_by == []
    assert facet(answer, "surrogate").evidence[0].url.endswith("/trainer/loss.py#L12")
    assert slugs(answer.methods) == ["grpo", "cispo"]
    assert slugs(answer.on_by_default) == ["token-level-loss"]


@pytest.mark.parametrize(
    ("settings", "method", "is_on"),
    [
        ("--clip 0.2 0.28", "clip-higher", True),
        ("--clip 0.28 0.28", "clip-higher", False),
        ("--clip 0.2 0.28 --clip 0.2 0.2", "clip-higher", False),
        ("--clip 0.2 0.28 --loss cispo", "clip-higher", False),
        ("--kl-coef 0.1 --ref model", "k3", True),
        ("--kl-coef 0 --ref model", "k3", False),
        ("--replay --backend megatron", "r3", True),
        ("--replay", "r3", False),
    ],
)
def test_a_method_is_on_only_if_it_takes_effect(read, settings, method, is_on):
    answer = read(TRAIN + settings)
    assert (method in slugs(answer.methods + answer.on_by_default)) is is_on


def test_a_key_that_lacks_its_switch_is_a_problem_with_a_remedy(read):
    assert problems(read(TRAIN + "--replay --kl-coef 0.1")) == [
        ("needs", "error", "--kl-coef", "--ref '<reference model>'"),
        ("needs", "warning", "--replay", "--backend megatron"),
    ]


def test_a_choice_that_came_later_says_when(read):
    answer = read(TRAIN + "--loss cispo", "trainer@1.0.0")
    assert problems(answer) == [("invalid_value", "error", "--loss", None)]
    assert "First in v2.0.0" in answer.problems[0].message
    assert "surrogate" not in answer.objective and "Surrogate" in answer.unknown_facets
    assert [(key.problem, key.method) for key in answer.keys] == [("unavailable", "cispo")]


def test_what_a_branch_or_a_command_decides_is_not_claimed(read):
    branch = read(f"if x; then m=gspo; else m=ppo; fi\n{TRAIN} --loss $m")
    assert "ratio" not in branch.objective and branch.objective["surrogate"] == "clipped"
    assert "branch" in next(one for one in branch.methods if one.method == "gspo").doubt
    computed = read(TRAIN + "--samples $(nproc) --seed $RANDOM")
    assert "group_size" not in computed.objective
    assert [part.matters for part in computed.unread] == [True, False]


def test_an_unopened_config_puts_defaults_in_doubt_unless_it_is_the_known_base(read):
    script = TRAIN + "--config mine.yaml --samples 8"
    assert "surrogate" not in read(script).objective and read(script).objective["group_size"] == 8
    assert "`mine.yaml` was not read" in read(script).caveats[0]
    assert read(script, open_file=lambda path: "loss: gspo").objective["ratio"] == "sequence"
    assert read(TRAIN + "--config configs/base.yaml").objective["ratio"] == "token"


def test_another_program_is_assumed_or_not_covered(read):
    assert "We have not read `mine.py`" in read("python mine.py --loss gspo").caveats[0]
    other = read("python train_sft.py --loss gspo")
    assert (other.objective, "does not cover" in other.caveats[0]) == ({}, True)


def test_a_later_release_marks_changed_code_and_takes_its_own_defaults(read):
    answer = read(TRAIN + "--loss cispo", "trainer@3.0.0")
    assert facet(answer, "clip_high").true_of.startswith("the default branch on 2025-08")
    assert (facet(answer, "aggregation").true_of, answer.objective["group_size"]) == (None, 4)


def test_an_upgrade_names_the_facets_that_drift_and_writes_them_back(read):
    upgrade = read(TRAIN + "--loss gspo", to="trainer@3.0.0").to
    assert [(one.facet, one.before, one.after) for one in upgrade.differences] == [
        ("group_size", 1, 4)
    ]
    assert [(one.code, one.key) for one in upgrade.problems] == [("default_changed", "--samples")]
    assert read(upgrade.config, "trainer@3.0.0").objective["group_size"] == 1


def test_a_method_that_the_target_lacks_is_lost(read):
    move = read(TRAIN + "--loss cispo", to="trainer@1.0.0").to
    assert (slugs(move.lost), slugs(move.kept)) == (["cispo"], ["grpo", "token-level-loss"])


def test_without_a_profile_methods_are_only_detected_and_no_config_is_written(read):
    answer = read(TRAIN + "--loss gspo", "plain@1.0.0", "trainer@2.0.0")
    assert (answer.objective, answer.basis, slugs(answer.methods)) == ({}, "detected", ["gspo"])
    assert answer.to.config is None and "No config is written" in answer.to.caveats[0]
    assert "no profile holds" in read(TRAIN, to="plain@1.0.0").to.caveats[0]


def test_the_base_whose_values_are_the_defaults_is_no_caveat(read):
    assert read(TRAIN + "--config configs/base.yaml").caveats == []


def test_arguments_that_were_not_worked_out_do_not_leave_the_defaults_standing(read):
    answer = read(TRAIN + "$(cat arguments.txt)")
    assert "surrogate" not in answer.objective and "no default is relied on" in answer.caveats[0]


def test_a_key_that_every_run_of_a_loop_sets_never_has_its_default(read):
    answer = read(
        f"for n in 4 8; do for m in gspo cispo; do {TRAIN} --loss $m --samples $n; done; done"
    )
    assert {method.method: bool(method.doubt) for method in answer.methods} == {
        "grpo": False,
        "gspo": True,
        "cispo": True,
    }
    assert "ppo" not in slugs(answer.on_by_default)
