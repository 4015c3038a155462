import pytest

from tests.support.configs import read
from tests.support.schemas import entry_point, key, schema
from uptake.checking.config import check_config, check_upgrade, without_shipped_includes
from uptake.checking.history import ReleaseKeys
from uptake.checking.rewriting import as_it_would_start, respelt
from uptake.domain.schema import EntryKind, Loader, OpenPart, Schema, SchemaVariant, UnknownKeys

RUN = "python -m trainer.main "
HYDRA = {"loader": Loader.HYDRA, "unknown_keys": UnknownKeys.NEEDS_PLUS}
KEYS = (
    key("actor.clip_ratio_high", 0.2, type="float"),
    key("actor.loss_mode", "ppo", choices=("ppo", "gspo"), choices_are_closed=True),
    key("actor.tau", 1.0, needs_plus=True),
    key("actor.kwargs", None),
    key("filter.enable", False, read=False),
)


def release(made, label="v2", earlier=(), **fields):
    return ReleaseKeys(label, lambda: made, earlier, **fields)


def found(check):
    return [(one.severity, one.code, one.key, one.use) for one in check.problems]


def checked(text, made, name="run.sh"):
    return check_config(read(text, name), release(made))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("actor.clip_ratio_hihg=1", ("error", "unknown_key", "actor.clip_ratio_high")),
        ("+actor.clip_ratio_hihg=1", ("warning", "unknown_key", "actor.clip_ratio_high")),
        ("clip_ratio_high=1", ("error", "unknown_key", "actor.clip_ratio_high")),
        ("actor.tau=2", ("error", "unknown_key", "+actor.tau")),
        ("actor.kwargs.x=2", ("error", "unknown_key", "+actor.kwargs.x")),
        ("+actor.loss_mode=gspo", ("error", "conflict", "actor.loss_mode")),
        ("actor.loss_mode=GSPO", ("error", "invalid_value", "gspo")),
        ("actor.clip_ratio_high=high", ("warning", "invalid_value", None)),
        ("--actor.loss_mode gspo", ("error", "unknown_key", "actor.loss_mode=gspo")),
        ("filter.enable=true", ("warning", "ignored", None)),
        ("+filter.metric=acc", ("warning", "ignored", None)),
        ("${X:+actor.loss_mode=cispo}", ("warning", "invalid_value", None)),
        ("actor.loss_mode=ppo\nactor.tau=2", ("warning", "ignored", None)),
    ],
)
def test_hydra_overrides_with_one_problem(typed, expected):
    [problem] = checked(RUN + typed, schema(*KEYS, **HYDRA)).problems
    assert (problem.severity, problem.code, problem.use) == expected
    assert problem.line == typed.count("\n") + 1 and problem.key in typed


@pytest.mark.parametrize(
    "typed",
    [
        "++actor.loss_mode=gspo +actor.tau=1 actor.tau=2 +actor.kwargs=1 ~actor.clip_ratio_high",
        "actor.loss_mode=bad actor.loss_mode=$MODE actor.clip_ratio_high=1e-3",
        "actor.loss_mode=ppo hydra.run.dir=. --cfg job",
        "--config-name mine actor.own_key=1",
        "hydra.searchpath=[pkg://mine] actor.engine.tp=2",
    ],
)
def test_hydra_overrides_that_are_sound(typed):
    assert checked(RUN + typed, schema(*KEYS, **HYDRA)).problems == []


def test_a_group_brings_its_own_keys():
    variant = SchemaVariant("engine", "megatron", {"actor.tp": key("actor.tp", 1)})
    made = schema(*KEYS, variants=(variant,), **HYDRA)
    assert checked(RUN + "engine=megatron actor.tp=2", made).problems == []
    assert found(checked(RUN + "actor.tp=2", made)) == [("error", "unknown_key", "actor.tp", None)]


def test_defaults_that_the_release_ships_hide_nothing_and_are_missed_once_gone():
    old = release(schema(*KEYS, variants=(SchemaVariant("--config-name", "big"),), **HYDRA), "v1")
    new = release(schema(*KEYS, **HYDRA))
    reading = read(RUN + "--config-path=config --config-name=big.yaml")
    assert without_shipped_includes(reading, old).gaps == []
    assert without_shipped_includes(reading, new).gaps == reading.gaps != []
    assert found(check_upgrade(reading, old, new)) == [("error", "removed", "--config-name", None)]


