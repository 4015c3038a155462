"""Fetch the pages of one list, in a size that GitHub can serve."""

from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from uptake.sources.github.client import TOO_HEAVY, GitHubClient, RefusedError, Reply

PAGE_SIZE = 100
_GOOD_PAGES_BEFORE_GROWING = 10


class Pager:
    """Halves a page that is too heavy. The size grows back, as small pages waste the quota."""

    def __init__(self, client: GitHubClient, path: str, link: str | None = None) -> None:
        self._client, self._path = client, path
        self.size = _number(link or "", "per_page", PAGE_SIZE)
        self._good_pages = 0

    def fetch(self, query: Mapping[str, str], link: str | None, etag: str | None = None) -> Reply:
        """The page at `link`, or else the first of `query`."""
        if self._good_pages == _GOOD_PAGES_BEFORE_GROWING:
            self.size, self._good_pages = min(2 * self.size, PAGE_SIZE), 0
        while True:
            url = f"{self._path}?{urlencode({**query, 'per_page': self.size})}"
            url, etag = (_resized(link, self.size), None) if link else (url, etag)
            try:
                reply = self._client.get(url, etag=etag, can_ask_for_less=self.size > 1)
            except RefusedError as error:
                if error.status not in TOO_HEAVY or self.size == 1:
                    raise
                self.size, self._good_pages = self.size // 2, 0
            else:
                self._good_pages += 1
                return reply

    def follow(self, query: Mapping[str, str], link: str | None = None) -> Iterator[Reply]:
        """Each page from there to the end."""
        while True:
            reply = self.fetch(query, link)
            yield reply
            if not (link := reply.next_url):
                return


def _resized(link: str, size: int) -> str:
    """A cursor keeps its place. A numbered page may repeat items, but skips none."""
    if (former := _number(link, "per_page", size)) == size:
        return link
    parts = urlsplit(link)
    query = dict(parse_qsl(parts.query)) | {"per_page": str(size)}
    if "after" not in query:
        query["page"] = str((_number(link, "page", 1) - 1) * former // size + 1)
    return parts._replace(query=urlencode(query)).geturl()


def _number(link: str, name: str, default: int) -> int:
    value = dict(parse_qsl(urlsplit(link).query)).get(name, "")
    return max(int(value), 1) if value.isdecimal() else default
