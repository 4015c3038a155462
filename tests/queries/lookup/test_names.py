from sqlalchemy import update

from tests.support import sample_findings as sample
from uptake.cli.check_report import report
from uptake.store.tables.findings import ImplementationRow, MethodKeyRow, MethodRow

SPELLINGS = {
    "gspo": [
        "GSPO",
        " gspo ",
        "`GSPO`",
        "2507.18071",
        "arXiv:2507.18071v2",
        "https://arxiv.org/pdf/2507.18071v1.pdf",
        "https://huggingface.co/papers/2507.18071",
        "arXiv preprint arXiv:2507.18071",
        "[2507.18071] Group Sequence Policy Optimization",
        "GSPO verl",
        "alphaxiv.org/abs/2507.18071",
        "group sequence policy optimization",
        "loss_mode=gspo",
        "actor_rollout_ref.actor.policy_loss.loss_mode=gspo",
        "+actor_rollout_ref.actor.policy_loss.loss_mode='gspo'",
        'GRPOConfig(importance_sampling_level="sequence")',
        "importance_sampling_level: sequence",
        "--advantage-estimator gspo",
        "sequence-po",
    ],
    "clip-higher": [
        "Clip Higher",
        "clip_ratio_high",
        "--epsilon-high 0.3",
        "a.clip_ratio_high=3e-4",
    ],
    "dynamic-sampling": ["filter_groups", "algorithm.filter_groups.enable=True"],
    "tis": ["TIS", "truncated importance sampling"],
    "dapo": ["DAPO", "2503.14476", "A System in Four Parts"],
    "gspo-2603.00003": ["gspo-2603.00003", "2603.00003"],
}


def slugs(matches):
    return [each.method for each in matches]


def test_every_usual_spelling_finds_its_method(ask):
    for slug, queries in SPELLINGS.items():
        assert {query: slugs(ask(query).matches) for query in queries} == {
            query: [slug] for query in queries
        }


def test_nothing_is_guessed(ask):
    for query in [
        "",
        "***",
        "driver",
        "policy",
        "loss_mode=unheard_of",
        "enable=1",
        "filter_groups.enable=false",
        "2501.99999",
        "gpso",
    ]:
        assert (query, ask(query).outcome) == (query, "not_found")
    assert slugs(ask("gpso").suggestions)[0] == "gspo"


def test_a_framework_in_the_query_is_the_one_asked_of(ask):
    assert ask("CISPO verl").outcome == "available"
    assert ask("CISPO in verl 0.6.1").outcome == "unavailable"
    assert ask("CISPO in verl 0.6.1", "verl").outcome == "unavailable"
    assert ask("CISPO verl", "trl").outcome == "not_found"


def test_a_name_that_an_abstract_only_mentions_is_not_its_methods(ask, engine):
    with engine.begin() as connection:
        keys = [{"method": "river", "key": key, "kind": "alias"} for key in ("verl", "mpflow")]
        sample.insert_all(connection, MethodKeyRow, keys)
    assert (ask("verl").matches, ask("verl").framework) == ([], "verl")
    assert [match.arxiv_id for match in ask("MPFlow").matches] == ["2605.00005"]


def test_the_catalog_method_answers_for_a_shared_name(ask):
    answer = ask("GSPO")
    assert (answer.outcome, slugs(answer.others)) == ("available", ["gspo-2603.00003"])


def test_a_shared_name_is_ambiguous_until_the_plain_slug_alone_is_implemented(ask, engine):
    def implement(slug):
        with engine.begin() as connection:
            row = sample.as_row(sample.implementation(slug, sample.AREAL, None))
            sample.insert_all(connection, ImplementationRow, [row])
            sample.finish_analysis(connection)

    assert (ask("twin").outcome, len(ask("twin").matches)) == ("ambiguous", 2)
    implement("twin")
    assert (ask("twin").outcome, slugs(ask("twin").matches)) == ("available", ["twin"])
    implement("twin-2602.00002")
    assert ask("twin").outcome == "ambiguous"


def test_a_paper_whose_methods_disagree_gives_no_single_answer(ask, engine, capsys):
    with engine.begin() as connection:
        connection.execute(update(MethodRow).filter_by(slug="gspo").values(arxiv_id="2506.13585"))
    assert ask("2506.13585", "verl").outcome == "available"
    answer = ask("2506.13585", "trl")
    assert answer.outcome == "ambiguous"
    report(answer)
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == [
        "gspo",
        "cispo",
    ]


def test_the_method_in_a_papers_title_answers_for_the_paper(ask, engine):
    with engine.begin() as connection:
        for slug, paper in {"cispo": "2507.18071", "tis": "2503.14476"}.items():
            connection.execute(update(MethodRow).filter_by(slug=slug).values(arxiv_id=paper))
    by_expansion, by_name = ask("2507.18071", "trl"), ask("2503.14476", "verl")
    assert (by_expansion.outcome, slugs(by_expansion.matches)) == ("available", ["gspo", "cispo"])
    assert (by_name.outcome, slugs(by_name.matches)) == ("unavailable", ["dapo", "tis"])


def test_a_paper_with_no_method_is_found_and_out_of_scope(ask):
    for query in ["MPFlow", "2605.00005", "Pumping water with agents"]:
        answer = ask(query)
        [match] = answer.matches
        assert (answer.outcome, match.method, match.arxiv_id) == ("unknown", None, "2605.00005")
        assert "does not mention language models" in match.out_of_scope


def test_a_whole_shows_which_parts_a_framework_has(ask):
    [match] = ask("DAPO", "trl").matches
    parts = {part.method: part.frameworks[0].status for part in match.parts}
    assert parts == {"clip-higher": "available", "dynamic-sampling": "absent"}
    assert "1 of its 2 parts" in match.frameworks[0].note
