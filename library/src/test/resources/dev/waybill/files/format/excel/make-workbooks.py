"""Writes the .xls samples. Needs xlwt, and LibreOffice to work out the formulas."""

import datetime
import os
import subprocess
import tempfile

import xlwt

os.chdir(os.path.dirname(os.path.abspath(__file__)))
book = xlwt.Workbook()

kinds = book.add_sheet("Kinds")
kinds.write(0, 0, "A title")
formats = [None, None, "00000", None, "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", None, None]
rows = [
    ["n", "price", "zip", "name", "day", "at", "ok", "third"],
    [1, 19.99, 731, "Zoë 日本", datetime.date(2024, 3, 5), datetime.datetime(2024, 3, 5, 14, 30), True, 1 / 3],
    [12345678901234, -0.1 - 0.2, 12345, "007", datetime.date(1999, 12, 31),
     datetime.datetime(1999, 12, 31, 23, 59, 59), False, "NA"],
]
for row, values in enumerate(rows, 2):
    for column, value in enumerate(values):
        kinds.write(row, column, value, xlwt.easyxf(num_format_str=formats[column] or "General"))

formulas = book.add_sheet("Formulas")
for column, (name, formula) in enumerate([("sum", "1+2"), ("error", "1/0")]):
    formulas.write(0, column, name)
    formulas.write(1, column, xlwt.Formula(formula))

hidden = book.add_sheet("Hidden")
hidden.write(0, 0, "secret")
hidden.visibility = 1
book.save("kinds.xls")

with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["soffice", "--headless", "--convert-to", "xls", "--outdir", folder, "kinds.xls"], check=True)
    with open(folder + "/kinds.xls", "rb") as made, open("kinds-calculated.xls", "wb") as copy:
        copy.write(made.read())
