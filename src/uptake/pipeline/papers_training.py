"""Rebuild the classifier: `python -m uptake.pipeline.papers_training LABELS PAPERS...`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from uptake.domain.errors import InputError
from uptake.domain.papers import Label, Paper
from uptake.names.coined import coined_names
from uptake.papers.classifier import MODEL_FILE
from uptake.papers.evaluation import cross_validate
from uptake.papers.features import features
from uptake.papers.outline import outline_of
from uptake.papers.training import TrainingExample, train
from uptake.sources.label_files import read_labels
from uptake.sources.snapshot import BadLine, read_snapshot


def load_examples(labels_file: Path, paper_files: Sequence[Path]) -> list[TrainingExample]:
    """The labelled papers that the files hold, in order of id."""
    labels = {}
    for record in read_labels(labels_file):
        if isinstance(record, BadLine):
            raise InputError(f"{labels_file} {record}")
        labels[record.arxiv_id] = Label(record.kind, record.component, record.model_report)
    papers = {
        paper.arxiv_id: paper
        for path in paper_files
        for paper in read_snapshot(path)
        if isinstance(paper, Paper) and paper.arxiv_id in labels
    }
    return [
        TrainingExample(features(paper, outline_of(paper), coined_names(paper)), labels[arxiv_id])
        for arxiv_id, paper in sorted(papers.items())
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train the classifier of papers.")
    parser.add_argument("labels", type=Path, help="CSV with arxiv_id,kind,component,model_report")
    parser.add_argument("papers", type=Path, nargs="+", help="metadata as in the Kaggle snapshot")
    parser.add_argument("--output", type=Path, default=MODEL_FILE, help="default: in the package")
    parser.add_argument("--folds", type=int, default=0, help="also cross-validate, in N folds")
    options = parser.parse_args(arguments)
    try:
        examples = load_examples(options.labels, options.papers)
        train(examples).save(options.output)
        print(f"Trained on {len(examples):,} papers; wrote {options.output}", file=sys.stderr)
        if options.folds > 1:
            for name, figure in cross_validate(examples, options.folds).items():
                print(f"{name:22} {figure:.3f}")
    except (InputError, ValueError, OSError) as error:
        sys.exit(f"Cannot train: {error}")


if __name__ == "__main__":
    main()
