"""Everything that is read from one paper's title and abstract."""

import zlib

from uptake.domain.papers import Label, Paper, PaperReading
from uptake.names.coined import coined_names
from uptake.papers.classifier import MODEL_FILE, load_classifier
from uptake.papers.features import features
from uptake.papers.outline import outline_of
from uptake.papers.scope import out_of_pool_reason
from uptake.papers.subjects import (
    is_model_name,
    may_have_subject,
    speaks_of_training,
    subject_of,
    subject_of_name,
)

# Raise this with any change to the rules of scope, names or subjects.
_RULES_VERSION = 2


def reader_version() -> int:
    """A positive 32-bit number that changes with the rules and with the classifier."""
    return zlib.crc32(MODEL_FILE.read_bytes(), _RULES_VERSION) % (2**31 - 1) + 1


def read_paper(paper: Paper, imported: Label | None = None) -> PaperReading:
    reason, names = out_of_pool_reason(paper), coined_names(paper)
    in_pool = reason is None
    if not (in_pool or imported or speaks_of_training(paper)):
        return PaperReading(reason, names, None, None)
    outline = outline_of(paper)
    subjects = {coined: subject_of_name(coined, outline) for coined in names}
    named = [subject for subject in subjects.values() if subject]
    if not (in_pool or imported or may_have_subject(outline, named)):
        return PaperReading(reason, names, None, None)

    classifier = load_classifier()
    seen = {} if imported and imported.is_complete else features(paper, outline, names)
    kinds = {imported.kind.value: 1.0} if imported else classifier.kind.probabilities(seen)
    label = imported
    if in_pool:
        label = (
            classifier.label(seen, kinds)
            if imported is None
            else classifier.complete(imported, seen)
        )
    subject = subject_of(outline, named, kinds, in_pool or imported is not None)
    if subject in named and is_model_name(names[0], outline):
        # In a model report, the name that matters here is the method's.
        names = tuple(sorted(names, key=lambda coined: subjects[coined] is not subject))
    return PaperReading(reason, names, subject, label)
