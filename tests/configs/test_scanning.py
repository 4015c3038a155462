import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from uptake.configs.guessing import guess_syntax
from uptake.configs.reading import read_config
from uptake.configs.scanning import parse_config
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax

SHELL, YAML, TOML, PYTHON = Syntax
NAMES = st.from_regex(r"k[a-z]{1,5}_[a-z]{1,5}", fullmatch=True)
SETTINGS = st.dictionaries(NAMES, st.from_regex(r"v[a-z0-9-]{1,8}", fullmatch=True), min_size=1)


def values(parsed):
    return {each.key: each.value for each in parsed.entries}


def test_shell_variables_defaults_and_sums_are_filled_in():
    script = (
        "high=0.28\nn=$((1024 * 4))\nmode=${MODE:-gspo}\n# a.off=1\n"
        'python -m pkg.main a.high=$high \\\n  +a.len="${n}" a.mode=${mode} a.home=$HOME'
    )
    assert parse_config(script, SHELL).entries == [
        ("entrypoint", "pkg.main", 5),
        ("a.high", "0.28", 5),
        ("a.len", "4096", 6),
        ("a.mode", "gspo", 6),
        ("a.home", "$HOME", 6),
    ]


def test_flags_in_arrays_and_strings():
    script = 'ARGS=(\n --clip 0.2 0.28\n # --off\n --use-tis\n)\nMORE="--kl k3 --lam=1"'
    expected = {"--clip": "0.2 0.28", "--use-tis": "", "--kl": "k3", "--lam": "1"}
    assert values(parse_config(script, SHELL)) == expected


def test_a_call_that_is_too_deep_to_read_does_not_hide_the_one_inside():
    text = "AConfig(b=BConfig(r=1), c=f(g(2)))"
    assert values(parse_config(text, PYTHON)) == {"r": "1"}


@given(SETTINGS)
def test_every_syntax_gives_the_same_settings_and_is_recognised(chosen):
    pairs, nested = chosen.items(), {f"algo.{key}": value for key, value in chosen.items()}
    texts = [
        (SHELL, "python run.py " + " \\\n".join(f"algo.{k}='{v}'" for k, v in pairs), nested),
        (YAML, yaml.safe_dump({"algo": chosen}), nested),
        (YAML, json.dumps({"algo": chosen}, indent=2), nested),
        (TOML, "[algo]\n" + "".join(f'{k} = "{v}"\n' for k, v in pairs), nested),
        (PYTHON, "GRPOConfig(\n" + "".join(f'  {k}="{v}",\n' for k, v in pairs) + ")", chosen),
    ]
    for syntax, text, expected in texts:
        assert guess_syntax(text) is syntax
        assert values(parse_config(text, syntax)) == expected
        read = read_config(text.replace("\n", "\r\n")).settings
        assert {setting.key: setting.value for setting in read} == expected


READERS = (
    lambda text, syntax: parse_config(text, syntax).entries,
    lambda text, syntax: read_config(text, syntax=syntax).settings,
)
PIECES = [*"\"'`$(){}[]#=:,.\\\n \0-*&<;", "a", "--b", "Config(", "if", "fi", "run: ", "source"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(Syntax))
def test_any_text_is_read_or_refused(text, syntax):
    for read in READERS:
        try:
            entries = read(text, syntax)
        except InputError:
            continue
        assert all(0 <= each.line <= text.count("\n") + 2 for each in entries)


# Work that grew with the square of these would take many minutes, so they need no clock.
@pytest.mark.parametrize("piece", ['\\"', "${", "$(a", "[", "#Config(\n", "a.", "'''"])
@pytest.mark.parametrize("syntax", Syntax)
def test_a_long_text_that_never_closes_yields_no_setting(piece, syntax):
    text = '"' * (piece == '\\"') + piece * (400_000 // len(piece))
    for read in READERS:
        try:
            assert read(text, syntax) == []
        except InputError as error:
            assert str(error).startswith(("it ", "The input ", "No setting"))


@pytest.mark.parametrize(
    ("text", "syntax", "cause"),
    [
        ("a=" + "x" * 3000 + "\nrun " + "$a " * 1000, SHELL, "variables grow"),
        ("? " + "k" * 600 + "\n: {a: 1}", YAML, "key of more than"),
        ("a." * 40 + "a = 1", TOML, "nested more than"),
        ("a: [1\nb: 2", YAML, "not valid YAML"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_refusals_name_the_cause(text, syntax, cause):
    with pytest.raises(InputError, match=cause):
        parse_config(text, syntax)
