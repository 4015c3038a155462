"""What several drivers put in the place of a cluster."""

import shlex
from types import SimpleNamespace
from unittest.mock import MagicMock

import torch

from benchmarks.executed.batch import EOS, PAD


class Finished(BaseException):
    """Stops a framework's loop once it has handed over what was wanted."""


def finish(*handed, **_):
    raise Finished(*handed)


def until_finished(function, *arguments):
    try:
        function(*arguments)
    except Finished as finished:
        return finished.args
    raise RuntimeError(f"{function.__name__} ended early")


def words_of(command):
    return shlex.split(command.replace("\\\n", " "))


def hollow(trainer_class, **attributes):
    """An instance that was never set up. Its methods are real, and other attributes are mocks."""

    def mocked(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, MagicMock(name=name))

    instance = object.__new__(
        type(trainer_class)("Hollow", (trainer_class,), {"__getattr__": mocked})
    )
    vars(instance).update(attributes)
    return instance


def same(value, *_, **__):
    return value


def one_process_accelerator():
    accelerator = MagicMock(device=torch.device("cpu"), process_index=0, num_processes=1)
    accelerator.gather = accelerator.gather_for_metrics = torch.atleast_1d
    accelerator.reduce = accelerator.pad_across_processes = same
    accelerator.unwrap_model = accelerator.prepare_model = same
    return accelerator


def tokenizer(base=SimpleNamespace):
    made = base()
    vars(made).update(
        pad_token_id=PAD, eos_token_id=EOS, bos_token_id=None, pad_token="", eos_token="$"
    )
    made.batch_decode = lambda rows, **_: [""] * len(rows)
    made.decode = lambda *_, **__: ""
    return made


def without_a_cluster(training_arguments):
    """The arguments of transformers would look for devices."""
    training_arguments.__post_init__ = lambda _: None
    training_arguments._setup_devices = torch.device("cpu")
    training_arguments.world_size = training_arguments._n_gpu = 1
    training_arguments.process_index = training_arguments.local_process_index = 0
    training_arguments.distributed_state = MagicMock()
    training_arguments.deepspeed_plugin = None
