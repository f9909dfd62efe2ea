import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import cartproof
from cartproof.server import load_key
from support import GIVE_UP, PATIENCE, eventually


def listens(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def test_a_client_starts_and_stops_its_own_server(tmp_path):
    with cartproof.Client(sim=2, out=tmp_path / "my runs") as client:
        assert len(client.devices()) == 2
        episode = client.reset()
        episode.step(GIVE_UP)
    assert not listens(client.url)
    assert (tmp_path / "my runs" / episode.episode_id / "metadata.json").exists()


def test_its_own_server_can_keep_compact_records(tmp_path):
    with cartproof.Client(sim=1, out=tmp_path, record="compact") as client:
        client.reset().step(GIVE_UP)
    assert sorted(path.name for path in tmp_path.glob("2*/*")) == ["episode.jsonl.gz", "metadata.json"]


def test_a_killed_trainer_leaves_no_server(tmp_path):
    script = "import cartproof; c = cartproof.Client(sim=1); print(c.url, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], text=True, env=env, **pipes) as trainer:
        url = trainer.stdout.readline().strip()
        assert listens(url)
        trainer.kill()
        trainer.wait(PATIENCE)
    eventually(lambda: not listens(url))
    assert list(tmp_path.glob("cartproof-python-*"))
    subprocess.run(["cartproof", "--version"], env=env, check=True, capture_output=True, timeout=PATIENCE)
    assert not list(tmp_path.glob("cartproof-python-*"))


def test_a_live_scratch_folder_is_spared_and_a_lost_one_is_survived(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with cartproof.Server(sim=1) as server, cartproof.Client(server.url) as client:
        subprocess.run(["cartproof", "--version"], check=True, capture_output=True, timeout=PATIENCE)
        assert server.log.exists()
        assert client.reset().step(GIVE_UP).done
        shutil.rmtree(tmp_path)
        for _ in range(3):
            assert client.reset().step(GIVE_UP).done
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", ["http://{}", "http://{}/", " {}\n"])
def test_cartproof_url_as_people_type_it(server, monkeypatch, form):
    monkeypatch.setenv("CARTPROOF_URL", form.format(urlsplit(server.url).netloc))
    monkeypatch.setenv("PATH", "")
    with cartproof.Client() as client:
        assert len(client.devices()) == 4
    assert listens(server.url)


def test_the_key_comes_from_the_variable_or_the_file(server, monkeypatch, tmp_path):
    key = load_key()
    monkeypatch.setenv("CARTPROOF_HOME", str(tmp_path))
    with pytest.raises(cartproof.Unauthorized, match="CARTPROOF_VERIFY_KEY"):
        cartproof.Client(server.url)
    Path(tmp_path, "verify.key").write_bytes(f"\ufeff{key}\r\n".encode())
    assert load_key() == key
    monkeypatch.setenv("CARTPROOF_VERIFY_KEY", "two\nlines")
    with pytest.raises(cartproof.Unauthorized) as raised:
        cartproof.Client(server.url)
    assert "lines" not in str(raised.value)


def test_a_server_that_cannot_start_says_why(monkeypatch):
    with pytest.raises(cartproof.LaunchError, match="--sim must be"):
        cartproof.Client(sim=-1)
    with pytest.raises(TypeError, match="sims"):
        cartproof.Client(sims=1)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(cartproof.LaunchError, match="not on PATH"):
        cartproof.Client()


def test_a_url_with_no_server_fails_at_once():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with cartproof.Client(f"127.0.0.1:{unheard.getsockname()[1]}", key="k") as client:
            assert client._transport.endpoint.retry_s == 0
            with pytest.raises(cartproof.Unreachable, match="cartproof serve"):
                client.devices()


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_forked_child_neither_uses_nor_closes_its_parents_client(client):
    episode = client.reset()
    if (child := os.fork()) == 0:
        try:
            episode.release()
            client.close()
            episode.step(GIVE_UP)
        except RuntimeError:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert episode.step(GIVE_UP).done
