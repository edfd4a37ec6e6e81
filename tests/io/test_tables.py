"""One table, saved in the ways that people save it."""

import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from ifkit.io import cells, name_row, read_table, write_table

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
    "no last line break": TEXT.rstrip().encode(),
    "quoted": CLEAN.to_csv(index=False, quoting=1).encode(),
    "accents apart": TEXT.replace("ü", "u\u0308").encode(),
    "details above": f"Exported,2026\nBy,Ana\n{TEXT}".encode(),
    "N/A": CLEAN.to_csv(index=False, na_rep="N/A").encode(),
}


def read(tmp_path, content, **options):
    data = content.encode() if isinstance(content, str) else content
    (tmp_path / "mine.csv").write_bytes(data)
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
    pd.testing.assert_frame_equal(read_table(path, sheet=1), CLEAN)
    assert read_table(path, sheet="empty").x.tolist() == [1.234]
    assert read_table(path, sheet="empty", decimal=",").x.tolist() == [1.234]
    book["empty"]["XFD100000"] = 1
    book.save(path)
    with pytest.raises(ValueError, match="limit"):
        read_table(path)


def test_columns_are_found_in_any_case_and_others_are_not_judged(tmp_path):
    found = read(tmp_path, b"Body_Mass,ID\n70,1\n80,2b\n90,3", columns=["body mass"])
    assert found.to_dict("list") == {"body mass": [70, 80, 90]}
    assert read(tmp_path, b"x\n1.5\n2.25\n").x.tolist() == [1.5, 2.25]


@pytest.mark.parametrize(
    ("content", "message", "option", "last"),
    [
        (
            "a\tb\n1\t1,234\n2\t2,500\n",
            "line 2 has '1,234' in 'b'",
            {"decimal": ","},
            2.5,
        ),
        ("a;b\n1;1.234\n2;2.500\n", "units or in thousands", {"decimal": ","}, 2500),
        ("a;b\n1,2;1.250\n3;2.375\n", "line 2 has '1.250'", {"decimal": ","}, 2375),
        ("a\tb\n1,5\t1.250\n3\t2.375\n", "line 2 has '1.250'", {"decimal": ","}, 2375),
        ("a;b\n1.5;1,250\n3;2,375\n", "line 2 has '1,250'", {"decimal": "."}, 2375),
        ('a,b\n"1,2",1.250\n3,2.375\n', "line 2", {"decimal": ".", "text": "a"}, 2.375),
        ('b,a\n1.5,3\n2,"1,2"\n', "line 3 has '1,2'", {"text": ["A"]}, "1,2"),
        ("x\n1,5\n2,25\n", "line 2", {"separator": ";"}, 2.25),
        ("age dose\n61 250\n47 500\n", "'47 500'", {"separator": " "}, 500),
        ("body mass\n61 250\n47 500\n", "'47 500'", {"separator": ";"}, 47500),
        ("id,2025\nx,1\ny,2\n", "line 1 may not hold", {"header": 1}, 2),
        ("a b\nAnn 1.5\nBo 2.5\n", "'Bo 2.5'", {"separator": " "}, 2.5),
        ("Test, second\n\na,b\nx,y\nu,v\n", "line 1", {"header": 3}, "v"),
        ("a b\n 1.5   2\n10.5  30\n", "'10.5  30'", {"separator": " "}, 30),
        ("b,a\nAnn Lee,1\nCy Diaz,\n", "line 3 may be", {"last": 2}, 1),
        ("a,b\n" + "1,2\n" * 99 + "3," + "9" * 17, "line 101", {"text": "b"}, "9" * 17),
        ("a,b\n1,2\n\n3\n", "line 4 may be", {"last": 2}, 2),
        ("1,2\n3,4\n", "line 1 may not hold", {"header": False}, 4),
        ("Test, second\nx1,x2\n1,2\n3,4\n", "line 2 has 'x1'", {"header": 2}, 4),
        ("Test, second\na,b,c\nx,y,z\nu,v,w\n", "line 2 has more", {"header": 2}, "w"),
        ("a,b\n1,2\n3,4 kg\n5,6\n", "line 3 has '4 kg' in 'b'", {"text": "b"}, "6"),
        ("a,b\n1,2\n3,none\n5,6\n", "line 3 has 'none'", {"text": "b"}, "6"),
        ("a,b\n1,2.5\n3,4A\n5,6\n", "line 3 has '4A'", {"text": "b"}, "6"),
        ("a,b\nx,2\ny,4\nTotal,6\n", "line 4 may be a total", {"last": 3}, 4),
        ("a,b\nx,2\ny,4\nTotal,6\n", "line 4 may be a total", {"last": 4}, 6),
        ("a,b\nx,2\ny,4\nMean,3\nSD,1\n", "line 4 may be a total", {"last": 3}, 4),
        ("n,a,b\n1,x,2\n2,y,4\n,Total,6\n", "line 4 may be a total", {"last": 3}, 4),
        ("a,b\nx,2\ny,4\nIn mg\n", "line 4 may be a total or a note", {"last": 3}, 4),
        ("a,b\nx,2\ny,4\nEND\n", "line 4 may be a total or a note", {"last": 3}, 4),
        ("a,b\nx,2\n,\nIn mg,\n", "line 4 may be a total or a note", {"last": 2}, 2),
    ],
)
def test_what_is_ambiguous_names_its_option(content, message, option, last, tmp_path):
    with pytest.raises(ValueError, match=f"{message}.*{next(iter(option))}="):
        read(tmp_path, content)
    assert read(tmp_path, content, **option).iloc[-1, -1] == last


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk"])
def test_other_scripts_ask_for_their_encoding(encoding, tmp_path):
    names = ["имя", "рост"] if encoding == "cp1251" else ["姓名", "身高"]
    content = (";".join(names) + "\na;1,5\n").encode(encoding)
    with pytest.raises(ValueError, match="encoding="):
        read(tmp_path, content)
    assert list(read(tmp_path, content, encoding=encoding)) == names


