"""Writing a measure's values for people, whether they are shares or salaries."""


def significant(value: float, digits: int = 3) -> str:
    """Rounded to so many significant digits, but never in exponent form or to fewer than its whole units."""
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"
