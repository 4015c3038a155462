"""Say how a figure stands to its target."""

missed: list[str] = []


def judge(what: str, figures: str, holds: bool) -> None:
    print(f"  {what:<34}{figures}  {'ok' if holds else 'MISSED'}", flush=True)
    if not holds:
        missed.append(what)
