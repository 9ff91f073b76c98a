"""Chat servers as their makers describe them: moderation, faults behind a 200, and models that think."""

import json
import os
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from chat_server import ChatServer, Failure, sentence_of
from conftest import write_table
from dialex.mt.systems.completions import Completion
from dialex.mt.systems.replies import THOUGHT_MARKS, without_thoughts
from evaluations import translations

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

ENGLISH = {"I geh hoam.": "I am going home.", "Da Bua laft.": "The boy is running.", "Es is koid.": "It is cold."}
RIGHT = list(ENGLISH.values())
THOUGHT = "The user wants English.\nHoam is heim: home."


def error(status, message, code=None, **more):
    return Failure(status, {"error": {"message": message, "code": code or status, **more}})


def english(prompt):
    return ENGLISH[sentence_of(prompt)]


@pytest.fixture
def server(monkeypatch):
    sleep = time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: sleep(0))
    with ChatServer() as running:
        running.answer = english
        yield running


@pytest.fixture
def run(server):
    data = write_table("data.tsv", [("dialect", "reference"), *ENGLISH.items()])
    languages = "--source-lang", "de", "--dialect", "bar"
    return "evaluate", data, *languages, "--metric", "chrf", "--concurrency", 1, *server.flags


def one_of_three(server, answer):
    server.answer = lambda prompt: answer if "Bua" in prompt else english(prompt)


@pytest.mark.parametrize(
    "refusal",
    [
        error(403, "Flagged", metadata={"reasons": ["violence"], "flagged_input": "Da Bua", "provider_name": "P"}),
        error(403, 'm requires moderation on P. Your input was flagged for "violence"'),
        error(400, "Invalid prompt: try another.", "invalid_prompt", type="invalid_request_error"),
        error(400, "The response was filtered.", "content_filter"),
        error(400, "Provider returned error", metadata={"raw": "Your prompt was flagged as against our policy"}),
        error(200, "Flagged", 403, metadata={"reasons": ["hate"]}),
        {"content": None, "finish_reason": "content_filter"},
        Failure(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    ],
)
def test_a_moderated_sentence_is_a_refusal_that_is_counted_and_sent_once(cli, server, run, refusal):
    one_of_three(server, refusal)
    for _ in range(2):
        assert cli.json(*run)["systems"][0]["faults"]["refusals"] == 1
        assert translations() == [RIGHT[0], "", RIGHT[2]]
        assert translations("faults") == ["", "refusals", ""]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("failure", "message", "requests"),
    [
        (error(403, "No access to this model", "model_not_found"), "has permission to use the model", 1),
        (error(403, "Your account has been flagged"), "has permission to use the model", 1),
        (error(403, "Key limit exceeded", metadata={"provider_name": None}), "'Key limit exceeded'", 1),
        (Failure(403), "HTTP 403", 1),
        (error(400, "Unknown parameter: 'moderation'"), "HTTP 400", 1),
        (error(402, "Insufficient credits"), "'Insufficient credits'. The account has too little credit", 1),
        (error(429, "Quota exceeded", "insufficient_quota"), "too little credit", 3),
        (error(200, "Insufficient credits", 402), "too little credit", 1),
        (error(200, "The provider is down", 502), "HTTP 200 and an error: 'The provider is down'. Try later", 3),
        (Failure(200, {"error": "Unexpected endpoint"}), "'Unexpected endpoint'", 1),
        (Failure(400, [{"error": {"message": "Bad model"}}]), "'Bad model'", 1),
        (Failure(200, {"choices": [{"message": {"content": "The"}, "error": {"message": "Gone"}}]}), "'Gone'", 3),
        ({"content": None}, "no content", 3),
        ({"content": []}, "no content", 3),
        ({"content": None, "reasoning": THOUGHT}, "no content", 3),
        ({"content": "", "reasoning_content": THOUGHT}, "its thoughts and no translation", 1),
        ({"content": [{"type": "thinking", "thinking": THOUGHT}]}, "its thoughts and no translation", 1),
        (f"[THINK]{THOUGHT}[/THINK]", "its thoughts and no translation", 1),
    ],
)
def test_a_failure_stops_the_run_with_its_cause_and_is_not_kept(
    cli, server, run, monkeypatch, failure, message, requests
):
    monkeypatch.setenv("OWN_KEY", "not-a-real-key")
    one_of_three(server, failure)
    assert message in cli.error(*run, "--api-key-env", "OWN_KEY", "--retries", 2)
    assert len(server.requests) == 1 + requests
    server.answer = english
    assert cli.json(*run)["systems"][0]["from_cache"] == 1
    assert translations() == RIGHT


