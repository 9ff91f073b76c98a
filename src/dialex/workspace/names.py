"""The names of a workspace's files. docs/files.md explains each."""

MANIFEST = "manifest.json"
BITEXT = "bitext.tsv"
CANDIDATES = "candidates.tsv"
GIVEN = "given.tsv"
TOKENS = "tokens.tsv"
ALIGNMENTS = "alignments.txt"
LEXICON = "lexicon.tsv"
REJECTED = "lexicon-rejected.tsv"
UNEDITED = "lexicon-unedited.tsv"
"""A copy of the lexicon, against which a person's edits show."""
UNCORRECTED = "lexicon-uncorrected.tsv"
"""The candidates that corrections rewrote, as they were before."""
SOUNDS = "sounds.json"
SPLITS = "clitics.json"
CORRECTIONS = "corrections.tsv"
SAMPLES = "samples.tsv"
JUDGEMENTS = "judgements.tsv"
REPORT = "report.html"
EVALUATION = "evaluation.json"
LEARNT = "learnt.json"
FREQUENCIES = {"dialect": "dialect-words.tsv", "standard": "standard-words.tsv"}
SOURCES = "sources"
SET_ASIDE = "set-aside"

PAIRS = "pairs.tsv"
"""In a source's folder: all its pairs, whatever their score."""
LEDGER = "pages.json"

MINED_FILES = (CANDIDATES, LEARNT, *FREQUENCIES.values())
LEXICON_FILES = (TOKENS, ALIGNMENTS, LEXICON, REJECTED, UNEDITED, UNCORRECTED, SOUNDS, SPLITS)
SOURCE_FILES = (PAIRS, LEDGER, LEARNT, *FREQUENCIES.values())
