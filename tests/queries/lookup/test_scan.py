import pytest

from tests.support.sample_findings import add_methods, add_paper, finish_analysis, method
from uptake.domain.errors import InputError
from uptake.queries.framework.targets import find_targets
from uptake.queries.lookup.scan import scan


@pytest.fixture
def scanned(sample_reader):
    def scanned(text, framework=None):
        with sample_reader.open() as snapshot:
            return scan(snapshot, text, find_targets(snapshot, framework))

    return scanned


def found(answer):
    return [each.method or each.arxiv_id for each in answer.matches]


def test_names_ids_shared_names_and_unknown_ids(scanned):
    answer = scanned("RiVER, MPFlow and TWIN beat arXiv:2506.13585v2 and arxiv.org/abs/2612.99999.")
    assert found(answer) == ["cispo", "river", "2605.00005"]
    assert "outside the pool" in answer.matches[2].out_of_scope
    assert {each.status for each in answer.matches[2].frameworks} == {"unknown"}
    assert [len(each.candidates) for each in answer.ambiguous] == [2]
    assert answer.unresolved == ["2612.99999"]
    assert scanned("CISPO", "verl@0.6.1").matches[0].frameworks[0].status == "absent"


def test_every_format_gives_what_a_reader_would_see(scanned):
    cases = {
        "The driver crossed a river, at a loss of 2501.12345 points.": [],
        "**RiVER** ([paper](https://huggingface.co/papers/2506.13585))": ["cispo", "river"],
        "See https://example.org/GSPO/notes": [],
        "<p>R<b>iVER</b>&nbsp;wins</p><script>GSPO</script><!-- DAPO -->": ["river"],
        '<a class="GSPO" href="/out?to=arxiv.org%2Fabs%2F2506.13585">this</a>': ["cispo"],
        "@misc{gspo,\n author={A. DAPO},\n eprint = {2506.13585}}": ["cispo"],
        "@misc{x,\n title={Pumping {W}ater with\n   Agents}}": ["2605.00005"],
    }
    assert {text: found(scanned(text)) for text in cases} == cases


def test_a_list_of_bare_ids_names_those_that_are_not_stored(scanned):
    answer = scanned("- 2506.13585\r\n2. 2612.00001v2 to read\r\n2612.00002, 2612.00003")
    assert found(answer) == ["cispo"]
    assert answer.unresolved == ["2612.00001", "2612.00002", "2612.00003"]


def test_ids_that_are_not_stored_are_named_wherever_they_stand(scanned):
    for text in (
        "as shown (2612.00001)",
        "as shown [2506.13585, 2612.00001] before",
        "| A method | 2612.00001 | new |",
        "- A method 2612.00001",
        "@misc{2612.00001,\n year={2026}}",
        "@misc{a,\n volume={abs/2612.00001}}",
    ):
        assert (text, scanned(text).unresolved) == (text, ["2612.00001"])


def test_a_name_that_goes_with_a_paper_we_lack_gets_no_other_papers_status(scanned):
    link = "https://arxiv.org/abs/2612.99999"
    for text in (
        f"We like GSPO ({link}) more than CISPO.",
        f"[GSPO]({link}) beats CISPO",
        f'<p>CISPO, <a href="{link}">GSPO</a></p>',
        "[4] M. Chen. GSPO: A New Thing. CoRR, abs/2612.99999, 2026.\nCISPO",
        "| GSPO | A new thing | 2612.99999 |\n| CISPO | An old one | |",
        "@misc{a,\n eprint={2612.99999},\n title={GSPO: A New Thing}\n}\n\nCISPO",
    ):
        answer = scanned(text)
        doubted = [(name.text, name.linked_id) for name in answer.ambiguous]
        assert (text, found(answer), doubted) == (text, ["cispo"], [("GSPO", "2612.99999")])
    assert found(scanned(f"GSPO is beaten by {link}")) == ["gspo"]


def test_everyday_words_models_and_images_name_no_paper(engine, scanned):
    with engine.begin() as connection:
        names = ["USD", "DQN", "DeepSeek", "Qwen3-8B", "FAST", "Qwen2", "FP16", "VERL", "Drift"]
        for number, name in enumerate(names):
            add_paper(connection, f"2608.0001{number}", f"{name}: New", names=[name])
        add_paper(connection, "2608.00020", "It Only Uses That", names=["OwnNet", "NovaLib"])
        finish_analysis(connection)
    image = f"![](data:image/png;base64,{'iVB0w1' * 20}/GSPO+{'Rw0K' * 20}==)"
    answer = scanned(f"DQN on DeepSeek or Qwen3-8B is FAST, at 5 USD. {image}")
    assert (found(answer), [name.text for name in answer.ambiguous]) == ([], ["FAST"])
    answer = scanned("Qwen2.5 in FP16, on verl and NovaLib. The FAST way is Gated Drift Control.")
    assert (found(answer), [name.text for name in answer.ambiguous]) == ([], ["NovaLib"])
    for text in ("- FAST: think less", "They propose FAST.", "FAST (arXiv:2608.00014)"):
        assert (found(scanned(text)), scanned(text).ambiguous) == (["2608.00014"], [])


def test_a_methods_name_that_only_stresses_a_word_is_unclear(engine, scanned):
    with engine.begin() as connection:
        add_methods(connection, [method("prime", "PRIME")])
        finish_analysis(connection)
    assert [name.text for name in scanned("Our PRIME concern is cost.").ambiguous] == ["PRIME"]
    for text in ("We compared PRIME with others.", "They use the PRIME algorithm."):
        assert found(scanned(text)) == ["prime"]


def test_a_megabyte_of_one_word_does_not_hold_up_the_rest(scanned):
    word = "arxiv" * 95_000
    assert found(scanned(f'{word} <a href="{word}">GSPO</a>')) == ["gspo"]


def test_500_papers_are_the_limit(scanned):
    ids = [f"arXiv:2612.{n:05}" for n in range(501)]
    assert len(scanned(" ".join(ids[:500])).unresolved) == 500
    for text in (" ".join(ids), " ".join([*ids[:500], "GSPO"])):
        with pytest.raises(InputError, match="501 papers; at most 500"):
            scanned(text)


def test_the_finder_is_kept_until_the_next_analysis(engine, scanned):
    assert found(scanned("On NovaFlow")) == []
    with engine.begin() as connection:
        add_paper(connection, "2608.00008", "Something New", names=["NovaFlow"])
    assert found(scanned("On NovaFlow")) == []
    with engine.begin() as connection:
        finish_analysis(connection)
    assert found(scanned("On NovaFlow")) == ["2608.00008"]
