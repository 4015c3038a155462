"""GitHub's REST API on loopback, with the habits that break a careless client."""

import base64
import datetime as dt
import hashlib
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.loopback import LoopbackServer

EPOCH = dt.datetime(2025, 1, 1, tzinfo=dt.UTC)
_ROUTE = re.compile(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(?:/(.+))?")


def stamp(when):
    """A day such as "2025-03-01", a datetime, or seconds after `EPOCH`, as GitHub writes it."""
    if isinstance(when, int):
        when = EPOCH + dt.timedelta(seconds=when)
    if isinstance(when, str):
        when = dt.datetime.fromisoformat(when)
    return f"{when:%Y-%m-%dT%H:%M:%SZ}"


def user(login):
    """None is a deleted account, which GitHub also gives as "ghost"."""
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def _of_thread(comments, number):
    parent = "issue_url" if comments and "issue_url" in comments[0] else "pull_request_url"
    return [comment for comment in comments if comment[parent].endswith(f"/{number}")]


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    status: int = 0


@dataclass
class FakeRepository:
    id: int
    name: str
    former_names: list = field(default_factory=list)
    issues: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)
    inline_comments: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    gone: dict = field(default_factory=dict)
    transferred: dict = field(default_factory=dict)
    # The routes that give 404 with pull requests turned off.
    turned_off: tuple = ()
    broken_reviews: set = field(default_factory=set)
    # Comment ids passed 2**31 in 2024.
    ids: itertools.count = field(default_factory=lambda: itertools.count(3_000_000_000))

    def thread(self, number, title, body=None, *, author="opener", at=0, pull=False, labels=()):
        self.issues[number] = {
            "id": next(self.ids),
            "number": number,
            "title": title,
            "body": body,
            "user": user(author),
            "labels": [{"name": name} for name in labels],
            "state": "open",
            "state_reason": None,
            "comments": 0,
            "created_at": stamp(at),
            "updated_at": stamp(at),
            "closed_at": None,
            "closed_by": None,
            "author_association": "NONE",
        } | ({"pull_request": {"merged_at": None}, "draft": False} if pull else {})
        return self.issues[number]

    def close(self, number, *, at, by=None, reason=None, merged=False):
        issue = self._touch(number, at)
        issue.update(state="closed", closed_at=stamp(at), closed_by=user(by), state_reason=reason)
        if merged:
            issue["pull_request"]["merged_at"] = stamp(at)

    def comment(self, number, body, *, at, author="other", association="NONE", inline=False):
        comment = self._reply(number, body, at, author, association, on_code=inline)
        comment |= {"created_at": stamp(at), "updated_at": stamp(at)}
        (self.inline_comments if inline else self.comments).append(comment)
        self.issues[number]["comments"] += not inline
        return comment

    def review(self, number, body, *, at, author="other", association="NONE"):
        review = self._reply(number, body, at, author, association, on_code=True)
        self.reviews.append(review | {"submitted_at": stamp(at), "state": "COMMENTED"})
        return review

    def delete(self, number, status=410):
        """Deleted (410), unreadable (404) or transferred (301): no list shows it again."""
        del self.issues[number]
        self.gone[number] = status
        self.comments[:] = [c for c in self.comments if not c["issue_url"].endswith(f"/{number}")]

    def transfer(self, number, to, new_number, *, at):
        """The issue and its comments keep their dates, and its old address redirects."""
        to.issues[new_number] = self.issues[number] | {"number": new_number}
        to._touch(new_number, at)
        moved = {"issue_url": f"/repos/{to.name}/issues/{new_number}"}
        to.comments += [comment | moved for comment in _of_thread(self.comments, number)]
        self.delete(number, 301)
        self.transferred[number] = f"/repositories/{to.id}/issues/{new_number}"

    def rename(self, name):
        self.former_names.append(self.name)
        self.name = name

    def _reply(self, number, body, at, author, association, on_code):
        self._touch(number, at)
        key, kind = ("pull_request_url", "pulls") if on_code else ("issue_url", "issues")
        return {
            "id": next(self.ids),
            key: f"/repos/{self.name}/{kind}/{number}",
            "body": body,
            "user": user(author),
            "author_association": association,
        }

    def _touch(self, number, at):
        issue = self.issues[number]
        issue["updated_at"] = max(issue["updated_at"], stamp(at))
        return issue


