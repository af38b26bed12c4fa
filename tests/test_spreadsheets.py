import csv
import io

import pytest

from eventjax import spreadsheets


def written(*cells):
    spreadsheets.write_rows(stream := io.StringIO(newline=""), [cells])
    assert stream.getvalue().startswith("\ufeff")
    [row] = csv.reader(io.StringIO(stream.getvalue()[1:], newline=""))
    return row


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", " +x", "-x", "@x", "007", "1e5", "1-2", "3/4", "12:30", "3 pm", "50%", "$5"),
        *("(5)", "1,000", "3.10", "SEPT2", "March 3, 2020", "1234567890123456", "true", "#DIV/0!"),
    ],
)
def test_what_a_spreadsheet_would_rewrite_is_marked_as_text(text):
    assert written(text) == [f"'{text}"]


def test_words_and_real_numbers_are_left_alone():
    cells = ["May", "5 people", "p53", "भूकंप", 'a, "b"; c', "2019", "0", "", ".", -0.5, 7]
    assert written(*cells) == list(map(str, cells))


def test_no_formula_begins_inside_a_cell():
    assert written("a;=1", "\t=1", "a\r\n=1\0") == ["a;'=1", "' =1", r"a =1\x00"]


@pytest.mark.parametrize("letter", ["x", "🌊"])
def test_a_cell_fits_excel(letter):
    [cell] = written("=" + letter * 40_000)
    assert 32_766 <= len(cell.encode("utf-16-le")) // 2 <= 32_767 and cell.endswith(f"{letter}…")


def test_too_many_rows_are_written_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 2)
    for count in 2, 3:
        spreadsheets.write_rows(stream := io.StringIO(), [["a"]] * count)
        assert (stream.getvalue().count("a"), "Excel" in caplog.text) == (count, count == 3)
