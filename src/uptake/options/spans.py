"""Follow options through a sequence of trees."""

from collections.abc import Iterable

from uptake.domain.code import ConfigSpan, Option, OptionKind, Span, Track
from uptake.options.declarations import OptionAtRow
from uptake.options.nesting import is_note_of_nesting

_Identity = tuple[object, ...]


class SpanTracker:
    """Carries on from the open spans of a track, and adds to it."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self._open: dict[str, dict[_Identity, Span]] = {}
        self._last_seen: dict[str, tuple[list[Option], list[tuple[int, Span]]]] = {}
        self._configs: dict[str, list[ConfigSpan]] = {}
        for span in track.spans:
            if span.end is None:
                self._open.setdefault(span.path, {})[span.option[:5]] = span
        for config in track.configs:
            if config.end is None:
                self._configs.setdefault(config.path, []).append(config)

    def open_spans(self, path: str) -> list[Span]:
        return list(self._open.get(path, {}).values())

    def see(self, position: int, path: str, found: Iterable[OptionAtRow]) -> None:
        """From `position` on, the file has exactly these options, if it could be read."""
        found = list(found)
        options = [option for _, option in found]
        last_options, places = self._last_seen.get(path, (None, ()))
        if options == last_options:
            # Most commits only move a file's options up or down.
            for index, span in places:
                span.line = found[index][0] + 1
        else:
            self._last_seen[path] = options, self._follow(position, path, found)

    def _follow(self, position: int, path: str, found: list[OptionAtRow]) -> list[tuple[int, Span]]:
        """Returns each open span with the place in `found` that gives its line."""
        before = self._open.pop(path, {})
        now: dict[_Identity, Span] = {}
        places = []
        for index, (row, option) in enumerate(found):
            identity = option[:5]
            span = now.get(identity)
            if span is None:
                span = before.pop(identity, None)
                if span is None:
                    span = Span(path, option, position, row + 1, row + 1)
                    self.track.spans.append(span)
                span.option, span.line = option, row + 1
                now[identity] = span
                places.append((index, span))
            elif option.cited and not span.option.cited:
                span.option = option
            for arxiv_id in option.cited:
                span.cited_since.setdefault(arxiv_id, position)
        # What is nested too deeply to read has not lost its options.
        is_partial = bool(before) and any(is_note_of_nesting(option) for _, option in found)
        for unseen, span in before.items():
            if is_partial and span.option.kind is not OptionKind.SKIPPED:
                now[unseen] = span
            else:
                span.end = position
        if now:
            self._open[path] = now
        return places

    def see_configs(self, position: int, path: str, configs: list[ConfigSpan]) -> None:
        before, now = self._configs.pop(path, []), []
        for config in configs:
            same = next((span for span in before if span.settings == config.settings), None)
            if same is None:
                config.first = position
                self.track.configs.append(config)
            else:
                before.remove(same)
            now.append(same or config)
        for config in before:
            config.end = position
        self._configs[path] = now