class FakeGitHub(LoopbackServer):
    """Use as a context manager, and point `UPTAKE_GITHUB_URL` at `url`.

    `remaining` overrides the hourly quota. `faults` maps a request's index to the reply that it
    gets instead, and `before` maps one to a function that runs first, such as an edit. A request
    whose index is in `hanging` gets no reply. `largest_page` maps a route, such as "issues" or
    "reviews", to the size above which it gives `too_heavy_status`. A request for `moved_for_now`
    is redirected by id with `redirect_status`. With `hourly`, the quota renews by `time.time`.
    """

    def __init__(self, token="fake-token"):
        self.token = token
        self.repositories = []
        self.requests = []
        self.faults = {}
        self.before = {}
        self.hanging = set()
        self._closed = threading.Event()
        self.remaining = None
        self.reset_in = 3600
        self.limit_status = 403
        self.hourly, self._resets_at = False, 0
        self.largest_page, self.too_heavy_status = {}, 502
        self.moved_for_now, self.redirect_status = None, 307
        self.comment_cap = 30_000
        super().__init__(_Handler)

    def __exit__(self, *error):
        self._closed.set()
        super().__exit__(*error)

    def repository(self, name):
        if not any(each.name == name for each in self.repositories):
            self.repositories.append(FakeRepository(1000 + len(self.repositories), name))
        return next(each for each in self.repositories if each.name == name)

    def secondary_limit(self, index, status=403, retry_after=None):
        headers = {} if retry_after is None else {"Retry-After": retry_after}
        self.faults[index] = (
            status,
            headers,
            {"message": "You have exceeded a secondary rate limit"},
        )

    def answer(self, request):
        index = len(self.requests)
        self.requests.append(request)
        self.before.pop(index, lambda: None)()
        if index in self.hanging:
            self._closed.wait()
            return 0, {}, None
        credentials = request.headers.get("authorization")
        if credentials and credentials.split()[-1] != self.token:
            return 401, {}, {"message": "Bad credentials"}
        limit = 5000 if credentials else 60
        if self.hourly and time.time() >= self._resets_at:
            self.remaining, self._resets_at = limit, int(time.time()) + 3600
        if self.remaining is None:
            self.remaining = limit
        if index in self.faults:
            status, headers, body = self.faults.pop(index)
        elif self.remaining == 0:
            status, headers, body = self.limit_status, {}, {"message": "API rate limit exceeded"}
        else:
            status, headers, body = self._route(request)
            headers["ETag"] = f'W/"{hashlib.sha256(json.dumps(body).encode()).hexdigest()}"'
            if status == 200 and request.headers.get("if-none-match") == headers["ETag"]:
                status, body = 304, None
            self.remaining -= not (status == 304 and credentials)
        quota = {"limit": limit, "remaining": self.remaining, "used": limit - self.remaining}
        quota |= {"reset": self._resets_at or int(time.time()) + self.reset_in, "resource": "core"}
        return status, headers | {f"x-ratelimit-{key}": quota[key] for key in quota}, body

    def _route(self, request):
        route = _ROUTE.fullmatch(request.path)
        name, number, rest = route.groups("") if route else ("", "", "")
        for each in self.repositories:
            if name == each.name == self.moved_for_now:
                return self._redirect(self.redirect_status, each, rest, request.query)
            if name.lower() == each.name.lower() or number == str(each.id):
                return self._resource(each, rest, request.query)
        for each in self.repositories:
            if name in each.former_names:
                return self._redirect(301, each, rest, request.query)
        return 404, {}, {"message": "Not Found"}

    def _redirect(self, status, repository, rest, query):
        moved = f"{self.url}/repositories/{repository.id}/{rest}".rstrip("/")
        location = f"{moved}?{urlencode(query)}" if query else moved
        return status, {"Location": location}, {"message": "Moved"}

    def _resource(self, repository, rest, query):
        if not rest:
            url = f"{self.url}/repos/{repository.name}"
            return 200, {}, {"id": repository.id, "full_name": repository.name, "url": url}
        if rest.startswith(repository.turned_off):
            return 404, {}, {"message": "Not Found"}
        if int(query.get("per_page", 30)) > self.largest_page.get(rest.rpartition("/")[2], 100):
            return self.too_heavy_status, {}, {"message": "Server Error"}
        if rest == "issues":
            state = query.get("state", "open")
            items = [each for each in repository.issues.values() if state in {"all", each["state"]}]
            return self._page(repository, rest, items, {"direction": "desc"} | query)
        if rest in {"issues/comments", "pulls/comments"}:
            items = repository.comments if rest[0] == "i" else repository.inline_comments
            return self._page(repository, rest, items, query)
        if one := re.fullmatch(r"(issues|pulls)/(\d+)(?:/(reviews|comments))?", rest):
            return self._one_thread(repository, rest, one[1], int(one[2]), one[3], query)
        return 404, {}, {"message": "Not Found"}

    def _one_thread(self, repository, rest, kind, number, part, query):
        if number not in repository.issues:
            status = repository.gone.get(number, 404)
            home = repository.transferred.get(number, "/repositories/1/issues/1")
            return (
                status,
                {"Location": self.url + home} if status == 301 else {},
                {"message": "Gone"},
            )
        if not part:
            home = {"repository_url": f"{self.url}/repos/{repository.name}"}
            return 200, {}, repository.issues[number] | home
        if part == "reviews" and number in repository.broken_reviews:
            return 502, {}, {"message": "Server Error"}
        comments = repository.comments if kind == "issues" else repository.inline_comments
        items = repository.reviews if part == "reviews" else comments
        return self._page(repository, rest, _of_thread(items, number), query)

    def _page(self, repository, rest, items, query):
        """`/issues` pages by cursor; the other lists by number, which an edit shifts."""

        def order(item):
            return [item.get(f"{query.get('sort', 'created')}_at", ""), item["id"]]

        descending = query.get("direction") == "desc"
        items = [each for each in items if each.get("updated_at", "") >= query.get("since", "")]
        items.sort(key=order, reverse=descending)
        size, number = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        if "after" in query:
            after = json.loads(base64.urlsafe_b64decode(query["after"]))
            items = [e for e in items if (order(e) < after if descending else order(e) > after)]
        elif number * size > (1000 if rest == "issues" else self.comment_cap):
            return 422, {}, {"message": "Pagination is limited for this resource."}
        else:
            items = items[(number - 1) * size :]
        if len(items) <= size:
            return 200, {}, items
        following = query | {"page": number + 1}
        if rest == "issues":
            last = json.dumps(order(items[size - 1]))
            following["after"] = base64.urlsafe_b64encode(last.encode()).decode()
        link = f"{self.url}/repositories/{repository.id}/{rest}?{urlencode(following)}"
        return 200, {"Link": f'<{link}>; rel="next"'}, items[:size]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = {name.lower(): value for name, value in self.headers.items()}
        request = Request(url.path, dict(parse_qsl(url.query)), sent)
        request.status, headers, body = self.server.fake.answer(request)
        if not request.status:
            return
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        self.send_response(request.status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
