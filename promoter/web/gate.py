"""What every request passes first: its host, origin and size, and who sent it."""

from __future__ import annotations

import hmac
import secrets
import time
from collections import deque
from collections.abc import Collection
from urllib.parse import parse_qsl

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from promoter.context import Context
from promoter.store import tokens
from promoter.web.caller import Caller

MOST_BYTES = 2**20
FAILURES_A_MINUTE = 20
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _TurnedAwayError(Exception):
    def __init__(self, status: int, error: str, hint: str) -> None:
        self.status, self.error, self.hint = status, error, hint

    def response(self, request: Request) -> Response:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else None
        if "text/html" in request.headers.get("accept", ""):
            return PlainTextResponse(f"{self.error}.\n\n{self.hint}\n", self.status, challenge)
        said = {"error": self.error, "hint": self.hint, "code": "forbidden"}
        return JSONResponse(said, self.status, challenge)


class Gate:
    """`key` signs the owner in, for as long as this server runs."""

    def __init__(self, app: ASGIApp, context: Context, first: str, hosts: Collection[str]) -> None:
        self._app, self._context, self._first = app, context, first
        self._hosts = {host.lower() for host in (*LOOPBACK, *hosts)}
        self.key, self._session, self._csrf = (secrets.token_urlsafe(24) for _ in range(3))
        # Browsers share cookies between ports, so two servers must not use one name.
        self._cookie = f"promoter-{secrets.token_hex(3)}"
        self._failures: deque[float] = deque(maxlen=FAILURES_A_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request, unread = Request(scope, receive), []
        try:
            self._check_place(request)
            app: ASGIApp | None = self._open_to_all(request)
            if not app:
                request.state.caller = caller = self._caller(request)
                body = await _bounded_body(request)
                unread.append({"type": "http.request", "body": body, "more_body": False})
                if not caller.token and request.method not in ("GET", "HEAD"):
                    request.state.form = self._checked_form(body)
        except _TurnedAwayError as refusal:
            app = refusal.response(request)
        except ClientDisconnect:
            return None

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await (app or self._app)(scope, receive_again, send_with_policy)

    def _check_place(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host) not in self._hosts:
            hint = "Start the server with --allow-host NAME."
            raise _TurnedAwayError(400, "This server does not go by that name", hint)
        if request.headers.get("origin", f"http://{host}").lower().partition("://")[2] != host:
            raise _TurnedAwayError(403, "Another site sent this", "Use the server's own pages.")

    def _open_to_all(self, request: Request) -> Response | None:
        if request.scope["path"] == "/health":
            return JSONResponse({"ok": True})
        if request.scope["path"] != "/sign-in":
            return None
        if not _is_same(request.query_params.get("key", ""), self.key):
            raise self._failure("That link is not this server's", "Open the one that it printed.")
        response = RedirectResponse("/", 303)
        is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        response.set_cookie(self._cookie, self._session, httponly=True, secure=is_secure)
        return response

    def _caller(self, request: Request) -> Caller:
        path = request.scope["path"]
        is_for_clients = path == "/mcp" or path.startswith("/api/")
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            if not (token := tokens.found(self._context, secret.strip())):
                hint = "The server's owner makes one: promote-memory token add NAME --scope write"
                raise self._failure("That token is unknown or revoked", hint)
            if not is_for_clients:
                raise _TurnedAwayError(403, "Pages are for the owner", "A token opens /api/v1/.")
            return Caller(self._context, self._first, "", token)
        if is_for_clients or not _is_same(request.cookies.get(self._cookie, ""), self._session):
            hint = "Open the link that `serve` printed, or send `Authorization: Bearer TOKEN`."
            raise _TurnedAwayError(401, "You are not signed in", hint)
        return Caller(self._context, self._first, self._csrf)

    def _checked_form(self, body: bytes) -> dict[str, str]:
        form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        if not _is_same(form.get("csrf", ""), self._csrf):
            raise _TurnedAwayError(403, "This form is not one of ours", "Reload the page.")
        return form

    def _failure(self, error: str, hint: str) -> _TurnedAwayError:
        """A right secret is never locked out: it cannot be guessed, and a flood is no reason."""
        now, failures = time.monotonic(), self._failures
        if len(failures) == FAILURES_A_MINUTE and now - failures[0] < 60:
            return _TurnedAwayError(429, f"{error}, like many before it", f"Wait a minute. {hint}")
        failures.append(now)
        return _TurnedAwayError(401, error, hint)


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise _TurnedAwayError(413, "The request is larger than 1 MB", "Send it in parts.")
    return bytes(body)


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
