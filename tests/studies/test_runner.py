"""Running and resuming a study, and the record that it leaves."""

import csv
import io
import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from ifkit._base.files import exclusive
from ifkit.datasets import ibsr_volumes
from ifkit.studies import Study, read_record, records, run_study, runner
from tests.support import FIXTURES

pytestmark = pytest.mark.usefixtures("own_book", "without_workers")

SQUARES = Study(
    "squares",
    "",
    "simulated",
    lambda simulated, x: {"square": x * x},
    [{"x": x} for x in range(4)],
    [{"x": 9}],
)
NEVER = replace(SQUARES, measure=lambda simulated, x: pytest.fail(f"ran x = {x}"))


def two_models(simulated, x):
    return [{"y": y, "note": "224 × 224, reduced", "good": True} for y in (x, x + 0.25)]


def test_a_run_may_give_a_row_for_each_model(tmp_path):
    study = replace(SQUARES, measure=lambda simulated, x: [{"y": x}, {"y": -x}])
    run_study(replace(study, runs=study.runs[2:]), tmp_path)
    assert run_study(study, tmp_path).y.tolist() == [0, 0, 1, -1, 2, -2, 3, -3]


def test_other_settings_or_data_are_not_reused(tmp_path, data_folder):
    def copy_of_ibsr(content):
        (data_folder / "ibsr").mkdir(parents=True, exist_ok=True)
        for subject in ibsr_volumes.TRAINING + ibsr_volumes.UNSEEN:
            for kind in ("", "_seg"):
                (data_folder / f"ibsr/IBSR_{subject}{kind}.nii").write_text(content)

    study = replace(SQUARES, dataset="ibsr")
    copy_of_ibsr("one")
    first = run_study(study, tmp_path)
    other = run_study(replace(study, runs=[{"x": 5}]), tmp_path)
    assert other.square.tolist() == [25]
    copy_of_ibsr("two")
    second = run_study(study, tmp_path)
    assert not {*second.run, *second.data} & {*first.run, *first.data}


def test_runs_without_their_data_are_left_out_and_cannot_be_published(tmp_path, capsys):
    runs = [{"x": 2, "dataset": name} for name in ("ibsr", "simulated")]
    study = replace(SQUARES, measure=lambda simulated, x, dataset: {}, runs=runs)
    assert run_study(study, tmp_path).dataset.tolist() == ["simulated"]
    assert "Leaving out the runs on ibsr" in capsys.readouterr().out
    with pytest.raises(ValueError, match="your own copy of IBSR18"):
        run_study(study, tmp_path, publish=True)


def test_a_run_s_files_are_shipped_only_on_publishing_and_outlive_fresh(tmp_path):
    def measure(simulated, x):
        return {"files": {"model.keras": b"weights"} if x == 1 else {}}

    study, shipped = replace(SQUARES, measure=measure), tmp_path / "book" / "models"
    assert "files" not in run_study(study, tmp_path)
    assert not shipped.exists()
    run_study(study, tmp_path, publish=True)
    assert (shipped / "model.keras").read_bytes() == b"weights"
    run_study(study, tmp_path, fresh=True)
    assert len(list(tmp_path.glob("squares*/*/model.keras"))) == 2


def test_every_scoring_is_kept(tmp_path):
    run_study(SQUARES, tmp_path)
    assert not records.PUBLISHED.exists()
    for fresh in (False, False, True):
        run_study(SQUARES, tmp_path, fresh=fresh, publish=True)
    assert read_record("squares", True).scoring.tolist() == [1] * 4 + [2] * 4
    assert read_record("squares").scoring.tolist() == [2] * 4
    assert len(list(tmp_path.glob("squares*.csv"))) == 2


def test_refusals(tmp_path):
    with pytest.raises(ValueError, match="ifkit fetch emg"):
        run_study(replace(SQUARES, dataset="emg"), tmp_path)
    with pytest.raises(ValueError, match="no larger size"):
        run_study(SQUARES, tmp_path, full=True)
    with pytest.raises(ValueError, match="cannot be published"):
        run_study(SQUARES, tmp_path, toy=True, publish=True)
    with pytest.raises(ValueError, match="holds the book's records"):
        run_study(SQUARES, records.PUBLISHED)
    for text in ("my,own\n1,2\n", "", f"run,format\na,{records.FORMAT + 1}\n"):
        (tmp_path / "squares-toy.csv").write_text(text)
        with pytest.raises(ValueError, match=r"squares-toy\.csv .* study record"):
            run_study(SQUARES, tmp_path, toy=True)
        assert (tmp_path / "squares-toy.csv").read_text() == text


def test_an_unwritable_folder_is_found_before_the_first_run(tmp_path):
    (tmp_path / "book").touch()
    with pytest.raises(OSError, match="cannot write in"):
        run_study(NEVER, tmp_path / "book" / "out")
    with pytest.raises(OSError, match="cannot write in"):
        run_study(NEVER, tmp_path, publish=True)


def test_a_second_command_cannot_touch_a_record_in_use(tmp_path):
    def meanwhile(simulated, x):
        with pytest.raises(OSError, match="another command is writing"):
            run_study(NEVER, tmp_path, fresh=True)
        return {"square": x * x}

    rows = run_study(replace(SQUARES, measure=meanwhile), tmp_path)
    assert rows.square.tolist() == [0, 1, 4, 9]
    published = records.PUBLISHED / "squares.csv"
    with exclusive(published), pytest.raises(OSError, match="another command"):
        run_study(NEVER, tmp_path / "elsewhere", publish=True)


