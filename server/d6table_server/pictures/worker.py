"""The process that reads one file: its standard input. Only this process decodes pictures or imports Pillow."""

import os
import sys
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

import msgspec

from d6table_rules.values.refusal import Invalid
from d6table_server.pictures import encounter_file, reports, single, tiling, uvtt
from d6table_server.pictures.reports import Contents, Job, Report, Unreadable

PIXELS_PER_CELL = 100
"""A guess, for a plain picture whose scale has not been set yet."""
NO_MEMORY = "There is not enough memory to read that file. Try a smaller picture."


def read(file: BinaryIO, job: Job) -> Iterator[Report]:
    if job.kind == "encounter":
        yield from encounter_file.read(file.read())
    elif job.kind in reports.SINGLE:
        yield single.portrait(file) if job.kind == "portrait" else single.picture(file)
        yield Contents({}, None)
    elif tiling.is_picture(file):
        image = tiling.decoded(file)
        shrink = max(image.size) / tiling.longest_side(file)
        width = job.width or image.width / shrink / PIXELS_PER_CELL * job.metres_per_cell
        yield from tiling.tiles(image)
        yield Contents({"width": round(width, 4), "height": round(width * image.height / image.width, 4)}, image.size)
    else:
        width, height, corner, walls, picture, note = uvtt.read(file, job.metres_per_cell)
        args = {"width": width, "height": height, "grid": job.metres_per_cell, "grid_origin": corner, "walls": walls}
        if picture is None:
            yield Contents(args, None, note)
        else:
            image = tiling.decoded(BytesIO(picture))
            yield from tiling.tiles(image)
            yield Contents(args, image.size)


def main() -> None:
    out = sys.stdout.buffer
    try:
        for report in read(sys.stdin.buffer, msgspec.json.decode(sys.argv[1], type=Job)):
            reports.write(out, report)
    except Invalid as refusal:
        reports.write(out, Unreadable(str(refusal)))
    except RecursionError:
        reports.write(out, Unreadable("That file nests too deeply to be read."))
    except MemoryError:
        reports.write(out, Unreadable(NO_MEMORY))
    except BrokenPipeError:
        os._exit(1)  # The parent has died. A plain exit would try to flush the pipe again.


if __name__ == "__main__":
    main()
