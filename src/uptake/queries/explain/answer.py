"""Put the answer together."""

from collections.abc import Iterator

from uptake.checking.config import check_config, without_shipped_includes
from uptake.configs.reading import read_config
from uptake.configs.records import FileOpener, GapKind, Reading
from uptake.domain.vocabulary import Syntax
from uptake.options.words import is_algorithmic
from uptake.queries.explain.describing import MAX_SHOWN, assessment, in_use, key_notices, written
from uptake.queries.explain.migration import migrate
from uptake.queries.explain.records import Explanation, Unread
from uptake.queries.explain.run import ON_A_CONDITION, ConfigRun
from uptake.queries.framework.compare import side_of
from uptake.queries.framework.targets import Target
from uptake.queries.option.release_keys import release_keys
from uptake.queries.snapshot import Snapshot

MAX_UNREAD = 200


def explain(
    snapshot: Snapshot,
    text: str,
    source: Target,
    to: Target | None = None,
    syntax: Syntax | None = None,
    file_name: str = "",
    open_file: FileOpener | None = None,
) -> Explanation:
    """Nothing in `text` is run, and without `open_file` no file that it names is opened."""
    reading = read_config(text, file_name, syntax, open_file)
    return explain_reading(snapshot, text, reading, source, to)


def explain_reading(
    snapshot: Snapshot, text: str, reading: Reading, source: Target, to: Target | None = None
) -> Explanation:
    keys = release_keys(snapshot, source)
    reading = without_shipped_includes(reading, keys)
    run = ConfigRun.of(snapshot, source, reading, check_config(reading, keys))
    methods = list(in_use(run, run.methods))
    unread = sorted(_unread(run), key=lambda part: (not part.matters, part.line or 0))
    return Explanation(
        **vars(assessment(run)),
        source=side_of(source),
        file=reading.file,
        syntax=reading.syntax,
        settings_read=len(reading.effective()),
        methods=[method for method in methods if method.turned_on_by],
        on_by_default=[method for method in methods if not method.turned_on_by],
        keys=sorted(key_notices(run), key=lambda notice: notice.line or 0),
        unread=unread[:MAX_UNREAD],
        to=migrate(run, text, to) if to else None,
    )


def _unread(run: ConfigRun) -> Iterator[Unread]:
    for gap in run.reading.gaps[:MAX_UNREAD]:
        text, matters = gap.text[:MAX_SHOWN], gap.kind is not GapKind.CALLER_ARGUMENTS
        yield Unread(line=gap.line or None, text=text, reason=gap.reason, matters=matters)
    profiled = {setting.key for setting in run.bound.settings.values()} if run.bound else None
    for setting in run.reading.effective().values():
        leaf = setting.key.rpartition(".")[2]
        matters = is_algorithmic(leaf) if profiled is None else setting.key in profiled
        if not setting.is_known or (setting.is_conditional and matters):
            unknown = "Its value is not known without running something."
            shown, reason = written(setting), ON_A_CONDITION if setting.is_known else unknown
            yield Unread(line=shown.line, text=shown.text, reason=reason, matters=matters)
