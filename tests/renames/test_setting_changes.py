import pytest

from tests.support import sample_findings as sample
from uptake.domain.findings import ReleaseState
from uptake.domain.vocabulary import Status
from uptake.renames.setting_changes import setting_changes


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [
        ("mode=a > mode=b", ["renamed"]),
        ("estimator=on_policy_distillation > use_opd=true", ["renamed"]),
        ("rollouts=8 > group_size=8", ["renamed"]),
        ("gae_lambda=0.95 > critic.path=model", ["added", "dropped"]),
        ("kl_loss_type=low_var_kl > use_kl_loss=true", ["added", "dropped"]),
        ("reward_function.name=score > manager.name=chat", ["added", "dropped"]),
        ("entrypoint=run.py > kl_type=k3", ["added"]),
        ("high=0.2 > high=0.28", []),
        ("on=true cap=2 > cap=2 on=true", []),
        ("on=true > on=true mode=token", ["added"]),
        ("on=true vllm_is_cap=2 > on=true vllm_is_clip_max=2", ["renamed"]),
        ("on=true clip_low=2 > on=true clip_high=2", ["added", "dropped"]),
        ("on=true vllm_is_cap=2=3 > on=true vllm_is_clip_max=2=3 vllm_is_cap=2=None", ["renamed"]),
        ("--loss-type=a > loss_type=a", []),
        ("a.on=true > b.on=true > a.on=true", ["added", "dropped"]),
        ("on=true > on=true entrypoint=main.py", []),
        ("cap=2=null > cap=2=None", []),
        ("cap=2=1 > cap=2=1.0 > cap=2=3", ["default_changed"]),
    ],
)
def test_what_counts_as_a_rename(steps, kinds):
    def state(tag, typed):
        settings = tuple(sample.setting(*each.split("=")) for each in typed.split())
        return ReleaseState("m", "f", tag, Status.AVAILABLE, settings=settings)

    states = [state(str(n), typed) for n, typed in enumerate(steps.split(">"))]
    assert [change.kind for change in setting_changes(states)] == kinds
