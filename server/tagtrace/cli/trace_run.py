"""What ``tagtrace trace`` does: read, compare on held-out rows, fit to all rows, and write."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click
import pandas as pd
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress as Bars

from tagtrace.cli.trace_results import Results, comparison_text
from tagtrace.formats.logs.errors import counted
from tagtrace.formats.response_log import LogError, read_response_log
from tagtrace.learning.tracing.baselines import KnowledgeTracing, MajorityClass
from tagtrace.learning.tracing.curves import curves_png, learning_curves
from tagtrace.learning.tracing.evaluation import HELD_OUT, TooSmallError, compare_tracers, split_log
from tagtrace.learning.tracing.mode import Progress
from tagtrace.learning.tracing.model import HigherOrderKT
from tagtrace.learning.tracing.sequences import positions


@dataclass(frozen=True)
class Options:
    log: Path
    extended: bool
    split: Literal["learners", "pairs"] | None
    held_out: float | None
    test: Path | None
    seed: int
    sample: bool
    chains: int
    draws: int
    curves: int
    output: Path | None
    force: bool
    learner: str | None
    skill: str | None
    correct: str | None
    item: str | None
    time: str | None
    day_first: bool | None
    encoding: str


def run(options: Options) -> None:
    try:
        inputs = [path for path in (options.log, options.test) if path]
        results = Results(options.output, inputs, force=options.force)
        log = _read(options.log, options)
        if (comparison := _compare(log, options)) is not None:
            click.echo(comparison_text(comparison))
            results.add("comparison.csv", comparison)
        _describe(log, options, results)
        click.echo(f"Wrote {', '.join(results.write())} in {results.folder}")
    except OSError as error:
        raise click.ClickException(str(error)) from error


def _read(path: Path, options: Options) -> pd.DataFrame:
    with _stage(f"Reading {path.name}"):
        try:
            log = read_response_log(
                path,
                learner=options.learner,
                skill=options.skill,
                correct=options.correct,
                item=options.item,
                time=options.time,
                day_first=options.day_first,
                encoding=options.encoding,
            )
        except LogError as error:
            raise click.ClickException(f"{path.name}: {error}") from error
    for note in log.notes:
        click.echo(note, err=True)
    skills = counted(log.rows["skill"].nunique(), "skill")
    click.echo(f"{_size(log.rows)} on {skills}, {log.rows['correct'].mean():.1%} right.")
    return log.rows


def _compare(log: pd.DataFrame, options: Options) -> pd.DataFrame | None:
    if options.test:
        train, test, how = log, _read(options.test, options), f"Tested on {options.test.name}"
    else:
        by = options.split or ("learners" if log["learner"].nunique() > 1 else "pairs")
        try:
            train, test = split_log(
                log, by, options.held_out or HELD_OUT, random_state=options.seed
            )
        except TooSmallError as error:
            if options.split:
                raise click.ClickException(f"{error}.") from error
            click.echo(f"{error}. The models are not compared.")
            return None
        how = "Held out by learner" if by == "learners" else "Held out by learner-skill pair"
    models = {
        "HO-KT": HigherOrderKT(),
        **({"HO-KT, extended": HigherOrderKT(extended=True)} if options.extended else {}),
        "KT per skill": KnowledgeTracing("skill"),
        "KT per student": KnowledgeTracing("learner"),
        "Majority class": MajorityClass(),
    }
    for name, model in models.items():
        with _stage(f"Fitting {name}") as progress:
            model.fit(train, progress=progress)
    pairs = [rows[["learner", "skill"]].drop_duplicates() for rows in (train, test)]
    carries_on = pd.concat(pairs).duplicated().any()
    with _stage("Predicting"):
        comparison = compare_tracers(models, test, after=train if carries_on else None)
    click.echo(f"\n{how}: {_size(test)}.")
    if carries_on:
        click.echo(f"These answers are taken to come after those of {options.log.name}.")
    elif not _fitted_share(train, test, "learner"):
        click.echo("These learners are all new, so KT per student takes each for a typical one.")
    for name in ["skill", "item"] if options.extended and "item" in train else ["skill"]:
        if (new := 1 - _fitted_share(train, test, name)) >= 0.005:
            click.echo(f"{new:.0%} of these answers have no {name} that the fit has seen.")
    return comparison


def _fitted_share(train: pd.DataFrame, test: pd.DataFrame, name: str) -> float:
    if name not in test:
        return 0
    counts = test[name].value_counts()
    fitted = positions(counts.index, pd.Index(train[name].dropna().unique())) >= 0
    return float(counts[fitted].sum() / len(test))


def _describe(log: pd.DataFrame, options: Options, results: Results) -> None:
    model = HigherOrderKT(options.extended, options.seed)
    with _stage("Fitting the whole log") as progress:
        model.fit(log, progress=progress)
    with _stage("Tracing each learner"):
        results.add("parameters.csv", model.parameters_)
        if len(model.items_):
            results.add("items.csv", model.items_)
        results.add("learners.csv", model.learners_)
        results.add("mastery.csv", model.mastery(log))
        results.add("model.json", model.to_json().encode())
    with _stage("Drawing learning curves"):
        curves = learning_curves(model, log)
        results.add("curves.csv", curves)
        results.add("curves.png", curves_png(curves, options.curves))
    if options.sample:
        with _stage("Sampling the posterior") as progress:
            draws = model.sample(log, options.chains, options.draws, progress=progress)
            summary = draws.summary()
        results.add("posterior.csv", summary)
        click.echo(
            f"Sampled {options.chains} chains of {options.draws:,} draws.\nThe least ESS is "
            f"{summary['ess'].min():,.0f}, and the greatest R-hat {summary['r_hat'].max():.3f}."
        )


def _size(log: pd.DataFrame) -> str:
    return f"{counted(len(log), 'answer')} by {counted(log['learner'].nunique(), 'learner')}"


@contextmanager
def _stage(name: str) -> Iterator[Progress]:
    """Show a bar on a terminal and a line elsewhere, and then any warnings as plain sentences."""
    console = Console(stderr=True)
    if not console.is_terminal:
        click.echo(f"{name}...", err=True)
    with (
        warnings.catch_warnings(record=True) as caught,
        Bars(console=console, transient=True, disable=not console.is_terminal) as bars,
    ):
        task = bars.add_task(escape(name), total=None)
        yield lambda share: bars.update(task, total=1, completed=share)
    for warning in caught:
        click.echo(f"Warning: {warning.message}.", err=True)
