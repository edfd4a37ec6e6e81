"""`ifkit fetch`, against a local server that can be busy, slow or faulty."""

import hashlib
import io
import re
import threading
import time
import zipfile
from collections import defaultdict
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import urllib3
from PIL import Image

from ifkit import datasets
from ifkit._base.files import exclusive
from ifkit.cli import main
from ifkit.datasets import downloads, kermany, oasis_slices, web
from ifkit.datasets.sources import SOURCES

HEADER = "File Name: x.log\r\n" + "Channel: 'RF', 3 values, mV.\r\n" * 5 + "\r\n"
EMG = {
    "1Nsen.txt": "0.3\t0\t0\t0\t70\r\n-0.4\t0\t0\t0\t-2\r\n0\t0\t0\t0\t50\r\n",
    "4Nsen.txt": "0.1\t0\t0\t0\t-60\r\n0.2\t0\t0\t0\t-40\r\n0.3\t0\t0\t0\t\r\n",
}
X_RAYS = [
    "test/NORMAL/IM-0010-0001.jpeg",
    "test/PNEUMONIA/person10_virus_35.jpeg",
    "train/NORMAL/IM-0115-0001.jpeg",
    "train/NORMAL/NORMAL2-IM-0115-0001-0002.jpeg",
    "train/PNEUMONIA/person1_bacteria_1.jpeg",
    "train/PNEUMONIA/person1_bacteria_2.jpeg",
    "train/PNEUMONIA/person1_virus_6.jpeg",
]


class Handler(BaseHTTPRequestHandler):
    """Answer with a path's next fault, a status and headers or "cut"; else its file."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        server.connections.add(self.client_address)
        body, faults = server.files.get(self.path), server.faults[self.path]
        fault = faults.pop(0) if faults else None
        status, headers = fault if isinstance(fault, tuple) else (200, {})
        self.send_response(404 if body is None else status)
        body = body if body and status == 200 else b""
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
        self.close_connection = fault == "cut"

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The only address that any set has here. `offer` lists and serves a set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults = {}, defaultdict(list)
        server.asked, server.connections = [], set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *args: None  # a client may hang up

        def offer(name, files):
            lines = []
            for file, content in sorted(files.items()):
                server.files[f"/{name}/{file}"] = content
                lines.append(f"{file} {hashlib.sha256(content).hexdigest()}\n")
            (tmp_path / "checksums" / f"{name}.txt").write_text("".join(lines))

        server.offer = offer
        (tmp_path / "checksums").mkdir()
        monkeypatch.setattr(downloads, "files", lambda package: tmp_path)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, source in list(SOURCES.items()):
            offer(name, {})
            local = replace(source, address=f"{server.url}/source", originals=None)
            monkeypatch.setitem(SOURCES, name, local)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between tries, which are noted in place of being sat out."""
    noted = []
    clock = SimpleNamespace(sleep=noted.append, time=time.time)
    monkeypatch.setattr(urllib3.util.retry, "time", clock)
    return noted


@pytest.fixture
def emg(server):
    """Two small files in the publisher's layout."""
    rows = {name: HEADER + rows + "\t\t\t\t\r\n" for name, rows in EMG.items()}
    server.offer("emg", {name: text.encode() for name, text in rows.items()})
    return server


def refusal(capsys, *words):
    with pytest.raises(SystemExit, match="1"):
        main(["fetch", *words])
    return capsys.readouterr().err


def test_fetch_then_load(emg, data_folder, capsys, monkeypatch):
    monkeypatch.delenv("IFKIT_PROGRESS")
    assert not datasets.emg().real
    main(["fetch", "emg", "--small", "--mirror", emg.url])
    printed = capsys.readouterr()
    assert str(data_folder / "emg") in printed.out
    assert "100%" in printed.err
    loaded = datasets.emg()
    first, fourth = loaded.recordings
    assert loaded.real
    assert (first.subject, fourth.subject) == (1, 4)
    assert first.angle.tolist() == [70, -2, 50]
    assert fourth.angle.tolist() == [60, 40]
    assert first.envelope(2) == pytest.approx([0.3, 0.125**0.5, 0.08**0.5])


def test_many_files_share_a_few_connections(server):
    files = {f"{number}.csv": b"%d" % number for number in range(100)}
    server.offer("tables", files)
    folder = datasets.fetch("tables", server.url)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files
    assert len(server.asked) == 100
    assert 1 < len(server.connections) <= web.CONNECTIONS


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([(429, {"Retry-After": "7"})] * 2, [7, 7]),
        ([(503, {"Retry-After": "90"})], [90]),
        ([(429, {}), (500, {}), (502, {}), (504, {})], [2, 4, 8]),
        (["cut", "cut"], []),
    ],
)
def test_a_passing_fault_is_sat_out(emg, pauses, faults, expected):
    emg.faults["/emg/4Nsen.txt"] += faults
    datasets.fetch("emg", emg.url)
    assert datasets.emg().real
    assert pauses == expected


