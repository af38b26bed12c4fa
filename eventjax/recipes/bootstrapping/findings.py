"""What bootstrapping leaves in a workdir: its tables of pairs, and its figures by round."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from eventjax.recipes.bootstrapping.miner import CandidateMiner
from eventjax.recipes.bootstrapping.pool import Candidate, Pool
from eventjax.recipes.bootstrapping.rounds import Round
from eventjax.spreadsheets import write_csv
from eventjax.workdir import write_json

Row = dict[str, Any]

SHOWN = 50  # new pairs in the report
# A range is two columns, because a spreadsheet would make a date of "3-4".
PLACE = ("sentence", "document", "head_start", "head_end", "tail_start", "tail_end")


def write_findings(
    workdir: Path,
    miner: CandidateMiner,
    rounds: list[Round],
    kept: int,
    new_pairs: list[list[Candidate]],
) -> list[dict[str, Any]]:
    """Writes the files, and returns the report's sections."""
    from eventjax.reports.bootstrap import plot_rounds  # Matplotlib is slow to import

    pool = miner.pool
    candidates = sorted(miner.matches + miner.cued, key=lambda candidate: candidate.sentence)
    rows = [row_of(pool, c, seed_match=int(bool(c.relation.label))) for c in candidates]
    write_table(workdir / "candidates.csv", ("head", "tail", "seed_match"), rows)

    rows = [row_of(pool, c, round=round.number) for round in rounds for c in round.added]
    write_table(workdir / "added.csv", ("round", "head", "tail", "label", "score", "weight"), rows)

    ranked = [
        row_of(pool, mentions[0], rank=rank, mentions=len(mentions))
        for rank, mentions in enumerate(new_pairs, 1)
    ]
    columns = ("rank", "head", "tail", "label", "score", "mentions")
    write_table(workdir / "new_pairs.csv", columns, ranked)

    summaries = [round.summary() for round in rounds]
    write_json(workdir / "rounds.json", {"kept": kept, "rounds": summaries})
    png = plot_rounds({"": workdir})
    (workdir / "rounds.png").write_bytes(png)
    return [
        {
            "title": "Bootstrapping",
            "text": f"Dev picked round {kept}. The pool has {len(pool.sentences):,} sentences, "
            f"with {len(miner.matches):,} matches of {len(miner.seeds):,} seeds. "
            "added.csv lists what each round added.",
            "png": png,
            "table": list(map(_round_row, summaries)),
        },
        {
            "title": "New pairs",
            "text": f"The best of the {len(ranked):,} in new_pairs.csv. They are model-labelled: "
            "read each sentence before you rely on its pair.",
            "png": None,
            "table": [{key: row[key] for key in (*columns, "sentence")} for row in ranked[:SHOWN]]
            or None,
        },
    ]


def row_of(pool: Pool, candidate: Candidate, **more: Any) -> Row:
    tokens, relation = pool.sentences[candidate.sentence], candidate.relation
    head, tail = relation.head, relation.tail
    sentence, source = " ".join(tokens), pool.sources[candidate.sentence]
    place = sentence, source, head.start, head.end, tail.start, tail.end
    return {
        "head": " ".join(tokens[head.start : head.end]),
        "tail": " ".join(tokens[tail.start : tail.end]),
        "label": relation.label,
        "score": relation.score,
        "weight": relation.weight,
        **dict(zip(PLACE, place, strict=True)),
        **more,
    }


def write_table(path: Path, columns: Sequence[str], rows: list[Row]) -> None:
    """The columns, then each pair's place."""
    names = [*columns, *PLACE]
    write_csv(path, [names, *([row[name] for name in names] for row in rows)])


def _round_row(summary: Row) -> Row:
    return {
        "round": summary["round"],
        "added positives": summary["added_positives"],
        "added negatives": summary["added_negatives"],
        **{f"{s} F1": f"{100 * summary[s]['f1']:.1f}" for s in ("dev", "test") if s in summary},
    }
