from argparse import Namespace

from eventjax.corpora import formats

APF = """<source_file><document><event TYPE="Life" SUBTYPE="{}"><event_mention><anchor>
<charseq START="0" END="3">Fire</charseq></anchor></event_mention></event></document></source_file>
"""
ONTONOTES = "{} 0 0 {} VB (TOP*) burn 01 - - * (V*) -\n"


def test_ace_gives_each_document_once_from_its_best_pass(save, tmp_path, logged):
    passes = {"fp1": "abc", "fp2": "abcd", "adj": "ab", "timex2norm": "a"}
    for folder, names in passes.items():
        for name in names:
            save("<DOC>Fire</DOC>", f"data/English/nw/{folder}/{name}.1.sgm")
            save(APF.format(folder), f"data/English/nw/{folder}/{name}.1.apf.xml")
    for name in ("data/English/nw/FileList", "docs/guide.txt", "dtd/apf.dtd", "index.html"):
        save("About the corpus", name)
    found = sorted((d.id, d.sentences[0].triggers[0].label) for d in formats.read(tmp_path))
    best = ["timex2norm", "adj", "fp1", "fp2"]
    assert found == [(f"{name}.1", f"Life:{p}") for name, p in zip("abcd", best, strict=True)]
    assert "a better pass of ACE also holds (6)" in logged[0]
    assert len(formats.read(tmp_path / "data/English/nw/fp2")) == 4


def test_ontonotes_gives_each_document_once_from_gold(save, tmp_path, logged):
    for name in ("a.v4_auto_conll", "b.v4_auto_conll"):
        save(ONTONOTES.format(name[0], "Auto"), name)
    for name in ("a.v4_auto_skel", "a.v4_gold_skel", "c.v4_gold_skel"):
        save(ONTONOTES.format(name[0], "[WORD]"), name)
    save(ONTONOTES.format("a", "Gold"), "a.v4_gold_conll")
    save("(TOP (VB Burn))", "a.parse")
    found = [(d.id, d.sentences[0].tokens) for d in formats.read(tmp_path)]
    assert found == [("a", ["Gold"]), ("b", ["Auto"])]
    assert "whose words are masked (1)" in logged[0]


def test_a_brat_documents_conversions_are_not_more_documents(save, tmp_path, logged):
    save("Fire", "a.txt")
    save("T1\tE 0 4\tFire\n", "a.a1")
    for name in ("a.json", "b.json"):
        save([{"text": "Fire"}], name)
    assert [document.id for document in formats.read(tmp_path)] == ["a", "b-1"]
    assert logged == [f"{tmp_path}: left unread: files named after a brat document (1)."]


def test_files_of_one_name_give_documents_of_several(save, tmp_path):
    for name in ("north/may.txt", "south/may.txt", "south/june.txt", "x.md", "x.txt", "z/may.txt"):
        save("Fire", name)
    save("T1\tE 0 4\tFire\n", "z/may.ann")
    ids = [document.id for document in formats.read(tmp_path)]
    assert ids == ["north/may", "june", "south/may", "x.md", "x.txt", "z/may"]


def test_a_file_that_is_passed_over_changes_no_name(save, tmp_path):
    *_, output = (save("Fire", name) for name in ("a/x.txt", "b/x.txt", "y.txt", "y.jsonl"))
    documents = formats.stream_arguments(
        tmp_path, Namespace(format=None, label_column=None, layer=None), {output}
    )
    assert [document.id for document in documents] == ["a/x", "b/x", "y"]
