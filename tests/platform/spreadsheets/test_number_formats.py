import pytest

from biaswatch.platform.spreadsheets.number_formats import as_shown

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (7, "General", "7"),
        (0, "General", "0"),
        (-7.0, "@", "-7"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (1200, "General", "1200"),
        (0.15, "0%", "15%"),
        (1, "0%", "100%"),
        (0, "0%", "0%"),
        (0.07, "0.0%", "7.0%"),
        (15, r"0\%", "15%"),
        (2120, "00000", "02120"),
        (21201234, r"00000\-0000", "02120-1234"),
        (6175550123, r"\(###\)\ ###\-####", "(617) 555-0123"),
        (1.5, "0.00", "1.50"),
        (-1.5, "0.00", "-1.50"),
        (0.5, "#.0#", ".5"),
        (1234567, "#,##0", "1,234,567"),
        (1200, '"$"#,##0.00', "$1,200.00"),
        (1200, "$#,##0_-", "$1,200"),
        (-1200, r'"$"#,##0_);[Red]\("$"#,##0\)', "($1,200)"),
        (1200, r"#,##0.00\ [$€-407]", "1,200.00 €"),
        (1200, "[$£-809]#,##0", "£1,200"),
        (1200, ACCOUNTING, "$1,200.00"),
        (5, '0" years; or so"', "5 years; or so"),
        (5, 'General" kg"', "5 kg"),
    ],
)
def test_a_number_as_its_format_shows_it(number, number_format, shown):
    assert as_shown(number, number_format) == shown


@pytest.mark.parametrize(
    ("number", "number_format"),
    [
        (4.6, "0"),
        (0.155, "0%"),
        (0.5, "# ?/?"),
        (1200, "0.00E+00"),
        (12000, '#,##0,"k"'),
        (5, ";;;"),
        (0, ACCOUNTING),
        (1, '"yes";;"no"'),
        (5550123, r"[<=9999999]###\-####;\(###\)\ ###\-####"),
        (12345678901234567, "General"),
    ],
)
def test_a_format_that_hides_the_number_or_is_unknown_gives_nothing(number, number_format):
    assert as_shown(number, number_format) is None
