"""Answering the notebook's requests."""

from dataclasses import replace
from datetime import UTC

from rxndesk.chem.formats import read_text
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.pictures.depiction import depict
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.chem.reagents import ReagentBook
from rxndesk.errors import InputError
from rxndesk.jobs.single import only_scheme
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.prediction import wording
from rxndesk.prediction.results import Prediction
from rxndesk.records import FAILED_BELOW_PERCENT, Measured
from rxndesk.service import notebook_messages as notes
from rxndesk.service import views
from rxndesk.service.messages import Done
from rxndesk.store import notebook, structures
from rxndesk.store.log import Log
from rxndesk.store.records import main_result, record_of
from rxndesk.store.schema import Entry
from rxndesk.store.search import Searcher
from rxndesk.tables.cells import read_measurements
from rxndesk.tables.dates import read_date

_SLICE_SECONDS = 0.1
"""Indexing is done in slices, so that no other request waits long behind it."""


class Notebook:
    def __init__(self) -> None:
        self._searcher = Searcher()

    def answer(self, request: notes.Request) -> notes.Reply | Done:
        log = Log()
        match request:
            case notes.SearchLog():
                return self._search(log, request)
            case notes.IndexLog():
                return notes.Indexed(
                    structures.index_some(log, _SLICE_SECONDS) or self._searcher.get_ready(log)
                )
            case notes.ListFacets():
                return notes.Facets(log.sources().projects, tuple(notebook.tags(log)))
            case notes.OpenEntry(number):
                return _page(log, number)
            case notes.WriteEntry(number, writing, day, typed):
                results = {kind: _result(text, kind) for kind, text in typed.items()}
                notebook.write(
                    log, number, replace(writing, performed_on=read_date(day, None)), results
                )
                return _page(log, number)
            case notes.DeleteEntry(number, deleted):
                notebook.set_deleted(log, number, deleted)
                return Done()
            case notes.CompareYields(search):
                numbers = self._searcher.matching(log, search, liked(search.like))
                return notes.Comparison(tuple(notebook.compared(log, search, numbers)))

    def _search(self, log: Log, request: notes.SearchLog) -> notes.Hits:
        search = request.search
        by_structure = search.like or search.substructure
        unindexed = structures.index_some(log, _SLICE_SECONDS) if by_structure else 0
        found = self._searcher.page(log, search, liked(search.like), request.start, request.count)
        likeness = {number: value for number, value in found.entries if number != request.without}
        entries = {entry.id: entry for entry in log.entries(Entry.id.in_(likeness))}
        book = ReagentBook.load()
        hits = (_hit(entries[n], value, book) for n, value in likeness.items() if n in entries)
        return notes.Hits(tuple(hits), found.next_start, found.total, unindexed)


def liked(text: str) -> Reaction | None:
    return only_scheme(read_text(text)).reaction if text else None


def _result(text: str, kind: YieldKind) -> Measured | None:
    found = read_measurements(text, kind)
    if text.strip() and [one.kind for one in found] != [kind]:
        raise InputError(f"“{text}” is not one result of this kind. Type it like 64, >95 or trace.")
    return found[0] if found else None


def _hit(entry: Entry, likeness: float | None, book: ReagentBook) -> notes.Hit:
    reaction = record_of(entry).reaction if entry.reaction_smiles else Reaction(())
    pictured = next(iter(reaction.products + reaction.reactants), None)
    names = (book.name_of(agent) or agent.formula for agent in reaction.agents)
    result, stored = main_result(entry, tuple(YieldKind)), entry.prediction
    outcome = "No result yet"
    if result:
        outcome = f"{_as_typed(result)} {result.kind}"
    elif stored and stored.yield_percent is not None:
        outcome = f"Predicted {stored.yield_low:.0f}–{stored.yield_high:.0f}%"
    day = entry.performed_on or entry.created_utc.replace(tzinfo=UTC).astimezone()
    about = [f"{day:%d %b %Y}", entry.project, entry.well, *(f"#{tag.name}" for tag in entry.tags)]
    return notes.Hit(
        entry.id,
        depict(pictured.smiles) if pictured else None,
        _title(entry),
        entry.conditions_text or ", ".join(names),
        outcome,
        bool(result and result.kind in YIELDS and result.percent < FAILED_BELOW_PERCENT),
        " · ".join(filter(None, about)),
        likeness,
    )


def _title(entry: Entry) -> str:
    return entry.experiment_id or entry.notebook_page or f"Entry {entry.id}"


def _as_typed(result: Measured) -> str:
    """A plain number is given in percent, since its file may have had fractions."""
    return f"{result.percent:.4g}%" if result.low is None else result.raw_text


def _page(log: Log, number: int) -> notes.Page:
    if not (found := list(log.entries(Entry.id == number))):
        raise InputError(f"The log has no entry number {number}.")
    entry, shown, frozen = found[0], None, tuple[str, ...]()
    if entry.prediction:
        prediction = log.prediction(number)
        shown, frozen = views.shown(prediction, number, answer_only=True), _in_words(prediction)
    elif entry.reaction_smiles:
        reaction = parse_reaction(entry.reaction_smiles)
        shown = views.shown(Prediction(reaction, entry.conditions_text), number)
    results = {kind: main_result(entry, [kind]) for kind in YieldKind}
    return notes.Page(
        number,
        _title(entry),
        _hit(entry, None, ReagentBook.load()),
        entry.created_utc.replace(tzinfo=UTC),
        shown,
        entry.conditions_text,
        frozen,
        {kind: _as_typed(result) for kind, result in results.items() if result},
        notebook.writing_of(entry),
    )


def _in_words(prediction: Prediction) -> tuple[str, ...]:
    lines = ["No confident product"]
    if answer := prediction.answer:
        product, confidence = Component(answer.smiles), wording.confidence_text(answer.confidence)
        lines = [f"{product.formula}, {wording.ion_text(product)}, {confidence} likely"]
    if estimate := prediction.yield_estimate:
        kind, interval = wording.KIND_NAMES[estimate.kind], wording.interval_text(estimate)
        lines.append(f"{kind} {interval} (90% interval), best guess {estimate.percent:.0f}%")
    return (*lines, f"By {prediction.product_model} and {prediction.yield_model}")
