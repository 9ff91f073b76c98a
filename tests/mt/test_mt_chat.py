"""Chat models against a mock: prompts, failures, the key, faulty replies and the glossary."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import dialex
from chat_server import ChatServer, Failure, sentence_of
from conftest import contents, read_tsv, write_table
from dialex.lexicon.learning import lexicon_of
from dialex.mt.systems.chat import Endpoint
from dialex.mt.systems.glossary import Glossary
from dialex.mt.systems.learning import Training
from dialex.mt.systems.replies import Answer, checked
from dialex.mt.systems.requests import Request
from dialex.text.languages import language
from dialex.workspace.records import Pair
from evaluations import translations

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

KEY = "not-a-real-key-0123456789"
ROWS = [
    ("Wien", "I geh heid hoam.", "Ich gehe heute heim.", "I am going home today."),
    ("Wien", "Des {Wossa} is koid.", "Das {Wasser} ist kalt.", "The water is cold."),
    ("Tirol", "I gea heint huam.", "Ich gehe heute heim.", "I am going home today."),
    ("Tirol", "Dr Bua laft.", "Der Junge läuft.", "The boy is running."),
]
ENGLISH = {text: row[3] for row in ROWS for text in row[1:3]}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with ChatServer() as running:
        yield running


@pytest.fixture
def data():
    path = write_table("data.tsv", [("variety", "dialect", "standard", "reference"), *ROWS])
    return path, "--source-lang", "de", "--dialect", "bar"


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    found, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: (found.append(seconds), sleep(0)))
    return found


def test_each_reply_is_scored_against_its_own_sentence_and_asked_for_once(cli, server, data):
    server.answer = lambda prompt: ENGLISH[sentence_of(prompt)]
    result = cli.json("evaluate", *data, *server.flags, "--metric", "chrf")
    assert translations() == [row[3] for row in ROWS]
    assert [(row["score"], row["gap"]) for row in result["results"]] == [(100, 0), (100, 0)]
    assert sorted(map(sentence_of, server.prompts)) == sorted(ENGLISH)
    again = cli.json("evaluate", *data, *server.flags)
    assert again["systems"][0]["from_cache"] == len(server.requests) == 7


def test_a_new_version_under_the_same_name_is_asked_again(cli, server, data):
    cli("evaluate", *data, *server.flags)
    server.answer = lambda prompt: ENGLISH[sentence_of(prompt)]
    cli("evaluate", *data, *server.flags, "--system-version", "2")
    assert translations() == [row[3] for row in ROWS]


def test_the_prompt_names_dialect_variety_and_target_but_a_twin_has_no_variety(cli, server, data):
    flags = "--prompt", "{dialect}/{variety}/{target} {{x}}\n{text}", "--system-prompt", "You know {standard}."
    cli("evaluate", *data, *server.flags, *flags, "--to", "fr")
    assert "Bavarian/Wien/French {x}\nDes {Wossa} is koid." in server.prompts
    assert server.prompts.count("German/German/French {x}\nIch gehe heute heim.") == 1
    assert server.requests[0]["messages"][0] == {"role": "system", "content": "You know German."}


@pytest.mark.parametrize("prompt", ["{dialekt}: {text}", "{text.__class__}", "{text!r}", "{}", "{text"])
def test_an_unknown_placeholder_is_refused_before_any_request(cli, server, data, prompt):
    assert "It may have {text}" in cli.error("evaluate", *data, *server.flags, "--prompt", prompt)
    assert not server.requests


def test_prompt_and_decoding_are_sent_signed_and_part_of_the_cache_key(cli, server, data):
    cli("evaluate", *data, *server.flags)
    options = "--chat-option", "max_tokens=null", "--chat-option", "top_p=0.9"
    result = cli.json("evaluate", *data, *server.flags, "--temperature", 0.7, "--seed", 3, *options)
    sent = {key: value for key, value in server.requests[-1].items() if key != "messages"}
    assert sent == {"model": "m", "temperature": 0.7, "seed": 3, "top_p": 0.9}
    assert result["signature"].endswith('only.\\n\\n{text}"|temperature:0.7|seed:3|top_p:0.9')
    cli("evaluate", *data, *server.flags, "--prompt", "In {target}:")
    assert len(server.requests) == 21


def test_there_is_no_default_endpoint(cli, server, data, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert "There is no default" in cli.error("evaluate", *data, "--chat", "m")
    assert not server.requests


def test_requests_run_side_by_side(cli, server, data):
    together = threading.Barrier(4, timeout=60)
    server.answer = lambda prompt: f"Number {together.wait()}"
    cli("evaluate", *data, *server.flags, "--to", "de")
    assert sorted(translations()) == [f"Number {n}" for n in range(4)]
    assert "256 at most" in cli.error("evaluate", *data, *server.flags, "--concurrency", 257)


def test_a_429_and_a_500_are_survived_and_retry_after_is_kept(cli, server, data, waits):
    server.failures = [Failure(429, headers=[("Retry-After", "17")]), Failure(500)]
    cli("evaluate", *data, *server.flags, "--concurrency", 1)
    assert translations() == [row[1] for row in ROWS]
    assert len(server.requests) == 9
    assert max(waits) == pytest.approx(17, abs=1)


def test_a_wait_of_an_hour_ends_the_run_and_is_not_cut_short(cli, server, data, waits):
    server.failures = [Failure(429, headers=[("Retry-After", "3600")])]
    assert "HTTP 429" in cli.error("evaluate", *data, *server.flags, "--concurrency", 1)
    assert len(server.requests) == 1


def test_a_run_that_failed_asks_for_nothing_twice(cli, server, data):
    server.answer = lambda prompt: Failure(503) if "Bua" in prompt else sentence_of(prompt)
    assert "goes on from there" in cli.error("evaluate", *data, *server.flags, "--retries", 0)
    server.answer = sentence_of
    cli("evaluate", *data, *server.flags)
    assert sorted(map(sentence_of, server.answered)) == sorted(ENGLISH)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_a_run_stopped_by_ctrl_c_keeps_the_replies_under_way(cli, server):
    data = write_table("many.tsv", [("dialect", "standard"), *((f"Sotz {n}", f"Satz {n}") for n in range(30))])
    arguments = ["evaluate", data, "--source-lang", "de", "--to", "de", *server.flags]
    reached, stopped = threading.Event(), threading.Event()

    def answer(prompt):
        if len(server.requests) > 10:
            reached.set()
            stopped.wait(60)
        return sentence_of(prompt)

    server.answer = answer
    script = "import signal; signal.signal(2, signal.default_int_handler); from dialex.cli.app import main; main()"
    with subprocess.Popen([sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(120)
        process.send_signal(signal.SIGINT)
        assert any("under way" in line for line in process.stderr)
        stopped.set()
        assert process.wait(60) == 130
    assert 10 < len(server.requests) <= 14
    cli(*arguments)
    assert len(server.prompts) == len(set(server.prompts)) == 30


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (Failure(404, {"error": {"message": "no such model"}}), "'no such model'. Check --chat"),
        (Failure(200), "no chat completion"),
        (Failure(200, {"choices": []}), "no chat completion"),
        (Failure(200, {"choices": [{"message": {"content": 5}}]}), "no chat completion"),
        ({"content": "I am", "finish_reason": "error"}, "broke off"),
    ],
)
def test_what_is_no_reply_is_an_error_and_is_not_kept(cli, server, data, waits, failure, message):
    server.answer = lambda _: failure
    assert message in cli.error("evaluate", *data, *server.flags)
    server.answer = sentence_of
    assert cli.json("evaluate", *data, *server.flags)["systems"][0]["from_cache"] == 0


def test_the_key_reaches_no_file_and_no_output(cli, server, data, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    data = *data, "--api-key-env", "OPENAI_API_KEY"
    caplog.set_level("DEBUG")
    server.answer = lambda _: Failure(401, {"error": {"message": f"Wrong key {KEY}"}})
    said = cli.error("evaluate", *data, *server.flags)
    assert "Wrong key [the key]" in said
    server.answer = lambda _: f"Your key is {KEY}"
    said += cli("evaluate", *data, *server.flags, "--json").output
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    files = contents(Path()) | contents(os.environ["DIALEX_CACHE"])
    assert "translations.sqlite" in files
    assert KEY not in said + caplog.text
    assert not [name for name, content in files.items() if KEY.encode() in content]


def test_the_key_goes_to_no_redirect_or_proxy_and_no_other_key_goes_along(cli, server, data, monkeypatch):
    with ChatServer() as other:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY"):
            monkeypatch.setenv(name, "another-servers-key")
        monkeypatch.setenv("OWN_KEY", KEY)
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        server.answer = lambda _: Failure(307, headers=[("Location", f"{other.url}/chat/completions")])
        assert "follows no redirect" in cli.error("evaluate", *data, *server.flags, "--api-key-env", "OWN_KEY")
        assert not other.requests
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "another-servers-key" not in json.dumps(server.headers)


@pytest.mark.parametrize(("flags", "sent"), [((), "none"), (("--api-key-env", "OWN_KEY"), KEY)])
def test_nothing_that_is_meant_for_openai_goes_to_another_server(cli, server, data, monkeypatch, flags, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: Bearer private")
    monkeypatch.setenv("OWN_KEY", KEY)
    cli("evaluate", *data, *server.flags, *flags)
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {sent}"}
    assert "private" not in json.dumps(server.headers)


def test_a_server_that_wants_a_key_leads_to_the_flag(cli, server, data):
    server.answer = lambda _: Failure(401)
    assert "--api-key-env" in cli.error("evaluate", *data, *server.flags)


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", KEY),
        ("https://eu.api.openai.com:443/v1/", KEY),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com:8443/v1", ""),
        ("https://api.openai.com.example/v1", ""),
        ("https://models.example/api.openai.com/v1", ""),
    ],
)
def test_the_default_key_is_for_openais_own_https_host(monkeypatch, url, key):
    """Only the address is read: nothing is sent."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Endpoint(url, None, 1, 0, 1).key() == key


