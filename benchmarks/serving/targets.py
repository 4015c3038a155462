"""Say how a figure stands to its target."""

missed: list[str] = []


def report(what: str, figures: str) -> None:
    print(f"  {what:<34}{figures}", flush=True)


def judge(what: str, figures: str, holds: bool) -> None:
    report(what, f"{figures}  {'ok' if holds else 'MISSED'}")
    if not holds:
        missed.append(what)
