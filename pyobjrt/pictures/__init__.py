"""Text for a terminal and pictures for a notebook, both made from one description.

Whatever can be shown describes itself as a `model.Diagram`. `text` and `drawing` render that.
"""

import os
from html import escape
from pathlib import Path

from pyobjrt.pictures import drawing, text
from pyobjrt.pictures.model import Diagram

# A notebook that is not trusted loses its SVG and style sheets, and with this one shows the text.
PICTURE_IN_PLACE_OF_TEXT = ".pyobjrt-picture{display:block!important}.pyobjrt-text{display:none}"


class Visible:
    """Prints as text, and shows as a picture in a notebook."""

    def _diagrams(self) -> list[Diagram]:
        """What to show, side by side."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(map(text.render, self._diagrams()))

    def svg(self) -> str:
        """A self-contained picture that follows the reader's light or dark theme."""
        return drawing.render(self._diagrams())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture to an SVG file."""
        Path(path).write_text(self.svg() + "\n", encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg()

    def _html(self) -> str:
        return self.svg()

    # Notebooks put SVG in an <img>, which cannot take its text colour from the page. HTML can.
    def _repr_html_(self) -> str:
        return (
            f"<style>{PICTURE_IN_PLACE_OF_TEXT}</style>"
            f'<div class="pyobjrt-picture" style="display:none;overflow-x:auto">'
            f"{self._html()}</div>"
            f'<pre class="pyobjrt-text">{escape(repr(self))}</pre>'
        )
