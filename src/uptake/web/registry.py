"""Where a subject's routers and its link in the navigation are listed."""

from uptake.web.audit import routes as audit
from uptake.web.framework import advisories, compare, explain, options
from uptake.web.framework import routes as frameworks
from uptake.web.instance import metrics, review, status
from uptake.web.lookup import failures, papers, scan, search
from uptake.web.method import badges, check, objectives
from uptake.web.method import routes as methods
from uptake.web.publishing import api_docs, changes, exports, sitemap

ROUTERS = [
    # Routes are tried in order, so the most visited come first.
    methods.pages,
    methods.router,
    check.router,
    audit.router,
    # Before the frameworks, whose names may hold a slash and would take in `/feed.atom`.
    changes.router,
    badges.router,
    objectives.router,
    search.router,
    papers.router,
    options.router,
    frameworks.router,
    failures.router,
    compare.router,
    explain.router,
    scan.router,
    exports.router,
    advisories.router,
    review.router,
    status.router,
    metrics.router,
    api_docs.router,
    sitemap.router,
]

# (label, path). The sitemap lists them too.
NAVIGATION = [
    ("Methods", "/"),
    ("Frameworks", "/frameworks"),
    ("Explain", "/explain"),
    ("Failures", "/failures"),
    ("Compare", "/compare"),
    ("Objectives", "/objectives"),
    ("Scan", "/scan"),
    ("Changes", "/changes"),
    ("Audit", "/audit"),
]
FOOTER = [
    ("API", "/docs"),
    ("Review queue", "/review"),
    ("Status", "/status"),
]
