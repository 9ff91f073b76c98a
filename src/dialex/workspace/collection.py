"""A workspace's sources while they change, and the bitext that they make together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from shlex import quote
from typing import Any

from dialex import __version__
from dialex.errors import warn
from dialex.formats.writing import Writer, as_json, tsv
from dialex.workspace.cutting import by_count, cut, summed
from dialex.workspace.folder import Staged, Workspace
from dialex.workspace.manifest import MineRecord, Source, scale_of
from dialex.workspace.names import BITEXT, CANDIDATES, FREQUENCIES, GIVEN, LEARNT, MINED_FILES, PAIRS, SOURCE_FILES
from dialex.workspace.naming import content, named
from dialex.workspace.records import Pair, pair_table
from dialex.workspace.verdicts import settled

Words = tuple[Counter[str], Counter[str]]


def version_of(source: Source) -> str:
    """Tells a replaced source from others of its name."""
    return source["folder"].rpartition("/")[2]


def attestations(pairs: Sequence[Pair]) -> list[Pair]:
    """Rows that agree in every column become one, with their number."""
    counts = Counter[Pair]()
    for pair in pairs:
        counts[pair._replace(repeats=1)] += pair.repeats
    return [pair._replace(repeats=repeats) for pair, repeats in counts.items()]


def _table_of(source: Source) -> str:
    return CANDIDATES if "mined" in source else BITEXT if source["in_bitext"] else GIVEN


def _threshold_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: settings[key] for key in ("threshold", "threshold_from") if key in settings}


class Collection:
    """Nothing is written before the workspace is given `staged()`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.sources, self.replaced = workspace.sources, list[Source](workspace.manifest["replaced"])
        self.threshold = _threshold_in(workspace.settings("mine"))
        self._new: dict[str, tuple[list[Pair], Words | None, Any]] = {}
        self._files: dict[str, Writer | None] = {}
        self._retired: list[Source] = []
        self._touched: set[str] = set()
        self._tables: dict[str, list[Pair]] = {}

    @property
    def mined(self) -> list[Source]:
        return [source for source in self.sources if "mined" in source]

    def _touch(self, source: Source) -> None:
        self._touched |= {_table_of(source), BITEXT if source["in_bitext"] else GIVEN}

    def retire(self, source: Source) -> None:
        """It can be restored."""
        self.sources.remove(source)
        self.replaced.append(source)
        self._retired.append(source)
        self._touch(source)

    def forget(self, source: Source) -> None:
        self.replaced.remove(source)
        self._retired = [other for other in self._retired if other != source]
        self._files |= {f"{source['folder']}/{name}": None for name in SOURCE_FILES}

    def change(self, source: Source, changed: Source) -> None:
        self.sources[self.sources.index(source)] = changed
        if (source["name"], source["in_bitext"]) != (changed["name"], changed["in_bitext"]):
            self._touch(source)
            self._touch(changed)

    def make_room(self, in_bitext: bool, add: bool) -> list[Source]:
        """With `add`, pairs that were aligned on their own join the bitext. Without it, the table's sources go.

        Gives the sources of which a new input may be a version.
        """
        for source in list(self.sources):
            if add and not source["in_bitext"]:
                self.change(source, source | {"in_bitext": True})
                warn(f"The source {source['name']}, which was aligned on its own, is now part of the bitext.")
            elif not add and source["in_bitext"] == in_bitext:
                self.retire(source)
        return list(self.sources if add else self._retired)

    def _insert(self, source: Source) -> None:
        """In the place of its earlier version, so that an update does not reorder the bitext."""
        position = len(self.sources)
        if earlier := named(source["name"], self.sources):
            position = self.sources.index(earlier)
            self.retire(earlier)
        self.sources.insert(position, source)
        self._touch(source)

    def restore(self, source: Source) -> None:
        self.replaced.remove(source)
        for other in list(self.sources):
            scales = {scale_of(one["mined"]["settings"]) for one in (source, other) if "mined" in one}
            if len(scales) > 1 or (not source["in_bitext"] and not other["in_bitext"]):
                self.retire(other)
        if "mined" in source and not self.mined:
            self.threshold = _threshold_in(source["mined"]["settings"])
        self._insert(source)

    def put(
        self, source: Source, pairs: list[Pair], words: Words | None = None, files: Mapping[str, Any] | None = None
    ) -> None:
        """`pairs` are all the source's, whatever their score. A mined one has `words`, and `files` of JSON data."""
        self._insert(source)
        for other in [other for other in self.replaced if content(other) == content(source)]:
            if other in self._retired or named(source["name"], [other]):
                self.forget(other)
        while any(
            other["folder"] == source["folder"] and other is not source for other in self.sources + self.replaced
        ):
            source["folder"] += "-2"
        self._new[source["folder"]] = pairs, words, (files or {}).get(LEARNT)
        own = {PAIRS: tsv(*pair_table(pairs))} | {name: as_json(data) for name, data in (files or {}).items()}
        own |= _word_files(words) if words else {}
        self._files |= {f"{source['folder']}/{name}": writer for name, writer in own.items()}

    def _table(self, name: str) -> list[Pair]:
        if name not in self._tables:
            self._tables[name] = self._workspace.pairs(name) if (self._workspace.path / name).exists() else []
        return self._tables[name]

    def pairs_of(self, source: Source) -> list[Pair]:
        """From the workspace's table if it is there, so that what people mended there lasts."""
        pairs, folder = list[Pair](), source["folder"]
        if folder in self._new:
            pairs = self._new[folder][0]
        elif stored := next((other for other in self._workspace.sources if other["folder"] == folder), None):
            pairs = [pair for pair in self._table(_table_of(stored)) if pair.source == stored["name"]]
        if not pairs and folder not in self._new:
            pairs = self._workspace.pairs(f"{folder}/{PAIRS}")
        return [pair._replace(source=source["name"]) for pair in pairs]

    def _words_of(self, source: Source) -> Words:
        if (new := self._new.get(source["folder"])) and new[1]:
            return new[1]
        dialect, standard = (self._workspace.word_counts(f"{source['folder']}/{name}") for name in FREQUENCIES.values())
        return dialect, standard

    def words(self) -> Words:
        """Of all the mined sources."""
        if len(self.mined) == 1:
            return self._words_of(self.mined[0])
        totals = Counter[str](), Counter[str]()
        for source in self.mined:
            for total, counts in zip(totals, self._words_of(source), strict=True):
                total.update(counts)
        return totals

    def set_threshold(self, threshold: float, origin: str) -> None:
        """One for all mined sources, so that judges and `calibrate` speak of one cut."""
        self.threshold = {"threshold": threshold, "threshold_from": origin} if origin else {"threshold": threshold}
        self._touched.add(BITEXT)

    def _bitext(self) -> tuple[list[Pair], dict[str, Writer | None], MineRecord | None]:
        pairs, candidates = list[Pair](), list[Pair]()
        right = settled(self._workspace, "sentences") if self.mined else {}
        for position, source in enumerate(self.sources):
            if "mined" in source:
                candidates += (own := self.pairs_of(source))
                settings: Any = {k: v for k, v in source["mined"]["settings"].items() if k != "threshold_from"}
                kept, record = cut(source["mined"] | {"settings": settings | self.threshold}, own, right)
                self.sources[position] = source | {"mined": record}
                pairs += kept
            elif source["in_bitext"]:
                pairs += attestations(self.pairs_of(source))
        files: dict[str, Writer | None] = {BITEXT: tsv(*pair_table(pairs))}
        if not (mined := sorted(self.mined, key=lambda source: -source["mined"]["counts"]["candidates"])):
            return pairs, files | dict.fromkeys(MINED_FILES if self._workspace.has("mine") else ()), None
        if CANDIDATES in self._touched:
            folder = mined[0]["folder"]
            learnt = self._new[folder][2] if folder in self._new else self._workspace.read_json(f"{folder}/{LEARNT}")
            files |= {CANDIDATES: tsv(*pair_table(candidates)), LEARNT: as_json(learnt), **_word_files(self.words())}
        return pairs, files, summed([source["mined"] for source in mined])

    def empty_table(self) -> Writer:
        return tsv(*pair_table([]))

    def staged(self) -> Staged:
        staged = Staged(dict(self._files), {})
        if GIVEN in self._touched:
            apart = [pair for source in self.sources if not source["in_bitext"] for pair in self.pairs_of(source)]
            staged.files[GIVEN] = tsv(*pair_table(attestations(apart))) if apart else None
        if BITEXT in self._touched:
            pairs, files, record = self._bitext()
            steps = {step: known for step, known in self._workspace.manifest["steps"].items() if step != "mine"}
            mined = {"mine": {"dialex": __version__, **record, "read": {}}} if record else {}
            staged = Staged(staged.files | files, {"steps": mined | steps}, pairs)
        staged.manifest.update(sources=self.sources, replaced=self.replaced)
        return staged

    def warn_of_repeats(self, new: Sequence[Source], pairs: Sequence[Pair]) -> None:
        """A corrected file under a new name, or restored beside its successor, would count everything twice."""
        attested: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for pair in pairs:
            attested[pair.source].add((pair.id, pair.variety))
        others = {source["name"]: source for source in self.sources}
        for source in new:
            others.pop(source["name"], None)
            for name, other in others.items():
                shared = len((own := attested[source["name"]]) & attested[name])
                if 2 * shared > len(own) or content(other) == content(source):
                    warn(
                        f"{shared:,} pairs of {source['name']} are in the source {name} too, and count in both. "
                        "If one replaces the other, see `dialex sources --remove`."
                    )

    def tell_what_went(self, verb: str = "replaced") -> None:
        """Once the change is written."""
        if self._retired:
            names = ", ".join(
                source["name"] + " (its earlier version)" * bool(named(source["name"], self.sources))
                for source in self._retired
            )
            flags = " ".join(f"--restore {quote(version_of(source))}" for source in self._retired)
            warn(
                f"This {verb} the source{'s' * (len(self._retired) > 1)} {names}. Nothing is lost: "
                f"`dialex sources {flags} -w {quote(str(self._workspace.path))}` brings it back."
                + " To keep an input beside the others, give --add, and a --name of its own."
                * bool(self._new)
            )


def _word_files(words: Words) -> dict[str, Writer]:
    sides = zip(FREQUENCIES.values(), words, strict=True)
    return {name: tsv(["word", "count"], by_count(counts).items()) for name, counts in sides}


def recut_bitext(workspace: Workspace, threshold: float, origin: str) -> int:
    """Rewrite the bitext from the stored candidates, which makes the lexicon stale. Returns its new size."""
    collection = Collection(workspace)
    collection.set_threshold(threshold, origin)
    workspace.write(staged := collection.staged())
    return len(staged.bitext)
