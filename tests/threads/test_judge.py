import datetime as dt
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uptake.catalog.spellings import Spelling
from uptake.domain.findings import Event, Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.threads import Thread
from uptake.domain.vocabulary import Change, Origin, Status, Subject, Tier
from uptake.threads.conclusion import conclude
from uptake.threads.judge import ThreadJudge
from uptake.threads.people import Maintainers
from uptake.threads.prose import prose

NOW = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
FRAMEWORK = Framework("acme/rl", "rl", "RL")
PAPER = "https://arxiv.org/abs/2511.00001"


def landed(slug, date, pull):
    where = ("acme/rl", Status.AVAILABLE, Tier.CORE, Origin.CATALOG, "acme/rl", "abc")
    return Implementation(slug, *where, date, pull_request=pull)


JUDGE = ThreadJudge(
    [
        Method("grpo", "GRPO", Origin.CATALOG, Subject.RL),
        Method("gspo", "GSPO", Origin.CATALOG, Subject.RL),
        Method("cispo", "CISPO", Origin.CATALOG, Subject.RL),
        Method("sapo", "SAPO", Origin.CATALOG, Subject.RL, arxiv_id="2511.00001"),
        Method("tis", "TIS", Origin.CATALOG, Subject.RL),
        Method("rloo", "RLOO", Origin.CATALOG, Subject.RL),
        Method("dual-clip", "Dual-clip PPO", Origin.CATALOG, Subject.RL),
        Method("spark", "Spark", Origin.DISCOVERY, Subject.RL),
    ],
    [],
    [landed("gspo", dt.date(2025, 8, 1), 5), landed("cispo", dt.date(2026, 1, 9), 77)],
    [FRAMEWORK, Framework("acme/Sky-RL", "sky-rl", "Sky-RL")],
    {
        "dual-clip": [Spelling.parse("clip_ratio_c=<3.0>")],
        "gspo": [Spelling.parse("importance_sampling_level=sequence")],
        "tis": [Spelling.parse("correction_mode=truncate")],
    },
)


def judge(title, body="", pull=False, number=1):
    thread = Thread("acme/rl", number, pull, title, body, NOW, NOW)
    reading = JUDGE.read(FRAMEWORK, thread)
    facts = {"merged_in_git": False, "all_comments_read": True}
    return reading and conclude(thread, reading, [], Maintainers({}), **facts)


@pytest.mark.parametrize(
    ("title", "body", "pull", "methods"),
    [
        ("[algo] feat: add SAPO to GRPOTrainer", "It beats GSPO.", True, ["sapo"]),
        ("[algo] {feat}: {SAPO}", "", True, ["sapo"]),
        ("feat: SAPO (w/ CI fixes)", "", True, ["sapo"]),
        ("Add SAPOTrainer, tests and docs", "", True, ["sapo"]),
        ("什么时候支持sapo？", "", False, ["sapo"]),
        ("Will SAPO be supported? Others have it", "", False, ["sapo"]),
        ("SAPO: a softer gate", PAPER, False, ["sapo"]),
        ("A softer gate", f"Could you add the advantage gate of {PAPER}?", False, ["sapo"]),
        ("A new RL algorithm", "Our SAPO avoids reward hacking.", False, ["sapo"]),
        ("GSPO implementation", "", True, ["gspo"]),
        ("Support GRPO", "", False, ["grpo"]),
        ("add rloo and tis estimators + improve the KL handling", "", True, ["rloo", "tis"]),
        ("Add SAPO to docs and trainer", "", True, ["sapo"]),
        ("Add `clip_ratio_c` and its docs", "", True, ["dual-clip"]),
        ("sapo", "**Is your feature request related to a problem?**", False, ["sapo"]),
        ("Softer gates", "### Feature request\nSAPO trains more smoothly.", False, ["sapo"]),
        ("Add ZZPO", "It beats SAPO.", True, []),
        ("Add an adaptive clipping rule to GRPO", "", True, []),
    ],
)
def test_proposals_and_what_they_propose(title, body, pull, methods):
    finding = judge(title, body, pull)
    assert (finding.kind, list(finding.methods)) == ("proposal", methods)


@pytest.mark.parametrize(
    ("title", "body", "pull"),
    [
        ("fix: SAPO temperature", PAPER, True),
        ("Add SAPO to the awesome list", PAPER, True),
        ("Add GSPO support for Megatron", "", True),
        ("[megatron] support GSPO", "", True),
        ("LoRA support for GRPO", "", False),
        ("GRPO是否支持多模态", "", False),
        ("How to run SAPO?", "", False),
        ("Why is SAPO's gate asymmetric?", PAPER, False),
        ("Add a progress bar to RayPPOTrainer", "", True),
        ("feat: turn it into a monorepo", "", True),
        ("small SAPO fixes", "", True),
        ("Add support for DGX Spark", "", True),
        ("Add the SOAP optimizer", "https://arxiv.org/abs/2409.00001", False),
        ("GRPO runs out of memory", "Then my reward drops to zero.", False),
        ("Add hooks to monitor reward hacking in GRPO", "", False),
        ("Fix NaN loss in GRPO", "", True),
        ("SFT loss is NaN", "", False),
        ("Question on GRPO", "```\nloss is nan\n```", False),
    ],
)
def test_neither_proposals_nor_reports(title, body, pull):
    finding = judge(title, body, pull)
    assert finding is None or finding.kind == "other"


