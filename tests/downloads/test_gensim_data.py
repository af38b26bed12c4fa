import gzip
import hashlib
import json

import pytest

from eventjax.errors import UserError
from eventjax.features.vectors import Vectors

NAME = "glove-twitter-25"
TABLE = gzip.compress(b"2 2\nrain 1 0\nflood 0 1\n")
INDEX_PATH = "RaRe-Technologies/gensim-data/master/list.json"
TABLE_PATH = f"RaRe-Technologies/gensim-data/releases/download/{NAME}/{NAME}.gz"


@pytest.fixture(autouse=True)
def published(mirror):
    index = {"models": {NAME: {"checksum": hashlib.md5(TABLE).hexdigest()}}}
    mirror.files = {INDEX_PATH: json.dumps(index).encode(), TABLE_PATH: TABLE}


def test_a_name_is_downloaded_once_and_without_code(mirror, cached_files):
    for _ in range(2):
        assert Vectors.open(NAME).lookup(["flood"])[0].tolist() == [[0, 1]]
    assert mirror.requests == [INDEX_PATH, TABLE_PATH]
    assert f"{NAME}.gz" not in cached_files()


def test_gensims_own_copy_is_used_and_kept(mirror, tmp_path):
    copy = tmp_path / "gensim-data" / NAME / f"{NAME}.gz"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(TABLE)
    assert len(Vectors.open(NAME)) == 2
    assert mirror.requests == []
    assert copy.exists()


@pytest.mark.parametrize("path", [INDEX_PATH, TABLE_PATH])
def test_a_wrong_file_leaves_no_cache(mirror, cached_files, path):
    mirror.files[path] = b"<html>Log in</html>"
    with pytest.raises(UserError, match="checksum"):
        Vectors.open(NAME)
    assert cached_files() == []


def test_a_misspelt_name_needs_no_server(mirror):
    with pytest.raises(UserError, match="Did you mean glove-wiki-gigaword-100"):
        Vectors.open("glove-wiki-gigawrd-100")
    assert mirror.requests == []


@pytest.mark.parametrize("name", ["conceptnet-numberbatch-17-06-300", "word2vec-ruscorpora-300"])
def test_tables_whose_keys_are_not_words_are_not_offered(name, mirror):
    with pytest.raises(UserError, match="neither a file nor a gensim-data name"):
        Vectors.open(name)
    assert mirror.requests == []
