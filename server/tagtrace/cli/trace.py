"""``tagtrace trace``: its options. ``trace_run`` does the work."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

lazy from tagtrace.cli.trace_run import Options, run

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("log", type=_FILE)
@click.option(
    "--extended", is_flag=True, help="Compare the extended model too, and write that one."
)
@click.option(
    "--split",
    type=click.Choice(["learners", "pairs"]),
    help="Hold out learners (the default), or learner-skill pairs as the paper does.",
)
@click.option(
    "--held-out",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="The share to hold out. [default: 0.2]",
)
@click.option("--test", type=_FILE, help="Test on this other, later log, and hold nothing out.")
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Of the split and the draws."
)
@click.option("--sample", is_flag=True, help="Sample the posterior, for intervals. This is slower.")
@click.option(
    "--chains", type=click.IntRange(2), default=4, show_default=True, help="Implies --sample."
)
@click.option(
    "--draws",
    type=click.IntRange(10),
    default=1000,
    show_default=True,
    help="Of each chain. Likewise.",
)
@click.option(
    "--curves",
    type=click.IntRange(0, 200),
    default=19,
    show_default=True,
    help="How many skills to plot, the most practised first.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results. [default: a new one, LOG-trace]",
)
@click.option("--force", is_flag=True, help="Replace the results that are in --output.")
@click.option("--learner", metavar="COLUMN", help="Who answered.")
@click.option("--skill", metavar="COLUMN", help="What was practised.")
@click.option("--correct", metavar="COLUMN", help="Whether the answer was right.")
@click.option("--item", metavar="COLUMN", help="The question. 'none' ignores it.")
@click.option("--time", metavar="COLUMN", help="What to sort by. 'none' keeps the file's order.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/2024.")
@click.option("--encoding", default="utf-8-sig", help="The log's, if it is not UTF-8.")
def trace(**options: Any) -> None:
    """Fit higher-order knowledge tracing to a log of answers, and compare it with its baselines.

    LOG is a CSV or tab-separated file, gzipped or not, with a learner, a skill and whether the
    answer was right. Usual column names are found, as are those of ASSISTments and DataShop.
    No server or database is needed.
    """
    if options["test"] and (options["split"] or options["held_out"]):
        raise click.UsageError("--test takes the place of --split and --held-out.")
    if options["test"] and options["test"].samefile(options["log"]):
        raise click.UsageError("--test must be another log, or the models will have seen it.")
    source = click.get_current_context().get_parameter_source
    options["sample"] |= ParameterSource.COMMANDLINE in (source("chains"), source("draws"))
    run(Options(**options))
