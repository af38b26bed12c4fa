import shutil

import pytest

import eventjax
from eventjax.errors import UserError

TEXT = "Rebels attacked the town on Monday."


@pytest.fixture(scope="module")
def model(roles):
    return eventjax.load(roles)


@pytest.fixture(scope="module")
def other(tiny, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("other")
    eventjax.train(tiny("db_lstm8", epochs=1), workdir)
    return eventjax.load(workdir)


@pytest.mark.parametrize("address", ["~/kept", "memory://saved-models/kept", "file://HOME/kept"])
def test_a_model_is_saved_where_it_is_asked_and_replaces_another_whole(
    address, model, other, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    address = address.replace("HOME", str(tmp_path))
    for saved in model, model, other:
        saved.save(address)
        loaded = eventjax.load(address)
        assert loaded.config.resolved == saved.config.resolved
        assert (loaded.finder is None) == (saved.finder is None)
        if saved is model:
            assert loaded.predict(TEXT) == model.predict(TEXT)
    assert not list((tmp_path / "here").iterdir())


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_another_run_is_not_saved_over(scheme, roles, model, other, tmp_path):
    run = shutil.copytree(roles, tmp_path / "run")
    with pytest.raises(UserError, match="holds a training run"):
        other.save(f"{scheme}{run}")
    model.save(run)  # its own
    assert eventjax.load(run).predict(TEXT) == model.predict(TEXT)


def test_a_failed_save_leaves_the_old_model_and_no_save_takes_the_users_files(
    model, other, tmp_path, monkeypatch
):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    other.save(tmp_path)
    (tmp_path / "model" / "notes.txt").write_text("mine")
    model.save(tmp_path)
    monkeypatch.setattr("eventjax.model.model.save_arrays", full_disk)
    with pytest.raises(OSError, match="No space"):
        other.save(tmp_path)
    assert eventjax.load(tmp_path).predict(TEXT) == model.predict(TEXT)
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"
