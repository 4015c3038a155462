"""Runs configs in frameworks' own code, in an environment of its own.

Each line of its input is a wheel's job, and each line of its output has that job's outcomes.
"""

import contextlib
import importlib
import io
import json
import logging
import multiprocessing
import socket
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import torch

from benchmarks.executed import reference
from benchmarks.executed.batch import Batch
from benchmarks.schemas import stubs

# Of the largest entry. A KL term of 0.001 is some thirty times as much.
TOLERANCE = 1e-5


def outcome(driver, trial):
    batch = Batch(trial["limit"], trial["starts_flat"])
    stage = "refused"
    try:
        config = driver.load(trial["text"], trial["entry"])
        stage = "crashed"
        advantages = driver.run(config, batch) if config else None
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"{error!r:.300} at {Path(place.filename).name}:{place.lineno}"
        return {"stage": stage, "detail": detail}
    if advantages is None:
        return {"stage": "loaded" if config else "unread"}
    advantages = advantages.detach().float() * batch.mask
    gradient = joined([batch.log_probs.grad, batch.entropy.grad], batch)
    found = {"stage": "ran", "result": [*advantages.flatten().tolist(), *gradient.tolist()]}
    if trial["objective"]:
        found |= compared(trial["objective"], trial["methods"], batch, advantages, gradient)
    if found["stage"] == "agrees" and batch.starts_flat and not batch.draws:
        found |= {"stage": "ran", "detail": "its driver does not reach dynamic sampling"}
    return found


def compared(objective, methods, batch, advantages, gradient):
    def advantage_error(convention):
        return distance(reference.advantages(objective, methods, batch, convention), advantages)

    def gradient_error(convention):
        def expected(constant):
            loss = reference.loss(objective, methods, batch, advantages, convention, constant)
            return joined(torch.autograd.grad(loss, [batch.log_probs, batch.entropy]), batch)

        if objective["aggregation"] != "constant":
            return distance(expected(None), gradient)
        # The facet does not say which constant, so the best one is taken.
        rest = expected(0)
        scaled = expected(1) - rest
        constant = ((gradient - rest) @ scaled / (scaled @ scaled)).clamp(min=0)
        return distance(rest + constant * scaled, gradient)

    taken = {}
    for name, error_of, choices in (
        ("advantages", advantage_error, reference.ADVANTAGE_CONVENTIONS),
        ("gradients", gradient_error, reference.LOSS_CONVENTIONS),
    ):
        least = torch.inf
        for convention in reference.conventions(choices):
            if (least := min(least, error_of(convention))) < TOLERANCE:
                taken |= {k: v for k, v in vars(convention).items() if v != choices[k][0]}
                break
        else:
            return {"stage": "disagrees", "detail": f"{name} are off by {least:.2g}"}
    return {"stage": "agrees", "detail": " ".join(f"{k}={v}" for k, v in taken.items())}


def joined(gradients, batch):
    tables = [torch.zeros_like(batch.mask) if table is None else table for table in gradients]
    return torch.cat(tables).flatten()


def distance(expected, found):
    return float((expected - found).abs().max() / found.abs().max().clamp(min=1e-12))


def refuse_network(*_, **__):
    """Trainers report their use, and loaders look for models."""
    raise PermissionError("The benchmark runs offline.")


def run_job(job):
    socket.getaddrinfo = socket.gethostbyname = refuse_network
    socket.socket.connect = socket.socket.connect_ex = socket.socket.sendto = refuse_network
    warnings.simplefilter("ignore")
    logging.disable()
    torch.compile = lambda function=None, **_: function or (lambda decorated: decorated)
    chatter = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(chatter),
        contextlib.redirect_stderr(chatter),
    ):
        stubs.install(job["folder"])
        sys.path.append(job["recipes"])
        driver = importlib.import_module(f"benchmarks.executed.drivers.{job['driver']}")
        outcomes = [outcome(driver, trial) for trial in job["trials"]]
    print(json.dumps(outcomes), flush=True)


def main():
    torch.set_num_threads(1)
    # Before the stubs, which these would take for their optional libraries.
    for library in ("hydra", "tensordict", "pydantic", "transformers.training_args_seq2seq"):
        importlib.import_module(library)
    for line in sys.stdin:
        # A fork has torch already, and no other release's modules.
        child = multiprocessing.get_context("fork").Process(target=run_job, args=[json.loads(line)])
        child.start()
        child.join()
        if child.exitcode:
            print("null", flush=True)


if __name__ == "__main__":
    main()
