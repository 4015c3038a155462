"""Where a subject's routers and its link in the navigation are listed."""

from uptake.web import (
    api_docs,
    audit,
    check,
    compare,
    explain,
    exports,
    frameworks,
    methods,
    metrics,
    papers,
    review,
    scan,
    search,
    sitemap,
    status,
)

ROUTERS = [
    check.router,
    search.router,
    methods.router,
    papers.router,
    frameworks.router,
    compare.router,
    explain.router,
    scan.router,
    audit.router,
    exports.router,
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
    ("Compare", "/compare"),
    ("Explain", "/explain"),
    ("Scan", "/scan"),
    ("Audit", "/audit"),
    ("API", "/docs"),
]
FOOTER = [
    ("Review queue", "/review"),
    ("Status", "/status"),
]
