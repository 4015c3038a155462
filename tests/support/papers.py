"""Build papers, and files in the format of the Kaggle snapshot."""

import datetime as dt
import json
from email.utils import format_datetime

from uptake.domain.papers import Paper

ON_TOPIC = "We train large language models with reinforcement learning."


def make_paper(arxiv_id="2507.00001", title="A Paper", abstract=ON_TOPIC, **fields):
    fields.setdefault("submitted", dt.date(2025, 7, 1))
    fields.setdefault("categories", ("cs.LG",))
    fields.setdefault("authors", "A. Writer, B. Writer")
    return Paper(arxiv_id, title, abstract, **fields)


def rfc_2822(day):
    return format_datetime(dt.datetime.combine(day, dt.time(12), dt.UTC), usegmt=True)


def snapshot_line(paper, **overrides):
    record = {
        "id": paper.arxiv_id,
        "title": paper.title,
        "abstract": paper.abstract,
        "authors": paper.authors,
        "categories": " ".join(paper.categories),
        "comments": paper.comments,
        "versions": [{"version": "v1", "created": rfc_2822(paper.submitted)}],
    }
    return json.dumps(record | overrides)


def write_snapshot(path, papers):
    path.write_text("".join(snapshot_line(paper) + "\n" for paper in papers), encoding="utf-8")
    return path
