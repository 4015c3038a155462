"""A small instance's findings, written straight into the tables, for tests of the read side."""

import datetime as dt
from dataclasses import replace

from uptake.catalog.failures import load_failures
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.edition import edition
from uptake.domain.failures import ClaimBasis
from uptake.domain.findings import (
    Doubt,
    Event,
    Evidence,
    Example,
    Implementation,
    Mention,
    Method,
    ReleaseState,
    ReviewItem,
)
from uptake.domain.usage import Difference, Setting
from uptake.domain.vocabulary import Change, Origin, Status, Subject, Tier, name_key
from uptake.store.findings.failures import replace_catalog, replace_claims
from uptake.store.rows import as_row, insert_all, replace_all
from uptake.store.tables import findings as tables
from uptake.store.tables.advisories import AdvisoryCoverageRow, AdvisoryRow
from uptake.store.tables.ledger import SlugRow
from uptake.store.tables.papers import PaperFindingRow, PaperNameRow, PaperRow

day = dt.date.fromisoformat
VERL, TRL, AREAL, UNREAD = "verl-project/verl", "huggingface/trl", "areal-project/AReaL", "a/fresh"
COMMIT = "a1" * 20
LOSS_MODE = "actor_rollout_ref.actor.policy_loss.loss_mode"
VERL_TAGS = ["v0.5.0", "v0.6.0", "v0.6.1", "v0.7.0", "v0.7.1", "v0.8.0"]
TRL_TAGS = ["v0.19.0", "v0.20.0"]


def setting(key, value, default=None):
    return Setting(key, value, f"{key}={value}", default)


def evidence(framework=VERL, path="core/algos.py", reason="It registers the loss."):
    return Evidence(framework, COMMIT, path, 12, reason)


def method(slug, name, arxiv_id=None, published="2025-06-01", origin=Origin.CATALOG, **rest):
    return Method(slug, name, origin, Subject.RL, day(published), arxiv_id, **rest)


def implementation(slug, framework, first_release, *settings, landed="2025-07-30", **rest):
    found = Implementation(
        slug, framework, Status.AVAILABLE, Tier.CORE, Origin.DISCOVERY, framework, COMMIT,
        day(landed), False, 77, first_release, None, settings, (evidence(framework),),
    )  # fmt: skip
    return replace(found, **rest)


def states(slug, framework, tags, *settings, status=Status.AVAILABLE, **rest):
    return [ReleaseState(slug, framework, tag, status, Tier.CORE, settings, **rest) for tag in tags]


def add_paper(connection, arxiv_id, title, abstract="We train a model.", names=(), **finding):
    submitted = dt.date(2000 + int(arxiv_id[:2]), int(arxiv_id[2:4]), 24)
    record = {"arxiv_id": arxiv_id, "title": title, "abstract": abstract, "submitted": submitted}
    insert_all(connection, PaperRow, [record | {"authors": "A. Writer", "categories": "cs.LG"}])
    read = {"arxiv_id": arxiv_id, "reader_version": 1, "in_pool": True, "kind": "general_method"}
    insert_all(connection, PaperFindingRow, [read | {"label_is_imported": False} | finding])
    coined = [
        {"arxiv_id": arxiv_id, "position": position, "key": name_key(name), "name": name}
        for position, name in enumerate(names)
    ]
    insert_all(connection, PaperNameRow, coined)


def add_methods(connection, methods, options=()):
    insert_all(connection, tables.MethodRow, map(as_row, methods))
    keys = {(name_key(key), slug): "option" for key, slug in options}
    keys |= {(name_key(alias), m.slug): "alias" for m in methods for alias in m.aliases}
    keys |= {(name_key(each.name), each.slug): "name" for each in methods}
    rows = [{"key": key, "method": slug, "kind": kind} for (key, slug), kind in keys.items()]
    insert_all(connection, tables.MethodKeyRow, rows)


def add_fix(connection, slug, commit, first_release, missing_from, title="Mask the padding"):
    fix = Advisory(
        VERL, VERL, commit * 20, day("2025-12-01"), AdvisoryKind.FIX, title=title, pull_request=90,
        path="core/algos.py", methods=(slug,), first_release=first_release,
        affected=tuple(missing_from),
    )  # fmt: skip
    insert_all(connection, AdvisoryRow, [as_row(fix)])


