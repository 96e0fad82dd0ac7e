"""All of the whole product's timings in one run, and the README's chart."""

import argparse
from pathlib import Path

from tests.benchmarks import reading

_LEFT, _WIDTH, _ROW = 190, 380, 34


def chart(rates):
    """A bar for each reader, on its own background so that it reads in light and dark themes."""
    scale, height, bars = _WIDTH / max(rates.values()), 58 + len(rates) * _ROW, []
    for number, (name, rate) in enumerate(rates.items()):
        top, colour = 48 + number * _ROW, "#9aa4af" if number else "#1f6feb"
        bars += [
            f'<text x="{_LEFT - 10}" y="{top + 17}" text-anchor="end">{name}</text>',
            f'<rect x="{_LEFT}" y="{top}" width="{rate * scale:.0f}" height="24" fill="{colour}"/>',
            f'<text x="{_LEFT + rate * scale + 8:.0f}" y="{top + 17}">{rate:.0f}</text>',
        ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="630" height="{height}" '
            'font-family="sans-serif" font-size="14" fill="#1f2328">',
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            '<text x="16" y="28" font-weight="bold">Real pages a second, in one process</text>',
            *bars,
            "</svg>\n",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/ and walls/")
    parser.add_argument("--chart", type=Path, help="where to draw it, such as docs/speed.svg")
    args = parser.parse_args()
    rates = reading.run(args.data, every=2)
    if args.chart:
        args.chart.write_text(chart(rates))
    # Only now: each reader's process imports this module, and must not carry LangChain and MCP.
    from tests.benchmarks import cold, concurrency, interfaces

    concurrency.run(args.data)
    interfaces.run(args.data)
    cold.run(args.data)


if __name__ == "__main__":
    main()
