"""A workspace's sources while they change."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from shlex import quote

from dialex.errors import WorkspaceError, some, warn
from dialex.formats.writing.files import Writer, tsv
from dialex.workspace.deriving.bitext import edited_rows
from dialex.workspace.deriving.row_edits import COLUMNS, stored_edits
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import LIST_KIND, Source, scale_of, table_of, version_of
from dialex.workspace.names import PAIRS, ROW_EDITS, SOURCE_FILES
from dialex.workspace.naming import content, named
from dialex.workspace.records import Pair, pair_table
from dialex.workspace.settings import with_threshold


class Collection:
    """The workspace sees no change before `stage`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        with suppress(WorkspaceError):  # A source whose files are lost must be replaceable.
            workspace.left_out()  # It brings the sources' records up to date.
        self.sources, self.replaced = workspace.sources, list[Source](workspace.manifest["replaced"])
        self._mining = workspace.settings("mine")
        self._files: dict[str, Writer | None] = {}
        self._new: list[Source] = []
        self._forgotten: set[str] = set()
        self._retired: list[Source] = []
        self._restored: list[Source] = []

    @property
    def mined(self) -> list[Source]:
        return [source for source in self.sources if "mined" in source]

    def retire(self, source: Source) -> None:
        """It can be restored."""
        self.sources.remove(source)
        self.replaced.append(source)
        self._retired.append(source)

    def forget(self, source: Source) -> None:
        self.replaced.remove(source)
        self._forgotten.add(source["key"])
        self._retired = [other for other in self._retired if other != source]
        self._files |= {f"{source['folder']}/{name}": None for name in SOURCE_FILES}

    def change(self, source: Source, changed: Source) -> None:
        self.sources[self.sources.index(source)] = changed

    def make_room(self, in_bitext: bool, add: bool, touches: Callable[[Source], bool] = bool) -> list[Source]:
        """With `add`, sources that were aligned on their own join the bitext. Without it, the table's sources go.

        Only those that it `touches` do either. Gives the sources of which a new input may be a version.
        """
        for source in list(filter(touches, self.sources)):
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

    def restore(self, source: Source) -> None:
        self.replaced.remove(source)
        for other in list(self.sources):
            scales = {scale_of(one["mined"]["settings"]) for one in (source, other) if "mined" in one}
            are_rivals = not any(one["in_bitext"] or one["kind"] == LIST_KIND for one in (source, other))
            if len(scales) > 1 or (are_rivals and other not in self._restored):
                self.retire(other)
        self._restored.append(source)
        if "mined" in source and not self.mined:
            own, last = source["mined"]["settings"], self._mining
            is_calibrated = "threshold_from" in last and scale_of(last) == scale_of(own)
            self._mining = with_threshold(own, last if is_calibrated else own)
        self._insert(source)

    def put(self, source: Source, pairs: list[Pair], files: Mapping[str, Writer]) -> None:
        """`pairs` are all the source's, whatever their score. `files` are the others in its folder."""
        self._insert(source)
        self._inherit_edits(source)
        for other in [other for other in self.replaced if content(other) == content(source)]:
            if other in self._retired or named(source["name"], [other]):
                self.forget(other)
        taken = {other["folder"] for other in self.sources + self.replaced if other is not source}
        while source["folder"] in taken:
            source["folder"] += "-2"
        self._new.append(source)
        self._mining = dict(source["mined"]["settings"]) if "mined" in source else self._mining
        own = {PAIRS: tsv(*pair_table(pairs))} | dict(files)
        self._files |= {f"{source['folder']}/{name}": writer for name, writer in own.items()}

    def _inherit_edits(self, source: Source) -> None:
        """Also where the same input comes under another name, or after it was removed."""
        taken = {other["key"] for other in self.sources if other is not source}
        alike = (
            o
            for o in reversed(self.replaced)
            if content(o) == content(source) or (o["place"], o["name"]) == (source["place"], source["name"])
        )
        if source["key"] not in {other["key"] for other in self.replaced}:
            source["key"] = next((other["key"] for other in alike if other["key"] not in taken), source["key"])
        while source["key"] in taken:
            source["key"] += "-2"

    def stage(self) -> None:
        workspace = self._workspace
        settings = workspace.manifest["settings"] | ({"mine": self._mining} if self._mining else {})
        before, keys = self._unmatched_edits(), {source["key"] for source in (*self.sources, *self.replaced)}
        edits = stored_edits(workspace) if (forgotten := self._forgotten - keys) else {}
        lines = (edit.line for key in forgotten for edit in edits.get(key, ()))
        workspace.stage_lines(ROW_EDITS, COLUMNS, [], dict.fromkeys(lines), len(COLUMNS))
        workspace.stage(self._files, sources=self.sources, replaced=self.replaced, settings=settings)
        if lost := sorted(self._unmatched_edits() - before):
            warn(f"The new version lacks rows that you had changed, so these edits in {ROW_EDITS} rest: {some(lost)}")

    def _unmatched_edits(self) -> set[str]:
        with suppress(WorkspaceError):
            if self._new and self._workspace.file(ROW_EDITS).exists():
                unmatched = (edit for _, rows in edited_rows(self._workspace) for edit in rows.unmatched)
                return {edit.dialect for edit in unmatched if edit.action == "change"}
        return set()

    def warn_of_repeats(self, new: Sequence[Source]) -> None:
        """A corrected file under a new name, or restored beside its successor, would count everything twice."""
        attested: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for pair in (pair for table in set(map(table_of, new)) for pair in self._workspace.pairs(table)):
            attested[pair.source].add((pair.id, pair.variety))
        others = {source["name"]: source for source in self.sources}
        for source in new:
            others.pop(source["name"], None)
            for name, other in others.items():
                shared = len((own := attested[source["name"]]) & attested[name])
                if 2 * shared > len(own) or content(other) == content(source):
                    warn(
                        f"{f'{shared:,} pairs' if own else 'The rows'} of {source['name']} are in the source {name} "
                        "too, and count in both. "
                        "If one replaces the other, see `dialex sources --remove`."
                    )

    def tell_what_went(self, verb: str = "replaced") -> None:
        """Once the change is written."""
        if self._retired:
            names = ", ".join(
                source["name"] + " (its earlier version)" * bool(named(source["name"], self.sources))
                for source in self._retired
            )
            flags = " ".join(f"--restore {quote(version_of(source['folder']))}" for source in self._retired)
            warn(
                f"This {verb} the source{'s' * (len(self._retired) > 1)} {names}. Nothing is lost: "
                f"`dialex sources {flags} -w {quote(str(self._workspace.path))}` brings it back."
                + " To keep an input beside the others, give --add, and a --name of its own."
                * bool(self._new)
            )
