from textwrap import dedent, indent

import pytest

from uptake.domain.schema import UnknownKeys


@pytest.fixture
def parser_of(entry_of):
    def read(body, above="", parse="parser.parse_args()", **others):
        inside = indent(f"parser = argparse.ArgumentParser()\n{dedent(body)}\n{parse}\n", "    ")
        script = f'import argparse\n{dedent(above)}\nif __name__ == "__main__":\n{inside}'
        return entry_of(
            {"train.py": script} | {f"{name}.py": text for name, text in others.items()}
        )

    return read


def test_a_flag_has_its_type_default_choices_aliases_and_line(parser_of):
    keys = parser_of(
        """
        parser.add_argument("-e", "--estimator", "--adv", choices=KINDS, default=KINDS[0])
        parser.add_argument("--lr", type=float, default="1e-6")
        parser.add_argument("--betas", type=float, nargs=2, default=(0.9, 1 - 0.5))
        parser.add_argument("--model", required=True)
        parser.add_argument("--run", default=now())
        """,
        above='KINDS = ["gae", "rloo"]',
    ).keys
    estimator = keys["--estimator"]
    assert (estimator.default, estimator.choices, estimator.line) == ("gae", ("gae", "rloo"), 6)
    assert estimator.choices_are_closed and set(estimator.aliases) == {"-e", "--adv"}
    assert (keys["--lr"].type, keys["--lr"].default) == ("float", 1e-6)
    assert (keys["--betas"].type, keys["--betas"].default) == ("list[float]", [0.9, 0.5])
    assert keys["--model"].required
    assert (keys["--run"].default_is_known, keys["--run"].default_expression) == (False, "now()")


def test_switches_say_what_they_store(parser_of):
    entry = parser_of(
        """
        parser.add_argument("--pack", action="store_true")
        parser.add_argument("--no-norm", action="store_false", dest="norm")
        parser.add_argument("--offload", action=argparse.BooleanOptionalAction)
        """
    )
    stored = [(key.switch, key.default) for key in entry.keys.values()]
    assert stored == [(True, False), (False, True), (True, None)]
    assert entry.key("--no-offload").name == "--offload"


def test_flags_come_from_loops_groups_and_imported_helpers(parser_of):
    keys = parser_of(
        """
        for role, lr in (("actor", 1e-6), ("critic", 9e-6)):
            parser.add_argument_group(role).add_argument(f"--{role}.lr", default=lr)
        add_size(parser, "--batch", default=8)
        parser.set_defaults(batch=16)
        """,
        above="from flags import add_size",
        flags="def add_size(parser, name, **more):\n    parser.add_argument(name, **more)\n",
    ).keys
    defaults = {name: key.default for name, key in keys.items()}
    assert defaults == {"--actor.lr": 1e-6, "--critic.lr": 9e-6, "--batch": 16}
    assert keys["--batch"].path == "train.py"


def test_choices_from_a_table_that_is_filled_later_are_not_given(parser_of):
    above = 'LOSSES = {"ppo": 1}\nLOSSES["gspo"] = 2'
    key = parser_of('parser.add_argument("--loss", choices=list(LOSSES))', above).keys["--loss"]
    assert not key.choices


@pytest.mark.parametrize(
    "sharing",
    ["engine.add_flags(parser)", "plug_in()(parser)", "parser.add_argument(engine.flag)"],
)
def test_a_parser_that_may_gain_other_flags_is_open(parser_of, sharing):
    entry = parser_of(f'parser.add_argument("--beta")\n{sharing}', above="import engine")
    assert entry.open_part("--anything")


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        ("parser.parse_args()", UnknownKeys.REFUSED),
        ("args, _ = parser.parse_known_args()", UnknownKeys.IGNORED),
        ("args, rest = parser.parse_known_args()\nforward(rest)", UnknownKeys.UNDETERMINED),
    ],
)
def test_what_becomes_of_an_unknown_flag(parser_of, parse, expected):
    entry = parser_of('parser.add_argument("--beta")', parse=parse)
    assert (entry.unknown_keys, entry.open_parts) == (expected, ())


def test_a_dependency_s_parser_calls_back_and_keeps_its_own_flags(entry_of):
    entry = entry_of(
        {
            "train.py": """
                from engine import parse_args

                def reset(parser, name, **settings):
                    for action in parser._actions:
                        pass
                    else:
                        parser.add_argument(name, **settings)

                def extra(parser):
                    parser.add_argument("--eps-clip", default=0.2)
                    reset(parser, "--lr", default=1e-6)
                    return parser

                if __name__ == "__main__":
                    parse_args(extra_args_provider=extra)
            """
        }
    )
    assert entry.open_part("--num-layers").defined_by == "engine.parse_args"
    assert [key.redeclared for key in entry.keys.values()] == [False, True]


def test_dataclass_flags_are_found_behind_a_parser_that_only_looks_ahead(parser_of):
    entry = parser_of(
        'parser.add_argument("--backend")',
        above="from job import Job",
        parse="parser.parse_known_args()\nJob()",
        job="""
            from dataclasses import dataclass, field
            from transformers import HfArgumentParser, TrainingArguments

            @dataclass
            class Arguments(TrainingArguments):
                learning_rate: float = 1e-6
                max_prompt_length: int = field(default=512, metadata={"help": "A limit."})
                use_vllm: bool = True
                derived: int = field(init=False)

            class Job:
                def __init__(self):
                    HfArgumentParser([Arguments]).parse_args_into_dataclasses()
        """,
    )
    assert list(entry.keys) == ["--backend", "--learning_rate", "--max_prompt_length", "--use_vllm"]
    assert entry.key("--use-vllm") is entry.key("--no_use_vllm") is entry.keys["--use_vllm"]
    # Only the second is gone if a later release drops both.
    assert entry.keys["--learning_rate"].redeclared
    assert not entry.keys["--max_prompt_length"].redeclared


def test_flags_with_one_help_text_have_one_digest_and_the_text_is_not_kept(entry_of):
    flags = (
        '"--a", help="Secret words"',
        '"--b", help="Secret words"',
        '"--c", help="Other"',
        '"--d"',
    )
    declared = "".join(f"parser.add_argument({flag})\n" for flag in flags)
    source = f"import argparse\nparser = argparse.ArgumentParser()\n{declared}parser.parse_args()\n"
    keys = entry_of({"train.py": source}).keys
    a, b, c, d = (key.help_digest for key in keys.values())
    assert (a == b != c, d) == (True, "")
    assert "Secret" not in repr(keys)