MANY = "a,b\n" + "1,2\n" * 100  # more rows than are looked at before parsing


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no text"),
        ("a,b\n1,2\x003\n", "not text"),
        ("a\tb\n1\t10\t5\n2\t20\t6\n", "line 2 has more cells.*row names"),
        ("a,b\n", "no rows under its header"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has more cells"),
        ("a,b\n1,2,5\n2,3,5\n", "line 2 has more cells"),
        ("a\tb\nx\t2\t5\ny\t3\t5\n", "line 2 has more cells.*row names"),
        (f"Title\n\n{MANY}3,4,5\n", "line 104 has more cells"),
        (f"{MANY}\n3,?!\n", "line 103 has '\\?!'"),
        ('a,b\n"x\ny",2\n\nz,4\nw,oops\n', "line 6 has 'oops'"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("a,b\n1,2\na,b\n3,4\n", "line 3 repeats the header"),
        ('a,b\n1,"2\n3,4\n5,6\n', "line 2 has a stray quotation mark"),
        ('a,b\n1,"x\n3,y\n5,"z\n7,w\n', "line 2 has a stray quotation mark"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(content, message, tmp_path):
    with pytest.raises(ValueError, match=rf"mine\.csv.*{message}"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\nAnn,1\nCy,\n", {"a": ["Ann", "Cy"], "b": [1, None]}),
        ("a,b\n1,2\nNA,NA\n,\n3,4\n", {"a": [1, None, 3], "b": [2, None, 4]}),
        ("a,b\n1,x\n2\n3,y\n", {"a": [1, 2, 3], "b": ["x", None, "y"]}),
        ("a,b\nOH,1\nSD,4\n", {"a": ["OH", "SD"], "b": [1, 4]}),
        ("a,b\ntotal,1\ntotal,4\n", {"a": ["total", "total"], "b": [1, 4]}),
        ("a,b\nNA,None\nZA,Mild\n", {"a": ["NA", "ZA"], "b": ["None", "Mild"]}),
        ("a,b\nTRUE,false\nFALSE,NA\n", {"a": [True, False], "b": [False, None]}),
        ("a\n14\n15A\n16\n", {"a": ["14", "15A", "16"]}),
        ("a\n12345678901234567\n1\n", {"a": ["12345678901234567", "1"]}),
        ("a,cost €\n−3.5,1\n1.5,3\n", {"a": [-3.5, 1.5], "cost €": [1, 3]}),
        ("inf,b\n-inf,1e3\n1.5,.5\n", {"inf": [-np.inf, 1.5], "b": [1000, 0.5]}),
        ("full name\nAnn Lee\n", {"full name": ["Ann Lee"]}),
        ("a,b\n1,x;y;z\n2,u;v;w\n", {"a": [1, 2], "b": ["x;y;z", "u;v;w"]}),
        ('a\tb\n5" pipe\t1\nhose\t2\n', {"a": ['5" pipe', "hose"], "b": [1, 2]}),
        ('a,b\n1,"x\n\ny"\n', {"a": [1], "b": ["x\n\ny"]}),
    ],
)
def test_no_cell_is_dropped_or_retyped(content, expected, tmp_path):
    found = read(tmp_path, content).astype(object)
    assert found.where(found.notna(), None).to_dict("list") == expected


def test_truth_values_have_their_own_type(tmp_path):
    found = read(tmp_path, "a,b\nTRUE,false\nFALSE,\n")
    assert found.dtypes.tolist() == [bool, "boolean"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("007", "007"),
        (" 007", "007"),
        ("9" * 25, "9" * 25),
        ("15A", "15A"),
        ("−4", -4),
        ("inf", np.inf),
    ],
)
def test_a_late_cell_counts_as_an_early_one_does(cell, value, tmp_path):
    found = read(tmp_path, f"{MANY}3,{cell}\n")
    assert (found.a.dtype, found.b.iloc[-1]) == (int, value)


def test_a_late_code_keeps_its_column_s_spelling_in_a_file_read_in_pieces(tmp_path):
    found = read(tmp_path, "a,b\n" + f"{np.pi},1\n" * 300_000 + "2.5,15A\n3.5,\n")
    assert found.b.iloc[[0, -2]].tolist() == ["1", "15A"]
    assert found.a.dtype == float


def test_a_file_with_no_header_keeps_every_row(tmp_path):
    found = read(tmp_path, "63,1,\n67,0,?\n41,1,130\n", header=False)
    expected = {
        "column 1": [63, 67, 41],
        "column 2": [1, 0, 1],
        "column 3": [np.nan, np.nan, 130],
    }
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected))
    assert read(tmp_path, '1\t5"\t6"\n2\t7"\t8"\n', header=False).shape == (2, 3)
    assert len(read(tmp_path, "-,-\n1,2\n", header=False)) == 2
    with pytest.raises(ValueError, match="counted from 1"):
        read(tmp_path, MANY, header=0)


