"""Curves, box plots, graphs and clouds. Their text stays text, in the page's own font."""

import contextlib
import io
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from nextword_desktop.analysis.report.coverage import CurveRow
from nextword_desktop.analysis.report.words import NeighbourRow
from nextword_desktop.storage import paths
from nextword_desktop.storage.atomic import make_private_folder

# On import, Matplotlib writes a list of fonts, by default into folders of its own.
with contextlib.suppress(OSError):
    make_private_folder(paths.user_folder())
os.environ["MPLCONFIGDIR"] = str(paths.user_folder() / "plot-fonts")
# Left to choose, it would try to open a display.
os.environ["MPLBACKEND"] = "svg"

import matplotlib
from matplotlib import style, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from PIL import ImageFont
from wordcloud import WordCloud  # type: ignore[import-untyped]

# Each is readable on the light page and on the dark one.
COLOURS = ("#4c6ef5", "#12a594", "#e8890c", "#d6508f", "#8e6bd9", "#5b9e35")
CLOUD_WIDTH, CLOUD_HEIGHT = 640, 400
_GREY = "#8a93a6"
_LONGEST_LABEL = 22
_SMALL_TYPE = 19
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nextword",
    "text.parse_math": False,
    "font.size": 10.5,
    "figure.constrained_layout.use": True,
    "axes.axisbelow": True,
    "axes.labelpad": 8,
    "grid.color": _GREY,
    "grid.alpha": 0.22,
    "legend.frameon": False,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{axis}tick.{size}.size": 0 for axis in "xy" for size in ("major", "minor")},
    **{f"{axis}tick.major.pad": 6 for axis in "xy"},
}


class CloudWord(NamedTuple):
    text: str
    x: int
    baseline: int
    width: int
    size: int
    colour: str


@contextlib.contextmanager
def _axes(height: float) -> Iterator[Axes]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((5.4, height)).add_subplot()


def _svg(axes: Axes) -> Markup:
    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure
    FigureCanvasSVG(figure)
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])


def _label(text: str) -> str:
    text = "".join(character if character.isprintable() else "?" for character in text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[:10]}…{text[-11:]}"


def _short_number(number: float, _place: float) -> str:
    return f"{number / 1e6:g}M" if number >= 1e6 else f"{number:,.0f}"


def coverage_curves(rows: Sequence[CurveRow], names: Mapping[int, str]) -> Markup:
    with _axes(3.5) as axes:
        for length, points in groupby(rows, lambda row: row.length):
            _, ranks, shares = zip(*points, strict=True)
            marker = "o" if len(ranks) == 1 else ""
            colour = COLOURS[length - 1]
            axes.plot(ranks, shares, color=colour, lw=2.2, marker=marker, label=names[length])
        for share in (0.5, 0.9):
            axes.axhline(share, color=_GREY, lw=0.9, dashes=(4, 3), zorder=1)
        axes.set(xscale="log", ylim=(0, 1.02), yticks=[0, 0.25, 0.5, 0.75, 0.9, 1])
        axes.set_xlim(1, max(10, *(row.commonest for row in rows)) * 1.2)
        axes.set_xlabel("How many of the commonest are taken")
        axes.xaxis.set_major_formatter(_short_number)
        axes.xaxis.set_minor_locator(ticker.NullLocator())
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
        axes.grid()
        if rows[-1].length > 1:
            axes.legend(
                loc="lower center",
                bbox_to_anchor=(0.47, 1),
                ncols=5,
                handlelength=0.9,
                handletextpad=0.5,
                columnspacing=1,
            )
        return _svg(axes)


def box_plots(groups: Mapping[str, Any], quantity: str, *, signed: bool = False) -> Markup:
    """Whiskers reach from the 5th to the 95th percentile, and a dot marks the mean."""
    with _axes(0.9 + max(0.36 * len(groups), min(0.6 * len(groups), 2.2))) as axes:
        for place, values in enumerate(groups.values()):
            colour = COLOURS[place % len(COLOURS)]
            line = {"color": colour, "linewidth": 1.4}
            axes.boxplot(
                values,
                positions=[-place],
                orientation="horizontal",
                widths=0.5,
                whis=(5, 95),
                showfliers=False,
                showmeans=True,
                patch_artist=True,
                boxprops={"facecolor": (colour, 0.22), "edgecolor": colour, "linewidth": 1.4},
                medianprops={"color": colour, "linewidth": 3, "solid_capstyle": "butt"},
                meanprops={"marker": "o", "mfc": "white", "mec": colour, "mew": 1.6},
                whiskerprops=line,
                capprops=line,
            )
        axes.set_yticks(-np.arange(len(groups)), map(_label, groups))
        axes.set_xlabel(quantity)
        reach = max(map(abs, axes.get_xlim()))
        axes.set_xlim(-reach if signed else 0, reach)
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="x")
        return _svg(axes)


