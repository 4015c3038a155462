import pytest

from uptake.domain.schema import EntryKind, Loader, UnknownKeys

PARSER = """import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--beta", type=float, default=0.1)
"""
CONFIG = (
    "from dataclasses import dataclass\n\n@dataclass\nclass RunConfig:\n    beta: float = 0.1\n"
)
HYDRA = (
    'import hydra\n\n@hydra.main(config_path="conf", config_name="run")\ndef main(cfg):\n    pass\n'
)
GUARD = '\nif __name__ == "__main__":\n    main()\n'
HELPER = 'def add_flags(parser):\n    parser.add_argument("--beta", type=float, default=0.1)\n'
BUILDER = (
    "import argparse\ndef build():\n    made = argparse.ArgumentParser()\n"
    '    made.add_argument("--beta", type=float, default=0.1)\n    return made\n'
)
YAML = {"conf/run.yaml": "beta: 0.1\n"}


def main(imports, *lines):
    return f"{imports}\ndef main():\n" + "".join(f"    {line}\n" for line in lines) + GUARD


TINY = {
    "argparse with no guard": (
        {"train.py": PARSER + "args = parser.parse_args()\n"},
        Loader.ARGPARSE,
    ),
    "argparse in an example": (
        {"examples/train.py": main(PARSER, "parser.parse_args()")},
        Loader.ARGPARSE,
    ),
    "a helper that nothing runs": ({"kit/flags.py": HELPER}, Loader.ARGPARSE),
    "a builder that nothing runs": ({"kit/flags.py": BUILDER}, Loader.ARGPARSE),
    "hydra": ({"go.py": HYDRA + GUARD} | YAML, Loader.HYDRA),
    "hydra with no guard": ({"go.py": HYDRA + "\nmain()\n"} | YAML, Loader.HYDRA),
    "hydra that nothing runs": ({"go.py": HYDRA} | YAML, Loader.HYDRA),
    "a class alone": ({"kit/config.py": CONFIG}, Loader.PYTHON),
    "tyro": ({"go.py": main(CONFIG + "import tyro", "tyro.cli(RunConfig)")}, Loader.NESTED_FLAGS),
    "structured": (
        {
            "go.py": main(
                CONFIG + "from omegaconf import OmegaConf", "OmegaConf.structured(RunConfig)"
            )
        },
        Loader.DOTTED,
    ),
    "a defaults file": (
        {"go.py": main("import yaml", 'with open("conf/run.yaml") as f:', "    yaml.safe_load(f)")}
        | YAML,
        Loader.DOTTED,
    ),
    "dataclass flags": (
        {
            "go.py": main(
                CONFIG + "from transformers import HfArgumentParser",
                "HfArgumentParser(RunConfig).parse_args_into_dataclasses()",
            )
        },
        Loader.DATACLASS_FLAGS,
    ),
}


@pytest.mark.parametrize("kind", TINY)
def test_a_framework_of_one_key_has_a_schema(entry_of, kind):
    files, loader = TINY[kind]
    entry = entry_of(files)
    assert entry.loader is loader
    assert [(key.name.lstrip("-"), key.default) for key in entry.keys.values()] == [("beta", 0.1)]


def test_a_small_tool_beside_the_trainer_and_a_test_are_left_out(schema_of):
    script = main(PARSER, "parser.parse_args()")
    schema = schema_of({"train.py": script, "convert.py": script, "tests/train.py": script})
    assert [entry.name for entry in schema.entry_points] == ["train.py"]


def test_a_module_is_named_from_its_import_root_and_found_as_typed(schema_of):
    schema = schema_of({"src/kit/cli/train.py": main(PARSER, "parser.parse_args()")})
    (entry,) = schema.entry_points
    assert (entry.name, entry.kind) == ("kit.cli.train", EntryKind.MODULE)
    for typed in ("kit.cli.train", "/opt/kit/src/kit/cli/train.py", "kit/cli/train.py"):
        assert schema.entry_point(typed) is entry
    assert schema.entry_point("other.cli.train") is None


def test_a_subcommand_is_followed_through_classes_to_its_parser(schema_of):
    schema = schema_of(
        {
            "pyproject.toml": '[project.scripts]\nkit = "kit.cli:main"\n',
            "kit/cli.py": 'ROUTES = {"tune": "kit.tune"}\ndef main():\n    pass\n',
            "kit/config.py": CONFIG,
            "kit/tune.py": main("from .jobs import Tuning", "Tuning()"),
            "kit/jobs.py": """
                from transformers import HfArgumentParser
                from kit import config

                class Job:
                    def __init__(self, args):
                        parser = HfArgumentParser([self.takes])
                        _, rest = parser.parse_args(return_remaining_strings=True)
                        if len(rest) > 0:
                            raise ValueError(rest)

                class Tuning(Job):
                    takes = config.RunConfig

                    def __init__(self, args=None):
                        super().__init__(args)
            """,
        }
    )
    entry = schema.entry_point("kit tune")
    assert (list(entry.keys), entry.unknown_keys) == (["--beta"], UnknownKeys.REFUSED)


def test_a_config_class_is_known_by_its_trainer_too(schema_of):
    schema = schema_of({"kit/config.py": CONFIG, "kit/trainer.py": "class RunTrainer:\n    pass\n"})
    assert schema.entry_point("RunTrainer").name == "RunConfig"
