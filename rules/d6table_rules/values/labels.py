"""Human-readable labels for field names, used by both forms and refusals."""

import re

LABELS = {
    "actions": "Actions this round",
    "at_limb": "At their limb",
    "distance": "Distance (m)",
    "faces": "Typed faces",
    "json": "Character file",
    "lucky": "Luck",
    "nearby": "Nearby (m from the target)",
    "op": "Command",
    "args": "Arguments",
    "seq": "Change",
    "tn": "Target number",
    "to": "Recipient",
    "toml": "House content file",
}
SPELLINGS = {"armor": "armour", "chi": "Chi", "gm": "GM", "max": "maximum", "npc": "NPC", "tn": "target number"}


def label(field: str) -> str:
    """`max_body_points` is "Maximum body points"."""
    if field in LABELS:
        return LABELS[field]
    words = " ".join(SPELLINGS.get(word, word) for word in re.findall(r"[^-_.\s]+", field.replace(":", ": ")))
    return words[:1].upper() + words[1:]
