import pytest

from uptake.domain.errors import InputError
from uptake.sources.audit_files import read_reports, read_traits
from uptake.sources.snapshot import BadLine

TRAITS = "arxiv_id,largest_policy_b,change_type,code_released\n"
REPORTS = "report,arxiv_id,methods,usage\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "review.csv").write_text(text, encoding="utf-8")
        return tmp_path / "review.csv"

    return save


def test_traits_as_a_spreadsheet_saves_them_give_the_same(saved):
    clean = list(read_traits(saved(f"{TRAITS}2507.00010,1.5,term,unknown\n"), "Me"))
    messy = "My review\n\nCode Released;ARXIV ID;Change type;Largest policy B\n"
    messy += "Unknown;2507.0001;Term;1,5B\n"
    assert list(read_traits(saved(messy), "Me")) == clean
    assert (clean[0].largest_policy_b, clean[0].code_released) == (1.5, None)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("big,term,no", "largest_policy_b"),
        ("7000000000,term,no", "billions"),
        ('"1,500",term,no', "two ways"),
        ("7,tweak,no", "change_type"),
        ("7,term,maybe", "code_released"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_kept(saved, cells, cause):
    bad, good = read_traits(saved(f"{TRAITS}2507.00001,{cells}\n2507.00002,7,,\n"), None)
    assert cause in str(bad)
    assert (good.largest_policy_b, good.credit) == (7, "review.csv")


@pytest.mark.parametrize("cell", ["32", "32 B", "3.2E+01", "３２", "32000M", "0.032T"])
def test_a_size_can_be_spelled_in_several_ways(saved, cell):
    [traits] = read_traits(saved(f"{TRAITS}2507.00001,{cell},,\n"), None)
    assert traits.largest_policy_b == pytest.approx(32)


def test_a_file_of_another_kind_is_refused(saved):
    with pytest.raises(InputError, match="largest_policy_b"):
        read_traits(saved("arxiv_id,kind\n2507.00001,other\n"), None)


def test_reports_pair_each_method_with_its_usage(saved):
    rows = "A,2507.00001,gspo; tis,Yes;tried\nB,2507.00002,,\nC,2507.00003,gspo;tis,yes\n"
    stating, silent, uneven = read_reports(saved(REPORTS + rows), "Me")
    assert [(s.name, s.usage) for s in stating.statements] == [("gspo", "used"), ("tis", "tried")]
    assert silent.statements == ()
    assert isinstance(uneven, BadLine)


def test_an_unquoted_separator_in_the_last_cell_loses_nothing_silently(tmp_path):
    (path := tmp_path / "traits.csv").write_text("arxiv_id,affiliations\n2601.10001,A Lab, B Inc\n")
    [bad] = read_traits(path, None)
    assert str(bad).startswith("line 2: it has more cells than the header")
