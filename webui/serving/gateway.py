"""The Flask app as uvicorn wants it. A body is read only when a view asks, after the guard."""

import asyncio
import sys
from contextvars import Context
from typing import Any

from a2wsgi import WSGIMiddleware
from flask import Flask

# Every open screen keeps a thread waiting for news. Threads are started only as they are needed.
_MOST_THREADS = 200
_LONGEST_STALL = 30  # seconds


class Gateway:
    """The ASGI application that passes requests on to Flask."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._threaded = WSGIMiddleware(self._call_flask, workers=_MOST_THREADS)

    def _call_flask(self, environ: Any, start_response: Any) -> Any:
        environ["wsgi.errors"] = sys.stderr
        if "CONTENT_LENGTH" not in environ:
            environ["wsgi.input_terminated"] = True  # or Flask takes a chunked body for none
        # The event loop hands down the context of whichever request last touched a socket.
        # Flask would find that request's `g` in it, and take one device for another.
        return Context().run(self._app, environ, start_response)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        more_to_come = True

        async def receive_in_time() -> Any:
            """A phone that leaves the Wi-Fi in mid-upload must not keep its thread for ever."""
            nonlocal more_to_come
            try:
                message = await asyncio.wait_for(receive(), _LONGEST_STALL)
            except TimeoutError:
                message = {"type": "http.disconnect"}
            more_to_come = message.get("more_body", False)
            return message

        async def send_and_hear_out(message: Any) -> None:
            """Hanging up on a refused upload would lose the answer, so the rest is thrown away."""
            if message["type"] == "http.response.body" and not message.get("more_body"):
                while more_to_come:
                    await receive_in_time()
            await send(message)

        await self._threaded(scope, receive_in_time, send_and_hear_out)