def test_a_column_can_be_picked_twice(tmp_path):
    found = read(tmp_path, "a,b\n1,2\n", columns=["a", "a", "b", "b"])
    assert (list(found), found.to_numpy().tolist()) == (list("aabb"), [[1, 1, 2, 2]])


@pytest.mark.parametrize("seed", range(24))
def test_what_pandas_wrote_comes_back_exactly(seed, tmp_path):
    rng = np.random.default_rng(seed)
    size = rng.integers(3, 120)
    words = ["a, b", "c;d", 'say "e"', "two\nlines", "Zoë", "x|y", "plain"]
    table = pd.DataFrame(
        {
            "count": rng.integers(-5000, 5000, size),
            "tiny or vast": rng.normal(size=size) * 10.0 ** rng.integers(-20, 12, size),
            "gaps": np.where(rng.random(size) < 0.3, np.nan, rng.random(size)),
            "words": rng.choice(words, size),
            "flag": rng.random(size) < 0.5,
        }
    ).sample(frac=1, axis=1, random_state=seed)
    sep, decimal = [",.", ";,", ";.", "\t.", "\t,", "|."][seed % 6]
    text = table.to_csv(index=False, sep=sep, decimal=decimal)
    found = read(tmp_path, "Trial 7, by ward\n\n" * (seed % 4 > 1) + text)
    pd.testing.assert_frame_equal(found, table, check_exact=True)


