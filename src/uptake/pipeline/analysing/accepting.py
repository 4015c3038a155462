"""Let held findings through."""

from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.instance import Instance
from uptake.pipeline.tracked import find_framework
from uptake.store.findings.holds import load_holds


def accept(instance: Instance, framework: str | None = None) -> dict[str, list[str]]:
    """Accepts the losses that the holds list, and no later one. Returns them by framework."""
    only = framework and find_framework(tracked_frameworks(instance), framework).name
    with instance.engine.connect() as connection:
        holds = load_holds(connection)
    accepted = {name: hold.dropped for name, hold in holds.items() if only in (None, name)}
    if accepted:
        analyze(instance, accepted=accepted)
    return accepted
