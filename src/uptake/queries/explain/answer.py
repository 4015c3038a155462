"""Put the answer together."""

from collections.abc import Iterator

from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax
from uptake.options.configs.closely import guess_syntax, read_closely
from uptake.options.configs.entries import Reading
from uptake.options.words import is_algorithmic
from uptake.queries.explain.config import MAX_SHOWN, Config, Given
from uptake.queries.explain.describing import defaults_in_use, in_use, notices
from uptake.queries.explain.effects import Effects
from uptake.queries.explain.migration import migrate
from uptake.queries.explain.records import Explanation, Unread
from uptake.queries.framework.compare import side_of
from uptake.queries.framework.targets import Target
from uptake.queries.snapshot import Snapshot

MAX_SETTINGS = 5000
MAX_UNREAD = 200


def explain(
    snapshot: Snapshot,
    text: str,
    source: Target,
    to: Target | None = None,
    syntax: Syntax | None = None,
    file_name: str = "",
) -> Explanation:
    """Nothing in `text` is run, and no file that it names is opened."""
    syntax = syntax or guess_syntax(text, file_name)
    reading = _read(text, syntax)
    config = Config.of(reading)
    effects = Effects(snapshot, config, source)
    unread = sorted(_unread(reading, config, effects), key=lambda u: (not u.matters, u.line or 0))
    return Explanation(
        source=side_of(source),
        syntax=syntax,
        settings_read=len(config.settings),
        methods=in_use(snapshot, source, effects, list(effects.on)),
        on_by_default=defaults_in_use(snapshot, source, effects),
        keys=notices(snapshot, source, effects),
        unread=unread[:MAX_UNREAD],
        to=migrate(snapshot, config, effects, source, to) if to else None,
    )


def _read(text: str, syntax: Syntax) -> Reading:
    try:
        reading = read_closely(text, syntax)
    except InputError as error:
        raise InputError(f"The input cannot be read as {syntax}: {error}") from error
    if (
        len({each.key for each in reading.entries} | {each.value for each in reading.programs})
        > MAX_SETTINGS
    ):
        raise InputError(f"The input has over {MAX_SETTINGS:,} settings. Send a part of it.")
    runs = any(each.key != "function" for each in reading.programs)
    if not (runs or any(each.key for each in reading.entries)):
        gap = "".join(f" Line {each.line}: {each.reason}" for each in reading.gaps[:1])
        raise InputError(
            f"No setting was found in the input, read as {syntax}.{gap} "
            "Give a launch script, command line, YAML, TOML or Python config."
        )
    return reading


def _unread(reading: Reading, config: Config, effects: Effects) -> Iterator[Unread]:
    for line, text, reason in list(dict.fromkeys(reading.gaps))[:MAX_UNREAD]:
        yield Unread(line=line or None, text=text[:MAX_SHOWN], reason=reason, matters=True)
    of_methods = {wish.given.path for wish in effects.wishes}

    def bears_on_a_method(given: Given) -> bool:
        return given.path in of_methods or given.path[-1] in effects.offers.slugs_by_leaf

    for given in config.settings.values():
        if not given.is_known:
            matters = bears_on_a_method(given) or is_algorithmic(given.path[-1])
            yield _of(given, "Its value is not known without running something.", matters)
        elif given.is_conditional and bears_on_a_method(given):
            yield _of(given, "It depends on a branch of the script.", True)
    for given in map(Given, {each[:2]: each for each in reading.entries}.values()):
        last = config.settings.get(given.path)
        if last and last.value != given.value and given.path in of_methods:
            yield _of(given, f"It is set again, to `{last.value}`, which we took.", True)


def _of(given: Given, reason: str, matters: bool) -> Unread:
    written = given.written()
    return Unread(line=written.line, text=written.text, reason=reason, matters=matters)