def test_passing_faults_behind_a_200_are_survived(cli, server, run):
    server.failures = [error(200, "Busy", 429), {"content": None}, error(200, "Oops", "server_error")]
    assert cli.json(*run)["results"][0]["score"] == 100


def reasoning_model(server):
    """OpenAI's, which names one fault at a time, and whose hidden thoughts count towards the limit."""

    def answer(prompt):
        request = server.requests[-1]
        if "max_tokens" in request:
            said = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            return error(400, said, "unsupported_parameter", param="max_tokens")
        if request.get("temperature", 1) != 1:
            return error(400, "Only the default (1) value is supported.", "unsupported_value", param="temperature")
        return english(prompt) if request["max_completion_tokens"] > 900 else {"content": "", "finish_reason": "length"}

    server.answer = answer


def test_a_reasoning_model_works_unasked_and_the_signature_has_what_was_sent(cli, server, run):
    reasoning_model(server)
    for _ in range(2):
        result = cli.json(*run)
        assert translations() == RIGHT
        assert result["signature"].endswith('{text}"|max_completion_tokens:8192|seed:0')
        assert any("takes no temperature of 0" in note for note in result["warnings"])
    assert server.requests[-1].keys() == {"model", "messages", "max_completion_tokens", "seed"}
    assert len(server.requests) == 3 + 3


def test_what_the_user_set_is_not_changed_not_even_through_the_cache(cli, server, run):
    reasoning_model(server)
    cli(*run)
    assert "Give no temperature" in cli.error(*run, "--temperature", 0)
    assert "all 512 tokens with thinking" in cli.error(*run, "--max-tokens", 512)
    for flags in (["--max-tokens", 1000], ["--chat-option", "max_completion_tokens=1000"]):
        assert "|max_completion_tokens:1000" in cli.json(*run, *flags)["signature"]


def test_a_limit_that_is_too_high_is_not_sent_under_a_name_that_the_server_ignores(cli, server, run):
    server.answer = lambda p: error(400, "max_tokens is too large") if "max_tokens" in server.requests[-1] else "Hi"
    assert "Set --max-tokens" in cli.error(*run)


@pytest.mark.parametrize(
    "unfinished",
    [
        {"content": "", "reasoning": THOUGHT},
        {"content": None, "reasoning_content": THOUGHT},
        {"content": "I am", "reasoning": THOUGHT},
        {"content": f"<think>{THOUGHT}"},
        {"content": f"[THINK]{THOUGHT}[/THINK]I am"},
    ],
)
def test_a_model_whose_thoughts_use_up_the_reply_gets_room(cli, server, run, unfinished):
    cut = unfinished | {"finish_reason": "length"}
    server.answer = lambda prompt: english(prompt) if server.requests[-1]["max_tokens"] > 2000 else cut
    assert cli.json(*run)["signature"].endswith("temperature:0|max_tokens:8192")
    assert translations() == RIGHT
    assert [request["max_tokens"] for request in server.requests] == [512, 8192, 8192, 8192]


@pytest.mark.parametrize(("length", "limits"), [(300, [512, 8192]), (3, [512])])
def test_a_long_text_gets_room_and_a_runaway_reply_none(cli, server, length, limits):
    cut = {"content": "It is cold. " * 150, "finish_reason": "length"}
    server.answer = lambda prompt: "It is cold. " * length if server.requests[-1]["max_tokens"] > 512 else cut
    data = write_table("t.tsv", [("dialect", "reference"), ("Es is koid. " * length, "It is cold. " * length)])
    assert cli.json("evaluate", data, *server.flags)["results"][0]["cut_off"] == (length == 3)
    assert [request["max_tokens"] for request in server.requests] == limits


@pytest.mark.parametrize("prompt", ["{text}", "Reason in <think> and </think> first.\n{text}"])
def test_thoughts_that_never_end_are_no_translation(cli, server, run, prompt):
    one_of_three(server, {"content": f"<think>{THOUGHT}", "finish_reason": "length"})
    assert "--chat-option reasoning_effort=none" in cli.error(*run, "--prompt", prompt)


@pytest.mark.parametrize(
    "form",
    [
        lambda text: f"[THINK]{THOUGHT}[/THINK]{text}",
        lambda text: f"<think>\n{THOUGHT}\n</think>\n\n{text}",
        lambda text: f"{THOUGHT}[/THINK]{text}",
        lambda text: {"content": text, "reasoning": THOUGHT},
        lambda text: {
            "content": [
                {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]},
                {"type": "text", "text": text[:4]},
                {"type": "reference", "reference_ids": [1]},
                {"type": "text", "text": text[4:]},
            ]
        },
    ],
)
def test_thoughts_are_never_scored(cli, server, run, form):
    server.answer = lambda prompt: form(english(prompt))
    assert cli.json(*run)["results"][0]["score"] == 100
    assert translations() == RIGHT


