"""Turn the fields of an arXiv record, however it came, into a `Paper`."""

import datetime as dt
import re
from email.utils import parsedate_to_datetime

from uptake.domain.arxiv_ids import parse_id
from uptake.domain.papers import Paper
from uptake.domain.storable import storable

_AS_NUMBER = re.compile(r"""=?["']?(\d{3,4})[.,](\d{1,5})["']?""", re.ASCII)
_FIRST_MONTH_OF_FIVE_DIGITS = "1501"


def read_id(text: str) -> str:
    """The id in a field, with the zeros restored that a spreadsheet drops from `0704.0010`."""
    if number := _AS_NUMBER.fullmatch(text.strip()):
        month = number[1].zfill(4)
        digits = 5 if month >= _FIRST_MONTH_OF_FIVE_DIGITS else 4
        arxiv_id = parse_id(f"{month}.{number[2].ljust(digits, '0')}")
    else:
        arxiv_id = parse_id(text)
    if arxiv_id is None:
        raise ValueError(f"{text[:40]!r} is not an arXiv id")
    return arxiv_id


def build_paper(
    *,
    arxiv_id: str,
    title: str,
    abstract: str,
    submitted: str,
    authors: str,
    categories: str,
    comments: str,
    withdrawn: str = "",
) -> Paper:
    """Raises ValueError, saying which field is wrong."""
    checked_id = read_id(arxiv_id)
    if not (title := _one_line(title)):
        raise ValueError("it has no title")
    return Paper(
        arxiv_id=checked_id,
        title=title,
        abstract=_one_line(abstract),
        submitted=_utc_day(submitted.strip()),
        authors=_one_line(authors),
        categories=tuple(_one_line(categories).replace(",", " ").split()),
        comments=_one_line(comments) or None,
        withdrawn_on=_utc_day(withdrawn.strip()) if withdrawn else None,
    )


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())


def _utc_day(text: str) -> dt.date:
    if not text:
        raise ValueError("it has no date for version 1")
    parse = dt.datetime.fromisoformat if text[:4].isdigit() else parsedate_to_datetime
    try:
        moment = parse(text)
        return (moment.astimezone(dt.UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not an RFC 2822 or ISO 8601 date") from None
