"""The part of a method's page that depends on the findings alone, which is nearly all of it."""

from dataclasses import dataclass
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from uptake.queries.framework.targets import Target, find_targets
from uptake.queries.implementation.rows import slugs_with_code
from uptake.queries.method.detail import MethodDetail, method_detail
from uptake.queries.snapshot import Snapshot
from uptake.web.pages.pickers import Picker, picker


@dataclass(frozen=True)
class Story:
    method: MethodDetail
    picker: Picker
    html: Markup


def story_of(snapshot: Snapshot, templates: Environment, slug: str, target: Target | None) -> Story:
    """In one framework, or in all."""
    kept: dict[str, Story] = snapshot.store(__name__)
    if not target and slug in kept:
        return kept[slug]
    method = method_detail(snapshot, slug, [target] if target else find_targets(snapshot))
    choices = picker(snapshot, target)
    template = templates.get_template("partials/method_story.html")
    html = template.render(method=method, picker=choices, path=quote(f"/methods/{slug}"))
    story = Story(method, choices, Markup(html))
    # These are few, long and much visited. Thousands of others are short.
    if not target and slug in slugs_with_code(snapshot):
        kept[slug] = story
    return story
