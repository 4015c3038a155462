"""What is due to be synced, and when. `serve` and the workers follow this one schedule."""

import datetime as dt
import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from uptake.domain.frameworks import Framework
from uptake.domain.sources import PER_FRAMEWORK, SOURCES
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.faults import one_line, recording_failure
from uptake.pipeline.operating.locks import BusyError
from uptake.pipeline.operating.maintenance import bare_instance
from uptake.pipeline.papers.arxiv_access import arxiv_pause
from uptake.pipeline.sync import locking, sync_source
from uptake.pipeline.threads.sync import github_pause, waiting_frameworks
from uptake.settings import Settings
from uptake.store.operating.source_states import ANALYSIS, record_failure
from uptake.store.operating.sync_attempts import Attempt, load_attempts, record_end

_HOUR = dt.timedelta(hours=1)
FIRST_RETRY = dt.timedelta(minutes=1)
# On a new instance each waits for one attempt at the other, which says what there is to fetch.
_FOLLOWS = {"papers": "code", "pulls": "code", "fulltext": "papers"}
_log = logging.getLogger(__name__)


def period(settings: Settings, source: str) -> dt.timedelta:
    # An hourly poll of every repository would use up GitHub's quota for those without a token.
    is_hourly = source == "code" or (source == "threads" and settings.github_token is not None)
    return _HOUR if is_hourly else 6 * _HOUR


def due(instance: Instance, now: dt.datetime | None = None) -> dict[str, list[str]]:
    """By source, the frameworks to sync, longest unsynced first. "" is for a source of papers."""
    now = now or dt.datetime.now(dt.UTC)
    # A broken catalog stops every analysis, and nobody may be reading the log.
    with recording_failure(instance, ANALYSIS):
        frameworks = tracked_frameworks(instance)
    tracked = [framework.name for framework in frameworks]
    with instance.engine.connect() as connection:
        attempts = load_attempts(connection)
        waiting = {("threads", name) for name in waiting_frameworks(connection, frameworks)}
    arxiv, github = arxiv_pause(instance).ends_at(), github_pause(instance).ends_at()
    paused_until = {"papers": arxiv, "fulltext": arxiv, "threads": github}
    found = {}
    for source in SOURCES:
        # An attempt now would fail, and back off past the end of the pause.
        if (end := paused_until.get(source)) and now < end:
            continue
        times = {}
        for name in _names(source, tracked):
            if last := attempts.get((source, name)):
                # An attempt in the future means that the clock was set back.
                rests = last.at - _HOUR < now < last.at + _pause(instance.settings, source, last)
                if not rests or (source, name) in waiting:
                    times[name] = last.at.timestamp()
            elif _may_begin(source, [name] if name else tracked, attempts):
                times[name] = 0
        if times:
            found[source] = sorted(times, key=times.__getitem__)
    return found


def sync_due(settings: Settings, source: str, names: Collection[str], resume: bool = False) -> bool:
    """Syncs those of `names` that are still due or, to `resume`, were cut short.

    Returns whether it got through any. It leaves alone what another process is syncing.
    """
    with suppress(BusyError), bare_instance(settings) as instance:
        try:
            return _sync_due(instance, source, names, resume)
        except BusyError:
            raise
        except Exception as error:
            _log.error("The sync of %s stopped: %s", source, one_line(instance, error))
    return False


def record_stop(instance: Instance, source: str, names: Collection[str], message: str) -> None:
    """A process that was ended or died, say for lack of memory, could not record that itself."""
    _log.error("The sync of %s stopped. %s", source, message)
    with instance.engine.begin() as connection:
        record_end(connection, source, dict.fromkeys(names, False))
        for name in names:
            record_failure(connection, source, message, name)


def _sync_due(instance: Instance, source: str, names: Collection[str], resume: bool) -> bool:
    tracked = tracked_frameworks(instance)
    with locking(instance, source, _among(tracked, names), wait=False):
        with instance.engine.connect() as connection:
            before = {k[1]: v for k, v in load_attempts(connection).items() if k[0] == source}
        cut_short = [name for name, attempt in before.items() if resume and not attempt.ended]
        wanted = {*due(instance).get(source, ()), *cut_short}.intersection(names)
        if not wanted:
            return False
        failures = sync_source(instance, source, _among(tracked, wanted))
    with instance.engine.connect() as connection:
        is_waiting = source == "threads" and waiting_frameworks(connection, _among(tracked, wanted))
    if not failures:
        _log.info("Synced %s.", f"{source} of {', '.join(sorted(wanted))}".removesuffix(" of "))
    elif is_waiting and len(failures) == 1:
        _log.info("%s", failures[0])
    # Once, not at every retry: a machine may be offline for days.
    elif not all(
        name in before and before[name].failures and before[name].ended for name in wanted
    ):
        more = f" (and {len(failures) - 1} more)" if failures[1:] else ""
        _log.warning("Failed, and will retry; see /status. %s%s", failures[0], more)
    return True


def _pause(settings: Settings, source: str, last: Attempt) -> dt.timedelta:
    usual = period(settings, source)
    return min(usual, FIRST_RETRY * (1 << min(last.failures - 1, 20))) if last.failures else usual


def _may_begin(
    source: str, frameworks: Sequence[str], attempts: Mapping[tuple[str, str], Attempt]
) -> bool:
    if (first := _FOLLOWS.get(source)) is None:
        return True
    needed = (attempts.get((first, name)) for name in _names(first, frameworks))
    return all(attempt and (attempt.ended or attempt.failures > 1) for attempt in needed)


def _names(source: str, frameworks: Sequence[str]) -> Sequence[str]:
    return frameworks if source in PER_FRAMEWORK else [""]


def _among(frameworks: Sequence[Framework], names: Collection[str]) -> list[Framework]:
    return [framework for framework in frameworks if framework.name in names or "" in names]


def has_never_synced(instance: Instance) -> bool:
    with instance.engine.connect() as connection:
        return not load_attempts(connection)
