"""Time judging every thread, and then the same after one new comment.

    python -m benchmarks.thread_speed [--threads 74000] [--database URL]

The database, by default that of the environment, is only read: it gives the methods, papers and
implementations of an analysed instance. Generated threads go into a temporary one.
Exits with 1 if the second run takes over a tenth of the first, or ends with other findings.
"""

import argparse
import datetime as dt
import random
import sys
import tempfile
import time
from dataclasses import replace

from sqlalchemy import delete

from benchmarks.thread_accuracy import judge_inputs
from uptake.domain.threads import Channel, Comment, Thread
from uptake.pipeline.analysing.memory import no_collection
from uptake.pipeline.analysing.threads import judge_threads, proposals_after
from uptake.store.database import open_database
from uptake.store.facts import threads
from uptake.store.findings.threads import load_findings, save_judged
from uptake.store.rows import batches
from uptake.store.tables.threads import ThreadBasisRow
from uptake.threads.judge import ThreadJudge

REPOSITORIES = [f"acme/trainer-{number}" for number in range(12)]
OPENED = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
# A fifth name a method, as in real repositories.
TITLES = ["Add GSPO", "The RLOO baseline is wrong", *["GRPO on two nodes"] * 8]
TITLES += ["Update the launcher", "Worker exits at start"] * 20
BODY = "I ran the example on one node, and it stopped after a few steps with no message.\n" * 8


def generated(repository, count, chance):
    for number in range(1, count + 1):
        title = chance.choice(TITLES)
        yield Thread(repository, number, number % 2 == 0, title, BODY, OPENED, OPENED, "opener")
        yield Comment(repository, Channel.CONVERSATION, number, number, BODY, OPENED, OPENED, "a")


@no_collection()
def cpu_seconds(engine, inputs):
    """All that an analysis does for threads."""
    began = time.process_time()
    with engine.connect() as connection:
        judged = judge_threads(connection, ThreadJudge(*inputs), {})
        proposals_after(connection, judged)
    with engine.begin() as connection:
        save_judged(connection, judged)
    return time.process_time() - began


def add_a_comment(connection):
    repository, later = REPOSITORIES[0], OPENED + dt.timedelta(days=1)
    number = load_findings(connection, repository=repository)[0].number
    [[thread]] = threads.thread_batches(connection, repository, [number])
    comment = Comment(repository, Channel.CONVERSATION, 0, number, "Welcome.", later, later, "b")
    threads.save(connection, repository, [replace(thread, updated_at=later), comment])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--threads", type=int, default=74_000)
    parser.add_argument("--database")
    arguments = parser.parse_args()
    inputs, chance = judge_inputs(arguments.database, REPOSITORIES), random.Random(0)
    with tempfile.TemporaryDirectory() as home:
        engine = open_database(f"sqlite:///{home}/uptake.db")
        with engine.begin() as connection:
            for repository in REPOSITORIES:
                count = arguments.threads // len(REPOSITORIES)
                for page in batches(generated(repository, count, chance)):
                    threads.save(connection, repository, page)
        cpu_seconds(engine, inputs)
        with engine.begin() as connection:
            add_a_comment(connection)
        one = cpu_seconds(engine, inputs)
        with engine.begin() as connection:
            found = load_findings(connection)
            connection.execute(delete(ThreadBasisRow))
        full = cpu_seconds(engine, inputs)
        with engine.connect() as connection:
            is_same = found == load_findings(connection)
    print(f"All threads: {full:.2f} s. After one comment: {one:.2f} s, or {one / full:.3f} of it.")
    print(f"{len(found):,} findings, {'the same' if is_same else 'NOT the same'} in both.")
    sys.exit(not is_same or one > full / 10)


if __name__ == "__main__":
    main()
