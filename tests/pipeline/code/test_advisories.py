from dataclasses import replace

import pytest
from sqlalchemy import select

from tests.support.repositories import Repository
from uptake.catalog.loading import load_catalog
from uptake.pipeline.code import changed_code, patches
from uptake.pipeline.frameworks import remove_framework
from uptake.pipeline.sync import sync
from uptake.store.facts.patches import patch_contents
from uptake.store.tables.advisories import AdvisoryRow

TRL = "huggingface/trl"
PATH = "trl/trainer/grpo_trainer.py"
CONFIG = """
@dataclass
class GRPOConfig:
    loss_type: Literal["grpo", "cispo"] = "grpo"
    epsilon_high: float = 0.2
    off_policy_mask_threshold: float | None = None
    clip_ratio_c: float | None = None
"""
TRAINER = """
class GRPOTrainer:
    def compute_loss(self, ratio, advantages, mask):
        ratio = ratio.exp()
        if self.args.loss_type == "cispo":
            loss = -ratio.clamp(max=self.args.epsilon_high) * advantages * mask
        elif self.args.loss_type == "grpo":
            loss = -ratio * advantages * mask
        if self.args.off_policy_mask_threshold is not None:
            loss = loss * (ratio < self.args.off_policy_mask_threshold)
        loss = bounded(loss, self.args.epsilon_high)
        return loss.mean()
"""
DETACH = ("epsilon_high) * adv", "epsilon_high).detach() * adv")


@pytest.fixture
def repository(instance):
    repository = Repository.served_to(instance, TRL)
    repository.commit({"README.md": "TRL"}, date="2026-01-01")
    repository.commit({PATH: TRAINER, "trl/trainer/grpo_config.py": CONFIG}, "Add the trainer (#1)")
    repository.tag("v1.0.0")
    return repository


def change(repository, old, new, message, path=PATH):
    text = (repository.path / path).read_text()
    assert old in text
    return repository.commit({path: text.replace(old, new)}, message)


def listed(instance):
    assert sync(instance, "code", TRL) == []
    with instance.engine.connect() as connection:
        rows = connection.execute(select(AdvisoryRow).order_by(AdvisoryRow.date))
        return [(" ".join(r.methods), r.commit, r.first_release, r.affected) for r in rows]


def test_a_fix_is_found_by_its_code_whatever_the_title_names(instance, repository):
    fix = change(repository, *DETACH, "Fix the gradient in GRPO (#2)")
    assert listed(instance) == [("cispo", fix, None, ["v1.0.0"])]
    repository.tag("v1.1.0")
    assert listed(instance) == [("cispo", fix, "v1.1.0", ["v1.0.0"])]


def test_shared_code_counts_and_so_does_a_change_that_is_not_called_a_fix(instance, repository):
    shared = change(repository, "loss.mean()", "loss.sum() / mask.sum()", "Fix the average")
    unsaid = change(repository, *DETACH, "Update CISPO")
    assert listed(instance) == [
        ("", shared, None, ["v1.0.0"]),
        ("cispo", unsaid, None, ["v1.0.0"]),
    ]


def test_what_changes_no_run_is_not_listed(instance, repository):
    change(repository, "ratio <", "ratio  <", "Fix OPSM")
    change(repository, "        return", "        self.metrics.add(loss)\n        return", "Fix it")
    change(repository, "ratio  <", "ratio.abs() <", "Fix logging")
    option = "        if self.args.halve:\n            loss = loss / 2\n        return"
    change(repository, "        return", option, "Add an option")
    assert listed(instance) == []


@pytest.mark.parametrize("is_released", [False, True])
def test_a_commit_that_was_reverted_before_any_release_is_none(instance, repository, is_released):
    fix = change(repository, *DETACH, "Fix the gradient (#2)")
    if is_released:
        repository.tag("v1.1.0")
    revert = change(repository, *DETACH[::-1], 'Revert "Fix the gradient" (#3)')
    repository.tag("v1.2.0")
    reverted = [("cispo", fix, "v1.1.0", ["v1.0.0"])] * is_released
    assert listed(instance) == [*reverted, ("cispo", revert, "v1.2.0", ["v1.1.0"] * is_released)]


def test_passing_a_setting_on_is_a_fix_where_the_title_agrees(instance, repository):
    forward = ("bounded(loss,", "bounded(loss, self.args.clip_ratio_c,")
    fix = change(repository, *forward, "fix: forward the dual-clip bound")
    assert listed(instance) == [("dual-clip", fix, None, ["v1.0.0"])]


