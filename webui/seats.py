"""Which seat each device has taken. A device sits by name, so its seat outlasts a game."""

from collections.abc import Mapping

from rummyscan.solver.play.state import Sender
from rummyscan.webui.host import GameHost
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.storage.settings import Settings

_MOST_BROWSERS = 20


def _seat_of(host: GameHost, name: str) -> int | None:
    players = [player.casefold() for player in host.state.round.players] if host.state.game else []
    return players.index(name.casefold()) if name.casefold() in players else None


def sender_of(host: GameHost, device: Device) -> Sender:
    """A device as the game state knows it: its token, and its seat if it has one."""
    name = host.home.settings.get("laptop_seats", {}).get(device.token) or device.name or ""
    return Sender(device.token, _seat_of(host, name))


def is_taken(host: GameHost, device: Device, name: str) -> bool:
    """Whether another device plays under that name tonight, or keeps that player's rack."""
    seat = _seat_of(host, name)
    access = None if seat is None else host.state.rack_access.get(seat)
    others = {p.token for p in phones().tonight if (p.name or "").casefold() == name.casefold()}
    return bool((others | {access.device if access else ""}) - {device.token, ""})


def sit(host: GameHost, device: Device, name: str, *, on_laptop: bool) -> None:
    """A phone that sits is let in from then on. A browser on the laptop has no need of that."""
    seats = dict(host.home.settings.get("laptop_seats", {}))
    seats.pop(device.token, None)
    seats |= {device.token: name} if on_laptop else {}
    host.home.save({"laptop_seats": dict([*seats.items()][-_MOST_BROWSERS:])})
    if not on_laptop:
        phones().join(device.token, name)
    host.announce()


def renaming(settings: Settings, renames: Mapping[str, str]) -> Settings:
    """The changes by which renamed players keep their devices, their animals and their sides."""
    folded = {old.casefold(): new for old, new in renames.items()}

    def of_devices(names: Mapping[str, str]) -> dict[str, str]:
        return {token: folded.get(name.casefold(), name) for token, name in names.items()}

    animals = settings.get("animals", {})
    changes = Settings(
        seats=of_devices(settings.get("seats", {})),
        laptop_seats=of_devices(settings.get("laptop_seats", {})),
        animals=animals | {new: animals[old] for old, new in renames.items() if old in animals},
    )
    if sides := settings.get("sides"):
        hours = {renames.get(name, name): hour for name, hour in sides["hours"].items()}
        changes["sides"] = {**sides, "hours": hours}
    return changes
