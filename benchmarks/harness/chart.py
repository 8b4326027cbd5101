"""The speed-ups as an SVG bar chart. Bars grow from 1x on a logarithmic axis, so that twice as
fast and half as fast are equally long."""

import math
from html import escape
from statistics import geometric_mean

from .report import Report

WIDTH, LEFT, RIGHT, TOP, BOTTOM, PITCH = 760, 170, 60, 84, 16, 19  # pixels
INK, FAINT_INK, GRID, FASTER, SLOWER = "#1f2328", "#59636e", "#e1e4e8", "#2a6fb8", "#c8551b"


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    attributes = f'x="{x:.1f}" y="{y}" text-anchor="{anchor}" style="{style}"'
    return f"<text {attributes}>{escape(words)}</text>"


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def document(width: int, height: int, shapes: list[str]) -> str:
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
               f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
               f'fill="{INK}">')
    return "\n".join([opening, box(0, 0, width, height, "white"), *shapes, "</svg>\n"])


def svg(report: Report) -> str:
    speedups = report.speedups("launch")
    lowest = math.floor(math.log2(min(1, *speedups.values())))
    highest = math.ceil(math.log2(max(2, *speedups.values())))
    height = TOP + PITCH * len(speedups) + BOTTOM

    def position(ratio: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(ratio) - lowest) / (highest - lowest)

    ours, *others = (driver.name for driver in report.drivers)
    rival = others[0] if len(others) == 1 else f"the faster of {' and '.join(others)}"
    mean = geometric_mean(speedups.values())
    shapes = [text(16, 26, f"Kernel speed of {ours} over {rival}",
                   style="font-size:16px;font-weight:bold"),
              text(16, 46, f"Geometric mean {mean:.2f}x. {report.machine()}. Logarithmic axis.",
                   style=f"fill:{FAINT_INK}")]
    for ratio in (2.0**power for power in range(lowest, highest + 1)):
        colour = FAINT_INK if ratio == 1 else GRID
        shapes += [box(position(ratio) - 0.5, TOP - 4, 1, PITCH * len(speedups) + 4, colour),
                   text(position(ratio), TOP - 10, f"{ratio:g}x", "middle", f"fill:{FAINT_INK}")]
    for i, (kernel, ratio) in enumerate(sorted(speedups.items(), key=lambda item: -item[1])):
        y = TOP + i * PITCH
        start, end = sorted((position(1), position(ratio)))
        shapes += [text(LEFT - 10, y + 11, kernel, "end"),
                   box(start, y, end - start, PITCH - 5, FASTER if ratio >= 1 else SLOWER),
                   text(end + 5, y + 11, f"{ratio:.2f}x")]
    return document(WIDTH, height, shapes)