@pytest.mark.parametrize("seed", range(20))
def test_only_thoughts_are_taken_out_and_a_mark_in_the_source_is_text(seed):
    chance = random.Random(seed)
    opening, closing = chance.choice(list(THOUGHT_MARKS.items()))
    said, thought = ("".join(chance.choices("aö水 \n<>[]/|", k=chance.randrange(30))) for _ in range(2))
    for marked in (opening + thought + closing, thought + closing):
        assert without_thoughts(marked + said, "Servus") == (said, marked)
        assert without_thoughts(marked + said, f"Schreib {closing}") == (marked + said, "")
    assert without_thoughts(said + opening + thought, "Servus") == (said, opening + thought)


def test_any_body_is_an_answer_or_a_failure():
    chance = random.Random(0)
    keys = "error choices message content finish_reason code metadata type text refusal model usage".split()

    def value(depth):
        if not depth or chance.random() < 0.2:
            return chance.choice([None, 0, 403, 1.5, True, "", "length", "text", "invalid_prompt"])
        if chance.random() < 0.3:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        return {key: value(depth - 1) for key in chance.sample(keys, 4)}

    bodies = [json.dumps(body) for _ in range(200) for body in (value(4), {"choices": [{"message": value(3)}]})]
    for body in [*bodies, "[" * 100_000, ""]:
        completion = Completion(chance.choice([200, 200, 400, 403]), body)
        answer = completion.answer()
        assert answer is None or (isinstance(answer.text, str) and (completion.error is None or answer.ending))
        assert 200 <= completion.meant_status < 600


@pytest.mark.parametrize(
    ("text", "ending", "asked_again"),
    [
        ("", "", 1),
        ("", "cut_off", 1),
        ("The boy", "cut_off", 1),
        (f"[THINK]{THOUGHT}", "cut_off", 1),
        (f"[THINK]{THOUGHT}[/THINK]The boy is running.", "", 0),
        ("The boy is running.", "", 0),
    ],
)
def test_of_an_earlier_releases_replies_only_the_sound_ones_are_used(cli, server, run, text, ending, asked_again):
    cli(*run)
    with closing(sqlite3.connect(Path(os.environ["DIALEX_CACHE"], "translations.sqlite"))) as cache, cache:
        cache.execute("UPDATE answers SET answer = ? WHERE text LIKE '%Bua%'", [json.dumps([text, ending, "m"])])
    assert cli.json(*run)["results"][0]["score"] == 100
    assert len(server.requests) == 3 + asked_again


@pytest.mark.parametrize(("said", "joins"), [("", False), ("[THINK]Hm.[/THINK]A boy.", False), ("A boy.", True)])
def test_an_earlier_releases_run_that_scored_such_replies_joins_no_comparison(cli, run, said, joins):
    cli(*run, "--run", "old")
    record = json.loads((path := Path("dialex-evaluation/run-old.json")).read_bytes())
    del record["systems"][0]["request_changes"]
    record["sentences"][1]["translation"] = said
    path.write_text(json.dumps(record))
    result = cli.json(*run, "--run", "new")
    assert bool(result["comparison"]) == joins
    assert any("The run old scored" in note for note in result["warnings"]) != joins


@pytest.mark.slow
@pytest.mark.parametrize("opened_by", ["model", "template"])
def test_a_local_models_thoughts_are_left_out_though_their_marks_are_control_tokens(cli, monkeypatch, opened_by):
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    from dialex.mt.systems.huggingface import Model

    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate("? </s> Hm It is cold.".split())}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="</s>")
    tokenizer.add_tokens(["[THINK]", "[/THINK]"], special_tokens=True)
    tokenizer.chat_template = "{{ messages[0].content }}{# [THINK] #}" + "[THINK]" * (opened_by == "template")
    tokenizer.save_pretrained("thinker")
    sizes = {"n_embd": 4, "n_layer": 1, "n_head": 1, "vocab_size": 8, "bos_token_id": 1, "eos_token_id": 1}
    transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes)).save_pretrained("thinker")
    said = tokenizer.encode("[THINK]" * (opened_by == "model") + "Hm " * 600 + "[/THINK] It is cold. </s>")

    def generate(self, inputs, max_new_tokens, **options):
        return [ids + said[:max_new_tokens] for ids in inputs["input_ids"]]

    monkeypatch.setattr(Model, "generate", generate)
    run = "evaluate", write_table("t.tsv", [("dialect", "reference"), ("Es is koid.", "It is cold.")])
    assert "max_tokens:8192" in cli.json(*run, "--model", "thinker")["signature"]
    assert translations() == ["It is cold."]
    assert "all 100 tokens with thinking" in cli.error(*run, "--model", "thinker", "--max-tokens", 100)
