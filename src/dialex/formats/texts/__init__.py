"""Untranslated text: prose, subtitles, a table's column, CoNLL-U."""
