"""What training is taught must be true of the picture, and fine-tuning must lose nothing."""

from importlib.resources import files

import numpy as np
import pytest

from rummyscan.solver.game.rules import PRESETS
from rummyscan.vision.networks import Weights
from training.render import hands, layouts, scenes, stage, tables
from training.render.dice import Dice
from training.render.other_games import FOREIGN
from training.render.supplies import Supplies


def staged(kind, seed):
    return scenes.random_scene(Dice(f"{kind} {seed}"), Supplies(), kind=kind)


@pytest.mark.parametrize("kind", scenes.KINDS)
def test_a_seed_gives_one_scene(kind):
    first, again, other = (staged(kind, seed).scene.picture for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_no_piece_of_another_game_is_labelled_a_tile():
    labels = [label for seed in range(12) for label in staged("other game", seed).scene.labels]
    assert {label.tile for label in labels} == {FOREIGN}


def test_in_a_heap_the_numerals_called_visible_are_those_that_show():
    box, camera = tables.plain_box(), stage.Camera((400, 400), 50, 60)
    box.inks = dict.fromkeys(box.inks, np.array([0, 0, 255], np.float32))
    shown, buried = [], 0
    for seed in range(8):
        heap = layouts.heap(Dice(seed), box, 3, camera)
        scene = stage.render(heap, box, camera, tables.oak(camera.size), Dice(seed))
        ink = scene.picture[..., 2].astype(int) - scene.picture[..., 0] > 60
        clear = [label for label in scene.labels if label.visible == 1 and label.tile != "-"]
        spots = [label.numeral.astype(int) for label in clear]
        shown += [ink[y - 7 : y + 8, x - 7 : x + 8].any() for x, y in spots]
        buried += sum(label.visible < 0.75 for label in scene.labels)
    assert len(shown) >= 10 and all(shown) and buried >= 5


def test_a_hand_hides_the_numerals_under_it_and_no_others():
    hidden = 0
    for seed in range(6):
        scene = tables.table_photo(
            tables.random_sets(Dice(1), PRESETS["classic"], 20),
            tables.plain_box(**dict.fromkeys("rbky", (0, 0, 255))),
            stage.Camera((480, 320), 30),
        )
        hands.cover(scene, Dice(seed), 40)
        ink = scene.picture[..., 2].astype(int) - scene.picture[..., 0] > 60
        for label in scene.labels:
            x, y = label.numeral.astype(int)
            shows = ink[y - 5 : y + 6, x - 5 : x + 6].any()
            assert label.visible > 0.02 if shows else label.visible < 0.75
            hidden += not shows
    assert hidden


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("detector", "Detector"),
        ("reader", "Reader"),
        ("racks", "RackJudge"),
        ("inks", "InkJudge"),
        ("palette_inks", "InkJudge"),
    ],
)
def test_fine_tuning_starts_from_exactly_the_shipped_network(name, kind):
    torch = pytest.importorskip("torch", reason="needs the training group")
    pytest.importorskip("onnx", reason="needs the training group")
    from training.fit import networks, rounds
    from training.fit.shipped import load, settle

    network = getattr(networks, kind)()
    given = torch.from_numpy(Dice(1).noise(*rounds.INPUTS[name][0]))
    folder = files("rummyscan.vision") / "weights"
    load(network, folder / f"{name}.onnx")
    settle(network, lambda _: network(given))
    expected = Weights(folder).infer(name, given.numpy())
    assert network(given).detach().numpy() == pytest.approx(expected, abs=0.01)
