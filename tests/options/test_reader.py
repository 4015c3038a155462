import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.domain.code import OptionKind as Kind
from uptake.domain.vocabulary import Tier
from uptake.options.paths import role_of, tier_of
from uptake.options.reader import OptionReader


def read(source, path="trainer/config.py"):
    return OptionReader().read(path, source.encode())


def values(source, kind, path="trainer/config.py"):
    return {(option.key, option.value) for _, option in read(source, path) if option.kind is kind}


@pytest.mark.parametrize(
    ("source", "kind", "expected"),
    [
        ('@register_loss("gspo")\ndef f():\n    pass\n', Kind.ENTRY, ("register_loss", "gspo")),
        (
            "@LOSSES.register(Loss.GEO_MEAN)\ndef loss():\n    pass\n",
            Kind.ENTRY,
            ("LOSSES.register", "geo_mean"),
        ),
        ('LOSS_FNS = {\n    "cispo": cispo,\n}\n', Kind.ENTRY, ("LOSS_FNS", "cispo")),
        ('class Adv(str, Enum):\n    A = "rloo"\n', Kind.MEMBER, ("Adv", "rloo")),
        ("class Adv(StrEnum):\n    RLOO = auto()\n", Kind.MEMBER, ("Adv", "rloo")),
        ('LossType = Literal["sapo", "b"]\n', Kind.MEMBER, ("LossType", "sapo")),
        ('type LossType = Literal["sapo", "b"]\n', Kind.MEMBER, ("LossType", "sapo")),
        (
            'def f(p):\n    p.add_argument("-l", "--loss-type", choices=["a", "gspo"])\n',
            Kind.FLAG,
            ("--loss-type", "gspo"),
        ),
        (
            'class AConfig(BaseModel):\n    loss: Literal["a", "dro"] = Field("a")\n',
            Kind.FIELD,
            ("loss", "dro"),
        ),
        (
            'def loss(self):\n    if self.config.actor.get("mode", "x") == "opo":\n        pass\n',
            Kind.BRANCH,
            ("actor.mode", "opo"),
        ),
        (
            'def loss(cfg):\n    match cfg.loss_type:\n        case "gpg":\n            pass\n',
            Kind.BRANCH,
            ("loss_type", "gpg"),
        ),
        ('def loss(cfg):\n    return cfg["algo"].clip_c\n', Kind.READ, ("algo.clip_c", "")),
        ("class GMPOTrainer(Base):\n    pass\n", Kind.CLASS, ("", "GMPOTrainer")),
    ],
)
def test_each_way_in_is_found(source, kind, expected):
    assert expected in values(source, kind)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("trainer/base.yaml", "algorithm:\n  # Why.\n  adv_estimator: gae\n"),
        ("trainer/base.toml", '[algorithm]\nadv_estimator = "gae"\n'),
    ],
)
def test_defaults_files_declare_keys(path, text):
    assert ("algorithm.adv_estimator", "gae") in values(text, Kind.DEFAULT, path)


def test_syntax_newer_than_ours_is_read():
    source = (
        "class LossConfig[T](BaseModel):\n"
        '    label: str = f"{names["a"]}"\n'
        '    loss_type: Literal["gspo"] | None = None\n'
    )
    assert ("loss_type", "gspo") in values(source, Kind.FIELD)


def test_a_module_docstring_under_a_comment_hides_nothing():
    source = '# Licence.\n"""\nAbout this.\n"""\n\nclass Adv(Enum):\n    A = "opo"\n'
    assert values(source, Kind.MEMBER) == {("Adv", "opo")}


def test_a_branch_that_only_raises_offers_nothing():
    source = 'def loss(cfg):\n    if cfg.loss_type == "gspo":\n        raise ValueError()\n'
    assert values(source, Kind.BRANCH) == set()


def test_a_citation_belongs_to_the_value_that_it_describes():
    source = '''class GRPOConfig:
    """Settings.

    Args:
        loss_type (str): One of:

            - `"one"`: From https://huggingface.co/papers/2503.20783.
            - `"two"`: From arXiv:2506.13585v2.
    """

    loss_type: str = "plain"
'''
    cited = {option.value: option.cited for _, option in read(source) if option.key == "loss_type"}
    assert cited == {"": (), "plain": (), "one": ("2503.20783",), "two": ("2506.13585",)}


def test_rows_are_right_in_a_later_version_and_with_windows_line_ends():
    source = "class AConfig:\n    def f(self):\n        pass\n\n    clip_high: float = 0.2\n"
    reader = OptionReader()
    reader.read("a.py", source.encode())
    found = reader.read("a.py", f"import os\n\n{source}".replace("\n", "\r\n").encode())
    assert [row for row, option in found if option.key == "clip_high"] == [6]


def test_a_broken_defaults_file_is_noted():
    [(_, reason)] = values("loss: [unclosed\n", Kind.SKIPPED, "trainer/base.yaml")
    assert "not valid YAML" in reason


@pytest.mark.parametrize(
    "path", ["data/train.jsonl", "logo.png", "tests/test_loss.py", "third_party/x/loss.py"]
)
def test_data_tests_and_other_peoples_code_are_not_read(path):
    assert role_of(path) is None


@pytest.mark.parametrize(
    ("path", "tier"),
    [
        ("pkg/loss.py", Tier.CORE),
        ("pkg/experiments/ppo.py", Tier.CORE),
        ("pkg/experimental/loss.py", Tier.EXPERIMENTAL),
        ("recipe/spin/main.py", Tier.RECIPE),
    ],
)
def test_tiers(path, tier):
    assert tier_of(path) is tier


LINES = st.sampled_from(
    [
        *("class LossConfig:", "class Adv(Enum):", "    clip_high: float = 0.2", '    A = "a"'),
        *('@register_loss("x")', "def loss(cfg):", "    def loss(self):", '    """', '"""'),
        *('    if cfg.loss_type == "b":', "# arxiv.org/abs/2507.18071", "(", "", "\0", "loss:"),
        *('    p.add_argument("--kl_coef",', "  kl_coef: 1", "  # note", "LOSS_FNS = {", "}"),
    ]
)
FILES = st.lists(LINES, max_size=25).map(lambda lines: "\n".join(lines).encode())


@given(FILES, FILES, st.sampled_from(["pkg/a.py", "pkg/a.yaml"]))
def test_what_was_read_before_never_changes_a_reading(earlier, content, path):
    reader = OptionReader()
    reader.read(path, earlier)
    found = reader.read(path, content)
    assert found == OptionReader().read(path, content)
    assert all(0 <= row <= content.count(b"\n") for row, _ in found)
    assert not any("\0" in str(part) for _, option in found for part in option)
