import pytest

from uptake.renames.detector import KeyRecord, find_renames


def renames(before, after):
    sides = ([KeyRecord(*key.split("=")) for key in side.split()] for side in (before, after))
    return {rename.old.name: rename.new.name for rename in find_renames(*sides)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("custom_reward_function.path", "reward.custom_reward_function.path"),
        ("--eps_clip", "--actor.eps_clip"),
        ("--actor_num_nodes", "--actor.num_nodes"),
        ("actor.lr", "actor.optim.lr"),
        ("vllm_guided_decoding_regex", "vllm_guided_regex"),
    ],
)
def test_a_key_that_moved_or_was_respelled(old, new):
    assert renames(f"{old} seed", f"seed other.path {new}") == {old: new}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("critic.micro_batch_size", "teacher.micro_batch_size"),
        ("vllm_is_clip_min", "vllm_is_clip_max"),
        ("policy_eps_clip", "policy_eps_clip_high"),
        ("--num_nodes", "--ref.num_nodes --critic.num_nodes"),
        ("max_prompt_length max_completion_length", "max_completion_length"),
        ("vllm_server_host=None", "vllm_server_port=None"),
        ("--loss-type", "loss_type"),
    ],
)
def test_no_successor_is_guessed(before, after):
    assert renames(before, after) == {}


def test_a_key_that_stays_and_hands_on_its_default():
    found = renames("vllm_is_cap=3.0", "vllm_is_cap=None vllm_is_clip_max=3.0")
    assert found == {"vllm_is_cap": "vllm_is_clip_max"}


def test_the_help_text_outweighs_the_name():
    text = "the bound at which the importance weight is cut"
    after = [KeyRecord("tis_cap_value", help="how many samples of a batch are kept aside")]
    [rename] = find_renames([KeyRecord("tis_cap", help=text)], [*after, KeyRecord("c", help=text)])
    assert rename.new.name == "c"
