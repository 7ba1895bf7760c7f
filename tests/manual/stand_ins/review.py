from tests.manual.stand_ins.by_hand import fill_in


def fill_in_the_readings(reader):
    fill_in("review.xlsx", "reading", lambda row: row["response"])