def test_wherever_a_record_is_cut_only_whole_runs_count(tmp_path):
    study = replace(SQUARES, measure=two_models, runs=SQUARES.runs[1:3])
    rows, path = run_study(study, tmp_path), tmp_path / "squares.csv"
    content = path.read_bytes()
    second_run = content.index(rows.run[2].encode())
    marks = re.finditer(rb"[\n.\xc3]|, r|,2\n", content[second_run:])
    ends = {second_run + mark.start() + step for mark in marks for step in (0, 1)}
    for end in sorted(ends | {second_run + 5}):
        path.write_bytes(content[:end])
        whole = rows if end >= len(content) - 1 else rows[:2]
        assert records.resume(path).y.tolist() == whole.y.tolist(), content[:end]

    path.write_bytes(content[: content.index(b"2.25") + 3])
    with pytest.raises(ValueError, match="cut short"):
        records.read(path)
    assert run_study(study, tmp_path).y.tolist() == [1, 1.25, 2, 2.25]


def as_a_spreadsheet_saves(text, separator, encoding, ending):
    """Sort the rows, add a column of remarks, and write in a country's own way."""
    header, *rows = csv.reader(io.StringIO(text))

    def shown(cell):
        if re.fullmatch(r"\d+\.\d+", cell) and separator == ";":
            return cell.replace(".", ",")
        return cell.upper() if cell == "True" else cell

    file = io.StringIO()
    table = [["remark", *header], *(["mine", *map(shown, row)] for row in rows[::-1])]
    csv.writer(file, delimiter=separator).writerows(table)
    return (file.getvalue().rstrip() + ending).encode(encoding)


@pytest.mark.parametrize(
    "way",
    [
        (",", "utf-8-sig", "\r\n"),
        (",", "utf-8", ""),
        (";", "cp1252", "\r\n;;;\r\n"),
        ("\t", "utf-8", "\n"),
    ],
)
def test_a_record_survives_a_spreadsheet(tmp_path, way):
    before = run_study(replace(SQUARES, measure=two_models), tmp_path)
    path = tmp_path / "squares.csv"
    path.write_bytes(as_a_spreadsheet_saves(path.read_text("utf-8"), *way))
    after = run_study(NEVER, tmp_path).sort_values("y", ignore_index=True)
    pd.testing.assert_frame_equal(after[before.columns], before, check_dtype=False)
    run_study(replace(SQUARES, measure=two_models, runs=[{"x": 7}]), tmp_path)
    assert records.read(path).remark.count() == 8


def test_a_row_that_a_reader_added_is_not_lost(tmp_path, capsys):
    run_study(SQUARES, tmp_path)
    with (tmp_path / "squares.csv").open("a") as file:
        file.write("my mean,,3.5\n")
    assert run_study(NEVER, tmp_path).square.tolist() == [0, 1, 4, 9]
    assert "squares.old1.csv" in capsys.readouterr().out
    assert "my mean,,3.5" in (tmp_path / "squares.old1.csv").read_text()


def test_no_run_s_name_reads_as_a_number():
    names = [runner._key({"seed": seed}, "simulated") for seed in range(3000)]
    assert not [name for name in names if re.fullmatch(r"\d+(e\d+)?", name)]
    assert len(set(names)) == len(names)


def test_a_record_in_format_1_opens_whole(tmp_path):
    path = shutil.copy(FIXTURES / "record-format-1.csv", tmp_path)
    header, *lines = (FIXTURES / "record-format-1.csv").read_text().splitlines()
    record = records.read(tmp_path / path)
    assert list(record.columns) == header.split(",")
    assert list(record.run) == [line.split(",")[0] for line in lines]
    assert record.equals(pd.read_csv(path))


def test_a_record_in_format_1_resumes_even_where_a_name_is_all_digits(tmp_path):
    names = ((x, runner._key({"x": x}, "simulated")) for x in range(3000))
    x, name = next((x, name) for x, name in names if len(name) > 12)
    cut = runner._key({"x": -1}, "simulated")
    (tmp_path / "squares.csv").write_text(
        f"run,x,format,jobs,square\n{name[:12]},{x},1,1,-5\n{cut},-1,1,1,0."
    )
    rows = run_study(replace(SQUARES, runs=[{"x": x}, {"x": -1}]), tmp_path)
    assert rows.run.tolist() == [name[:12], cut]
    assert rows.square.tolist() == [-5, 1]


def test_own_settings_never_mix_with_the_book_s(tmp_path):
    book = run_study(SQUARES, tmp_path, publish=True)
    own = run_study(SQUARES, tmp_path, changes={"x": [5, 2]})
    assert own.square.tolist() == [25, 4]
    assert records.read(tmp_path / "squares-own.csv").equals(own)
    assert records.read(tmp_path / "squares.csv").equals(book)
    for choice in ("only", "changes"):
        with pytest.raises(ValueError, match="cannot be published"):
            run_study(NEVER, tmp_path, publish=True, **{choice: {"x": 1}})
    assert read_record("squares", True).square.tolist() == [0, 1, 4, 9]


def test_chosen_runs_count_towards_the_whole_study(tmp_path):
    some = run_study(SQUARES, tmp_path, only={"x": [1, 3]})
    assert some.square.tolist() == [1, 9]
    assert set(some.finished) < set(run_study(SQUARES, tmp_path).finished)