def finish_analysis(connection, with_catalog=True):
    row = {"finished_at": dt.datetime.now(dt.UTC), "with_catalog": with_catalog}
    row["edition"] = edition()
    replace_all(
        connection, tables.AnalysisRow, [row | {"with_corrections": True, "fingerprint": "sample"}]
    )


def add_sample(engine):
    with engine.begin() as connection:
        _add_frameworks(connection)
        _add_papers(connection)
        _add_methods(connection)
        _add_code(connection)
        _add_doubts(connection)
        replace_catalog(connection, load_failures().failures)
        replace_claims(connection, {("clip-higher", "entropy_collapse"): ClaimBasis.CATALOG})
        finish_analysis(connection)


def _add_frameworks(connection):
    known = [
        (VERL, "verl", "2026-08-20", VERL_TAGS),
        (TRL, "TRL", "2026-08-21", TRL_TAGS),
        (AREAL, "AReaL", "2026-04-01", []),
        (UNREAD, "Fresh", None, []),
    ]
    for position, (name, title, as_of, tags) in enumerate(known):
        row = {"name": name, "position": position, "short_name": title.lower(), "title": title}
        row |= {"recipe_repositories": [], "in_audit": True, "unread_files": []}
        row |= {"former_names": ["volcengine/verl"] if name == VERL else []}
        row |= {"as_of": as_of and day(as_of), "head": as_of and COMMIT}
        insert_all(connection, tables.FrameworkRow, [row])
        releases = [
            {"framework": name, "tag": tag, "position": index, "version": tag[1:]}
            | {"commit": COMMIT, "date": dt.date(2025, 7 + index, 1)}
            for index, tag in enumerate(tags)
        ]
        insert_all(connection, tables.ReleaseRow, releases)


def _add_papers(connection):
    add_paper(connection, "2507.18071", "Group Sequence Policy Optimization", component="ratio")
    add_paper(connection, "2506.13585", "A Model Report", "It clips importance weights.")
    add_paper(connection, "2503.14476", "DAPO: A System in Four Parts")
    add_paper(connection, "2606.27369", "Ranking Without Answers", names=["RiVER"], confidence=0.83)
    add_paper(connection, "2601.00001", "Twins in Policy Space")
    add_paper(connection, "2602.00002", "Twins in Reward Space")
    add_paper(connection, "2603.00003", "Graph Search Policy Optimization")
    outside = {"in_pool": False, "out_of_pool_reason": "It does not mention language models."}
    add_paper(connection, "2605.00005", "Pumping Water with Agents", names=["MPFlow"], **outside)


def _add_methods(connection):
    found = {"origin": Origin.DISCOVERY}
    link = f"https://github.com/{TRL}/blob/{COMMIT}/loss.py#L3"
    differences = (Difference("The cap is the value in TRL and 1 + value in verl.", (link,)),)
    expansion = "Group Sequence Policy Optimization"
    methods = [
        method("gspo", "GSPO", "2507.18071", "2025-07-24", expansion=expansion),
        method("gspo-2603.00003", "GSPO", "2603.00003", "2026-03-24", **found),
        method("cispo", "CISPO", "2506.13585", differences=differences),
        method("dapo", "DAPO", "2503.14476"),
        method("clip-higher", "Clip-higher", "2503.14476", part_of="dapo", failures=("collapse",)),
        method("dynamic-sampling", "Dynamic sampling", "2503.14476", part_of="dapo"),
        method("tis", "Truncated importance sampling", aliases=("TIS",), url="https://blog.test/"),
        method("dual-clip", "Dual-clip PPO"),
        method("old-loss", "Old loss"),
        method("river", "RiVER", "2606.27369", "2026-06-24", **found),
        method("twin", "TWIN", "2601.00001", "2026-01-24", **found),
        method("twin-2602.00002", "TWIN", "2602.00002", "2026-02-24", **found),
    ]
    add_methods(connection, methods, [("clip_ratio_high", "clip-higher")])
    moves = {"sequence-po": "group-sequence", "group-sequence": "gspo"}
    rows = [
        {"slug": old, "source": "2507.18071", "redirects_to": new} for old, new in moves.items()
    ]
    insert_all(connection, SlugRow, rows)


