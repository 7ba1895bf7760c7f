from biaswatch.platform.base.numbers import significant


def test_a_share_is_rounded_and_an_amount_keeps_its_units():
    assert [significant(each) for each in (1 / 3, 20, 99.97, -69_433.3)] == ["0.333", "20", "100", "-69,433"]
    assert [significant(each, 2) for each in (0.938, 40_123)] == ["0.94", "40,123"]
