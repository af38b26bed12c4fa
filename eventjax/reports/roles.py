"""Roles in plain words, for readers who do not know PropBank's labels."""

import re
from functools import lru_cache

# PropBank's labels less ARG and ARGM-, then roles that corpora of events share.
_ROLES = {
    "who": "0 A agent attacker",
    "what": "1 theme patient",
    "what else": "2 3 4 5",  # each verb gives these its own meanings
    "when": "TMP time time-within date",
    "where": "LOC place location atloc",
    "why": "CAU cause reason",
    "what for": "PRP PNC purpose",
    "how": "MNR manner",
    "how much": "EXT",
    "which way": "DIR",
    "from where": "origin fromloc",
    "to where": "GOL destination toloc",
    "to whom": "victim recipient",
    "with whom": "COM",
    "with what": "instrument",
    "as what": "PRD",
    "what kind": "ADJ",
    "negation": "NEG",
    "modal verb": "MOD",
    "light verb": "LVB",
    "true predicate": "PRR",
    "circumstance": "ADV",
    "linking word": "DIS",
    "each other": "REC",
    "quotation": "DSP",
    "construction": "CXN",
}
_PLAIN = {role: words for words, roles in _ROLES.items() for role in roles.split()}
_PROPBANK = re.compile(r"A(?:RG)?(?:([0-5A])|M-([A-Z]{3}))")
_PIECES = {"C-": ", continued", "R-": ", again"}


@lru_cache(maxsize=1024)
def with_plain_words(role: str) -> str:
    """Such as `ARG0 (who)`. A role that is not known is left as it is."""
    piece = _PIECES.get(role[:2], "")
    name = role[2:] if piece else role
    if found := _PROPBANK.fullmatch(name.upper()):
        words = _PLAIN.get(found[1] or found[2])
    else:
        words = None if name.isdigit() else _PLAIN.get(name.lower())
    return f"{role} ({words}{piece})" if words else role
