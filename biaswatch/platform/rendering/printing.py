"""An SVG as a PNG or a PDF, and the characters that those would lose."""

import re
from functools import cache
from xml.etree import ElementTree

_SVG_DOTS_AN_INCH, _PDF_POINTS_AN_INCH = 96, 72
# Journals ask for this many.
_PNG_DOTS_AN_INCH = 300
_SIDE = re.compile(r' (width|height)="([\d.]+)"')
_UNASSIGNED_CHARACTER = "\u0378"


def as_png(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, scale=_PNG_DOTS_AN_INCH / _SVG_DOTS_AN_INCH)


def as_pdf(svg: str) -> bytes:
    """Its text stays text, with the fonts embedded."""
    import vl_convert

    # The converter makes a point of each pixel, which would print a third larger than the SVG.
    scale = _PDF_POINTS_AN_INCH / _SVG_DOTS_AN_INCH
    return vl_convert.svg_to_pdf(
        _SIDE.sub(lambda side: f' {side[1]}="{float(side[2]) * scale}"', svg, count=2)
    )


def characters_without_a_font(svg: str) -> set[str]:
    """Those that are drawn as an empty box, as one is that no font can have."""
    characters = {each for each in "".join(ElementTree.fromstring(svg).itertext()) if not each.isascii()}
    return {each for each in characters if _drawn(each) == _drawn(_UNASSIGNED_CHARACTER)}


@cache
def _drawn(character: str) -> bytes:
    return as_png(
        '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">'
        f'<text x="2" y="12" font-family="Liberation Sans" font-size="11">{character}</text></svg>'
    )
