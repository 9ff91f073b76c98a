"""Tiny translation models with random weights, each with its family's real tokenizer class."""

import io
import json
import string

LETTERS = string.ascii_letters + string.digits + ".,:;!?'-()äöüÄÖÜß"


def letter_model(path):
    """A SentencePiece model that spells words out."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(LETTERS)]),
        model_writer=model,
        vocab_size=100,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())
    return str(path)


def tiny_translators(folder):
    import torch
    import transformers as t

    pieces, spm = ["▁", *LETTERS], letter_model(folder / "letters.model")

    def numbered(*special):
        return {piece: n for n, piece in enumerate([*special, *pieces])}

    def saved(*special):
        (path := folder / f"vocab{len(special)}.json").write_text(json.dumps(numbered(*special)))
        return str(path)

    fairseq, marian = ("<s>", "<pad>", "</s>", "<unk>"), ("</s>", "<unk>", "<pad>")
    t5_pieces = [(piece, -1.0) for piece in numbered("<pad>", "</s>", "<unk>")]
    tokenizers = {
        "nllb": t.NllbTokenizer(numbered(*fairseq)),
        "m2m100": t.M2M100Tokenizer(saved(*fairseq), spm),
        "marian": t.MarianTokenizer(spm, spm, saved(*marian), source_lang="de", target_lang="en"),
        "marian-multi": t.MarianTokenizer(spm, spm, saved(*marian, ">>eng<<", ">>fra<<"), source_lang="de"),
        "t5": t.T5Tokenizer(t5_pieces, extra_ids=0),
    }
    sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    sizes |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "encoder_layerdrop": 0.0}
    sizes |= {"init_std": 0.2}  # With the usual small weights, the output hardly depends on the source.
    for family, tokenizer in tokenizers.items():
        ids = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id, "vocab_size": 320}
        if family == "t5":
            config = t.T5Config(d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=0, **ids)
        elif family.startswith("marian"):
            config = t.MarianConfig(decoder_start_token_id=tokenizer.pad_token_id, **sizes, **ids)
        else:
            config = t.M2M100Config(decoder_start_token_id=2, decoder_layerdrop=0.0, **sizes, **ids)
        config.vocab_size = max([len(tokenizer), *(n + 1 for n in getattr(tokenizer, "lang_code_to_id", {}).values())])
        if family.startswith("marian"):
            config.decoder_vocab_size = config.vocab_size
        torch.manual_seed(0)
        t.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder / family)
        tokenizer.save_pretrained(folder / family)
    return {family: str(folder / family) for family in tokenizers}
