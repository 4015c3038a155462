"""The part of a method's page that depends on the findings alone, which is nearly all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from uptake.queries.method_detail import MethodDetail, method_detail
from uptake.queries.snapshot import Snapshot
from uptake.queries.support_rows import slugs_with_code
from uptake.queries.targets import Target, find_targets
from uptake.web.pickers import Picker, picker


@dataclass(frozen=True)
class Story:
    method: MethodDetail
    picker: Picker
    html: Markup


def story_of(snapshot: Snapshot, templates: Environment, slug: str, target: Target | None) -> Story:
    """In one framework, or in all."""
    if target:
        return _tell(snapshot, templates, slug, [target], target)
    kept = snapshot.remember(_nothing_told)
    if story := kept.get(slug):
        return story
    story = _tell(snapshot, templates, slug, find_targets(snapshot), None)
    # These are few, long and much visited. Thousands of others are short.
    if slug in slugs_with_code(snapshot):
        kept[slug] = story
    return story


def _tell(
    snapshot: Snapshot,
    templates: Environment,
    slug: str,
    targets: Sequence[Target],
    chosen: Target | None,
) -> Story:
    method, choices = method_detail(snapshot, slug, targets), picker(snapshot, chosen)
    template = templates.get_template("partials/method_story.html")
    html = template.render(method=method, picker=choices, path=quote(f"/methods/{slug}"))
    return Story(method, choices, Markup(html))


def _nothing_told(_snapshot: Snapshot) -> dict[str, Story]:
    return {}
