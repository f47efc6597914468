"""A model's rules beside their records, as text and as HTML."""

from html import escape
from math import floor

from ._core import Model
from ._results import Result


def table(model: Model, findings: Result | None) -> list[list[str]]:
    """A row for each line of the model. A model from a file has no records."""
    if findings is None or findings["form"] == "scorecard":
        return [[text] for text, _ in model.lines()]
    claims = [*findings["rules"], findings["otherwise"]]
    rows = [["", "rows", "errors", "reliability"]]
    for text, number in model.lines():
        claim = None if number is None else claims[number]
        rows.append([text, "", "", ""])
        if claim:
            rows[-1][1:] = [
                f"{claim['rows']:,}",
                f"{claim['errors']:,}",
                # Down, so that the bound holds as printed.
                f"{floor(1000 * claim['reliability']) / 10}%",
            ]
    return rows


def as_text(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        figures = (cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True))
        return "  ".join([row[0].ljust(widths[0]), *figures]).rstrip()

    return "\n".join(map(line, rows))


def as_html(rows: list[list[str]]) -> str:
    def line(row: list[str]) -> str:
        tag = "td" if row[0] else "th"
        style = "text-align:left;white-space:pre-wrap;font-family:monospace"
        figures = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row[1:])
        return f'<tr><td style="{style}">{escape(row[0])}</td>{figures}</tr>'

    # Jupyter would set whatever lies between two dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(map(line, rows))}</table>'
