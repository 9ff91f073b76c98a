"""`mine` and `run` with no source, against a loopback server that misbehaves as Wikimedia's do."""

import json
import os
import re
import socket
from itertools import pairwise
from pathlib import Path

import pytest

import dialex
from common import gold_wiki
from conftest import read_tsv
from dialex.wiki import client
from wikimedia import Moved, Wikimedia, publish
from wikis import DIALECT, STANDARD, pages_of

MINE = "mine", "bar", "de", "--method", "spelling"
LINKS = [(n, "de", title) for n, title in enumerate(STANDARD, 1)]
MAXLAG = {"error": {"code": "maxlag", "info": "Waiting for a database server"}}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that dialex would have made."""
    monkeypatch.setattr(client, "_pause", (asked := []).append)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return asked


@pytest.fixture
def serving():
    servers = []
    yield lambda *arguments: servers.append(Wikimedia(*arguments)) or servers[-1]
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(tmp_path, serving):
    publish(tmp_path / "site", "barwiki", "20261001", pages_of(DIALECT)[:1], LINKS)
    publish(tmp_path / "site", "barwiki", "20261101", pages_of(DIALECT), LINKS)
    publish(tmp_path / "site", "barwiki", "20261201", [], LINKS, status="in-progress")
    publish(tmp_path / "site", "dewiki", "20261101", pages_of(STANDARD))
    (tmp_path / "site/barwiki/20261220").mkdir()
    return serving(tmp_path / "site")


def bitext(workspace="bar-de"):
    return Path(workspace, "bitext.tsv").read_bytes()


def test_the_gold_wiki_comes_through_every_fault_as_from_local_dumps(cli, shared, tmp_path, serving, waits):
    gold_wiki("build", "bar", tmp_path / "gold")
    local = cli.json(*MINE, "--dumps", "gold", "-w", "local")
    server = serving(tmp_path / "gold")
    server.faults = {
        "dumpstatus": [(503,), (200,)],
        "multistream.xml": [(429, "7.5"), "cut", "hang up", (200,), "cut", "corrupt", "cut", "no ranges"],
        "langlinks": ["corrupt"],
        "api.php": [MAXLAG, (429, "31"), "hang up", (200,), "", "cut", (502,)],
    }
    fetched = cli.json(*MINE, *server.flags)
    assert not any(server.faults.values())
    assert bitext() == bitext("local")
    assert (fetched["counts"], fetched["dropped"]) == (local["counts"], local["dropped"])
    assert {7.5, 5, 31} <= set(waits)
    assert any(request.headers.get("Range") for request in server.asked("multistream.xml"))
    assert not server.asked("dewiki")
    assert max(len(request.form["titles"].split("|")) for request in server.asked("api.php")) == 50


def test_the_newest_finished_run_is_used_politely_and_cached(cli, server):
    assert cli.json(*MINE, *server.flags)["counts"]["pages"] == 3
    agents = {request.headers["User-Agent"] for request in server.requests}
    assert [bool(re.fullmatch(r"dialex/[\d.]+ \(tester@example\.org\) requests/[\d.]+", a)) for a in agents] == [True]
    (request,) = server.asked("api.php")
    assert (request.form["maxlag"], request.form["redirects"], "rvlimit" in request.form) == ("5", "1", False)
    server.requests.clear()
    cli(*MINE, *server.flags[:4], "-w", "again")  # The contact is remembered.
    assert bitext("again") == bitext()
    assert not server.asked("api.php") + server.asked("barwiki-")
    assert cli.json(*MINE, *server.flags, "--date", "2026-10-01")["counts"]["pages"] == 1
    assert "Its runs: 20261220, 20261201" in cli.error(*MINE, *server.flags, "--date", "20261201")


def test_requests_keep_under_the_rate_limit(cli, server, monkeypatch):
    monkeypatch.setattr(client, "_pause", client.time.sleep)
    cli(*MINE, *server.flags, "--date", "20261101")
    assert all(later.time - earlier.time > 0.2 for earlier, later in pairwise(server.requests))


def test_a_limit_fetches_only_its_pages(cli, server):
    assert cli.json(*MINE, *server.flags, "--limit", 2)["counts"]["pages"] == 2
    assert server.titles() == list(STANDARD)[:2]
    cli(*MINE, *server.flags)
    assert server.titles() == list(STANDARD)


def test_the_full_dump_needs_no_api(cli, server):
    cli(*MINE, *server.flags)
    server.requests.clear()
    cli(*MINE, "--mirror", server.url, "--full-dump", "-w", "full")
    assert bitext("full") == bitext()
    assert (len(server.asked("dewiki-")), server.asked("api.php")) == (2, [])


def test_odd_titles_and_the_wikis_own_codes(cli, tmp_path, serving):
    text = STANDARD["Isar"] + "[[Foto:x.jpg|mini|Ein Bild]]"
    standard = [(1, "Isar", text), (2, "Alt", "", 0, "Isar"), (3, "Kreis", "", 0, "Kreis"), (4, "Datei:X", "Bild", 6)]
    targets = ["Alt#Lauf", "Kreis", "Image:X", "Fehlt", "Isar|Brezel", "x" * 300]
    dialect = [(n, f"Sytte {n}", DIALECT["Isar"]) for n in range(1, 7)]
    publish(tmp_path / "site", "alswiki", "20261101", dialect, [(n, "de", t) for n, t in enumerate(targets, 1)])
    publish(tmp_path / "site", "dewiki", "20261101", standard)
    result = cli.json("mine", "gsw", "de", "--method", "spelling", *serving(tmp_path / "site").flags)
    assert result["dropped"]["pages"] == {"linked page not found": 4, "linked page is no article": 1}
    assert [(r["standard_title"], r["standard"]) for r in read_tsv("als-de/bitext.tsv")] == [("Isar", STANDARD["Isar"])]


@pytest.mark.parametrize(
    ("part", "faults", "message"),
    [
        ("api.php", [(429,)] * 8, "keeps failing: HTTP 429"),
        ("api.php", [(429, "3600")], "again in 60 minutes"),
        ("api.php", [(403,)], "Check --contact"),
        ("api.php", [{"error": {"code": "readapidenied", "info": "No."}}], "readapidenied"),
        ("api.php", [{"batchcomplete": True}], "said nothing of the page"),
        ("api.php", [{"continue": {"rvcontinue": "1"}}] * 2, "same part"),
        ("langlinks", ["corrupt"] * 3, "wrong checksum"),
    ],
)
def test_a_lasting_fault_is_explained_and_the_next_run_goes_on(cli, server, part, faults, message):
    server.faults = {part: list(faults)}
    assert message in cli.error(*MINE, *server.flags)
    assert not Path("bar-de").exists()
    assert cli.json(*MINE, *server.flags)["counts"]["pages"] == 3


def test_a_page_that_comes_without_its_text_is_asked_for_again(cli, server):
    reply = server.answer({"titles": "|".join(STANDARD)})
    del reply["query"]["pages"][0]["revisions"]
    server.faults = {"api.php": [reply]}
    assert cli.json(*MINE, *server.flags)["counts"]["pages"] == 3
    assert server.titles() == [*STANDARD, "Isar"]


def test_shards_do_not_outlive_the_pages_that_they_were_made_of(cli, server):
    flags = {"method": "spelling", "mirror": server.url, "api": server.flags[3], "contact": "tester@example.org"}
    dialex.mine("bar", "de", keep_shards=True, **flags)
    next(Path(os.environ["DIALEX_CACHE"]).rglob("*.sqlite")).unlink()
    del server.pages["Isar"]
    assert cli.json(*MINE, *server.flags)["counts"]["pages"] == 2


def test_a_damaged_cache_is_fetched_again(cli, server):
    cli(*MINE, *server.flags)
    (dump,) = Path(os.environ["DIALEX_CACHE"]).rglob("*multistream.xml.bz2")
    dump.write_bytes(dump.read_bytes()[::-1])
    assert cli.json(*MINE, *server.flags)["counts"]["pages"] == 3


def test_a_file_name_from_the_server_stays_in_the_cache(cli, server):
    status = server.root / "barwiki/20261101/dumpstatus.json"
    status.write_text(status.read_text().replace("barwiki-20261101-langlinks", "barwiki-20261101-/../../x"))
    assert "20261001" in cli.json(*MINE, *server.flags)["inputs"][0]["file"]


def test_offline_names_the_ways_out_or_uses_the_cache(cli, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        message = cli.error(*MINE, "--mirror", url, "--api", url, "--contact", "tester@example.org")
    assert all(words in message for words in ("can't be reached", "--dumps", "dialex demo"))
    cli(*MINE, *server.flags)
    server.shutdown()
    server.server_close()
    assert "cached dump of 20261101" in cli(*MINE, *server.flags).stderr


def test_nothing_is_asked_without_a_sound_contact(cli, server):
    assert all(words in cli.error(*MINE, *server.flags[:4]) for words in ("--contact", "--dumps", "dialex demo"))
    assert "--contact takes" in cli.error(*MINE, *server.flags[:4], "--contact", "a@b.org\r\nX-Other: 1")
    assert not server.requests


def test_a_terminal_is_asked_for_the_contact_once(cli, server, monkeypatch):
    from dialex.cli import mining

    questions = []
    monkeypatch.setattr(mining, "sys", type("Terminal", (), {"stdin": type("Input", (), {"isatty": lambda: True})}))
    monkeypatch.setattr(mining.typer, "prompt", lambda question, err: questions.append(question) or "User:Jörg")
    cli(*MINE, *server.flags[:4])
    cli(*MINE, *server.flags[:4])
    assert len(questions) == 1
    assert "(https://meta.wikimedia.org/wiki/User:J%C3%B6rg)" in server.requests[-1].headers["User-Agent"]


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("[[User:Anna B (WMDE)]]", "https://meta.wikimedia.org/wiki/User:Anna_B_%28WMDE%29"),
        ("User:Anna (WMDE)", "https://meta.wikimedia.org/wiki/User:Anna_%28WMDE%29"),
        ("(wikipedia:bar; User:Anna)", "https://bar.wikipedia.org/wiki/User:Anna"),
        ("als:User:Anna", "https://als.wikipedia.org/wiki/User:Anna"),
        ("https://example.org/User:Anna", "https://example.org/User:Anna"),
        ("anna@example.org", "anna@example.org"),
    ],
)
def test_a_user_name_is_sent_as_its_pages_address(typed, sent):
    assert client.operator_contact(typed) == client.operator_contact(None) == sent


@pytest.mark.slow
def test_run_downloads_mines_aligns_and_reports(cli, server):
    result = cli.json("run", *MINE[1:], *server.flags)
    assert (result["align"]["settings"]["method"], result["warnings"]) == ("spelling", [])
    assert "de.wikipedia.org" in Path(result["report"]).read_text()
    assert not list(Path(os.environ["DIALEX_CACHE"]).glob("shards/*"))


def test_run_checks_both_models_before_it_starts(cli, server, tiny_bert):
    Path("broken").mkdir()
    flags = "run", "bar", "de", "--method", "encoder", "--encoder", tiny_bert, *server.flags
    assert "broken can't be loaded" in cli.error(*flags, "--model", "broken")
    assert not server.asked("barwiki-")
    assert cli.json(*flags, "--model", tiny_bert)["align"]["settings"]["method"] == "awesome"


def test_a_real_status_file_lists_a_split_wikis_parts(shared):
    from dialex.wiki.download import LINKS, PAGES, _finished_files

    status = json.loads((shared / "dumps/dumpstatus.json").read_bytes())
    names = {*status["jobs"][PAGES]["files"], *status["jobs"][LINKS]["files"]}
    files = _finished_files(status, (PAGES, LINKS), re.match(r"\w+-\d+-", min(names))[0])
    assert len(files) == len(names) > 3


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_an_api_that_has_moved_gets_the_same_form_and_no_password(cli, server, serving, status):
    moved = serving(server.root)
    server.faults = {"api.php": [Moved(status, f"{moved.url}/new/api.php")] * 9}
    api = server.url.replace("//", "//anna:secret@") + "/w/api.php"
    cli(*MINE, *server.flags, "--api", api)
    assert [request.form for request in moved.requests] == [request.form for request in server.asked("api.php")] != []
    assert all(("Authorization" in request.headers) == ("api.php" in request.path) for request in server.requests)
    assert not any("Authorization" in request.headers for request in moved.requests)
    assert b"secret" not in Path("bar-de/manifest.json").read_bytes()
    cli(*MINE, *moved.flags, "-w", "direct")
    assert bitext() == bitext("direct")


def test_redirects_in_a_circle_are_named(cli, server):
    server.faults = {"api.php": [Moved(301, "/w/api.php")] * 200}
    assert "redirects in a circle" in cli.error(*MINE, *server.flags)
