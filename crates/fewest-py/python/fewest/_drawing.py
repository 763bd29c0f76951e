"""Pictures of a puzzle or an answer, as text and in a notebook."""

from abc import ABC, abstractmethod

# A larger picture would make a notebook slow to save and to open.
_MOST_NOTEBOOK_BYTES = 8 << 20
# A frame keeps the player's style and keys apart from the notebook's.
_FRAME = 'title="Player" sandbox="allow-scripts" style="width: 100%; height: 620px; border: 0; border-radius: 12px"'


class Drawable(ABC):
    """What can be drawn, as by `fewest show`."""

    @abstractmethod
    def _draw(self, *, as_html: bool) -> str: ...

    def _has_motion(self) -> bool:
        return False

    def to_svg(self) -> str:
        """An image, animated if there is a plan. Raises `ValueError` if the plan is too long for one."""
        return self._draw(as_html=False)

    def to_html(self) -> str:
        """One page that works offline, with a player if there is a plan. Raises `ValueError` if it is too large."""
        return self._draw(as_html=True)

    def _for_notebook(self, *, as_html: bool) -> str | None:
        try:
            picture = self._draw(as_html=as_html)
        except (ValueError, MemoryError):
            return None
        return picture if len(picture) <= _MOST_NOTEBOOK_BYTES else None

    def _repr_svg_(self) -> str | None:
        return self._for_notebook(as_html=False)

    def _repr_html_(self) -> str | None:
        """An image, which a script replaces by the player. So a viewer that runs no script still shows the image."""
        import base64
        import html
        import json

        svg, image = self._repr_svg_(), ""
        if svg is not None:
            source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
            image = f'<img alt="{html.escape(repr(self))}" src="{source}" style="max-width: 100%">'
        page = self._for_notebook(as_html=True) if self._has_motion() or svg is None else None
        if page is None:
            return image or None
        frame = json.dumps(f'<iframe {_FRAME} srcdoc="{html.escape(page)}"></iframe>').replace("</", "<\\/")
        script = f"(box => box && (box.innerHTML = {frame}))(document.currentScript?.previousElementSibling)"
        return f"<div>{image or html.escape(repr(self))}</div><script>{script}</script>"
