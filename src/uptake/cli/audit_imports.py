"""Adds `traits` and `reports` to the commands of `uptake import`."""

from typing import Annotated

import typer

from uptake.cli.imports import File, commands, report_import

__all__ = ["commands"]

Credit = Annotated[
    str | None,
    typer.Option(
        help="Whom the pages credit. Default: the file's credit column, or else its name."
    ),
]


@commands.command()
def traits(file: File, credit: Credit = None) -> None:
    """Load CSV with arxiv_id and any of largest_policy_b, change_type, code_released, affiliations.

    These overrule what was read from abstracts and full texts.
    """
    from uptake.cli.opening import working
    from uptake.pipeline.papers.audit_imports import import_traits

    with working() as instance:
        report = import_traits(instance, file, credit)
    report_import(report, "Papers")


@commands.command()
def reports(file: File, credit: Credit = None) -> None:
    """Load CSV with report,arxiv_id,methods,usage: what model reports state that they use.

    These overrule what was read from full texts.
    """
    from uptake.cli.opening import working
    from uptake.pipeline.papers.audit_imports import import_reports

    with working() as instance:
        report = import_reports(instance, file, credit)
    report_import(report, "Reports")
