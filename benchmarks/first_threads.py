"""Read the twelve frameworks' threads with no token, on a virtual clock.

    python -m benchmarks.first_threads [--threads 42000] [--proposals 0.05] [--only command]

A fake GitHub allows 60 requests an hour. `command` runs `uptake sync threads` whenever the limit
has ended, and `scheduler` follows the schedule, minute by minute. Analyses ask GitHub nothing, and
are left out. Exits with 1 unless all open threads come within 180 requests, and all within 2 days.
"""

import argparse
import io
import os
import random
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from tests.support.fake_github import FakeGitHub
from tests.support.virtual_clock import virtual_clock
from uptake.cli import main as uptake
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.instance import Instance
from uptake.pipeline.scheduling.schedule import due, sync_due
from uptake.pipeline.threads.copy import load_thread_cursor
from uptake.pipeline.threads.sync import github_pause
from uptake.settings import Settings
from uptake.store.database import open_database
from uptake.store.facts.threads import count_comments, count_threads

# Each repository's highest pull request number in mid-2026, which sets its share of the threads.
SIZES = {
    "verl-project/verl": 7519,
    "verl-project/verl-recipe": 131,
    "huggingface/trl": 6527,
    "OpenRLHF/OpenRLHF": 1314,
    "NVIDIA-NeMo/RL": 3769,
    "alibaba/ROLL": 481,
    "THUDM/slime": 2307,
    "inclusionAI/AReaL": 1360,
    "NovaSky-AI/SkyRL": 2088,
    "PrimeIntellect-ai/prime-rl": 3341,
    "allenai/open-instruct": 1844,
    "RLinf/RLinf": 1496,
    "modelscope/ms-swift": 9967,
}
# Shares of pull requests are as git shows them. The rest is assumed: the lists take 34 hours.
PULLS, MERGED, OPEN_IF_NOT_MERGED = 0.62, 0.69, 0.3
COMMENTS, INLINE_COMMENTS, REVIEWS = range(7), range(4), range(2)
MAX_REQUESTS_FOR_OPEN, MAX_HOURS, GIVE_UP_HOURS = 180, 48, 96


def fill(repository, count, proposals, chance):
    for number in range(1, count + 1):
        at, is_pull = number * (50_000_000 // count), chance.random() < PULLS
        title = "Add GSPO" if chance.random() < proposals else "Update the launcher"
        repository.thread(number, title, at=at, pull=is_pull)
        for minute in range(chance.choice(COMMENTS)):
            repository.comment(number, "A reply", at=at + 60 * minute)
        for minute in range(is_pull and chance.choice(INLINE_COMMENTS)):
            repository.comment(number, "A remark", at=at + 60 * minute, inline=True)
        is_merged = is_pull and chance.random() < MERGED
        if is_pull and not is_merged and chance.choice(REVIEWS):
            repository.review(number, "A review", at=at + 600)
        if is_merged or chance.random() > OPEN_IF_NOT_MERGED:
            repository.close(number, at=at + 900, merged=is_merged)


def command(instance):
    if not github_pause(instance).ends_at():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            try:
                uptake(["sync", "threads"])
            except SystemExit:
                return


def scheduler(instance):
    if names := due(instance).get("threads"):
        sync_due(instance.settings, "threads", names)


def measure(github, each_minute):
    """The requests until the last page of open threads, and the hours until everything is read."""
    settings = Settings()
    instance = Instance(settings, open_database(settings.database))
    assert {n for f in tracked_frameworks(instance) for n in f.repositories} == set(SIZES)
    with virtual_clock(instance.engine) as clock:
        while clock.hours < GIVE_UP_HOURS:
            asked = len(github.requests)
            each_minute(instance)
            if len(github.requests) > asked and is_finished(instance):
                break
            clock.advance(minutes=1)
        hours = clock.hours
    with instance.engine.connect() as connection:
        for served in github.repositories:
            assert count_threads(connection, served.name) == len(served.issues)
            listed = len(served.comments) + len(served.inline_comments)
            assert count_comments(connection, served.name) >= listed
    states = [request.query.get("state") for request in github.requests]
    return len(states) - states[::-1].index("open"), hours


def is_finished(instance):
    with instance.engine.connect() as connection:
        return all(load_thread_cursor(connection, name).has_finished_once for name in SIZES)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--threads", type=int, default=42_000)
    parser.add_argument("--proposals", type=float, default=0.05)
    parser.add_argument("--only", choices=["command", "scheduler"])
    arguments, are_met = parser.parse_args(), True
    for driver in (d for d in (command, scheduler) if arguments.only in (None, d.__name__)):
        with (
            tempfile.TemporaryDirectory() as home,
            FakeGitHub() as github,
            patch.dict(os.environ, UPTAKE_HOME=home, UPTAKE_GITHUB_URL=github.url),
            patch("uptake.pipeline.sync.analyze"),
            patch("uptake.sources.github.client._SECONDS_BETWEEN_REQUESTS", None),
        ):
            for name in ("GITHUB_TOKEN", "UPTAKE_DATABASE_URL"):
                os.environ.pop(name, None)
            github.hourly, chance = True, random.Random(0)
            for name, size in SIZES.items():
                count = round(size * arguments.threads / sum(SIZES.values()))
                fill(github.repository(name), count, arguments.proposals, chance)
            requests, hours = measure(github, driver)
        refused = sum(request.status == 403 for request in github.requests)
        print(
            f"{driver.__name__}: open threads in {requests} requests; everything in {hours:.1f} "
            f"hours and {len(github.requests):,} requests, of which {refused} were refused."
        )
        are_met = are_met and requests <= MAX_REQUESTS_FOR_OPEN and hours <= MAX_HOURS
    sys.exit(not are_met)


if __name__ == "__main__":
    main()
