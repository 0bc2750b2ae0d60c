"""Who may call: the laptop; with phones on, holders of the secret; and a camera, with frames."""

import hmac
import re
from urllib.parse import urlencode, urlsplit

from flask import Response, abort, current_app, g, jsonify, redirect, request
from werkzeug.wrappers import Response as AnyResponse

from rummyscan.solver.text.words import Text, say
from rummyscan.webui.phones import Device, new_token, phones

SECRET_COOKIE, DEVICE_COOKIE = "rummyscan-secret", "rummyscan-seat"
CAMERA_COOKIE = "rummyscan-camera"
_LAPTOP = {"localhost", "127.0.0.1", "::1"}
_FOR_A_CAMERA = re.compile(r"(GET|HEAD) /(camera|static/.+)|POST /page/frames")
# The iPhone's Code Scanner hands Safari the address of a page, and none of its cookies.
_OPENED_BY_QR_CODE = {"/camera", "/join"}
_A_YEAR = 365 * 24 * 3600
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)
# A refused visitor cannot load our style sheets, so that page carries its own.
_REFUSED_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def from_this_machine() -> bool:
    """Both ends of the connection are the laptop's own address."""
    return {request.remote_addr, request.environ["SERVER_NAME"]} <= _LAPTOP


def laptop_only() -> None:
    if not from_this_machine():
        abort(403, say("Only the laptop can do that; use its page."))


def device() -> Device:
    """The browser that is calling. One that is new here gets its token with the answer."""
    if "token" not in g:
        g.token = request.cookies.get(DEVICE_COOKIE, "")
        if not re.fullmatch(r"[\w-]{1,64}", g.token, re.ASCII):
            g.token = new_token()
            remember(DEVICE_COOKIE, g.token)
    return phones().device(g.token)


def wants_json() -> bool:
    return request.path.startswith(("/api/", "/page/"))


def admit() -> AnyResponse | None:
    if not _host_is_ours() or not (phones().on or from_this_machine()):
        return _refused(
            403, say("rummyscan does not answer at this address; use the one that it shows.")
        )
    if request.method not in ("GET", "HEAD") and _from_another_site():
        return _refused(
            403, say("Another site may not change anything here; use rummyscan's own page.")
        )
    if (request.content_length or 0) > current_app.config["MAX_CONTENT_LENGTH"]:
        abort(413)
    if _is_a_player():
        device()
    elif not _holds(CAMERA_COOKIE, "key", phones().camera_key):
        return _refused(401, say("This game is private; scan the QR code on the laptop to join."))
    elif not _FOR_A_CAMERA.fullmatch(f"{request.method} {request.path}"):
        return _refused(
            403, say("This phone is only the camera; to play, scan the players' QR code.")
        )
    g.admitted = True
    return _without_secrets()


def _host_is_ours() -> bool:
    """Another site can point its own name at this machine, but it cannot own a bare address."""
    try:
        name = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
    except ValueError:
        return False
    ours = _LAPTOP | {address.host for address in phones().addresses}
    return name in ours or bool(re.fullmatch(r"127(\.[0-9]{1,3}){3}", name))


def _from_another_site() -> bool:
    own = f"{request.scheme}://{request.headers['Host']}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return request.headers.get("Origin", own) != own or site not in ("same-origin", "none")


def _is_a_player() -> bool:
    house, token = phones(), request.cookies.get(DEVICE_COOKIE, "")
    if house.on and _holds(SECRET_COOKIE, "secret", house.secret):
        return True
    if from_this_machine():
        # Nobody on the laptop expects a secret until they ask for phones, and a screen that is
        # open there by then must not be shut out.
        if not house.on or house.resumed:
            house.on_the_laptop.add(token)
            return True
        if token and token in house.on_the_laptop:
            return True
    return house.device(token).name is not None


def _holds(cookie: str, parameter: str, secret: str) -> bool:
    """Whether the caller knows a secret. One that comes in a link is kept for its next calls."""

    def is_right(given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), secret.encode())

    if is_right(request.args.get(parameter, "")):
        remember(cookie, secret)
        return True
    return is_right(request.cookies.get(cookie, ""))


def _without_secrets() -> AnyResponse | None:
    """Take a link's secret out of the address bar, and so out of the history."""
    rest = {name: value for name, value in request.args.items() if name not in ("secret", "key")}
    is_a_page = request.method == "GET" and request.url_rule and not wants_json()
    if len(rest) == len(request.args) or not is_a_page or request.path in _OPENED_BY_QR_CODE:
        return None
    return redirect(f"{request.path}?{urlencode(rest)}" if rest else request.path)


def _refused(status: int, reason: Text) -> Response:
    if wants_json():
        response = jsonify(error=str(reason))
    else:
        page = page_for_outsiders("refused.html", reason=reason)
        response = Response(page, headers={"Content-Security-Policy": _REFUSED_POLICY})
    response.status_code = status
    return response


def page_for_outsiders(template: str, **values: object) -> str:
    """Rendered without what every other page is told about the game and its players."""
    return current_app.jinja_env.get_template(template).render(language=g.language, **values)


def keep_the_laptop_in() -> None:
    """Give the caller the secret, which it may be asked for from now on."""
    remember(SECRET_COOKIE, phones().secret)


def remember(cookie: str, value: str) -> None:
    g.setdefault("cookies", {})[cookie] = value


def finish(response: Response) -> Response:
    for cookie, value in g.get("cookies", {}).items():
        response.set_cookie(cookie, value, max_age=_A_YEAR, httponly=True, samesite="Lax")
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
