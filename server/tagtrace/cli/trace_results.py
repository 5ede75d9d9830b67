"""What ``tagtrace trace`` leaves: its printed table, and its folder of files."""

import os
from itertools import count
from pathlib import Path

import click
import pandas as pd

from tagtrace.formats.spreadsheet import csv_text

_FILES = (
    "comparison.csv parameters.csv posterior.csv items.csv learners.csv mastery.csv curves.csv "
    "curves.png model.json"
).split()
_COLUMNS = {
    "accuracy": ("Accuracy", ".2%"),
    "accuracy_right": ("Right", ".2%"),
    "accuracy_wrong": ("Wrong", ".2%"),
    "log_likelihood": ("Log-lik.", ",.0f"),
    "t": ("t", ".2f"),
    "p": ("p", ".3f"),
    "auc": ("AUC", ".3f"),
    "log_loss": ("Log loss", ".4f"),
}


def comparison_text(comparison: pd.DataFrame) -> str:
    cells = {
        title: ["-" if pd.isna(value) else format(value, spec) for value in comparison[name]]
        for name, (title, spec) in _COLUMNS.items()
    }
    table = pd.DataFrame(cells, list(comparison.index)).replace({"p": {"0.000": "<.001"}})
    return (
        f"\n{table.to_string()}\n\n"
        "Right and Wrong are the accuracies on right and on wrong answers. t and p are\n"
        "of a paired t-test of learners' accuracies; below 0, HO-KT is the better.\n"
    )


class Results:
    """Files that are written together at the end, so that a folder never mixes two runs."""

    def __init__(self, folder: Path | None, inputs: list[Path], *, force: bool) -> None:
        if folder is None:
            stem = Path(inputs[0].name.removesuffix(".gz")).stem
            names = (Path(f"{stem}-trace{f'-{n}' if n > 1 else ''}") for n in count(1))
            folder = next(name for name in names if not name.exists())
        present = [folder / name for name in _FILES if (folder / name).exists()]
        if any(path.samefile(given) for path in present for given in inputs):
            raise click.ClickException("The results would replace the log. Give another --output.")
        if present and not force:
            raise click.ClickException(
                f"{folder} has {', '.join(path.name for path in present)} already. "
                "Give another --output, or --force to replace them."
            )
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise click.ClickException(f"{folder} cannot be written. Give another --output.")
        self.folder, self._contents = folder, dict[str, bytes]()

    def add(self, name: str, content: pd.DataFrame | bytes) -> None:
        if isinstance(content, pd.DataFrame):
            table = content.reset_index()
            rows = table.astype(object).where(table.notna(), "").to_numpy().tolist()
            content = csv_text(list(table.columns), rows).encode()
        self._contents[name] = content

    def write(self) -> list[str]:
        self.folder.mkdir(parents=True, exist_ok=True)
        was_a_run = all((self.folder / name).exists() for name in ("model.json", "curves.png"))
        for name in _FILES:
            if name in self._contents:
                (self.folder / name).write_bytes(self._contents[name])
            elif was_a_run:
                (self.folder / name).unlink(missing_ok=True)
        return [name for name in _FILES if name in self._contents]
