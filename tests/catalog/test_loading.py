import re
from pathlib import Path

import pytest

import uptake
from uptake.catalog.loading import load_catalog
from uptake.domain.errors import InputError

NEW = '[methods.new]\nname = "New"\narxiv_id = "2603.00001"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "mine.toml"
        path.write_text(text, encoding=encoding, newline="\r\n")
        return load_catalog(path)

    return load


def test_an_operators_file_adds_methods_and_extends_shipped_ones(load):
    shipped = load_catalog().methods["gspo"]

    catalog = load(NEW + '[methods.gspo]\noptions = ["--Seq-Ratio=true"]\n', encoding="utf-8-sig")

    assert catalog.methods["new"].arxiv_id == "2603.00001"
    assert catalog.methods["gspo"].options[:-1] == shipped.options
    assert catalog.methods["gspo"].options[-1].key == "seq_ratio"


def test_a_framework_is_extended_in_any_letter_case(load):
    frameworks = load('[frameworks."HuggingFace/TRL"]\ncompany = "Other"').frameworks

    assert [each.name for each in frameworks] == [each.name for each in load_catalog().frameworks]
    assert [each.name for each in frameworks if each.company == "Other"] == ["huggingface/trl"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NEW + 'option = ["a"]', r"methods\.new\.option: Extra inputs"),
        (NEW + 'options = ["a b"]', r"methods\.new\.options number 1: 'a b' is not"),
        (NEW + 'options = ["*"]', "would match every option"),
        (NEW + 'failures = ["boredom"]', r"methods\.new: 'boredom' is not a failure"),
        (NEW + 'part_of = "nothing"', r"methods\.new: part_of"),
        ('[methods.new]\nname = "New"', r"methods\.new: needs either arxiv_id or url"),
        ('[methods.new]\nname = "N"\narxiv_id = 2603.00010', r"new\.arxiv_id: must be .* quotes"),
        ('[methods.gspo]\narxiv_id = "2603.00001"', r"methods\.gspo: this slug has another source"),
        ('[[corrections]]\nmethod = "gspo"', r"corrections number 1\.framework"),
        ('[frameworks."a/b"]\nrelease_tags = "("', "not a regular expression"),
        ("[methods", "not valid TOML"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
        ('[methods.ppo]\ncommon_name = ["ppo"]', r"methods\.ppo\.common_name"),
        ('[frameworks."a/b"]\nrelease_tags = "a{99999999999999999999}"', "not a regular expr"),
        ("a = " + "9" * 5000, "not valid TOML"),
        ("a." * 100_000 + "a = 1", "nested more than 32"),
        ('[frameworks."me/trl"]', "trl is a name of huggingface/trl; choose another short_name"),
        ('[frameworks."volcengine/verl"]', "is a name of verl-project/verl; extend that entry"),
        ('[frameworks."a/b"]\n[frameworks."A/B"]', "a/b has an entry already"),
    ],
    ids=range(19),
)
def test_a_mistake_is_refused_with_file_and_entry(load, text, message):
    with pytest.raises(InputError, match=rf"mine\.toml: .*{message}"):
        load(text)


def test_every_shipped_method_has_a_summary_and_a_date():
    lacking = [s for s, e in load_catalog().methods.items() if not (e.summary and e.published)]
    assert lacking == []


def test_the_matcher_names_no_framework():
    titles = "|".join(re.escape(each.title) for each in load_catalog().frameworks)
    package = Path(uptake.__file__).parent
    sources = [path for part in ("matching", "options") for path in (package / part).rglob("*.py")]
    naming = [p.name for p in sources if re.search(rf"\b({titles})\b", p.read_text())]
    assert sources
    assert naming == []
