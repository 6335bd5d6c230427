#!/usr/bin/env python3
"""Draws the ratios of `run --json` (on stdin) as a bar chart in SVG (on stdout)."""

import json
import sys
from html import escape

LEFT, TOP, ROW, UNIT, WIDTH = 110, 40, 18, 260, 680


def chart(ratios: dict[str, float]) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 10}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="16" font-size="14">CPU time of checked PEARL, relative to unchecked C++</text>',
        f'<text x="{LEFT + UNIT}" y="34" text-anchor="middle" fill="#555">the twin</text>',
        f'<path d="M{LEFT + UNIT} {TOP - 2}V{bottom}" stroke="#555" stroke-dasharray="3"/>',
    ]
    for place, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: item[1])):
        y = TOP + ROW * place
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y + 2}" width="{ratio * UNIT:.0f}" height="{ROW - 4}" fill="#3b7ea1"/>',
            f'<text x="{LEFT + ratio * UNIT + 6:.0f}" y="{y + 13}">{ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    rows = json.load(sys.stdin)["run"]
    print(chart({name: row["smallpearl"]["vs_twin"] for name, row in rows.items() if not name.startswith("mean:")}))
