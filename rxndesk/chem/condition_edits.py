"""Cutting words out of a line of conditions, with the punctuation that only they needed."""

import re

from rxndesk.chem.condition_tokens import CAPTIONS, LINK_WORDS, plain

# Joints are matched forwards from the cut and, in the reversed text, backwards from it.
_JOINT = r"(?:[\s,;/:+&=@]|-(?![\d.])|\b(?:{})(?![\w-]))*"
_AFTER = re.compile(_JOINT.format(LINK_WORDS), re.IGNORECASE)
_BEFORE = re.compile(_JOINT.replace(r"(?![\d.])", "").format(LINK_WORDS[::-1]), re.IGNORECASE)
_CAPTION_BEFORE = re.compile(rf"\b(?:{CAPTIONS}) ?[:=] ?\Z", re.IGNORECASE)
_STEP_BEFORE = re.compile(r"(?:^|\s)(?:\(?\w{1,3}\)|\d\.|then)$")


def cut(text: str, start: int, end: int) -> str:
    """The text without `text[start:end]`, keeping the stronger of the joints on its two sides."""
    line = plain(text)
    if caption := _CAPTION_BEFORE.search(line, 0, start):
        start = caption.start()
    left = start - _length(_BEFORE.match(line[:start][::-1]))
    right = end + _length(_AFTER.match(line, end))
    head, tail = text[:left], text[right:]
    if line[:left].endswith("(") and line[right:].startswith(")"):
        return cut(head + tail, left - 1, left + 1)
    if line[right:].strip() == ".":
        return head
    if not head or not tail or line[:left].endswith("(") or line[right:].startswith(")"):
        return head + tail
    before, after = text[left:start], text[end:right]
    if _STEP_BEFORE.search(line[:left]):
        return head + (before or " ") + tail
    return head + (max(after, before, key=_strength) or " ") + tail


def _length(match: re.Match[str] | None) -> int:
    return len(match[0]) if match else 0


def _strength(joint: str) -> tuple[bool, ...]:
    # A slash is the weakest: in `NaOH THF/H2O`, losing THF must not mix the base with water.
    line = plain(joint)
    return ("\n" in line, ";" in line, "," in line, line[:1].isspace(), bool(line))
