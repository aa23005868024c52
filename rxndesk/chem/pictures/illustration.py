"""Everything that is slow about picturing a reaction, worked out once."""

from collections.abc import Mapping
from dataclasses import dataclass

from rxndesk.chem.difference import Difference, shingle_difference
from rxndesk.chem.pictures.depiction import Depiction, depict
from rxndesk.chem.reaction import Component, Reaction
from rxndesk.chem.reagents import ReagentBook


@dataclass(frozen=True)
class Illustration:
    reactants: tuple[Depiction, ...]
    agents: tuple[Depiction, ...]
    """Those without a name."""
    agent_names: tuple[str, ...]
    caption: str
    """Under the arrow."""
    products: tuple[Depiction, ...]
    difference: Difference


def illustrate(
    reaction: Reaction, names: Mapping[Component, str] | None = None, caption: str = ""
) -> Illustration:
    """An agent is written by name where `names` or the dictionary has one."""
    book = ReagentBook.load()
    named = {agent: (names or {}).get(agent) or book.name_of(agent) for agent in reaction.agents}
    return Illustration(
        tuple(depict(component.smiles) for component in reaction.reactants),
        tuple(depict(agent.smiles) for agent, name in named.items() if not name),
        tuple(filter(None, named.values())),
        caption,
        tuple(depict(component.smiles) for component in reaction.products),
        shingle_difference(reaction) if reaction.products else Difference((), ()),
    )
