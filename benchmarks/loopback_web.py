"""A web of any host names on one loopback server, for the crawler's tests and benchmark."""

import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from graphsvc.sources.crawl.network import Network


@dataclass(frozen=True)
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    drip: float = 0  # Seconds between one byte of the response and the next.


@dataclass(frozen=True)
class Asked:
    place: str  # Host and path.
    headers: dict[str, str]
    time: float


class Web:
    """`replies` holds, by host and path, a reply, a page's text, or a function of the request."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.replies: dict[str, Reply | str | Callable[[Asked], Reply | str]] = {}
        self.otherwise: Callable[[Asked], Reply | str] = lambda asked: Reply(status=404)
        self.addresses: dict[str, list[str]] = {}  # What a name resolves to, if not to loopback.
        self.asked: list[Asked] = []
        self.aimed_at: list[str] = []  # The IP address that each request named. All go to loopback instead.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port

    def __enter__(self) -> "Web":
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def network(self) -> Network:
        web = self

        class ToLoopback(httpx.AsyncHTTPTransport):
            async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
                web.aimed_at.append(request.url.host)
                request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=web.port)
                return await super().handle_async_request(request)

        async def resolve(host: str) -> list[str]:
            return self.addresses.get(host, ["127.0.0.1"])

        return Network(resolve, ToLoopback(verify=False), proxies={})

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        web = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                place = self.headers["Host"] + self.path if self.path[0] == "/" else self.path.partition("//")[2]
                asked = Asked(place, dict(self.headers), time.monotonic())
                web.asked.append(asked)
                reply = web.replies.get(place, web.otherwise)
                reply = reply(asked) if callable(reply) else reply
                with suppress(OSError):  # The crawler hangs up on what it refuses.
                    self._send(Reply(reply) if isinstance(reply, str) else reply)

            def _send(self, reply: Reply) -> None:
                headers = {"Content-Type": "text/html", "Connection": "close", **reply.headers}
                head = f"HTTP/1.0 {reply.status} -\r\n" + "".join(f"{k}: {v}\r\n" for k, v in headers.items())
                data = f"{head}\r\n".encode() + (reply.body.encode() if isinstance(reply.body, str) else reply.body)
                step = 1 if reply.drip else len(data)
                for start in range(0, len(data), step):
                    self.wfile.write(data[start : start + step])
                    time.sleep(reply.drip)

        return Handler
