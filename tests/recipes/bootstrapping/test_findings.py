from eventjax.document import Relation, Span
from eventjax.recipes.bootstrapping.findings import row_of, write_table
from eventjax.recipes.bootstrapping.pool import Candidate, Pool


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    pool = Pool([["=1+1", ",", '"', "@café", "\ud800"]], ["-7"])
    row = row_of(pool, Candidate(0, Relation(Span(3, 4), Span(0, 1))))
    write_table(tmp_path / "t.csv", ("head", "tail"), [row])
    assert (tmp_path / "t.csv").read_text("utf-8").splitlines() == [
        "\ufeffhead,tail,sentence,document,head_start,head_end,tail_start,tail_end",
        "'@café,'=1+1,\"'=1+1 , \"\" @café \\ud800\",'-7,3,4,0,1",
    ]