def test_a_key_given_in_the_wrong_place_is_not_repeated(cli, server, data):
    for flags in (["--endpoint", f"{server.url}?key={KEY}"], ["--endpoint", server.url, "--api-key-env", KEY]):
        assert KEY not in cli.error("evaluate", *data, "--chat", "m", *flags)
    assert not server.requests


def test_a_server_that_answers_with_another_model_is_noted_even_from_the_cache(cli, server, data):
    server.model = "llama.gguf"
    for _ in range(2):
        result = cli.json("evaluate", *data, "--chat", "qwen", "--endpoint", server.url)
        assert any("says that llama.gguf answered" in note for note in result["warnings"])
        assert "chat:qwen|served:llama.gguf|" in result["signature"]


def test_faulty_replies_are_counted_and_trimmed_only_on_request(cli, server, data):
    replies = {
        ROWS[0][1]: "Here is the translation:\n\nI am going home today.",
        ROWS[1][1]: {"content": None, "refusal": "No."},
        ROWS[2][1]: {"content": "I am going", "finish_reason": "length"},
        ROWS[3][1]: "Der kleine Junge läuft schnell nach Hause.",
    }
    server.answer = lambda prompt: (ENGLISH | replies)[sentence_of(prompt)]
    result = cli.json("evaluate", *data, *server.flags)
    counts = {name: count for name, count in result["systems"][0]["faults"].items() if count}
    assert counts == {"replies": 7, "preambles": 1, "refusals": 1, "cut_off": 1, "wrong_language": 1}
    assert [(row["preambles"], row["cut_off"]) for row in result["results"][::2]] == [(1, 0), (0, 1)]
    assert any("1 with a preamble, 1 refused, 1 cut off, 1 in another" in note for note in result["warnings"])
    assert translations()[0] == "Here is the translation: I am going home today."
    assert "trim_preambles:true" in cli.json("evaluate", *data, *server.flags, "--trim-preambles")["signature"]
    first = read_tsv("dialex-evaluation/evaluation-sentences.tsv")[0]
    assert (first["trimmed"], first["translation"]) == ("Here is the translation:", "I am going home today.")
    assert len(server.requests) == 7


