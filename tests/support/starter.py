"""A small origin from which starter findings are built, and new installations that have them."""

import datetime as dt
import io
import json

from tests.support.loopback import dead_end
from tests.support.papers import make_paper, write_snapshot
from tests.support.pull_requests import BASE, LOSSES, loss, open_pull
from tests.support.repositories import Repository
from uptake.pipeline.imports import import_papers
from uptake.pipeline.instance import Instance
from uptake.pipeline.starter.build import build_starter
from uptake.pipeline.sync import sync
from uptake.queries.instance.exports import write_export
from uptake.queries.snapshot import Reader
from uptake.settings import Settings
from uptake.store.database import open_database

FRAMEWORKS = {"trl": "huggingface/trl", "slime": "THUDM/slime"}
RULE = "You must add tests for every new loss."
FIX_TITLE = "Fix the sign of the ZARPO loss"
PULL_TITLE = "Add ZBRPO, with love"


def method_paper(arxiv_id, name, title, more=""):
    abstract = (
        f"We propose {name}, a reinforcement learning algorithm for large language models. Its "
        f"new policy optimization objective changes the clipping and advantage of GRPO. {more}"
    )
    return make_paper(arxiv_id, f"{name}: {title}", abstract, submitted=dt.date(2026, 1, 5))


LANDED = method_paper("2601.10001", "ZARPO", "Zonal Policy Optimization")
PROPOSED = method_paper("2601.10002", "ZBRPO", "Zebra Policy Optimization")
IGNORED = method_paper("2601.10003", "ZCRPO", "Zircon Clipping", "It prevents entropy collapse.")
OUTSIDE_THE_POOL = [
    make_paper(arxiv_id, f"{name}: Pumping Water", f"We propose {name} for reinforcement learning.")
    for arxiv_id, name in (("2507.00004", "SwiftRoll"), ("2507.00005", "Zeal"))
]
PAPERS = [LANDED, PROPOSED, IGNORED, *OUTSIDE_THE_POOL]


def build_origin(folder):
    """Returns the settings of the instance that built `starter.xz` in the folder."""
    settings = Settings(
        home=folder / "home",
        git_url=str(folder / "{owner}+{name}"),
        arxiv_url=dead_end(),
        github_url=dead_end(),
    )
    origin = Instance(settings, open_database(settings.database))
    trl, slime = (Repository.served_to(origin, name) for name in FRAMEWORKS.values())
    for repository in (trl, slime):
        repository.commit({"CONTRIBUTING.md": f"# Contributing\n\n{RULE}\n"}, "Start", "2025-01-01")
        repository.commit({LOSSES: BASE + loss("gspo")}, "Add GSPO (#1)", "2026-01-10")
    code = BASE + loss("gspo") + loss("zarpo")
    trl.commit(
        {LOSSES: code, "config/actor.yaml": "policy_loss:\n  loss_mode: vanilla\n"},
        "Add ZARPO (#2)",
        "2026-01-20",
    )
    trl.tag("v0.1.0")
    code = code.removesuffix("advantages\n") + "-advantages\n"
    trl.commit({LOSSES: code}, f"{FIX_TITLE} (#3)", "2026-01-25")
    open_pull(trl, 7, {LOSSES: code + loss("zbrpo")}, PULL_TITLE)
    import_papers(origin, write_snapshot(folder / "papers.jsonl", PAPERS))
    for source in ("code", "pulls"):
        for name in FRAMEWORKS:
            assert sync(origin, source, name) == []
    build_starter(origin, folder / "starter.xz")
    origin.engine.dispose()
    return settings


def exported(instance, name):
    with Reader(instance.engine).open() as snapshot:
        write_export(snapshot, name, out := io.StringIO(), as_csv=False)
    return [json.loads(line) for line in out.getvalue().splitlines()]
