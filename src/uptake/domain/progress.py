"""How long work tells its caller how far it is."""


class Progress:
    """Says nothing; the command line passes a subclass that draws."""

    def update(self, task: str, done: int, total: int | None = None) -> None:
        """`done` units of `task` are finished, out of `total` where that is known."""

    def note(self, message: str) -> None:
        """Something that the user should read, such as a skipped line."""


SILENT = Progress()
