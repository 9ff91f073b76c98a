"""The names of a workspace's files. docs/files.md explains each."""

MANIFEST = "manifest.json"
BITEXT = "bitext.tsv"
CANDIDATES = "candidates.tsv"
GIVEN = "given.tsv"
ROW_EDITS = "bitext-edits.tsv"
TOKENS = "tokens.tsv"
ALIGNMENTS = "alignments.txt"
PROPOSED = "lexicon-candidates.tsv"
LEXICON = "lexicon.tsv"
SAME_PROPOSED = "same-candidates.tsv"
SAME = "lexicon-same.tsv"
REJECTED = "lexicon-rejected.tsv"
SOUNDS = "sounds.json"
SPLITS = "clitics.json"
EXAMPLES = "text-examples.tsv"
ADDED_EXAMPLES = "added-examples.tsv"
TEXT_WORDS = "text-words.tsv"
CORRECTIONS = "corrections.tsv"
IDS = "ids.tsv"
PUBLISHED_IDS = "ids-published.tsv"
SAMPLES = "samples.tsv"
JUDGEMENTS = "judgements.tsv"
REPORT = "report.html"
EVALUATION = "evaluation.json"
LEARNT = "learnt.json"
FREQUENCIES = {"dialect": "dialect-words.tsv", "standard": "standard-words.tsv"}
SOURCES = "sources"
NORMALIZERS = "normalizers"
SET_ASIDE = "set-aside"
STATE = ".dialex"

PAIRS = "pairs.tsv"
"""In a source's folder: all its pairs, whatever their score."""
LEDGER = "pages.json"
TEXT = "text.tsv"
PAGE_WORDS = "page-words.tsv"
WORD_LIST = "word-list.tsv"
UNPAIRED_FILES = (TEXT, PAGE_WORDS, WORD_LIST)
PAIRED_FILES = (PAIRS, LEDGER, LEARNT, *FREQUENCIES.values())
SOURCE_FILES = (*PAIRED_FILES, *UNPAIRED_FILES)

LOGS = (ROW_EDITS, CORRECTIONS, SAMPLES, JUDGEMENTS)
ALIGNMENT_FILES = (TOKENS, ALIGNMENTS, PROPOSED, SAME_PROPOSED, SOUNDS, SPLITS, EXAMPLES, TEXT_WORDS)
MINED_FILES = (CANDIDATES, LEARNT, *FREQUENCIES.values())
DERIVED = {"bitext": (BITEXT, GIVEN, *MINED_FILES), "lexicon": (LEXICON, SAME, REJECTED, ADDED_EXAMPLES)}
MADE_FILES = (*ALIGNMENT_FILES, *DERIVED["bitext"], *DERIVED["lexicon"])
EDITABLE = (BITEXT, GIVEN, LEXICON)
"""The derived files whose edits are moved into an original."""


def unedited(name: str) -> str:
    """The copy of an editable file against which new edits show."""
    return f"{STATE}/unedited/{name}"


def previous(name: str) -> str:
    """That copy before its last change."""
    return f"{STATE}/previous/{name}"


def source_keys(name: str) -> str:
    """Tells which source each name in that copy stands for."""
    return f"{unedited(name)}.json"
