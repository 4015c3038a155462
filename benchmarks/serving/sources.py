"""A generated framework: its history, the papers that it cites and its threads."""

import random
import subprocess
from itertools import product
from pathlib import Path
from string import ascii_uppercase

from tests.support.fake_github import FakeGitHub
from tests.support.papers import make_paper, write_snapshot
from tests.support.pull_requests import BASE, loss
from tests.support.repositories import Repository

NAME = "acme/trainer"
COINED = [f"{''.join(letters)}PO" for letters in product(ascii_uppercase, repeat=3)]
SENTENCES = [
    "Training large language models with reinforcement learning is often unstable.",
    "We study how the advantage is estimated when rewards are sparse.",
    "Clipping the importance ratio discards the gradient of rare tokens.",
    "The rollout workers run out of memory after a few hundred steps.",
    "Experiments on mathematical reasoning show gains over GRPO with a 7B model.",
    "The entropy collapses early, and the responses grow longer.",
]
COMMITS_PER_METHOD = 50
COMMITS_PER_RELEASE = 200


def arxiv_id(number: int) -> str:
    return f"2501.{50_000 + number}"


def prose(number: int) -> str:
    return " ".join(random.Random(number).sample(SENTENCES, len(SENTENCES)))


def snapshot(path: Path, count: int) -> Path:
    def paper(number: int):
        abstract = f"We propose {COINED[number]}, a policy optimization algorithm. {prose(number)}"
        return make_paper(arxiv_id(number), f"{COINED[number]}: Stable Training {number}", abstract)

    return write_snapshot(path, map(paper, range(count)))


def repository(home: Path, commits: int, per_release: int = COMMITS_PER_RELEASE) -> Repository:
    """Each commit edits a module and its config; some add a method, and some are released."""
    made = Repository(home / "remotes" / NAME.replace("/", "+"))
    stream = []
    for number in range(commits):
        module = number % (commits // 10 + 1)
        fields = "".join(f"    limit_{n}: int = {n if n else number}\n" for n in range(20))
        files = {
            f"trainer/part_{module}.py": f"@dataclass\nclass Part{module}Config:\n{fields}",
            f"examples/run_{module}.yaml": f"trainer:\n  limit_0: {number}\n",
        }
        if number % COMMITS_PER_METHOD == 0:
            cited = f"https://arxiv.org/abs/{arxiv_id(number)}"
            files[f"trainer/loss_{number}.py"] = BASE + loss(COINED[number].lower(), cited)
        stream += [
            "commit refs/heads/main",
            f"committer A <a@example.org> {1_760_000_000 + 600 * number} +0000",
            _data(f"Change part {module} (#{number + 1})"),
            *(f"M 644 inline {path}\n{_data(content)}" for path, content in files.items()),
        ]
        if number % per_release == per_release - 1:
            stream.append(f"reset refs/tags/v0.{number}.0\nfrom refs/heads/main")
    command = ["git", "fast-import", "--quiet"]
    subprocess.run(command, cwd=made.path, input="\n".join(stream) + "\n", text=True, check=True)
    made.git("reset", "--quiet", "--hard")
    return made


def add_threads(github: FakeGitHub, count: int) -> None:
    github.remaining = 100_000
    remote = github.repository(NAME)
    for number in range(1, count + 1):
        title = "Training is slow" if number % 50 else f"Please support {COINED[number // 2]}"
        remote.thread(number, title, prose(number), at=number * 600)
        remote.comment(number, prose(-number), at=number * 600 + 60)


def _data(content: str) -> str:
    return f"data {len(content)}\n{content}"
