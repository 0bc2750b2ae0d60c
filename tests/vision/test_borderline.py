"""Things that may or may not be tiles, and rows that may or may not be racked."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from rummyscan import load_rules
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import JOKER
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.layout import beliefs, presence, racks, rows
from rummyscan.vision.layout.borderline import completing_sets
from rummyscan.vision.layout.legibility import split_by_legibility
from rummyscan.vision.layout.outlines import edges
from rummyscan.vision.networks import sigmoid
from rummyscan.vision.read.crops import Cropper
from rummyscan.vision.read.reader import detections_of
from rummyscan.vision.result import SURE
from rummyscan.vision.scanner import Scanner, shipped
from tests.vision.test_scanner import row, shoot


def raw_scan_of(*groups):
    raw_scan = shipped().raw_scan(Photo.of(shoot(groups).picture))
    return replace(
        raw_scan, tiles=sorted(raw_scan.tiles, key=lambda tile: tile.detection.centre[0])
    )


def doubted(reading, face, chance):
    """The reading with this chance of one face. All the other faces share the rest."""
    faces = np.full_like(reading.faces, 1e-9)
    faces[0] = (1 - chance) / (faces.shape[1] - 1)
    faces[0, face] = chance
    return replace(reading, faces=np.log(faces), presence=0.0)


def test_a_numeral_on_the_bare_table_has_no_outline():
    raw_scan = raw_scan_of(row("k8", (0, 0)))
    x, y = raw_scan.tiles[0].detection.numeral.astype(int)
    numeral = np.s_[y - 14 : y + 14, x - 14 : x + 14]
    bare = np.full_like(raw_scan.view.picture, raw_scan.tiles[0].colours[1])
    bare[numeral] = raw_scan.view.picture[numeral]
    detections = detections_of(raw_scan.tiles)
    assert edges(Cropper(bare), detections).max() < edges(raw_scan.cropper, detections).min() - 1


@pytest.mark.parametrize(("at", "is_a_tile"), [(0, True), (-1, False)])
def test_among_plain_tiles_a_faint_one_needs_a_row_to_vouch_for_it(at, is_a_tile):
    things = raw_scan_of(row("r1-10", (-4, 0)), row("k8", (9, 3))).tiles
    things[at] = faint = replace(things[at], presence=1.2)
    tiles, unreadable, _ = split_by_legibility(things, (1280, 720))
    assert (faint in tiles, faint in unreadable) == (is_a_tile, not is_a_tile)


@pytest.mark.parametrize(
    ("face", "chance", "completes"),
    [(5, 0.2, True), (9, 0.2, False), (5, 0.1, False), (0, 0.5, False)],
    ids=["the missing number", "another number", "too faint a likeness", "a faint joker"],
)
def test_an_illegible_tile_is_read_only_as_what_it_looks_like(face, chance, completes):
    tiles = raw_scan_of(row("r3-7", (0, 0))).tiles
    faint = doubted(tiles.pop(2), face, chance)
    assert len(completing_sets(tiles, [faint], load_rules())) == completes


def test_a_speck_does_not_lengthen_a_whole_set():
    *tiles, last = raw_scan_of(row("r3-7", (0, 0))).tiles
    assert completing_sets(tiles, [doubted(last, 7, 0.5)], load_rules()) == []


def test_a_tile_that_only_its_set_made_legible_is_unsure(monkeypatch):
    raw_scan = raw_scan_of(row("r3-7", (0, 0)))
    tiles = list(raw_scan.tiles)
    faint = doubted(tiles.pop(2), 5, 0.6)
    monkeypatch.setattr(
        Scanner, "raw_scan", lambda *_: replace(raw_scan, tiles=tiles, unreadable=[faint])
    )
    result = shipped().scan(raw_scan.view.photo, load_rules(), second_opinion=False)
    assert (result.table, result.unreadable) == (parse_table("r3-7"), ())
    assert [str(seen.tile) for seen in result.tiles if seen.unsure] == ["r5"]


def refused_joker(company):
    """A raw scan whose joker the reader takes for another game's piece, and that joker."""
    raw_scan = raw_scan_of(row(company, (-4, 0)), row("J", (7, 3), 25))
    *tiles, joker = raw_scan.tiles
    return (
        raw_scan.cropper,
        tiles,
        replace(joker, tile_like=-5.0, presence=-3.0, detection=replace(joker.detection, heat=0.4)),
    )


def jokers_among(cropper, readings):
    likely = presence.likely_tiles(shipped().weights, cropper, readings)
    return [r for r in split_by_legibility(likely, cropper.size)[0] if r.is_joker]


def test_a_strange_picture_on_a_piece_like_the_tiles_is_an_unsure_joker():
    cropper, tiles, joker = refused_joker("r1-7")
    (found,) = jokers_among(cropper, [*tiles, joker])
    assert sigmoid(found.presence) < SURE


@pytest.mark.parametrize(
    "spoil",
    [
        lambda r: replace(r, crop=cv2.GaussianBlur(r.crop, (0, 0), 2.5)),
        lambda r: replace(r, colours=r.colours * (0.8, 1, 0.8)),
        lambda r: replace(r, colours=r.colours * 0.7),
        lambda r: replace(r, detection=replace(r.detection, across=1.7 * r.detection.across)),
    ],
    ids=["blurred", "another colour", "darker", "larger"],
)
def test_a_strange_picture_on_any_other_piece_is_no_joker(spoil):
    cropper, tiles, joker = refused_joker("r1-7")
    assert jokers_among(cropper, [*tiles, spoil(joker)]) == []


def test_a_strange_picture_needs_enough_tiles_to_be_compared_with():
    cropper, tiles, joker = refused_joker("r1-3")
    assert jokers_among(cropper, [*tiles, joker]) == []


@pytest.mark.parametrize(("blurred", "crisp"), [([0, 1, 2], [1]), ([1], [])])
def test_a_blur_explains_a_doubtful_joker_only_if_its_neighbours_are_sharper(blurred, crisp):
    tiles = raw_scan_of(row("r3 r6 r5", (0, 0))).tiles
    for i in blurred:
        tiles[i] = replace(tiles[i], crop=cv2.GaussianBlur(tiles[i].crop, (0, 0), 2))
    assert beliefs.crisp_jokers(tiles, [{}, {JOKER: 0.3}, {}]) == crisp


@pytest.mark.parametrize(
    ("angle", "in_sets", "racked"), [(180, 1, []), (180, 0, [[0, 1]]), (0, 1, [[0, 1]])]
)
def test_sets_laid_from_across_the_table_are_not_hidden_as_a_rack(angle, in_sets, racked):
    raw_scan = raw_scan_of(row("r3-5", (-2.5, 0), angle), row("k1-3", (2.5, 0), angle))
    chains, shares = rows.in_rows(raw_scan.tiles), np.full(2, in_sets)
    assert racks.racks_among(chains, 4 - 1.5 * shares, shares) == racked
