"""How large a file, a picture and a table's pictures may be."""

from d6table_rules.values.refusal import Invalid

MB = 1 << 20
MAX_FILE_BYTES = 128 * MB
MAX_SOURCE_PIXELS = 16_384
"""A side of a picture as it comes in."""
MAX_JSON_BYTES = 8 * MB
"""Without the picture. It is several times what the most walls allowed take, and parsing takes 30 times as much."""
MAX_TABLE_BYTES = 1024 * MB
MAX_SINGLE_BYTES, MAX_SINGLE_AREA = 20 * MB, 52_000_000
"""Of a portrait or a page's picture as it comes in. A phone's photograph fits."""
PORTRAIT_PIXELS, PAGE_PICTURE_PIXELS = 384, 1600
"""A side, as kept."""


def check_file_size(size: int, most: int = MAX_FILE_BYTES) -> None:
    if not size:
        raise Invalid("That file is empty.")
    if size > most:
        raise Invalid(f"That file is {-(-size // MB):,} MB, and the limit is {most // MB} MB.")


def check_json_size(size: int) -> None:
    if size > MAX_JSON_BYTES:
        raise Invalid(
            f"That file has {-(-size // MB)} MB of JSON besides its picture. The limit is {MAX_JSON_BYTES // MB} MB."
        )


def plain_cause(error: Exception) -> str:
    """A decoder's message, with the place in the file named as its author would name it."""
    return str(error).replace("`$.", "`").replace("`", "")
