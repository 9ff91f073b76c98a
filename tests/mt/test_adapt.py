"""Each of `adapt`'s strategies, for a few steps on a tiny model."""

import json
from pathlib import Path
from statistics import fmean

import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.mt.adapting import adaptation
from dialex.mt.systems.huggingface import Model

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::dialex.DialexWarning")]

THINGS = dict(zip("Haus Boch Berg Hund Weg Tog Baam Goatn Buach Tisch".split(), "abcdefghij", strict=True))
ROWS = [
    (f"{thing} is {dialect}", f"{thing} ist {standard}", f"{letter} is {english}")
    for thing, letter in THINGS.items()
    for dialect, standard, english in [("oid", "alt", "old"), ("nei", "neu", "new"), ("schee", "schön", "nice")]
]
FEW = {"source_lang": "de", "max_steps": 12, "batch_size": 8, "learning_rate": 0.01}


@pytest.fixture
def gold():
    # Sentences that differ only in a shared noun are one stub pattern, so each is given its own.
    return write_table("gold.tsv", [("dialect", "standard", "reference", "pattern"), *((*row, row[0]) for row in ROWS)])


@pytest.fixture
def stages(monkeypatch):
    given, fine_tune = [], adaptation.fine_tune
    monkeypatch.setattr(adaptation, "fine_tune", lambda *all: given.append(all[0]) or fine_tune(*all))
    return given


def losses(stage):
    return [point["loss"] for point in stage["development_loss"]]


@pytest.mark.parametrize("family", ["t5", "nllb", "m2m100", "marian"])
def test_the_loss_falls_and_plain_transformers_loads_the_folder(gold, translators, family):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    adapted = dialex.adapt(gold, model=translators[family], **FEW)
    assert min(losses(adapted.record["stages"]["dialect"])) < losses(adapted.record["stages"]["dialect"])[0] - 0.2
    tokenizer, model = AutoTokenizer.from_pretrained("adapted"), AutoModelForSeq2SeqLM.from_pretrained("adapted")
    inputs = tokenizer("Haus is oid", return_tensors="pt")
    output = model.generate(**inputs, max_new_tokens=3)[0].tolist()
    if family in ("nllb", "m2m100"):
        codes = tokenizer.convert_ids_to_tokens([inputs["input_ids"][0, 0].item(), output[1]])
        assert codes == {"nllb": ["deu_Latn", "eng_Latn"], "m2m100": ["__de__", "__en__"]}[family]
    assert [row["text"] for row in adapted.record["before_and_after"]] == ["dialect"] * 2 + ["standard"] * 2
    assert not Path("adapted/.training").exists()


@pytest.mark.parametrize("family", ["t5", "nllb", "m2m100", "marian"])
def test_with_no_gold_the_encoder_alone_learns_to_read_as_the_base_reads_the_twin(
    gold, translators, stages, monkeypatch, family
):
    import torch

    monkeypatch.setattr(Model, "translate", lambda _, texts, direction: [text[::-1] for text in texts])
    flags = FEW | {"learning_rate": 0.002, "batch_size": 32}
    adapted = dialex.adapt(gold, model=translators[family], pseudo_reference=True, **flags)
    base, (stage,), divergences = Model(translators[family]), stages, []
    before, after = base.load().eval(), Model("adapted").load().state_dict()
    for source, target, twin in stage.development:
        p, q = (
            before(**base.encode([text], stage.direction, text_target=[target], return_tensors="pt"))
            .logits[0]
            .double()
            .softmax(-1)
            for text in (twin, source)
        )
        divergences += (p * (p / q).log()).sum(-1).tolist()
    first, *later = losses(adapted.record["stages"]["dialect"])
    assert min(later) < first == pytest.approx(fmean(divergences), rel=0.02)
    changed = {name for name, weights in before.state_dict().items() if not torch.equal(weights, after[name])}
    assert changed
    assert all("encoder." in name and "embed" not in name.split(".")[-2] and "decoder" not in name for name in changed)


@pytest.mark.parametrize("mix", [True, False])
def test_standard_sentences_are_mixed_in_unless_told_not_to(gold, translators, stages, mix):
    adapted = dialex.adapt(gold, model=translators["t5"], mix=mix, **FEW)
    training, development = stages[0].examples, stages[0].development
    tested = {row["reference"] for row in adapted.evaluation.sentences}
    parts = tested, {example.target for example in training}, {example.target for example in development}
    assert [len(part) for part in parts] == [6, 21, 3]
    assert len(set().union(*parts)) == len(ROWS)
    assert set(training) == {(source, row[2], "") for row in ROWS if row[2] in parts[1] for source in row[: 1 + mix]}
    assert min(losses(adapted.record["stages"]["dialect"])) < losses(adapted.record["stages"]["dialect"])[0]


