"""Follow options through a sequence of trees."""

from collections.abc import Iterable

from uptake.domain.code import ConfigSpan, Span, Track
from uptake.options.declarations import Found

_Identity = tuple[object, ...]


class SpanTracker:
    """Carries on from the open spans of a track, and adds to it."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self._open: dict[str, dict[_Identity, Span]] = {}
        self._configs: dict[str, list[ConfigSpan]] = {}
        for span in track.spans:
            if span.end is None:
                self._open.setdefault(span.path, {})[span.option[:5]] = span
        for config in track.configs:
            if config.end is None:
                self._configs.setdefault(config.path, []).append(config)

    def open_spans(self, path: str) -> list[Span]:
        return list(self._open.get(path, {}).values())

    def see(self, position: int, path: str, found: Iterable[Found]) -> None:
        """From `position` on, the file has exactly these options."""
        before = self._open.pop(path, {})
        now: dict[_Identity, Span] = {}
        for row, option in found:
            identity = option[:5]
            if identity not in now:
                span = before.pop(identity, None)
                if span is None:
                    span = Span(path, option, position, row + 1, row + 1)
                    self.track.spans.append(span)
                span.option, span.line = option, row + 1
                now[identity] = span
            elif option.cited and not now[identity].option.cited:
                now[identity].option = option
            for arxiv_id in option.cited:
                now[identity].cited_since.setdefault(arxiv_id, position)
        for span in before.values():
            span.end = position
        if now:
            self._open[path] = now

    def see_configs(self, position: int, path: str, configs: list[ConfigSpan]) -> None:
        before, now = self._configs.pop(path, []), []
        for config in configs:
            same = next((each for each in before if each.settings == config.settings), None)
            if same is None:
                config.first = position
                self.track.configs.append(config)
            else:
                before.remove(same)
            now.append(same or config)
        for config in before:
            config.end = position
        self._configs[path] = now
