"""The tasks that write the user's data out, and read it back."""

from itertools import chain
from pathlib import Path

from rxndesk.service.tasks import Context, Task
from rxndesk.store.listing import Search

_AT_ONCE = 10_000


class Export(Task[str], frozen=True):
    """The entries that a search finds."""

    search: Search
    path: str

    def run(self, context: Context) -> str:
        from rxndesk.jobs.export import export_entries
        from rxndesk.service.notebook import liked
        from rxndesk.store import search, structures
        from rxndesk.store.log import Log
        from rxndesk.store.schema import Entry

        log = Log()
        if self.search.like or self.search.substructure:
            structures.index_all(log, context.progress)
        numbers = search.Searcher().matching(log, self.search, liked(self.search.like))
        entries = log.entries(*search.where(self.search))
        if numbers is not None:
            parts = (numbers[at : at + _AT_ONCE] for at in range(0, len(numbers), _AT_ONCE))
            entries = chain.from_iterable(log.entries(Entry.id.in_(part)) for part in parts)
        count = export_entries(entries, Path(self.path), context.progress)
        return f"Entries written to {self.path}: {count:,}."


class BackUp(Task[str], frozen=True):
    path: str

    def run(self, context: Context) -> str:
        from rxndesk.jobs.backups import back_up

        back_up(Path(self.path))
        return f"Your log, models, reagents and mappings are backed up in {self.path}."


class Restore(Task[str], frozen=True):
    path: str

    def run(self, context: Context) -> str:
        from rxndesk.jobs.backups import restore

        return f"The backup is restored. What was there before is in {restore(Path(self.path))}."
