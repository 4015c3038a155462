"""The labels that a paper carries, whether imported or predicted."""

from dataclasses import dataclass

from uptake.domain.vocabulary import PaperKind


@dataclass(frozen=True, slots=True)
class Label:
    """`confidence` is the classifier's probability for `kind`, and None on an imported label."""

    kind: PaperKind
    component: str | None = None
    model_report: bool | None = None
    confidence: float | None = None

    @property
    def lacks_component(self) -> bool:
        return self.component is None and self.kind is PaperKind.GENERAL_METHOD

    @property
    def is_complete(self) -> bool:
        return self.model_report is not None and not self.lacks_component
