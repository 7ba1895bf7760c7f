from biaswatch.platform.base.remembering import remembered_by


def test_a_result_is_computed_again_only_after_the_cache_has_filled():
    computed = []

    @remembered_by(len, most=2)
    def note(words):
        computed.append(len(words))

    for length in (1, 1, 2, 1, 3, 1):
        note(["word"] * length)
    assert computed == [1, 2, 3, 1]


def test_the_id_of_an_argument_is_not_taken_by_a_later_one():
    total = remembered_by(id, most=100)(sum)
    assert [total([number]) for number in range(50)] == list(range(50))