def test_retry_after_may_be_a_date(emg, pauses):
    date = formatdate(time.time() + 100, usegmt=True)
    emg.faults["/emg/4Nsen.txt"] += [(429, {"Retry-After": date})]
    datasets.fetch("emg", emg.url)
    assert pauses == pytest.approx([100], abs=20)


@pytest.mark.usefixtures("pauses")
@pytest.mark.parametrize(
    ("faults", "content", "reason"),
    [
        ([], b"a login page", "other bytes"),
        ([], None, "404"),
        (["cut"] * 3, ..., "cut short"),
        ([(429, {})] * 8, ..., "429"),
        ([(429, {"Retry-After": "3600"})], ..., "a pause of 60 minutes"),
    ],
)
def test_a_failed_fetch_leaves_no_half_set_and_resumes(
    emg, faults, content, reason, capsys
):
    path = "/emg/4Nsen.txt"
    good = emg.files[path]
    emg.files[path] = good if content is ... else content
    emg.faults[path] += faults
    message = refusal(capsys, "emg", "--mirror", emg.url)
    assert re.search(f"could not get .*4Nsen.txt: .*{reason}", message)
    assert not datasets.emg().real

    emg.files = {path: good}  # the first file is here, so is never asked for again
    datasets.fetch("emg", emg.url)
    assert datasets.emg().real


def test_one_failed_set_does_not_stop_the_next(emg, capsys):
    emg.offer("tables", {"a.csv": b"1"})
    del emg.files["/tables/a.csv"]
    assert "not ready: tables." in refusal(capsys, "tables", "emg", "--mirror", emg.url)
    assert datasets.emg().real


def test_changed_data_is_refused_and_fetch_mends_it_without_loss(emg, capsys):
    folder = datasets.fetch("emg", emg.url)
    for edit in ("edited", "edited again"):
        (folder / "1Nsen.txt").write_text(edit)
        with pytest.raises(ValueError, match=r"1Nsen\.txt is missing or changed"):
            datasets.emg()
        datasets.fetch("emg", emg.url)
        assert datasets.emg().real
    assert "kept as 1Nsen.old2.txt" in capsys.readouterr().out
    kept = [path.read_text() for path in sorted(folder.glob("*.old*"))]
    assert kept == ["edited", "edited again"]


def test_a_link_is_set_aside_and_its_file_untouched(emg, data_folder, tmp_path):
    (own := tmp_path / "own.txt").write_text("mine")
    (data_folder / "emg").mkdir(parents=True)
    (data_folder / "emg" / "1Nsen.txt").symlink_to(own)
    datasets.fetch("emg", emg.url)
    assert datasets.emg().real
    assert own.read_text() == "mine"


def test_a_second_fetch_is_refused_unless_it_has_nothing_to_write(emg, data_folder):
    with exclusive(data_folder / "emg"), pytest.raises(OSError, match="another"):
        datasets.fetch("emg", emg.url)
    assert not emg.asked
    folder = datasets.fetch("emg", emg.url)
    with exclusive(folder):
        assert datasets.fetch("emg", emg.url) == folder


def test_an_unwritable_folder_is_found_before_any_request(emg, data_folder, capsys):
    data_folder.touch()
    assert "cannot write in" in refusal(capsys, "emg", "--mirror", emg.url)
    assert not emg.asked


def test_with_a_mirror_no_other_host_is_asked(emg, capsys, monkeypatch):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", pytest.fail)
    main(["fetch", "--mirror", emg.url])
    assert "inception: left out" in capsys.readouterr().out
    assert "HF_ENDPOINT" in refusal(capsys, "inception", "--mirror", emg.url)
    assert "leave out --mirror" in refusal(capsys, "--originals", "--mirror", emg.url)
    assert sorted(emg.asked) == [f"/emg/{name}" for name in EMG]


def test_a_set_without_a_small_part_is_not_called_ready(server, capsys):
    server.offer("oasis", {"images/case_999_slice_0.nii.png": b"1"})
    main(["fetch", "oasis", "--small"])
    assert "oasis: left out" in capsys.readouterr().out


def test_an_unknown_name(server, capsys):
    assert "unknown data set 'ecg': choose from 'emg'" in refusal(capsys, "emg", "ecg")


def test_every_listed_file_has_an_address_pinned_to_a_commit():
    pinned = r"https://[\w.]+/[\w-]+/[\w-]+/[0-9a-f]{40}(/[\w.-]+)+"
    for name in SOURCES:
        for file, url in downloads._urls(name, None).items():
            assert re.fullmatch(pinned, url)
            assert url.split("/")[-1] == file.split("/")[-1]
    assert downloads._urls("tables", None)["weather.csv"].endswith("/data/weather.csv")


def picture(grey, size, kind, mode="L"):
    file = io.BytesIO()
    Image.new("L", size, grey).convert(mode).save(file, kind)
    return file.getvalue()


