"""The record of the code that a profile was read from: digests and lines, never text."""

import json
from dataclasses import dataclass

from uptake.domain.anchors import AnchoredCode, Fingerprint

# Stands for the default branch, as it was read, wherever a release can be named.
HEAD = "head"


@dataclass(frozen=True, eq=False)
class ProfiledTree:
    """`name` is a release's tag, or `head`."""

    name: str
    commit: str
    date: str
    anchors: Fingerprint

    @property
    def label(self) -> str:
        return f"the default branch on {self.date}" if self.name == HEAD else self.name


def parse_trees(text: str) -> list[ProfiledTree]:
    record = json.loads(text)
    found: list[dict[str, AnchoredCode | None]] = [{} for _ in record["trees"]]
    for identity, anchor in record["anchors"].items():
        digest = path = ""
        for position, line in enumerate(anchor["lines"]):
            digest, path = anchor["changes"].get(str(position), (digest, path))
            found[position][identity] = AnchoredCode(digest, path, line) if digest else None
    return [
        ProfiledTree(name, commit, date, anchors)
        for (name, commit, date), anchors in zip(record["trees"], found, strict=True)
    ]


def format_trees(trees: list[ProfiledTree]) -> str:
    """One line for each anchor, which gives its digest and path only where they change."""
    lines = []
    for identity in trees[0].anchors:
        codes = [tree.anchors[identity] or AnchoredCode("", "", 0) for tree in trees]
        changes = {
            position: code[:2]
            for position, code in enumerate(codes)
            if not position or code[:2] != codes[position - 1][:2]
        }
        anchor = {"changes": changes, "lines": [code.line for code in codes]}
        lines.append(f'"{identity}":{json.dumps(anchor, separators=(",", ":"))}')
    names = ",\n".join(json.dumps([tree.name, tree.commit, tree.date]) for tree in trees)
    return '{"trees":[\n' + names + '\n],"anchors":{\n' + ",\n".join(lines) + "\n}}\n"