def test_flags_as_argparse_takes_them():
    keys = (
        key("--eps-clip", 0.2, type="float", type_is_enforced=True),
        key("--batch-size", required=True, type="int", type_is_enforced=True),
    )
    made = schema(*keys, loader=Loader.ARGPARSE)
    assert checked(RUN + "--eps 0.1 --batch-size=8", made).problems == []
    assert found(checked(RUN + "--eps_clip 1 --batch-size 0.5", made)) == [
        ("error", "unknown_key", "--eps_clip", "--eps-clip"),
        ("error", "invalid_value", "--batch-size", None),
    ]
    assert found(checked(RUN + "--eps-clip 1", made)) == [
        ("error", "missing", "--batch-size", None)
    ]
    assert found(checked(RUN + '--eps-clip 1 "$@"', made))[0][:2] == ("note", "missing")


def test_an_open_part_is_no_error_and_is_said_to_be_unchecked():
    keys = (key("--eps-clip-high"), key("--pp-size"))
    made = schema(*keys, loader=Loader.ARGPARSE, open_parts=(OpenPart("", "Megatron"),))
    check = checked("source x.sh\n" + RUN + "--pp-size 1 --ep-size 2 --eps-clip-hihg 1", made)
    assert found(check) == [("warning", "unknown_key", "--eps-clip-hihg", "--eps-clip-high")]
    assert check.summary == "Checked 2 keys against trainer.main."
    assert [(part.reason, part.names) for part in check.unchecked] == [
        ("hidden_settings", ("x.sh",)),
        ("open_part", ("--ep-size",)),
    ]


def test_an_error_needs_an_entry_point_that_we_know():
    made, typed = schema(*KEYS), "actor.tau=1 actor.loss_mode=ppo actor.x=1"
    assert found(checked(f"python mine.py {typed}", made))[0][0] == "warning"
    assert found(checked("actor: {tau: 1, loss_mode: ppo, x: 1}", made, "c.yaml"))[0][0] == "error"
    near = check_config(read(RUN + typed), release(made, is_exact=False))
    assert found(near)[0][0] == "warning"
    for check in (checked("python mine.py --other 1", made), checked(RUN + typed, None)):
        assert check.summary == "No key was checked."
        assert check.unchecked
    stranger = checked("python mine.py --other 1", made)
    assert found(stranger) == [("warning", "unknown_key", "--other", None)]
    assert checked(RUN + typed, None).problems == []


def test_a_saved_config_may_hold_keys_that_nobody_typed():
    text = "actor:\n  value: {tau: 1, steps_done: 5}\nfilter:\n  value: {enable: false}"
    assert checked(text, schema(*KEYS), "config.yaml").problems == []


def test_a_script_that_cannot_be_parsed_is_never_clean():
    [problem] = checked(RUN + 'actor.tau=1\necho "oops', None).problems
    assert (problem.severity, problem.line) == ("error", 2)


def config_class(*keys):
    fields = {"kind": EntryKind.CLASS, "loader": Loader.PYTHON}
    return schema(
        *keys, name="GRPOConfig", open_parts=(OpenPart("", "TrainingArguments"),), **fields
    )


def test_an_upgrade_lists_removed_keys_and_the_defaults_relied_on():
    kept = key("logging_steps", 10, redeclared=True)
    old = config_class(
        key("max_prompt_length", 512), key("vllm_mode", "server"), key("beta", 0.04), kept
    )
    new = config_class(key("vllm_mode", "colocate"), key("beta", 0.0))
    reading = read("GRPOConfig(beta=0.1, max_prompt_length=9, logging_steps=1, seed=1)", "t.py")
    origin = release(old, "v1")
    removed = ("error", "removed", "max_prompt_length", None)
    assert check_config(reading, origin).problems == []
    assert found(check_upgrade(reading, origin, release(new))) == [
        removed,
        ("note", "default_changed", "vllm_mode", "vllm_mode='server'"),
    ]
    assert found(check_config(reading, release(new, earlier=[origin]))) == [removed]


def test_a_key_of_a_later_release_names_it():
    old, new = config_class(key("beta")), config_class(key("beta"), key("delta"))
    later = [release(old, "v3"), release(new, "v4"), release(new, "v5")]
    reading = read("GRPOConfig(delta=2, seed=1)", "t.py")
    [problem] = check_config(reading, release(old, later=later)).problems
    assert (problem.code, problem.key) == ("unknown_key", "delta") and "v4" in problem.message