@pytest.mark.parametrize(
    ("title", "body", "failures"),
    [
        ("[Bug] KL explodes at step 200", "", ("kl_blowup",)),
        ("训练问题", "回复越来越短", ("length_collapse",)),
        ("Add a length penalty", "Our runs show spikes in response length.", ("length_explosion",)),
        ("MoE training collapse", "", ("moe_instability", "reward_collapse")),
    ],
)
def test_failure_reports(title, body, failures):
    finding = judge(title, body)
    assert (finding.kind, finding.failures) == ("failure_report", failures)


@pytest.mark.parametrize(
    ("title", "body", "pull", "methods"),
    [
        ("GSPO's ratio is not divided by the length", "", False, ["gspo"]),
        ("Our SAPO implementation differs from the paper", PAPER, False, ["sapo"]),
        ("[Bug] `actor.clip_ratio_c` has no effect", "", False, ["dual-clip"]),
        ("GRPOTrainer crashes with importance_sampling_level", "", False, ["gspo"]),
        ("correction_mode='truncate' raises a KeyError", "", False, ["tis"]),
        ("cispo的实现和论文不一致", "", False, ["cispo"]),
        ("CISPO 的 loss 被额外除以了累积步数", "", False, ["cispo"]),
        ("Update the GSPO script and fix its ratio", "", True, ["gspo"]),
        ("clip_ratio_c 不生效", "", False, ["dual-clip"]),
        ("Wrong advantage in GRPO", "", False, ["grpo"]),
        ("Question on the GSPO loss", "Shouldn't it be a mean? The sum is wrong.", False, ["gspo"]),
        ("The baseline is computed incorrectly", "For RLOO it counts itself.", False, ["rloo"]),
        ("It crashes", '```\nFile "a.py", line 3, in gspo_loss\nKeyError\n```', False, ["gspo"]),
        ("[grpo] fix: detach the tis weights", "", True, ["tis"]),
        ("Fix the KL sign in GRPO and RLOO", "", True, ["grpo", "rloo"]),
        ("GSPO and padding", "### System Info\nThe mask is skipped.", False, ["gspo"]),
        ("Split the weights of TIS", "This fixes a scaling bug.", True, ["tis"]),
        ("The loss is wrong", "```\nloss_mode=gspo\n```\nclip_ratio_c: 3.0", False, []),
        ("Worker dies", "I ran a=1 clip_ratio_c=3 b=2 and the result is wrong", False, []),
        ("GRPO fails on two nodes", "", False, []),
        ("GSPO error: out of memory", "", False, []),
        ("Entropy collapse with GSPO", "", False, []),
        ("Question on the GSPO loss", "Where is it defined?", False, []),
        ("Fix a broken link in the GSPO docs", "", True, []),
        ("Fix server mode in GRPO/RLOO", "", True, []),
        ("Add SAPO", "Hard clipping is wrong for long answers.", True, []),
    ],
)
def test_bug_reports_and_the_methods_that_they_blame(title, body, pull, methods):
    finding = judge(title, body, pull)
    assert list(finding.bugs_in if finding else ()) == methods
    assert not methods or finding.kind != "proposal"


def test_a_removed_method_can_be_proposed_again():
    removal = Event(Change.REMOVED, "acme/rl", "def", dt.date(2025, 9, 1))
    gone = replace(landed("gspo", dt.date(2025, 8, 1), 5), events=(removal,))
    thread = Thread("acme/rl", 1, True, "Add GSPO to the trainer", "", NOW, NOW)
    methods = [Method("gspo", "GSPO", Origin.CATALOG, Subject.RL)]
    assert ThreadJudge(methods, [], [gone]).read(FRAMEWORK, thread).kind == "proposal"
    assert JUDGE.read(FRAMEWORK, thread).kind == "other"


def test_the_pull_request_that_landed_a_method_proposed_it():
    assert judge("Rework the losses", pull=True, number=77).methods == ("cispo",)


def test_prose_drops_templates_logs_and_code():
    post = """### System Info
GRPO 0.7
### What does this PR do?
> Add a concise overview
<!-- Example: PPO -->
My reward is flat. ![plot](https://example.org/DAPO.png)
```
loss: nan
```
swift rlhf \\
  --rlhf_type grpo
algorithm.adv_estimator=gspo
{'loss': nan}
[2025-05-16 20:49:53] [INFO] PPO
- [x] I searched for SAPO
See https://example.org/CISPO and https://arxiv.org/abs/2511.00001
## Summary by CodeRabbit
Adds RLOO"""
    assert " ".join(prose(post).split()) == f"My reward is flat. See and {PAPER}"


@given(st.text(), st.text(), st.booleans())
def test_any_post_can_be_judged(title, body, pull):
    finding = judge(f"{title} ; CISPO", body, pull)
    assert "cispo" in finding.methods + finding.mentions


def test_a_tracked_frameworks_name_is_not_taken_for_a_new_method():
    assert judge("Add CloudRL", pull=True)
    assert not judge("Add SkyRL", pull=True)
