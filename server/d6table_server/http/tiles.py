"""Serves the tiles of pictures. The address is the only credential: the projection decides who is told it."""

import re
from http import HTTPStatus

from websockets.http11 import Request, Response

from d6table_server.http.site import NOT_FOUND, response
from d6table_server.pictures.storing import stored_tile
from d6table_server.stores import Store, StoreError

PATH = re.compile(r"/pictures/([0-9a-f]{10})/([0-9a-f]{64})(-small)?\.webp")
HEADERS = {
    "Content-Type": "image/webp",
    # What is at an address never changes. It is private so that no shared cache keeps a deleted table's pictures.
    "Cache-Control": "private, max-age=31536000, immutable",
    "Access-Control-Allow-Origin": "*",
}


def respond(request: Request, asked: re.Match[str], store: Store) -> Response:
    table, address, small = asked.groups()
    try:
        tile = stored_tile(store, table, address)
    except StoreError:
        return response(request, (HTTPStatus.SERVICE_UNAVAILABLE, {}, b"The store cannot give that just now.\n"))
    return response(request, (HTTPStatus.OK, HEADERS, tile.small if small else tile.full) if tile else NOT_FOUND)
