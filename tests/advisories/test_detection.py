import pytest

from tests.support.edits import edits_between
from uptake.advisories.detection import detect

LOSS = "def policy_loss(ratio, mask):\n    loss = (ratio * mask).sum()\n    return loss\n"
MEAN = LOSS.replace(".sum()", ".mean()")
CONFIG = """
class GRPOConfig:
    beta: float = field(
        default=0.04,
        metadata={"help": "The KL coefficient."},
    )
    epsilon: float = field(
        default=0.04,
    )
    lr: Annotated[
        float, Field(ge=0)
    ] = 4e-4
    save_steps: int = 10
"""
FLAGS = "def add(parser):\n    parser.add_argument('--kl-coef', default=0.1, help='A weight.')\n"
YAML = "actor:\n  clip_ratio: 0.2\n  log_level: info\n"


def detected(title, old, new, path="pkg/train.py"):
    found = detect(title, edits_between(path, old.encode(), new.encode(), title))
    return found and (found.kind, found.effect, found.area)


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("Fix the average", ("fix", "silent", "loss")),
        ("Fix a hang on two GPUs", ("fix", "crash", "loss")),
        ("Rework the trainer", ("change", "silent", "loss")),
        ("[algo, docs] fix: the average", ("fix", "silent", "loss")),
        ("Fix the average and add tests", ("fix", "silent", "loss")),
        ("Fix the logged metric", None),
        ("Fix a bare except and remove unused code", None),
        ("Fix the loss and remove unused code", ("fix", "silent", "loss")),
        ("Simplify the trainer", None),
        ("Support another accelerator", None),
        ("Support a mean loss", ("change", "silent", "loss")),
    ],
)
def test_the_title_says_what_kind_it_is(title, verdict):
    assert detected(title, LOSS, MEAN) == verdict


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "counts"),
    [
        ("pkg/config.py", CONFIG, "default=0.04", "default=0.0", True),
        ("pkg/config.py", CONFIG, "The KL", "A KL", False),
        ("pkg/config.py", CONFIG, "int = 10", "int = 20", False),
        ("pkg/config.py", CONFIG, "] = 4e-4", "] = 1e-6", True),
        ("pkg/config.py", CONFIG, "= 10", "= 10\n    use_kl_loss: bool = True", True),
        ("pkg/config.py", CONFIG, "= 10", "= 10\n    use_kl_loss: bool = False", False),
        ("pkg/config.py", CONFIG, "= 10", "= 10\n    aux_loss_coef: float = 0.001", True),
        ("pkg/config.py", CONFIG, "= 10", "= 10\n    aux_loss_coef: float = 0.0", False),
        ("pkg/flags.py", FLAGS, "0.1", "0.0", True),
        ("pkg/flags.py", FLAGS, "A weight", "The weight", False),
        ("pkg/actor.yaml", YAML, "0.2", "0.3", True),
        ("pkg/actor.yaml", YAML, "info", "debug", False),
    ],
)
def test_a_changed_default(path, text, old, new, counts):
    found = detected("Update the defaults", text, text.replace(old, new, 1), path)
    assert found == (("change", "silent", "default") if counts else None)


def test_a_value_that_only_feeds_a_metric_changes_no_run():
    old = LOSS.replace(
        "    return", "    kl = ratio.log().sum()\n    metrics['kl'] = kl\n    return"
    )
    assert detected("Fix KL", old, old.replace("log().sum()", "log().mean()")) is None


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("Fix the EOS of truncated responses", ("fix", "silent", "mask")),
        ("Take log-probs after the temperature", ("change", "silent", "logprob")),
        ("Fix the engine", None),
        ("Fix backward compatibility", None),
        ("Add a log-prob server", None),
    ],
)
def test_a_title_can_say_what_plain_code_is_for(title, verdict):
    old = "def start(options):\n    return Engine(options, mode='raw')\n"
    assert detected(title, old, old.replace("raw", "processed")) == verdict


def test_a_function_that_no_longer_stops_gradients_is_changed():
    assert detected("Fix it", f"@torch.no_grad()\n{LOSS}", LOSS) == ("fix", "silent", "loss")
    assert detected("Fix it", f"@torch.compile\n{LOSS}", LOSS) is None