@pytest.mark.parametrize(
    ("source", "reply", "faults"),
    [
        ("I geh hoam.", "Sure! Here it is:\nI am going home.", ["preambles"]),
        ("I geh hoam.", "**English:** I am going home.", ["preambles"]),
        ("I geh hoam.", "<think>Hoam is heim.\nSo: home.</think>\nI am going home.", ["preambles"]),
        ("I geh hoam.", 'The sentence translates to "I am going home."', ["preambles", "quoted"]),
        ("I geh hoam.", "I am going home.\n\nNote that hoam means home.", ["commentaries"]),
        ("I geh hoam.", "I'm sorry, but I can't translate this dialect.", ["refusals"]),
        ("I geh hoam.", "我今天回家去。", ["wrong_language"]),
        ("I geh hoam.", "I geh hoam, i geh hoam", ["wrong_language"]),
        ("Servus, Anna Maria Huber!", "Hello, Anna Maria Huber!", []),
        ("„I geh hoam.“", '"I am going home."', []),
        ("D Iwasetzung: a Buach.", "The translation: a book.", []),
        ("Weck mi um hoibe sieme.", "Wake me up at 6:30.", []),
        ("Es duad ma leid, i ko ned kema.", "I'm sorry, I can't come.", []),
        ("Do is de Listn.", "Here is the list.", []),
    ],
)
def test_faults_are_told_from_translations_that_look_like_them(source, reply, faults):
    request = Request(source, "dialect", "", "bar", "de", "en")
    assert list(checked(request, Answer(reply).stored(), False).faults) == faults