def _add_code(connection):
    gspo, cispo = setting(LOSS_MODE, "gspo"), setting(LOSS_MODE, "cispo")
    level, high = setting("importance_sampling_level", "sequence"), setting("epsilon_high", "0.28")
    old_tis, tis = (
        setting("algorithm.rollout_is", "true"),
        setting("correction.rollout_is", "token"),
    )
    cap, higher_cap = setting("cap", "2.0", "2.0"), setting("cap", "2.0", "3.0")
    dual, groups = setting("eps_clip_c", "3.0"), setting("filter_groups.enable", "true")
    removal = Event(Change.REMOVED, VERL, "b2" * 20, day("2025-09-15"))
    example = Example("examples/gspo.sh", COMMIT, (setting("clip_ratio_low", "3e-4"),))
    implementations = [
        implementation("gspo", VERL, "v0.6.0", gspo),
        implementation("gspo", TRL, "v0.20.0", level, landed="2025-07-27"),
        implementation("gspo", AREAL, None, level, date_is_upper_bound=True),
        implementation("cispo", VERL, "v0.7.0", cispo, landed="2025-09-20"),
        implementation("clip-higher", TRL, "v0.19.0", high),
        implementation("dynamic-sampling", VERL, None, groups, status=Status.UNRELEASED),
        implementation("tis", VERL, "v0.6.0", tis, higher_cap),
        implementation("dual-clip", VERL, "v0.7.0", dual),
        implementation("old-loss", VERL, "v0.5.0", status=Status.REMOVED, events=(removal,)),
    ]
    ignored = {"status": Status.ABSENT, "ignored_keys": ("eps_clip_c",)}
    release_states = [
        *states("gspo", VERL, VERL_TAGS[1:], gspo, example=example, evidence=evidence()),
        *states("gspo", TRL, TRL_TAGS[1:], level),
        *states("cispo", VERL, VERL_TAGS[3:], cispo),
        *states("clip-higher", TRL, TRL_TAGS, high),
        *states("tis", VERL, ["v0.6.0"], old_tis, cap),
        *states("tis", VERL, ["v0.6.1", "v0.7.0"], tis, cap),
        *states("tis", VERL, VERL_TAGS[4:], tis, higher_cap),
        *states("dual-clip", VERL, VERL_TAGS[:3], dual, **ignored),
        *states("dual-clip", VERL, VERL_TAGS[3:], dual),
        *states("old-loss", VERL, VERL_TAGS[:3], setting(LOSS_MODE, "old")),
        *states("old-loss", VERL, VERL_TAGS[3:], status=Status.REMOVED),
    ]
    insert_all(connection, tables.ImplementationRow, map(as_row, implementations))
    insert_all(connection, tables.ReleaseStateRow, map(as_row, release_states))
    insert_all(connection, AdvisoryCoverageRow, [as_row(AdvisoryCoverage(VERL, day("2026-08-01")))])
    add_fix(connection, "gspo", "c3", "v0.7.0", ["v0.6.0", "v0.6.1"])
    add_fix(connection, "cispo", "d4", "v0.7.0", [])
    add_fix(connection, "tis", "e5", None, VERL_TAGS[1:])


def _add_doubts(connection):
    candidates, lines = ("2601.00001", "2602.00002"), '[methods.twin]\noptions = ["twin"]'
    item = ReviewItem(
        Doubt.AMBIGUOUS_NAME, TRL, "twin", day("2026-03-01"), evidence(TRL), candidates, lines
    )
    insert_all(connection, tables.ReviewItemRow, [as_row(item)])
    mentions = [
        Mention(arxiv_id, TRL, day("2026-07-01"), True, evidence(TRL, "README.md"))
        for arxiv_id in ("2606.27369", "2507.18071")
    ]
    insert_all(connection, tables.MentionRow, map(as_row, mentions))
    correction = {"method": "cispo", "framework": TRL, "reason": "It only names the loss."}
    insert_all(connection, tables.CorrectionRow, [correction | {"link": "https://example.org/1"}])