def neighbour_graph(word: str, rows: Sequence[NeighbourRow]) -> Markup:
    """The word in the middle, what comes before it on the left, and what follows on the right."""
    half = max(2, *Counter(row.side for row in rows).values()) / 2
    with _axes(0.4 + 0.72 * half) as axes:
        axes.set(xlim=(-1, 1), ylim=(-half, half + 0.7))
        axes.set_axis_off()
        along = np.linspace(0, 1, 24)
        eased = along**2 * (3 - 2 * along)
        greatest = max(row.share for row in rows)
        # The longer the words, the less room is left for the lines.
        spread = min(0.44, 0.79 - 0.026 * max(len(_label(row.neighbour)) for row in rows))
        for side, sign, colour in (("before", -1, COLOURS[1]), ("after", 1, COLOURS[2])):
            text: dict[str, Any] = {"ha": "right" if sign < 0 else "left", "va": "center"}
            axes.text(sign * (spread + 0.05), half + 0.4, side.upper(), size=8, **text)
            own = [row for row in rows if row.side == side]
            for place, row in enumerate(own):
                height = (len(own) - 1) / 2 - place
                width = 1 + 7 * row.share / greatest
                axes.plot(sign * spread * along, height * eased, color=colour, lw=width, alpha=0.45)
                axes.plot(sign * spread, height, "o", color=colour, markersize=4 + width)
                name, share = _label(row.neighbour), f"{row.share:.1%}"
                label = f"{share}\u2002{name}" if sign > 0 else f"{name}\u2002{share}"
                axes.text(
                    sign * (spread + 0.05), height, label, gid="neighbour", in_layout=False, **text
                )
        pill = {"boxstyle": "round,pad=0.5,rounding_size=0.9", "fc": "#3757d5", "ec": "none"}
        axes.text(0, 0, _label(word), size=12, ha="center", va="center", bbox=pill, gid="centre")
        return _svg(axes)


def cloud(rows: Sequence[Any], label: str, weight: str) -> list[CloudWord]:
    """Where each word goes. The page stretches it to its width, so that any font fits."""
    if not rows:
        return []
    # The thin spaces keep neighbours from reading as one word.
    texts = [f"\u2009{getattr(row, label)}\u2009" for row in rows]
    roots = np.sqrt([getattr(row, weight) for row in rows])
    largest = min(68, 900 // max(map(len, texts[:3])))
    if roots[0] > roots[-1]:
        sizes = np.interp(roots, (roots[-1], roots[0]), (min(_SMALL_TYPE, largest), largest))
    else:
        sizes = np.full(len(rows), min(largest, 1.5 * _SMALL_TYPE))
    font = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    down, across = np.ogrid[-1 : 1 : CLOUD_HEIGHT * 1j, -1 : 1 : CLOUD_WIDTH * 1j]
    # A few words would be lost in the whole oval.
    reach = min(1, 0.4 + len(rows) / 45)
    outside = abs(down / reach) ** 2.6 + abs(across / max(reach, 0.8)) ** 2.6 > 1
    maker = WordCloud(
        font_path=font,
        mask=outside.astype(np.uint8) * 255,
        margin=7,
        prefer_horizontal=1,
        relative_scaling=1,
        min_font_size=12,
        max_font_size=int(sizes[0]),
        random_state=1,
        color_func=lambda *_, **__: "",
    )
    # Whole sizes, since it rounds each from the one before, and small steps would get lost.
    maker.generate_from_frequencies(dict(zip(texts, sizes.round().tolist(), strict=True)))
    words = []
    for rank, ((text, _), size, (top, left), _, _) in enumerate(maker.layout_):
        face = ImageFont.truetype(font, size)
        _, ascent, width, _ = face.getbbox(text.strip(), anchor="ls")
        x, baseline = int(left + face.getlength(text[0])), int(top - ascent)
        colour = COLOURS[(0, 1, 4, 0, 2)[rank % 5]]
        words.append(CloudWord(text.strip(), x, baseline, int(width), size, colour))
    return words
