"""From the flags that name data to the segments that will be translated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, get_args

from dialex.errors import InputError, warn
from dialex.formats.arguments import check_types, listed, plain
from dialex.formats.datasets.layouts import references_alone
from dialex.formats.datasets.segments import Dataset, Segment, Variety
from dialex.formats.tables.in_memory import (
    File,
    as_line_files,
    as_lines,
    as_paths,
    as_paths_beside,
    as_table,
    check_order,
    is_table,
)
from dialex.mt.data.datasets import limited, only, read_dataset, table_with, with_references, with_regions
from dialex.mt.data.direction import dialect_tag, is_into_dialect, turned
from dialex.mt.data.mined import comparable_pairs
from dialex.mt.data.splitting import TEST_SHARE
from dialex.mt.data.views import COVERAGE, View, in_view
from dialex.text.codes import name_of, tag_of, typed_tag
from dialex.text.languages import UNKNOWN, language
from dialex.text.normal import clean
from dialex.text.standard import standard_of
from dialex.text.tokens import words
from dialex.workspace.folder import Where, Workspace, before_the_demo, workspaces_here
from dialex.workspace.names import BITEXT
from dialex.workspace.records import Pair

_SAMPLE = 2000
_FAMILIAR = 0.25  # The function words of a language alone make more than this.


@dataclass(frozen=True)
class Choice:
    """The flags of the same names."""

    data: File | None = None
    workspace: Where = None
    standard: File | None = None
    reference: File | None = None
    split: str | None = None
    judged_only: bool = False
    varieties: str | Sequence[str] | None = ()
    groups: File | None = None
    limit: int | None = None
    to: str = "en"
    source_lang: str | None = None
    pseudo_reference: bool = False
    view: View = "all"
    coverage: float | None = None
    vocabulary: File | None = None
    normalize: bool = False
    test_share: float = TEST_SHARE
    seed: int = 0
    references: File | None = ()
    """Several files of gold, where `reference` is one. After checking, this has them all."""
    dialect: str | None = None
    into_dialect: bool = False
    glossary: bool = False
    examples: int = 0

    def __post_init__(self) -> None:
        for name, annotation in self.__annotations__.items():
            object.__setattr__(self, name, plain(getattr(self, name), annotation))
        check_types({name: value for name, value in vars(self).items() if value is not None}, self.__annotations__)
        for name, files in self._as_files().items():
            object.__setattr__(self, name, files)
        if self.view not in get_args(View):
            raise InputError(f"There is no view {self.view!r}. Choose from {', '.join(get_args(View))}.")
        if self.coverage is not None and not (self.view == "nearly-common" and 0 < self.coverage <= 1):
            raise InputError("--coverage is a share above 0 and up to 1, and goes with --view nearly-common.")
        if not 0 < self.test_share < 1:
            raise InputError("--test-share must lie between 0 and 1.")
        if self.seed < 0:
            raise InputError("--seed can't be negative.")
        if self.judged_only and as_paths(self.data):
            raise InputError("--judged-only chooses among a workspace's pairs. Leave out DATA, or the flag.")
        if (self.standard or self.split) and not as_paths(self.data):
            raise InputError("--standard and --split go with DATA. Name the dialect's file or folder.")
        if self.examples < 0 or (self.examples and not self.glossary):
            raise InputError("--examples is a number of training pairs to show, and goes with --glossary.")

    def _as_files(self) -> dict[str, Any]:
        check_order({f"`{name}`": getattr(self, name) for name in ("data", "standard", "reference", "references")})
        references = [*([] if self.reference is None else [as_lines(self.reference)]), *as_line_files(self.references)]
        standard = None if self.standard is None else as_lines(self.standard)
        files: dict[str, Any] = {"vocabulary": as_paths(self.vocabulary, None), "reference": None}
        files |= {"references": references, "standard": standard}
        if is_table(self.data):
            files |= {"data": [table_with(self.data, standard, references)], "references": [], "standard": None}
        elif self.data is not None and (twins := standard or next(iter(references), None)):
            files["data"] = as_paths_beside(self.data, twins)
        else:
            files["data"] = as_paths(self.data)
        return files | ({} if self.groups is None else {"groups": as_table(self.groups, ["variety", "group"])})

    def source_of(self, variety: Variety) -> str:
        """The language that a system is told it reads, on both sides."""
        return self.source_lang or variety.language


@dataclass(frozen=True)
class Chosen:
    dataset: Dataset
    workspace: Workspace | None
    content_filter: dict[str, Any] | None = None
    is_named: bool = False
    """Whether the workspace was asked for."""
    read: dict[str, str | None] = field(default_factory=dict)
    """The checksums of the workspace's files, as they were before the long translation."""

    @property
    def own_workspace(self) -> Workspace | None:
        """The workspace, unless it may be of another dialect than the data."""
        if self.workspace is None or self.dataset.kind == "workspace":
            return self.workspace
        own = tag_of(self.workspace.dialect.tag) if self.workspace.dialect.code != UNKNOWN else ""
        dialects = {dialect_tag(variety.dialect) for variety in self.dataset.varieties}
        return self.workspace if dialects == {own} and (own or self.is_named) else None


def _in_language(dataset: Dataset, tag: str) -> Dataset:
    """Where the data itself does not tell."""
    return replace(dataset, varieties=[replace(v, language=v.language or tag) for v in dataset.varieties])


def _in_dialect(dataset: Dataset, dialect: str, overrides: bool) -> Dataset:
    varieties = [v if v.dialect and not overrides else replace(v, dialect=dialect) for v in dataset.varieties]
    return replace(dataset, varieties=varieties)


