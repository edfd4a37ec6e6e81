"""One table, saved in the ways that people save it."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from ifkit.io import cells, read_table, write_table

CLEAN = pd.DataFrame(
    {
        "name": ["Müller, Jörg", "Søren", "O'Neil; jr", "Ana"],
        "code": ["007", "012", "130", "001"],
        "age": [61, 45, 70, 38],
        "dose": [1234.5, -0.125, np.nan, 2.0],
    }
)
TEXT = CLEAN.to_csv(index=False)
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",")
FORMS = {
    "clean": TEXT.encode(),
    "tabs": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "tabs and commas": CLEAN.to_csv(index=False, sep="\t", decimal=",").encode(),
    "european": EUROPEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": EUROPEAN.encode("cp1252"),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "title": f"Trial 7, by ward\nExported 2026\n\n{TEXT}".encode(),
    "padded title": f"sep=;\nTrial 7;;;\n;;;\n{EUROPEAN};;;\n".encode(),
    "empty rows": TEXT.replace("\n", "\n\n,,,\n").encode(),
    "dashes": TEXT.replace("\n", "\n-,-,-,-\n", 1).encode(),
    "note": f"{TEXT}\nDoses are in mg\n".encode(),
    "margins": "".join(f",{line},\n" for line in TEXT.splitlines()).encode(),
    "spaces": CLEAN.to_csv(index=False, sep="|").replace("|", " | ").encode(),
    "thousands": EUROPEAN.replace("1234", "1.234").replace("-", "−").encode(),
    "quoted thousands": TEXT.replace("1234.5", '"1,234.5"').encode(),
    "N/A": CLEAN.to_csv(index=False, na_rep="N/A").encode(),
}


def read(tmp_path, content, **options):
    (tmp_path / "mine.csv").write_bytes(content)
    return read_table(tmp_path / "mine.csv", **options)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(form, tmp_path):
    pd.testing.assert_frame_equal(read(tmp_path, FORMS[form]), CLEAN, check_exact=True)


@pytest.mark.parametrize(
    ("text", "names", "last"),
    [
        (",sex,side\nP1,F,left\nP2,M,right\n", ["column 1", "sex", "side"], "P2"),
        ("id,age,mass\nP1,NA,NA\nP2,3,4\nP3,,\n", ["id", "age", "mass"], "P3"),
        ("Maß, kg;Größe, cm\n70,5;170,5\n80,1;181,5\n", ["Maß, kg", "Größe, cm"], 80.1),
        ("temp °C,dose µg\n" + "37,2\n" * 200, ["temp °C", "dose µg"], 37),
    ],
)
def test_no_row_is_lost_and_no_name_garbled(text, names, last, tmp_path):
    found = read(tmp_path, text.encode("cp1252"))
    assert (list(found), len(found)) == (names, text.count("\n") - 1)
    assert found.iloc[-1, 0] == last


def test_a_workbook(tmp_path):
    path = tmp_path / "MINE.XLSX"
    with pd.ExcelWriter(tmp_path / "mine.xlsx") as book:
        pd.DataFrame().to_excel(book, sheet_name="empty")
        CLEAN.to_excel(book, sheet_name="data", index=False, startrow=3, startcol=1)
        book.sheets["data"]["A1"] = "Trial 7"
    (tmp_path / "mine.xlsx").rename(path)
    pd.testing.assert_frame_equal(read_table(path), CLEAN, check_exact=True)
    book = openpyxl.load_workbook(path)
    book["empty"].append(["x"])
    book["empty"].append([1.234])
    book.save(path)
    with pytest.raises(ValueError, match="choose one with sheet="):
        read_table(path)
    assert read_table(path, sheet="empty").x.tolist() == [1.234]
    assert read_table(path, sheet="empty", decimal=",").x.tolist() == [1.234]
    book["empty"]["XFD100000"] = 1
    book.save(path)
    with pytest.raises(ValueError, match="over the limit"):
        read_table(path)


def test_columns_are_found_in_any_case_and_others_are_not_judged(tmp_path):
    found = read(tmp_path, b"Body_Mass,ID\n70,1\n80,2b\n90,3", columns=["body mass"])
    assert found.to_dict("list") == {"body mass": [70, 80, 90]}
    assert read(tmp_path, b"x\n1.5\n2.25\n").x.tolist() == [1.5, 2.25]


@pytest.mark.parametrize(
    ("content", "message", "option", "last"),
    [
        (
            b"a\tb\n1\t1,234\n2\t2,500\n",
            "'1,234' in 'b', on line 2",
            {"decimal": ","},
            2.5,
        ),
        (b"a;b\n1;1.234\n2;2.500\n", "units or in thousands", {"decimal": ","}, 2500),
        (b"x\n1,5\n2,25\n", "give separator=", {"separator": ";"}, 2.25),
        (b"id,2025\nx,1\ny,2\n", "give its line as header=", {"header": 1}, 2),
    ],
)
def test_what_is_ambiguous_names_its_option(content, message, option, last, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)
    assert read(tmp_path, content, **option).iloc[-1, -1] == last


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no text"),
        (b"a,b\n", "no rows under its header"),
        (b"1,2\n3,4\n", "no row names all its columns"),
        (b"a,b\n1,2\n3,4 kg\n5,6\n", "line 3 has '4 kg' among the numbers of 'b'"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "line 3 has more cells"),
        (b"a,a\n1,2\n", "two columns are named 'a'"),
        (b"a,b\nx,2\ny,4\nTotal,6\n", "line 4 sums up"),
        (b"a,b\nx,2\ny,4\nMean,3\nSD,1\n", "line 4 sums up"),
        (b"a,b\n1,2\na,b\n3,4\n", "line 3 repeats the header"),
        (b'a,b\n1,"2\n3,4\n5,6\n', "unexpected end"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(content, message, tmp_path):
    with pytest.raises(ValueError, match=rf"mine\.csv.*{message}"):
        read(tmp_path, content)


def test_a_file_over_the_limit_is_not_opened(tmp_path):
    with (tmp_path / "vast.csv").open("wb") as file:
        file.truncate(cells.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="over the limit"):
        read_table(tmp_path / "vast.csv")


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    index = pd.Index(["=cmd|x.png", "plain.png"], name="image")
    write_table(
        pd.DataFrame({"@μ": [-1.5, 2], "k": ["+1", "a"]}, index), tmp_path / "t.csv"
    )
    lines = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["image,'@μ,k", "'=cmd|x.png,-1.5,'+1", "plain.png,2.0,a"]