def test_back_translation_trains_first_on_what_the_reverse_model_wrote(gold, translators, stages, monkeypatch):
    translate = Model.translate
    # Never empty.
    monkeypatch.setattr(Model, "translate", lambda *given, **named: [f"x{text}" for text in translate(*given, **named)])
    Path("english.txt").write_text(
        "\n".join([*(f"{letter} is big" for letter in "abcdefgh"), *(row[2] for row in ROWS)])
    )
    adapted = dialex.adapt(gold, model=translators["t5"], back_translate="english.txt", mix=False, **FEW)
    reverse, synthetic, real = stages
    assert reverse.direction.prefix == "translate English to German: "
    assert set(reverse.examples) == {(target, source, "") for source, target, _ in real.examples}
    assert {example.target for example in synthetic.examples} == {f"{n} is big" for n in "abcdefgh"} | {
        e.target for e in real.examples
    }
    assert real.model.model.endswith("synthetic")
    assert adapted.record["dropped"] == {"a line of english.txt that is held out": 9}
    assert all(min(losses(stage)) < losses(stage)[0] for stage in adapted.record["stages"].values())


def test_a_mined_bitext_is_enough_and_evaluate_keeps_to_unseen_pages(cli, workspace, translators, stages, monkeypatch):
    def translate(model, texts, direction):
        return [text[:12].upper() if "adapted" not in model.model else "same" for text in texts]

    monkeypatch.setattr(Model, "translate", translate)
    shown = cli("adapt", "--model", translators["t5"], "--max-steps", 4, "--no-mix").stdout
    assert "On held-out sentences" in shown
    mined = {row["dialect"]: row for row in read_tsv(workspace / "bitext.tsv")}
    seen = [*stages[0].examples, *stages[0].development]
    assert all(target == mined[source]["standard"][:12].upper() for source, target, _ in seen)
    result = cli.json("evaluate", "--model", workspace / "adapted", "--metric", "chrf")
    tested = [mined[row["dialect"]] for row in read_tsv(workspace / "evaluation-sentences.tsv")]
    assert not {row["dialect_title"] for row in tested} & {mined[source]["dialect_title"] for source, *_ in seen}
    assert [system["base"] for system in result["systems"]] == [None, translators["t5"]]
    after = result["results"][-1]
    assert (after["reference_system"], after["collapsed"], after["score"] < 10) == (translators["t5"], True, True)


def test_a_stopped_run_goes_on_to_the_same_weights(gold, translators):
    def stop(step, done, total):
        if step.startswith("Training") and done == 8:
            raise KeyboardInterrupt

    flags = {"model": translators["t5"], **FEW}
    dialex.adapt(gold, output="whole", **flags)
    with pytest.raises(KeyboardInterrupt):
        dialex.adapt(gold, progress=stop, **flags)
    steps = []
    dialex.adapt(gold, progress=lambda step, done, _: steps.append(done * step.startswith("Training")), **flags)
    assert [step for step in steps if step] == list(range(7, 13))
    assert Path("adapted/model.safetensors").read_bytes() == Path("whole/model.safetensors").read_bytes()
    dialex.adapt(gold, seed=1, **flags)
    assert Path("adapted/model.safetensors").read_bytes() != Path("whole/model.safetensors").read_bytes()
    assert json.loads(Path("adapted/dialex-adapt.json").read_text())["settings"]["seed"] == 1


def test_the_base_gets_the_prompt_that_the_model_was_adapted_with(gold, translators):
    dialex.adapt(gold, model=translators["t5"], prompt="in {target}: ", **FEW | {"max_steps": 2})
    systems = dialex.evaluate(gold, models="adapted", source_lang="de").record["systems"]
    assert [system["directions"][0]["prefix"] for system in systems] == ["in English: "] * 2


def test_what_can_not_work_is_refused_before_training(cli, gold, translators):
    command = "adapt", gold, "--source-lang", "de", "--model", translators["marian"]
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("a is old")
    assert "holds something else" in cli.error(*command, "-o", "mine")
    assert "no code for en" in cli.error(*command, "--back-translate", "mine/notes.txt")
    assert "too few" in cli.error(*command, "--limit", 2)
    assert not Path("adapted").exists()


def test_with_no_gold_back_translation_leaves_the_decoder_too(gold, translators, monkeypatch):
    import torch

    monkeypatch.setattr(Model, "translate", lambda _, texts, direction: [text[::-1] for text in texts])
    Path("english.txt").write_text("a is big\nb is big\n")
    flags = FEW | {"max_steps": 3, "pseudo_reference": True, "back_translate": "english.txt"}
    stages = dialex.adapt(gold, model=translators["t5"], **flags).record["stages"]
    assert [stage["weights"] for stage in stages.values()] == ["all", "encoder", "encoder"]
    before, after = (Model(name).load().get_decoder().parameters() for name in (translators["t5"], "adapted"))
    assert all(map(torch.equal, before, after))
