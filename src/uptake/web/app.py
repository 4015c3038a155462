"""Put the site together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from sqlalchemy import Engine
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from uptake.queries.base import build_schemas
from uptake.queries.snapshot import Reader
from uptake.settings import RATE_LIMIT
from uptake.web.pages.rendering import template_environment
from uptake.web.protocol import problems
from uptake.web.protocol.filters import answers_programs, refuse_ignored_filters
from uptake.web.protocol.middleware import Conventions
from uptake.web.protocol.rate_limit import RateLimit
from uptake.web.registry import FOOTER, NAVIGATION, ROUTERS


def create_app(
    engine: Engine, rate_limit: int = RATE_LIMIT, operator_catalog: Path | None = None
) -> FastAPI:
    """`rate_limit` is in requests a minute from one address; 0 is for none."""
    build_schemas()
    app = FastAPI(
        title="Uptake",
        summary="Which RL post-training methods reach the open-source training frameworks.",
        version=version("uptake"),
        # FastAPI's own documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        responses=problems.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.reader = Reader(engine, operator_catalog)
    app.state.templates = template_environment(navigation=NAVIGATION, footer=FOOTER)
    app.state.fixed_paths = [path for _, path in (*NAVIGATION, *FOOTER)]
    for router in ROUTERS:
        # Even a dependency that does nothing would take a twentieth of a page's time.
        is_checked = any(answers_programs(getattr(route, "path", "")) for route in router.routes)
        app.include_router(router, dependencies=[Depends(refuse_ignored_filters)] * is_checked)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    problems.install(app)
    if rate_limit:
        app.add_middleware(RateLimit, per_minute=rate_limit)
    app.add_middleware(Conventions)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "HEAD"],
        allow_headers=["If-None-Match"],
        expose_headers=["ETag", "Retry-After", "Uptake-Notice"],
    )
    return app