def test_renamed_and_newly_ignored_keys_are_respelt():
    old = schema(
        key("actor.ppo_clip_ratio", 0.2), key("custom_reward.path"), key("actor.tau", 1), **HYDRA
    )
    new = schema(
        key("actor.loss.ppo_clip_ratio", 0.2),
        key("custom_reward.path", read=False),
        key("reward.custom_reward.path"),
        key("actor.tau", 1, needs_plus=True),
        **HYDRA,
    )
    text = RUN + "actor.ppo_clip_ratio=$CLIP \\\n custom_reward.path=r.py actor.tau=2 # actor.tau"
    check = check_upgrade(read(text), release(old, "v1"), release(new))
    assert found(check) == [
        ("error", "unknown_key", "actor.tau", "+actor.tau"),
        ("error", "renamed", "actor.ppo_clip_ratio", "actor.loss.ppo_clip_ratio"),
        ("warning", "ignored", "custom_reward.path", "reward.custom_reward.path"),
    ]
    assert respelt(text, read(text), check.problems) == (
        RUN + "actor.loss.ppo_clip_ratio=$CLIP \\\n"
        " reward.custom_reward.path=r.py +actor.tau=2 # actor.tau"
    )


def test_a_guess_is_not_written_into_the_users_config():
    text = RUN + "actor.clip_ratio_hihg=1"
    assert respelt(text, read(text), checked(text, schema(*KEYS)).problems) is None


def test_an_entry_point_that_is_gone_is_an_error():
    old, new = schema(*KEYS), Schema((entry_point(*KEYS, name="other.start"),))
    check = check_upgrade(read(RUN + "actor.tau=1"), release(old, "v1"), release(new))
    assert found(check) == [("error", "removed", "trainer.main", "other.start")]


def test_one_key_that_only_an_example_has_does_not_select_it():
    core = entry_point(key("loss", choices=("ppo", "cispo"), choices_are_closed=True), key("lr"))
    stale = key("loss", choices=("ppo",), choices_are_closed=True)
    example = entry_point(stale, key("lr"), key("max_prompt"), name="examples.old")
    check = checked("loss: cispo\nlr: 1\nmax_prompt: 9", Schema((core, example)), "run.yaml")
    assert check.entry.name == "trainer.main"
    assert (found(check), [keys.names for keys in check.unchecked]) == ([], [("max_prompt",)])


@pytest.mark.parametrize(("is_live", "codes"), [(True, []), (False, ["ignored"])])
def test_keyword_arguments_of_a_section_that_is_read_are_handed_on(is_live, codes):
    made = schema(key("model.path", read=is_live), key("model.load_kwargs.fast", read=False))
    check = checked(RUN + "model.load_kwargs.fast=true", made)
    assert [problem.code for problem in check.problems] == codes


def test_a_refused_config_is_judged_under_its_new_names():
    old, new = (release(schema(key(name, 0.2))) for name in ("eps_clip", "actor.eps_clip"))
    reading = read(RUN + "eps_clip=0.3", "run.sh")
    started = as_it_would_start(reading, check_upgrade(reading, old, new).problems)
    assert [one.text for one in started.settings] == ["actor.eps_clip=0.3"]
    assert as_it_would_start(reading, check_upgrade(reading, old, old).problems) is reading


def test_settings_that_one_cut_loses_are_listed_up_to_ten_and_then_counted():
    lost = " \\\n".join(f"  actor.key{number}=1" for number in range(25))
    problems = checked(f"{RUN}actor.tau=1\n{lost}", schema(*KEYS)).problems
    assert [problem.key for problem in problems] == [f"actor.key{number}" for number in range(10)]
    assert "nor 15 more" in problems[-1].message


def test_argparse_wants_no_value_after_a_switch_and_one_after_a_number():
    keys = key("--kl", False, switch=True), key("--lr", 1.0, type="float", type_is_enforced=True)
    assert found(checked(RUN + "--kl false --lr", schema(*keys, loader=Loader.ARGPARSE))) == [
        ("error", "invalid_value", "--kl", None),
        ("warning", "invalid_value", "--lr", None),
    ]


def test_the_keys_of_a_lost_entry_point_are_checked_against_the_most_like_it():
    def only(*names, keys):
        entries = (entry_point(*keys, name=name, path=f"{name}.py", **HYDRA) for name in names)
        return Schema(tuple(entries))

    old = release(only("run_grpo_math", keys=KEYS), "v1")
    new = release(only("run_dpo", "run_grpo", keys=KEYS[1:]))
    reading = read("python -m run_grpo_math actor.loss_mode=ppo actor.clip_ratio_high=1")
    assert found(check_upgrade(reading, old, new)) == [
        ("error", "removed", "run_grpo_math", "run_grpo"),
        ("warning", "removed", "actor.clip_ratio_high", None),
    ]