def test_oasis_small_and_then_whole(server, monkeypatch):
    """Three subjects of eleven slices, whose grey value is the slice's number."""
    files = {}
    for subject, index in np.ndindex(3, 11):
        name = f"{['001', '023', '025'][subject]}_slice_{index}.nii.png"
        files[f"images/case_{name}"] = picture(index, (3, 2), "PNG")
        files[f"labels/seg_{name}"] = picture(index % 4 * 85, (3, 2), "PNG")
    server.offer("oasis", files)
    monkeypatch.setattr(oasis_slices, "SLICES", 11)

    main(["fetch", "oasis", "--small", "--mirror", server.url])
    small = datasets.oasis(small=True)
    assert [scan.subject for scan in small.training] == ["001"]
    assert [scan.subject for scan in small.unseen] == ["025"]
    with pytest.raises(ValueError, match=r"023.*run `ifkit fetch oasis`"):
        datasets.oasis()
    main(["fetch", "oasis", "--mirror", server.url])
    whole = datasets.oasis()
    assert whole.real
    assert [scan.subject for scan in whole.training] == ["001", "023"]
    assert whole.unseen[0].image[:, 0, 0].tolist() == list(range(11))
    assert whole.unseen[0].labels[:6, 0, 0].tolist() == [0, 1, 2, 3, 0, 1]


@pytest.fixture
def x_rays(server, tmp_path, monkeypatch):
    """Reduced copies in the source's own folders, and a zip of the originals."""
    packed, lines = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for number, name in enumerate(X_RAYS):
            reduced = picture(20 * number, (224, 224), "JPEG")
            server.files[f"/source/elsewhere/{name.split('/')[-1]}"] = reduced
            lines.append(f"{name} {hashlib.sha256(reduced).hexdigest()} elsewhere\n")
            original = picture(20 * number, (500, 400), "JPEG", "RGB")
            archive.writestr(f"chest_xray/{name}", original)
            archive.writestr(f"__MACOSX/chest_xray/{name}", "not a picture")
        archive.writestr("chest_xray/train/NORMAL/.DS_Store", "not a picture")
        archive.writestr("chest_xray/../../../escaped.txt", "")
    (tmp_path / "checksums" / "chest_xray.txt").write_text("".join(lines))
    server.files["/all.zip"] = packed.getvalue()
    originals = f"{server.url}/all.zip", hashlib.sha256(packed.getvalue()).hexdigest()
    source = replace(SOURCES["chest_xray"], originals=originals)
    monkeypatch.setitem(SOURCES, "chest_xray", source)
    return server


@pytest.mark.parametrize(("option", "size"), [([], 224), (["--originals"], 299)])
def test_fetch_then_load_x_rays(x_rays, option, size, tmp_path):
    x_rays.faults["/all.zip"] += ["cut"]
    for _ in range(2):
        main(["fetch", "chest_xray", *option])
    main(["fetch", "chest_xray"])  # must not replace the originals
    chests = datasets.chest_xray()
    assert chests.real and f"{size} × {size}" in chests.source
    assert chests.training.images[:, 9, 9].tolist() == [40, 60, 80, 100, 120]
    assert chests.training.diagnoses.tolist() == [0, 0, 1, 1, 2]
    assert len(set(chests.training.patients)) == 4
    assert chests.unseen.labels.tolist() == [0, 1]
    assert (kermany.checksum() == downloads.checksum("chest_xray")) == (not option)
    assert not list(tmp_path.parent.glob("**/escaped.txt"))


def test_the_small_part_does_not_pass_for_the_whole(x_rays):
    main(["fetch", "chest_xray", "--small"])
    assert len(datasets.chest_xray(small=True).training) == 2
    for load in (datasets.chest_xray, kermany.checksum):
        with pytest.raises(ValueError, match="run `ifkit fetch chest_xray`"):
            load()
    with pytest.raises(ValueError, match="is there already"):
        downloads.fetch_originals("chest_xray")


@pytest.mark.parametrize(("names", "content"), [(X_RAYS, b""), (X_RAYS[:-1], b"own")])
def test_part_of_another_copy_is_not_ready(x_rays, data_folder, names, content, capsys):
    for name in names:
        (path := data_folder / "chest_xray" / name).parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_bytes(content)
    assert "part of another copy" in refusal(capsys, "chest_xray")
    with pytest.raises(ValueError, match="part of another copy"):
        datasets.chest_xray()
    assert path.read_bytes() == content


def test_a_corrupt_zip_leaves_nothing(x_rays, data_folder, capsys):
    x_rays.files["/all.zip"] = b"cut short"
    assert "again" in refusal(capsys, "chest_xray", "--originals")
    assert [path.name for path in data_folder.iterdir()] == [".chest_xray.lock"]
    assert "is for chest_xray" in refusal(capsys, "emg", "--originals")
