"""Tell search engines which pages are worth reading."""

from urllib.parse import quote
from xml.sax.saxutils import escape

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from uptake.queries.failure.summary import every_failure
from uptake.queries.framework.targets import frameworks
from uptake.queries.method.summary import every_method
from uptake.web.pages.rendering import reading, site_url

MAX_URLS = 50_000  # The protocol's limit for one file.
router = APIRouter(include_in_schema=False)


@router.get("/sitemap.xml")
def sitemap(request: Request) -> Response:
    with reading(request) as snapshot:
        known = every_method(snapshot).values()
        paths = [
            *request.app.state.fixed_paths,
            *(f"/frameworks/{framework.short_name}" for framework in frameworks(snapshot).values()),
            *(
                f"/frameworks/{framework.short_name}/options"
                for framework in frameworks(snapshot).values()
            ),
            *(f"/failures/{slug}" for slug in every_failure(snapshot)),
            *(f"/methods/{method.slug}" for method in known),
            *dict.fromkeys(f"/papers/{method.arxiv_id}" for method in known if method.paper_title),
        ]
    site = escape(site_url(request))
    urls = "".join(f"<url><loc>{site}{quote(path)}</loc></url>\n" for path in paths[:MAX_URLS])
    return Response(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{urls}</urlset>\n',
        media_type="application/xml",
    )


@router.get("/robots.txt")
def robots(request: Request) -> Response:
    # Filters and versions multiply each page many times over.
    rules = ["User-agent: *", "Disallow: /api/", "Disallow: /*?"]
    return PlainTextResponse("\n".join([*rules, f"Sitemap: {site_url(request)}/sitemap.xml", ""]))
