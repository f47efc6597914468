"""A model with all that is said of it, as text and as HTML."""

import json
from html import escape

from ._core import Model, account, report
from ._results import Result


def as_text(model: Model, findings: Result | None) -> str:
    """A model from a file has no findings."""
    return account(model, None if findings is None else json.dumps(findings))


def as_html(model: Model, findings: Result | None) -> str:
    """The program's report in a frame, which keeps its styles apart from the notebook's."""
    if page := findings and report(model, json.dumps(findings)):
        style = "width:100%;height:720px;border:0;resize:vertical"
        return f'<div><iframe sandbox style="{style}" srcdoc="{escape(page)}"></iframe></div>'
    return as_block(as_text(model, findings))


def as_block(text: str) -> str:
    # Jupyter would set whatever lies between two dollar signs as mathematics.
    return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(text)}</pre>'
