"""Learning curves: the share right at each attempt, observed and predicted."""

import io
import textwrap
import warnings

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tagtrace.learning.tracing.tracer import Tracer

#: A drawn curve ends when fewer than this share of its learners are left.
_LEAST_SHARE = 0.1
_COLUMNS = 4


def learning_curves(model: Tracer, log: pd.DataFrame) -> pd.DataFrame:
    """By skill and attempt: ``answers``, and the mean ``observed``, ``predicted`` and ``known``."""
    rows = model.trace(log).assign(skill=log["skill"].array, correct=log["correct"].array)
    return rows.groupby(["skill", "attempt"], observed=True).agg(
        answers=("correct", "size"),
        observed=("correct", "mean"),
        predicted=("predicted", "mean"),
        known=("known_before", "mean"),
    )


def curves_png(curves: pd.DataFrame, most_skills: int) -> bytes:
    """One panel for all skills together, then one for each of the most practised."""
    answers, means = curves["answers"], curves.drop(columns="answers")
    totals = answers.groupby("attempt").sum()
    together = means.mul(answers, axis=0).groupby("attempt").sum().div(totals, axis=0)
    practised = answers.groupby("skill", observed=True).sum().nlargest(most_skills).index
    panels = [("All skills", together.assign(answers=totals))]
    for skill in practised:
        title = f"Skill {skill}" if str(skill).isdigit() else str(skill)
        panels.append((title, curves.loc[[skill]].droplevel("skill")))

    columns = min(_COLUMNS, max(2, len(panels)))
    rows = -(-len(panels) // columns)
    width, height = 3 * columns + 0.8, 2.4 * rows + 0.9
    figure = Figure((width, height), dpi=110)
    # Margins in inches. A layout engine would take longer than the fit.
    margins = {"left": 0.7 / width, "right": 1 - 0.15 / width, "top": 1 - 0.85 / height}
    grid = figure.add_gridspec(
        rows, columns, bottom=0.6 / height, hspace=0.45, wspace=0.17, **margins
    )
    for k, (title, curve) in enumerate(panels):
        axes = figure.add_subplot(grid[k])
        _draw(axes, title, curve)
        axes.set_ylabel("" if k % columns else "Share")
        axes.set_xlabel("Attempt" if k >= len(panels) - columns else "")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="upper center", ncols=3, frameon=False
    )
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format="png")
    return image.getvalue()


def _draw(axes: Axes, title: str, curve: pd.DataFrame) -> None:
    curve = curve[curve["answers"] >= _LEAST_SHARE * curve["answers"].iloc[0]]
    attempts, marker = curve.index, "_" if len(curve) == 1 else ""
    sizes = 4 + 22 * curve["answers"] / curve["answers"].iloc[0]
    axes.scatter(
        attempts,
        curve["observed"],
        sizes,
        color="0.25",
        linewidths=0,
        zorder=3,
        label="Right, observed",
    )
    axes.plot(
        attempts, curve["predicted"], marker=marker, color="#1f5fbf", label="Right, predicted"
    )
    axes.plot(attempts, curve["known"], "--", marker=marker, color="#c2570c", label="Known")
    name = "\n".join(textwrap.wrap(title, 32, max_lines=2, placeholder="…"))
    axes.set_title(name, fontsize=9.5, parse_math=False)
    axes.set(xlim=(0.5, len(curve) + 0.5), ylim=(-0.04, 1.04), yticks=[0, 0.5, 1])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