@pytest.mark.slow
def test_the_glossary_helps_is_tested_against_the_plain_system_and_leaks_nothing(cli, server, workspace):
    def hints(prompt):
        return [line.split(" = ") for line in prompt.splitlines() if " = " in line and not line.endswith("):")]

    def word_for_word(prompt):
        known = dict(reversed(hints(prompt)))
        return " ".join(known.get(word, word) for word in sentence_of(prompt).split())

    server.answer = word_for_word
    flags = "--to", "de", "--glossary", "--examples", 2, "--test-share", 0.4, "--metric", "chrf"
    result = cli.json("evaluate", *server.flags, *flags)
    (test,) = (row for row in result["tests"] if (row["kind"], row["variety"]) == ("systems", "all"))
    assert (test["first"], test["second"]) == ("m + glossary", "m")
    assert test["difference"] > 5
    assert test["gap_closed"] > 0
    bitext = read_tsv(workspace / "bitext.tsv")
    tested = set(map(sentence_of, server.prompts))
    pages = {row["dialect_title"] for row in bitext if row["dialect"] in tested}
    training = [row for row in bitext if row["dialect_title"] not in pages]
    shown = [pair for prompt in server.prompts for pair in hints(prompt)]
    assert sum(standard.endswith(".") for _, standard in shown) == 2 * len(tested)
    for dialect, standard in shown:
        assert any(
            dialect.lower() in r["dialect"].lower() and standard.lower() in r["standard"].lower() for r in training
        )
    assert "--glossary is for chat models" in cli.error("evaluate", "--command", "cat", "--glossary")


def test_a_glossary_knows_the_words_behind_clitics():
    words = {"Chile": "Kirche", "Sunne": "Sonne", "Strooss": "Straße", "Muetter": "Mutter", "Tüür": "Tür"}
    pairs = [Pair.of(f"d'{dialect} isch do", f"die {standard} ist da") for dialect, standard in words.items()]
    languages = language("als"), language("de")
    training = Training([], pairs, [], languages, None, lexicon_of(pairs, languages))
    assert ("Sunne", "Sonne") in Glossary(training, 0, 0)(
        Request("Lueg d'Sunne aa", "dialect", "", "als", "de", "en")
    ).glossary


@pytest.mark.slow
def test_normalizing_and_a_glossary_share_one_lexicon(server, workspace):
    steps = []
    server.answer = sentence_of
    flags = {"normalize": True, "glossary": True, "metrics": "chrf", "test_share": 0.4}
    dialex.evaluate(chats="m", endpoint=server.url, progress=lambda *step: steps.append(step[0]), **flags)
    assert steps.count("Learning a lexicon") == 1


def test_jsonl_requests_carry_the_variety_and_the_side(cli, data):
    Path("echo.py").write_text(
        "import json, sys\nfor r in map(json.loads, sys.stdin):\n"
        "    print(json.dumps({'id': r['id'], 'translation': f\"{r['side']} {r['variety']}\"}))"
    )
    cli("evaluate", *data, "--command", f"{sys.executable} echo.py", "--jsonl")
    rows = read_tsv("dialex-evaluation/evaluation-sentences.tsv")
    assert [row["translation"] for row in rows] == ["dialect Wien"] * 2 + ["dialect Tirol"] * 2
    assert {row["standard_translation"] for row in rows} == {"standard None"}
