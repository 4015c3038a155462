from textwrap import dedent

import pytest

from uptake.domain.schema import UnknownKeys

IMPORTS = """import sys, dacite, enum
from dataclasses import dataclass, field
from typing import *
from omegaconf import MISSING, OmegaConf
from pydantic import BaseModel, Field
"""


@pytest.fixture
def config_of(entry_of):
    def read(classes, load="Run(**OmegaConf.from_cli())"):
        script = f'{IMPORTS}{dedent(classes)}\nif __name__ == "__main__":\n    {load}\n'
        return entry_of({"train.py": script})

    return read


def test_nested_and_inherited_dataclasses(config_of):
    entry = config_of(
        """
        class Mode(enum.Enum):
            TOKEN = "token"
            SEQUENCE = "sequence"

        @dataclass
        class Optimizer:
            lr: float = 1e-3
            extra: Dict[str, Any] = field(default_factory=dict)

        @dataclass
        class Base:
            name: str = MISSING
            seed: int = 0
            shared: ClassVar[int] = 1

        @dataclass
        class Run(Base):
            seed: int = 1
            mode: Mode = Mode.TOKEN
            actor: Optimizer = field(default_factory=lambda: Optimizer(lr=1e-6))
            critic: Optional["Optimizer"] = None
        """
    )
    assert {name: key.default for name, key in entry.keys.items() if not key.required} == {
        **{"seed": 1, "mode": "token", "actor.lr": 1e-6, "actor.extra": {}},
        **{"critic": None, "critic.lr": 1e-3, "critic.extra": {}},
    }
    assert entry.keys["name"].required
    assert entry.keys["mode"].choices == ("token", "sequence")
    assert entry.open_part("actor.extra.fused") and not entry.open_part("actor.fused")


UNION = """
    class Clipped(BaseModel):
        type: Literal["clipped"] = "clipped"
        epsilon: float = 0.2

    class Soft(BaseModel):
        type: Literal["soft"] = "soft"
        tau: Annotated[float, Field(ge=0)] = 1.0

    Loss: TypeAlias = Annotated[Soft | Clipped, Field(discriminator="type")]

    class Run(BaseModel, extra="forbid"):
        loss: Loss = Clipped()
"""


def test_a_choice_that_is_a_class_changes_the_keys(config_of):
    entry = config_of(UNION)
    assert list(entry.keys) == ["loss.type", "loss.epsilon"]
    assert entry.keys["loss.type"].choices == ("clipped", "soft")
    assert list(entry.selected({"loss.type": "soft"}).keys) == ["loss.type", "loss.tau"]


def test_typed_dicts_take_what_any_member_or_narrower_type_does(config_of):
    keys = config_of(
        """
        class On(TypedDict):
            enabled: Literal[True]

        class Off(TypedDict):
            enabled: Literal[False]

        class Engine(TypedDict):
            backend: str

        class Vllm(Engine):
            eager: NotRequired[bool]

        class Run(TypedDict):
            packing: On | Off
            engine: Engine
        """
    ).keys
    assert keys["packing.enabled"].choices == (True, False)
    assert "engine.eager" in keys
    assert not any(key.required for key in keys.values())


def test_a_former_name_that_a_validator_takes_is_not_unknown(config_of):
    entry = config_of(
        """
        class Run(BaseModel, extra="forbid"):
            group_size: int = 8

            @model_validator(mode="before")
            def renamed(cls, data):
                if "rollouts" in data:
                    data["group_size"] = data.pop("rollouts")

            @classmethod
            def from_overrides(cls, overrides):
                drop(overrides, "engine.is_async")
        """
    )
    assert entry.open_part("rollouts") and not entry.open_part("rollout")
    assert entry.open_part("engine.is_async") and not entry.open_part("engine.other")


@pytest.mark.parametrize(
    ("header", "load", "expected"),
    [
        ("@dataclass\nclass Run:", "Run.from_overrides(sys.argv[1:])", UnknownKeys.REFUSED),
        ("@dataclass\nclass Run:", "dacite.from_dict(Run, {})", UnknownKeys.IGNORED),
        ("class Run(BaseModel):", "Run(**OmegaConf.from_cli())", UnknownKeys.IGNORED),
        (
            "class Run[T](BaseModel, extra='forbid'):",
            "Run(**OmegaConf.from_cli())",
            UnknownKeys.REFUSED,
        ),
    ],
)
def test_what_becomes_of_an_unknown_key(config_of, header, load, expected):
    assert config_of(f"{header}\n    beta: float = 0.1\n", load).unknown_keys is expected


def test_a_loader_that_translates_an_older_layout_may_take_other_keys(config_of):
    classes = """
        @dataclass
        class Run:
            beta: float = 0.1

            @classmethod
            def from_overrides(cls, overrides):
                return cls(**translate_legacy(overrides))
    """
    assert config_of(classes).unknown_keys is UnknownKeys.UNDETERMINED


def test_a_class_that_only_one_mode_builds_does_not_rule_out_other_keys(config_of):
    entry = config_of(
        "@dataclass\nclass Run:\n    beta: float\n", "if mode(): Run(**OmegaConf.from_cli())"
    )
    assert entry.open_part("other") and not entry.keys["beta"].required


def test_a_class_for_one_section_is_not_taken_for_the_whole_config(config_of):
    classes = """
        @dataclass
        class Launcher:
            nodes: int = 1

        @dataclass
        class Run:
            beta: float = 0.1

        def typed(given, kind):
            return OmegaConf.merge(OmegaConf.structured(kind), given)
    """
    load = "given = OmegaConf.from_cli(); typed(given.launcher, Launcher); typed(given, Run)"
    assert list(config_of(classes, load).keys) == ["beta"]


def test_a_field_that_cannot_be_parsed_leaves_its_class_open(schema_of):
    config = f"{IMPORTS}@dataclass\nclass RunConfig:\n    beta: float = 0.1\n    tau: int = $\n"
    schema = schema_of({"config.py": config})
    assert schema.unread_files == ("config.py",)
    assert schema.entry_points[0].open_part("tau")


def test_a_package_without_its_scripts_offers_the_class_of_a_whole_run(schema_of):
    parts = "".join(
        f"    {role}: PartConfig = None\n" for role in ("actor", "critic", "ref", "judge")
    )
    config = f"{IMPORTS}@dataclass\nclass PartConfig:\n    lr: float = 1\n"
    config += f"@dataclass\nclass RunConfig:\n{parts}"
    (entry,) = schema_of({"kit/config.py": config}).entry_points
    assert (entry.name, entry.keys["judge.lr"].default) == ("RunConfig", 1)