def test_a_bug_that_no_release_had_is_missing_from_none(instance, repository):
    cause = change(repository, "-ratio.clamp(", "ratio.clip(", "Use clip")
    fix = change(repository, "ratio.clip(", "-ratio.clip(min=0, ", "Fix the sign")
    repository.tag("v1.1.0")
    assert listed(instance) == [
        ("cispo", cause, "v1.1.0", ["v1.0.0"]),
        ("cispo", fix, "v1.1.0", []),
    ]


@pytest.mark.parametrize("how", ["picked", "typed again"])
def test_a_backport_is_the_first_release(instance, repository, how):
    fix = change(repository, *DETACH, "Fix the gradient (#2)")
    repository.branch("release", "v1.0.0")
    repository.commit({"README.md": "1.0.1"})
    repository.tag("v1.0.1")
    if how == "picked":
        repository.cherry_pick(fix)
        change(repository, ".detach()", ".data", "Adapt")
    else:
        change(repository, *DETACH, "Backports")
    repository.tag("v1.0.2")
    repository.switch("main")
    repository.commit({"README.md": "1.1"})
    repository.tag("v1.1.0")
    assert listed(instance) == [("cispo", fix, "v1.0.2", ["v1.0.0", "v1.0.1"])]


def test_a_release_has_the_bug_in_a_file_that_has_since_moved(instance, repository):
    moved = "trl/rl/grpo_trainer.py"
    repository.commit({PATH: None, moved: TRAINER})
    fix = change(repository, *DETACH, "Fix the gradient", moved)
    assert listed(instance) == [("cispo", fix, None, ["v1.0.0"])]


def test_later_syncs_compare_only_new_commits(instance, repository, monkeypatch):
    compared, real = [], changed_code.changed_functions
    monkeypatch.setattr(
        changed_code, "changed_functions", lambda *files: compared.append(files) or real(*files)
    )
    change(repository, *DETACH, "Fix the gradient")
    listed(instance)
    change(repository, "ratio <", "ratio.abs() <", "Fix the threshold")
    found = listed(instance)
    assert [each[0] for each in found] == ["cispo", "opsm"]
    assert len(compared) == 2
    monkeypatch.setattr(patches, "READER_VERSION", patches.READER_VERSION + 1)
    assert listed(instance) == found
    assert len(compared) == 4


@pytest.mark.both_databases
def test_a_rewritten_branch_and_a_moved_tag_are_read_again(instance, repository):
    change(repository, *DETACH, "Fix the gradient")
    listed(instance)
    repository.branch("main", "v1.0.0")
    fix = change(repository, "ratio <", "ratio.abs() <", "Fix the threshold")
    assert listed(instance) == [("opsm", fix, None, ["v1.0.0"])]
    repository.tag("v1.0.0")
    assert listed(instance) == [("opsm", fix, "v1.0.0", [])]


@pytest.mark.both_databases
def test_a_fetched_clone_is_read_and_a_removed_framework_forgotten(instance, repository):
    settings = instance.settings.model_copy(
        update={"git_url": f"file://{instance.settings.git_url}"}
    )
    instance = replace(instance, settings=settings)
    change(repository, *DETACH, "Fix the gradient")
    assert len(listed(instance)) == 1
    remove_framework(instance, TRL)
    with instance.engine.connect() as connection:
        assert patch_contents(connection) == {}
        assert connection.execute(select(AdvisoryRow)).all() == []


def test_the_catalog_links_each_difference_to_code_at_a_commit():
    methods = load_catalog().methods.values()
    links = [link for method in methods for each in method.differences for link in each.links]
    assert {len(link.split("/blob/")[1].partition("/")[0]) for link in links} == {40}


def test_a_trainer_of_one_method_is_its_code_except_for_evaluation(instance, repository):
    path = "trl/trainer/kto_trainer.py"
    trainer = """
class KTOTrainer:
    def compute_loss(self, kl):
        return kl.mean()

    def prediction_step(self, loss):
        return loss.item()
"""
    repository.commit({path: trainer})
    change(repository, "loss.item()", "loss.detach()", "Fix KTO prediction", path)
    fix = change(repository, "kl.mean()", "kl.mean().clamp(min=0)", "Fix a negative term", path)
    assert listed(instance) == [("kto", fix, None, [])]


def test_of_methods_that_share_code_a_condition_chooses_one(instance, repository):
    path = "trl/trainer/router_replay.py"
    code = """
def record(config, mode, experts):
    if config.router_replay.mode in ("R2", "R3"):
        experts = experts.long()
    if mode == "R3":
        experts = experts[1:]
    return experts
"""
    repository.commit({path: code})
    fix = change(repository, "[1:]", "[:-1]", "Fix an offset", path)
    assert listed(instance) == [("r3", fix, None, [])]
