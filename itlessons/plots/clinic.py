"""Figures for tracing a perplexity that looks wrong."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..text.conventions import CONVENTIONS
from ..text.starts import Start
from ._draw import centred, note, stacked
from .style import BLUE, GREEN, GREY, INK, LIGHT, ORANGE, RED, figure
from .wording import tr


def landmarks(healthy: float, unigram: float, vocabulary_size: int) -> Figure:
    """A log scale of perplexity, marked at 1, a healthy model, the unigram model and V."""
    fig, ax = figure(1.9)
    near_one, end = healthy**0.3, vocabulary_size * 4
    for low, high, name, colour in [
        (1, near_one, tr("a\nleak?"), RED),
        (near_one, unigram, tr("uses the context"), GREEN),
        (unigram, vocabulary_size, tr("knows\nlittle"), ORANGE),
        (vocabulary_size, end, tr("confidently\nwrong"), RED),
    ]:
        ax.axvspan(low, high, color=colour, alpha=0.22, lw=0)
        centred(ax, np.sqrt(low * high), 0.5, name)
    ax.set(xscale="log", xlim=(1, end), ylim=(0, 1), yticks=[])
    names = ["1", tr("{:.2f}\nhealthy", healthy), tr("{:.1f}\nunigram", unigram)]
    ax.set_xticks([1, healthy, unigram, vocabulary_size], [*names, f"{vocabulary_size:,}\nV"])
    ax.set_xlabel(tr("perplexity"))
    ax.minorticks_off()
    ax.spines["left"].set_visible(False)
    return fig


def loss_histograms(losses: Mapping[str, ArrayLike], vocabulary_size: int) -> Figure:
    """One histogram of per-token losses for each named model, the first being the healthy one."""
    values = {name: np.asarray(nats, dtype=np.float64) for name, nats in losses.items()}
    uniform = np.log(vocabulary_size)
    bins = np.arange(0, max(nats.max() for nats in values.values()) + 0.5, 0.5)
    xlabel = tr("loss of one token (nats)")
    fig, axes = stacked(1.3 * len(values) + 0.7, len(values), xlabel, sharex=True)
    for ax, (name, nats) in zip(axes, values.items(), strict=True):
        ax.hist(nats, bins, color=GREEN if ax is axes[0] else RED, edgecolor="white", lw=0.5)
        ax.axvline(uniform, color=INK, ls="--", lw=1.2)
        label = f"{name}\nPPL {np.exp(nats.mean()):,.1f}"
        ax.text(1, 0.95, label, transform=ax.transAxes, ha="right", va="top")
        ax.set_ylabel(tr("tokens"))
        ax.margins(y=0.25)
    axes[0].text(uniform, 1.03, "ln V", transform=axes[0].get_xaxis_transform(), ha="center")
    return fig


def divergence(wild: ArrayLike, clipped: ArrayLike) -> Figure:
    """Loss above gradient norm for two runs, each given as rows of (loss, norm), one a step."""
    fig, axes = stacked(4.4, 2, tr("updates so far"), sharex=True)
    for column, title in enumerate([tr("loss (nats)"), tr("gradient norm")]):
        ax = axes[column]
        for log, name, colour in [(wild, tr("not clipped"), RED), (clipped, tr("clipped"), GREEN)]:
            values = np.asarray(log)[:, column]
            ax.semilogy(values, "o-", color=colour, ms=5)
            note(ax, name, (len(values) - 1, values[-1]), (8, 0), va="center", color=colour)
        ax.set(ylabel=title, xlim=(-0.2, len(values) + 0.3), xticks=range(len(values)))
        ax.minorticks_off()
        ax.margins(y=0.12)
    return fig


def training_curves(losses: Mapping[str, ArrayLike], smooth: int = 10) -> Figure:
    """exp(training loss) of each named run, in blocks of `smooth` steps; the first is healthy."""
    fig, ax = figure(3.6)
    for index, (name, nats) in enumerate(losses.items()):
        nats = np.asarray(nats)
        blocks = nats[: len(nats) // smooth * smooth].reshape(-1, smooth)
        steps, curve = (np.arange(len(blocks)) + 0.5) * smooth, np.exp(blocks.mean(axis=1))
        colour = [GREEN, BLUE, RED, ORANGE][index % 4]
        ax.semilogy(steps, curve, color=colour)
        at = (steps[-1], curve[len(curve) // 2 :].max())
        note(ax, name, at, (0, 6), ha="right", color=colour)
    ax.set(xlabel=tr("step"), xlim=(0, None))
    ax.set(ylabel=tr("exp(training loss)"), yticks=[1, 2, 5, 10, 20])
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    return fig


def conventions(lines: list[int], window: int) -> Figure:
    """Which tokens each convention scores, and after how many, in lines of these lengths."""
    # Each id is its own position in the text, and -1 is the start token.
    ids = np.arange(sum(lines))
    started = np.append(-1, ids)
    source: Any = SimpleNamespace(ids=ids, literal=ids, ours=started, rolling=started, before=[])
    source.lines = [np.append(-1, line) for line in np.split(ids, np.cumsum(lines[:-1]))]
    source.encoder = SimpleNamespace(start=Start((-1,)))
    fig, ax = figure(3.3)
    for row, convention in enumerate(CONVENTIONS.values()):
        ax.barh(row, 0.9, 0.8, ids + 0.55, color=LIGHT)
        for each in convention.passes(source, window):
            for at in range(each.first, each.stop):
                x, context = each.ids[at] + 1, at - each.begin
                ax.barh(row, 0.9, 0.8, x - 0.45, color=BLUE if context >= window / 2 else RED)
                ax.text(x, row, context, ha="center", va="center_baseline", color="white", size=11)
    ax.set_yticks(range(len(CONVENTIONS)), list(CONVENTIONS))
    ax.set(
        xticks=np.cumsum(lines) + 0.5,
        xticklabels=np.cumsum(lines),
        xlim=(0.4, len(ids) + 0.6),
        ylim=(len(CONVENTIONS) - 0.5, -0.5),
    )
    ax.set_xlabel(tr("tokens so far, at the end of each line"))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return fig


def disagreement(ours: ArrayLike, theirs: ArrayLike, window: int) -> Figure:
    """The mean absolute difference of two (B, T) grids of losses, position by position."""
    gap = np.abs(np.asarray(theirs) - np.asarray(ours)).mean(axis=0)
    fig, ax = figure(2.9)
    for start in range(window, len(gap), 2 * window):
        ax.axvspan(start - 0.5, min(start + window, len(gap)) - 0.5, color=LIGHT, lw=0)
    ax.bar(range(len(gap)), gap, color=RED)
    ax.set(xlabel=tr("position in the row"), ylabel=tr("mean gap in loss (nats)"))
    ax.set(xticks=range(0, len(gap), window), xlim=(-0.5, len(gap) - 0.5))
    return fig


def symptom_chart(cases: Mapping[str, float], healthy: float, vocabulary_size: int) -> Figure:
    """Each named perplexity on a log scale, as a line from the healthy value."""
    names = sorted(cases, key=cases.__getitem__)
    values = np.array([cases[name] for name in names])
    fig, ax = figure(0.33 * len(names) + 1.1)
    ax.hlines(names, healthy, values, color=RED, lw=1.5)
    ax.plot(values, names, "o", color=RED)
    backing = {"fc": "white", "ec": "none", "pad": 0.5}
    for row, value in enumerate(values):
        label = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        offset, side = ((7, 0), "left") if value > healthy else ((-7, 0), "right")
        note(ax, label, (value, row), offset, ha=side, va="center", size=10.5, bbox=backing)
    for x, name, colour in [(healthy, tr("healthy"), GREEN), (vocabulary_size, "V", GREY)]:
        ax.axvline(x, color=colour, ls="--", lw=1.2, zorder=0)
        ax.text(x, 1.01, name, transform=ax.get_xaxis_transform(), ha="center", color=colour)
    ax.set(xscale="log", xlim=(min(values) / 3.5, max(values) * 5))
    ax.set_xlabel(tr("reported perplexity"))
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.invert_yaxis()
    return fig
