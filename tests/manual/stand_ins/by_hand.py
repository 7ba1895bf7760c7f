import openpyxl


def fill_in(path, column, value_for):
    book = openpyxl.load_workbook(path)
    header, *rows = book["Answers"].iter_rows()
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        cells[column].value = value_for({name: cell.value for name, cell in cells.items()})
    book.save(path)


def fill_in_most_of_the_sheet(reader):
    fill_in("chat.xlsx", "response", lambda row: "4" if int(row["repetition"]) < 5 else None)