def _from_files(choice: Choice, may_test: bool) -> tuple[Dataset, Workspace | None]:
    paths, references = as_paths(choice.data), as_line_files(choice.references)
    if not paths:
        if not may_test:
            raise InputError("--reference goes with DATA. Name the dialect's file or folder.")
        return references_alone(references), None if choice.workspace is None else Workspace.find(choice.workspace)
    dataset = read_dataset(paths, as_lines(choice.standard) if choice.standard else None, references, choice.split)
    if dataset.kind == "dataset" and not (choice.split or may_test):
        raise InputError("Name the split to train on, as in --split train, so that it is not the test split.")
    dataset = _in_language(dataset, typed_tag(choice.source_lang) if choice.source_lang else "")
    if (workspace := _workspace_beside(dataset, choice.workspace)) and workspace.standard.code != UNKNOWN:
        dataset = _in_language(dataset, tag_of(workspace.standard.tag))
        # One that is only found here has the data's standard, but perhaps another dialect.
        if choice.workspace is not None or tag_of(workspace.dialect.tag) == typed_tag(choice.to):
            dataset = _in_dialect(dataset, workspace.dialect.code, False)
    return dataset, workspace


def all_data(choice: Choice, may_test: bool = False) -> Chosen:
    """Every segment that has something to be scored against. `may_test` allows data that is no use for training."""
    read, check = {}, None
    if as_paths(choice.data) or choice.references:
        dataset, workspace = _from_files(choice, may_test)
    else:
        workspace = Workspace.find(choice.workspace)
        read[BITEXT] = workspace.checksum(BITEXT)
        dataset, check = comparable_pairs(workspace, choice.judged_only, choice.seed)
        dataset = _in_language(dataset, typed_tag(choice.source_lang) if choice.source_lang else "")
    if choice.dialect:
        dataset = _in_dialect(dataset, clean(choice.dialect), True)
    if choice.groups:
        dataset = with_regions(dataset, as_table(choice.groups))
    dataset = only(dataset, listed(choice.varieties))
    if is_into_dialect(dataset, choice.to, choice.into_dialect):
        if choice.normalize or choice.pseudo_reference:
            raise InputError("--normalize and --pseudo-reference are for translating out of the dialect. Leave it out.")
        warn("The standard side is translated into the dialect, and the dialect side is the gold.")
        is_coded = not choice.into_dialect or typed_tag(choice.to) not in {v.language for v in dataset.varieties}
        dataset = turned(_in_dialect(dataset, choice.to * is_coded, False))
    else:
        dataset = dataset if dataset.kind == "workspace" else _with_target_if_evident(dataset, choice.to)
        dataset = with_references(dataset, typed_tag(choice.to), choice.pseudo_reference)
    return Chosen(dataset, workspace, check, choice.workspace is not None, read)


def narrowed(dataset: Dataset, choice: Choice) -> Dataset:
    """In the view, and within the limit."""
    if choice.view == "draws":
        return in_view(limited(dataset, choice.limit, choice.seed), choice.view, 1)
    return limited(in_view(dataset, choice.view, choice.coverage or COVERAGE), choice.limit, choice.seed)


def _standard_words(segments: Iterable[Segment | Pair]) -> Counter[str]:
    return Counter(word for segment in islice(segments, _SAMPLE) for word in words(segment.standard))


def _standard_words_of(workspace: Workspace) -> Counter[str]:
    """Of its pairs, or where it has only text and word lists, of its entries."""
    counts = _standard_words(workspace.pairs()) if workspace.file(BITEXT).exists() else Counter()
    return counts or Counter(entry.standard for entry in (workspace.entries() if workspace.has("align") else ()))


def _with_target_if_evident(dataset: Dataset, to: str) -> Dataset:
    """Into the standard itself the twin is the gold, so it matters whether unnamed data is in that language."""
    target, counts = typed_tag(to), _standard_words(dataset.segments)
    if target == "en" or not counts or all(variety.language for variety in dataset.varieties):
        return dataset
    if standard_of(language(target)).is_evident_in(counts):
        warn(f"The standard side is evidently {name_of(to)}, the target, so it is the gold.")
        return _in_language(dataset, target)
    warn(
        f"The data's language is unknown. If the standard is {name_of(to)}, add --source-lang {to} to make it the gold."
    )
    return dataset


def _fits(workspace: Workspace, dataset: Dataset) -> bool:
    """By the standard's code, or where the data has none, by its words."""
    if codes := {variety.language for variety in dataset.varieties} - {""}:
        return tag_of(workspace.standard.tag) in codes
    own, known = _standard_words(dataset.segments), _standard_words_of(workspace)
    is_familiar = sum(count for word, count in own.items() if word in known) > _FAMILIAR * own.total()
    return is_familiar or standard_of(workspace.standard).is_evident_in(own)


def _workspace_beside(dataset: Dataset, named: Where) -> Workspace | None:
    """DATA needs none, so one is picked up unasked only if it alone is for the data's standard."""
    if named is not None:
        found = Workspace.find(named)
        is_unnamed = not any(variety.language for variety in dataset.varieties)
        is_comparable = is_unnamed and _standard_words(dataset.segments) and _standard_words_of(found)
        if is_comparable and not _fits(found, dataset):
            warn(
                f"The data's standard side shares few words with that of {found.path}, yet is taken to be in its "
                "language. If it is not, leave out -w, and give --source-lang."
            )
        return found
    fitting = list(
        map(Workspace, before_the_demo([one for one in workspaces_here() if _fits(Workspace(one), dataset)]))
    )
    if len(fitting) > 1:
        warn(f"None of the workspaces here is used. Choose with -w: {', '.join(str(found.path) for found in fitting)}.")
    elif fitting:
        warn(f"Using the workspace {fitting[0].path}: its languages, its lexicon, and its folder for the results.")
    return fitting[0] if len(fitting) == 1 else None