def workbook(path, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save(path)
    return path


def test_merged_cells_hold_their_value_in_each_row(tmp_path):
    rows = [
        ["Trial 7"],
        ["ward", "low", "high"],
        ["A", 61, 62],
        [None, None, 63],
        ["B", 47],
    ]
    path = workbook(tmp_path / "t.xlsx", rows, "A1:C1", "A3:A4", "B3:B4", "B5:C5")
    expected = {"ward": ["A", "A", "B"], "low": [61, 61, 47], "high": [62, 63, 47]}
    assert read_table(path).to_dict("list") == expected


def test_a_workbook_names_its_rows_and_its_errors(tmp_path):
    rows = [["a", "b"], ["two\nlines", 1], ["x", 2], ["y", "#DIV/0!"]]
    path = workbook(tmp_path / "t.xlsx", rows)
    with pytest.raises(ValueError, match="line 4 has '#DIV/0!'"):
        read_table(path)
    assert read_table(path, last=3).a.tolist() == ["two\nlines", "x"]


@pytest.mark.parametrize(
    ("result", "calculated"),
    [(b"<v />", False), (b"<v>0</v>", False), (b"", True), (b"<v>2</v>", True)],
)
def test_a_formula_counts_only_once_calculated(result, calculated, tmp_path):
    made = workbook(io.BytesIO(), [["low", "high"], [1, "=A2*2"]])
    with zipfile.ZipFile(made) as old, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"</f><v />", b"</f>" + result)
            new.writestr(
                name, part.replace(b'fullCalcOnLoad="1"', b"") if calculated else part
            )
    if calculated and result:
        assert read_table(tmp_path / "t.xlsx").high.tolist() == [2]
    else:
        with pytest.raises(ValueError, match="formulas have no results"):
            read_table(tmp_path / "t.xlsx")


def test_a_file_is_known_by_its_content(tmp_path):
    (tmp_path / "t.xls").write_text("a\tb\n1\t2\n")
    assert read_table(tmp_path / "t.xls").to_dict("list") == {"a": [1], "b": [2]}
    path = workbook(tmp_path / "t.csv", [["a"], [1]])
    assert read_table(path).a.tolist() == [1]


def test_a_row_is_named_by_its_line_and_never_by_a_wrong_one(tmp_path):
    table = read(tmp_path, 'Title\n\na,b,c\n1,,"x\ny"\n\n2,5,z\n3,6,w\n')
    assert table.index.equals(pd.RangeIndex(3))
    kept = table.dropna()[::-1]
    assert name_row(table, 0) == "line 4 of mine.csv"
    assert name_row(kept[["b", "a", "a"]], 0) == "line 8 of mine.csv"
    assert name_row(kept.b, 1) == "line 7 of mine.csv"
    assert name_row(kept.reset_index(drop=True), 0) == "row 0"
    assert name_row(kept.set_index("c"), 0) == "row 'w'"
    assert name_row(kept.to_numpy(), 1) == "row 1"
    table.loc[0, "a"] = 9
    assert name_row(table, 0) == "row 0"


def test_a_pickled_table_holds_no_dropped_column_and_needs_no_ifkit(tmp_path):
    table = read(tmp_path, "patient,age\nAnn Lee,61\n").drop(columns="patient")
    stored = pickle.dumps(table)
    assert b"Ann Lee" not in stored
    assert b"ifkit" not in stored


def test_too_many_cells_are_refused_before_parsing(tmp_path):
    with pytest.raises(ValueError, match="30 million cells"):
        read(tmp_path, "a," * 10_000 + "\n" + "1\n" * 3001)
    with pytest.raises(ValueError, match="100,000 columns"):
        read(tmp_path, "1," * 100_001, header=False)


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
