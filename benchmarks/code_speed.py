"""Reading and matching framework histories, against `git log -p` over the same text files.

    python benchmarks/code_speed.py PAPERS_FILE [--no-starter | --histories]

UPTAKE_GIT_URL must name local git directories. All figures come from this one run. CPU time
counts child processes, and memory is the peak sum over all of them.
"""

import argparse
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from uptake.options.paths import role_of
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.code.sync import NO_RELEASES, sync_code
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.imports import import_papers
from uptake.pipeline.instance import Instance
from uptake.pipeline.startup import open_instance
from uptake.pipeline.sync import sync
from uptake.settings import Settings

ENDINGS = ("py", "yaml", "yml", "toml", "sh", "slurm", "md", "mdx", "rst")


def measure(name: str, work: Callable[[], object]) -> float:
    """Prints the cost of `work`, and returns its CPU seconds."""
    peak, watching, done = 0, 0.0, threading.Event()

    def watch_memory() -> None:
        nonlocal peak, watching
        while not done.wait(0.5):
            family = [psutil.Process(), *psutil.Process().children(recursive=True)]
            peak = max(peak, sum(map(own_memory, family)))
            watching = time.thread_time()

    threading.Thread(target=watch_memory).start()
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    try:
        failures = work()
    finally:
        done.set()
    if failures:
        raise SystemExit(failures)
    cpu, wall = sum(os.times()[:4]) - cpu - watching, time.perf_counter() - wall
    print(f"{name:<34}{cpu:7.1f} s CPU{wall:7.1f} s elapsed{peak >> 20:6} MB", flush=True)
    return cpu


def own_memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def plain_git_log(directories: list[str]) -> None:
    for directory in directories:
        command = ["git", f"--git-dir={directory}", "log", "-p", "-U0", "--first-parent", "--"]
        paths = [f"*.{ending}" for ending in ENDINGS]
        subprocess.run([*command, *paths], stdout=subprocess.DEVNULL, check=True)


def histories_alone(instance: Instance, repositories: list[str]) -> list[str]:
    failures = sync_code(instance, dict.fromkeys(repositories, NO_RELEASES))
    analyze(instance)
    return list(map(str, failures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, help="arXiv metadata, as for `uptake import papers`")
    parser.add_argument("--no-starter", action="store_true", help="read every schema and block")
    parser.add_argument("--histories", action="store_true", help="only read and match histories")
    wanted = parser.parse_args()
    assert all(role_of(f"file.{ending}") for ending in ENDINGS)
    with tempfile.TemporaryDirectory() as home:
        starter = not (wanted.no_starter or wanted.histories)
        instance = open_instance(Settings(home=Path(home), database_url=None, starter=starter))
        import_papers(instance, wanted.papers)
        names = [name for each in tracked_frameworks(instance) for name in each.repositories]
        places = (name.split("/") for name in names)
        git_url = instance.settings.git_url
        directories = [git_url.format(owner=owner, name=name) for owner, name in places]
        git = measure("git log -p -U0 --first-parent", lambda: plain_git_log(directories))
        if wanted.histories:
            first = measure("read and match, no releases", lambda: histories_alone(instance, names))
        else:
            first = measure("first sync code", lambda: sync(instance, "code"))
            again = measure("sync code, nothing new", lambda: sync(instance, "code"))
            print(f"nothing new / first sync: {again / first:.3f}")
    print(f"over git: {first / git:.2f}")


if __name__ == "__main__":
    main()
