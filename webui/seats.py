"""Which seat each device has taken. A device sits by name, so its seat outlasts a game."""

from rummyscan.solver.play.state import Sender
from rummyscan.webui.host import GameHost
from rummyscan.webui.phones import Device

_MOST_BROWSERS = 20


def sender_of(host: GameHost, device: Device) -> Sender:
    """A device as the game state knows it: its token, and its seat if it has one."""
    name = host.home.settings.get("laptop_seats", {}).get(device.token) or device.name or ""
    game = host.state.game
    players = [player.casefold() for player in game.players] if game else []
    seat = players.index(name.casefold()) if name.casefold() in players else None
    return Sender(device.token, seat)


def sit_at_laptop(host: GameHost, device: Device, name: str) -> None:
    seats = host.home.settings.get("laptop_seats", {}) | {device.token: name}
    host.home.save({"laptop_seats": dict([*seats.items()][-_MOST_BROWSERS:])})
    host.announce()
