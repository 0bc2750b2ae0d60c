"""The watcher, on frames; and the commands that read a camera or a video."""

from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from rummyscan import load_rules
from rummyscan.solver.game.notation import parse_table, parse_tile
from rummyscan.solver.referee.following.observations import (
    PoolTouched,
    TableChanged,
    hours_apart,
    is_a_move,
)
from rummyscan.vision.advice.quality import BLURRED
from rummyscan.vision.input import camera
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.live import arms
from rummyscan.vision.live import watcher as watching
from rummyscan.vision.live.framing import wanted_width
from rummyscan.vision.live.lines import Arm
from rummyscan.vision.live.overlay import outlines_to_draw
from rummyscan.vision.live.pool import ONE_GONE
from rummyscan.vision.scanner import Scanner, scan_photo
from tests.conftest import rows_of
from training.render.films import FPS, SPOTS, Film, still, with_arm

BEFORE = "r8 b8 y8 | g1 g2 g3"
AFTER = f"{BEFORE} | r1 r2 r3"
FAR_RACK = 0, -6
KIDS = load_rules("kids")


def watch(film):
    """The watcher after each frame, and what it saw."""
    watcher = watching.Watcher(KIDS)
    for number, picture in enumerate(film.frames):
        yield watcher, watcher.see(picture, number / FPS)


def watched(film):
    """The watcher at the end, each table that it showed, and what it observed after the first."""
    tables, settled = [], []
    for watcher, report in watch(film):
        if watcher.scan and rows_of(watcher.scan.table) not in tables[-1:]:
            tables.append(rows_of(watcher.scan.table))
        settled += report.settled if report else ()
    return watcher, tables, [*settled, *report.recent][1:]


def told(observations):
    """The side that each came from, and the tiles on the table after it, or that it was a draw."""
    return [
        (
            round(seen.arms[0][0]) % 12,
            "draw" if isinstance(seen, PoolTouched) else parse_table(seen.table).tiles.total(),
        )
        for seen in observations
        if isinstance(seen, TableChanged) or seen.lost == ONE_GONE
    ]


def test_a_still_table_is_read_once_whatever_the_exposure_and_the_noise():
    film, dice = Film(BEFORE), np.random.default_rng(0)
    for gain in (0.9, 0.75, 0.6, 0.6, 0.6, 1.1, 1.1, 1.1):
        noise = dice.integers(-5, 6, film.picture.shape, np.int16)
        film.frames.append(cv2.addWeighted(film.picture, gain, noise, 1, 0, dtype=cv2.CV_8U))
    watcher, tables, _ = watched(film)
    assert (tables, watcher.readings, watcher.state) == ([rows_of(BEFORE)], 1, "steady")


def test_only_the_part_that_changed_is_read(monkeypatch):
    regions = []

    raw_scan = Scanner.raw_scan

    def noting(scanner, photo, profile, plane=None, region=None):
        regions.append(region)
        return raw_scan(scanner, photo, profile, plane, region)

    monkeypatch.setattr(Scanner, "raw_scan", noting)
    table = "r1-6 | b1-6 | y1-6 | g1-6 | r7 r8 r9"
    _, tables, _ = watched(Film(table).lay(6, f"{table} r10"))
    assert "r7 r8 r9 r10" in tables[-1] and len(tables[-1]) == 5
    whole, (left, top, right, bottom) = regions[:2]
    assert whole is None and (right - left) * (bottom - top) < 0.4 * 960 * 540


@pytest.mark.parametrize("hour", [2, 6, 9, 12])
def test_an_arm_says_which_side_laid_and_which_drew(hour):
    _, tables, observed = watched(Film(BEFORE, pool=9).lay(hour, AFTER).draw(hour))
    laid, drew = filter(is_a_move, observed)
    assert tables == [rows_of(BEFORE), rows_of(AFTER)]
    assert (rows_of(laid.table), drew.lost, drew.handful) == (rows_of(AFTER), ONE_GONE, False)
    assert max(hours_apart(seen.arms[0][0], hour) for seen in (laid, drew)) < 0.7


def test_several_tiles_taken_at_once_are_a_handful():
    observed = watched(Film(BEFORE, pool=9).reach({6: (8, -1)}, pool=4))[2]
    assert [seen.handful for seen in observed if seen.lost == ONE_GONE] == [True]


def test_a_hand_that_takes_nothing_from_the_pool_or_a_thing_put_down_elsewhere_is_no_draw():
    film = Film(BEFORE, pool=9).reach({6: (8, -1)}).reach({3: (5, 4)})
    for i in range(len(film.frames) - 7, len(film.frames)):
        mug = cv2.circle(film.frames[i].copy(), (680, 430), 55, (230, 225, 215), -1)
        film.frames[i] = cv2.circle(mug, (680, 430), 45, (90, 55, 30), -1)
    (touch,) = watched(film)[2]
    assert touch.lost < 0.1


@pytest.mark.parametrize(
    "first, then, spot, hour",
    [
        # It reaches right across the picture, and is found as if from the other edge.
        ((0.2, 408 + 151j, 0.41 + 0.91j, 162), (4.4, 357 + 38j, -0.5 - 0.87j, 240), 449 + 244j, 0),
        # Its first frame shows too little of it to tell its side.
        ((10, 42 + 143j, 0.59 + 0.81j, 66), (8.9, 83 + 88j, 0.95 - 0.31j, 84), 78 + 82j, 9),
    ],
)
def test_an_arm_that_is_badly_seen_still_gets_its_tile(monkeypatch, first, then, spot, hour):
    shape = 270, 480
    log, times = arms.ArmLog(shape), SimpleNamespace(changed_at=np.zeros(shape), moved_at=0)
    for at, line in [(0, first), (0.2, then), (0.4, then)]:
        monkeypatch.setattr(arms, "arms_in", Mock(return_value=[Arm(at, *line, 1)]))
        log.see(np.ones(shape, bool), times, 18, at)
    side, odds = max(log.over(spot, 0, 0.2, 18)[1], key=lambda arm: arm[1])
    assert hours_apart(side, hour) < 0.5 < odds


def test_of_two_arms_at_once_each_gets_its_own_deed():
    film = Film(BEFORE, pool=9)
    film.reach({9: film.spot_of_change(AFTER), 3: (9.5, -0.3)}, table=AFTER, pool=8)
    film.reach({9: SPOTS[0], 6: (1, 0)}, table=f"{AFTER} | b4 b5 b6")
    deeds = told(watched(film)[2])
    assert (sorted(deeds[:2]), deeds[2:]) == ([(3, "draw"), (9, 9)], [(6, 12)])


def test_sorting_a_rack_whose_back_is_to_the_camera_is_not_a_draw():
    film = Film(BEFORE, rack=("r1 r2 r3 r4 r5 r6 r7 r9 b1", FAR_RACK, 180))
    film.reach({12: (3, -6)}, rack=("r1 r2 r3 r4 r5 r6 r7 b1", FAR_RACK, 180))
    assert watched(film)[2] == []


def test_a_resting_hand_keeps_the_table_but_a_tile_taken_away_is_seen():
    film = Film(BEFORE)
    film.frames += [with_arm(film.picture, 6, (-8, -3.6), share) for share in (0.3, 0.6)]
    film.frames += [with_arm(film.picture, 6, (-8, -3.6))] * 20 * FPS
    watcher, tables, _ = watched(film)
    assert (watcher.state, tables) == ("covered", [rows_of(BEFORE)])
    assert len(scan_photo(Photo.of(film.frames[-1]), KIDS).tiles) < 6
    watcher, tables, _ = watched(Film(BEFORE).lay(6, "r8 b8 y8 | g1 g2"))
    assert (watcher.state, tables[-1]) == ("steady", ["g1 g2", "r8 b8 y8"])


def test_somebody_fidgeting_at_the_edge_holds_nothing_up():
    film = Film(BEFORE).lay(6, AFTER)
    for i in range(5, len(film.frames)):
        film.frames[i] = with_arm(film.frames[i], 3, (9, i % 3), 0.8 + 0.1 * (i % 2))
    watcher, tables, reaches = watched(film)
    assert (watcher.state, tables[-1], told(reaches)) == (
        "steady",
        rows_of(AFTER),
        [(6, 9)],
    )


def test_an_arm_may_come_out_of_a_body_that_is_in_the_picture():
    film = Film(BEFORE).lay(12, "r8 b8 y8 | g1-4")
    for i, picture in enumerate(film.frames):
        film.frames[i] = cv2.rectangle(picture.copy(), (200, 0), (760, 50), (40, 60, 120), -1)
    assert told(watched(film)[2]) == [(0, 7)]


def test_a_soft_shadow_that_passes_is_no_hand():
    film, across = Film(BEFORE), np.arange(960)[:, None]
    for middle in range(0, 700, 100):
        shade = 1 - 0.35 * np.exp(-(((across - middle) / 200) ** 2))
        film.frames.append((film.picture * shade).astype(np.uint8))
    assert {watcher.state for watcher, report in watch(film) if report} == {"steady"}


def test_a_bump_is_no_hand_and_keeps_a_correction():
    film = Film(BEFORE)
    watcher = watched(film)[0]
    watcher.correct(watcher.scan.tiles[0], parse_tile("g8"))
    bump = cv2.getRotationMatrix2D((400, 300), 2, 1.01) + np.array([[0, 0, 25], [0, 0, -12]])
    states = []
    for number, picture in enumerate(film.rest(1).lay(6, AFTER).frames[5:], 5):
        bumped = cv2.warpAffine(picture, bump, (960, 540), borderMode=cv2.BORDER_REFLECT)
        watcher.see(bumped, number / FPS)
        states.append(watcher.state)
    assert set(states[:5]) == {"steady"}
    assert rows_of(watcher.scan.table) == rows_of(AFTER.replace("r8", "g8"))


def test_a_bad_reading_of_tiles_that_have_not_moved_is_outvoted(monkeypatch):
    interpret = Scanner.interpret

    def glitching(*arguments, **options):
        scan = interpret(*arguments, **options)
        if not any(seen.tile == parse_tile("r1") for seen in scan.tiles):
            return scan
        wrong = {parse_tile("r8"): parse_tile("y8"), parse_tile("g1"): parse_tile("g7")}
        tiles = [
            replace(seen, tile=wrong[seen.tile], confidence=0.7) if seen.tile in wrong else seen
            for seen in scan.tiles
            if seen.tile != parse_tile("g2")
        ]
        monkeypatch.undo()
        return replace(scan, rows=tuple(zip(tiles)))

    monkeypatch.setattr(Scanner, "interpret", glitching)
    assert watched(Film(BEFORE).lay(6, AFTER))[1] == [rows_of(BEFORE), rows_of(AFTER)]


def test_a_blurred_frame_is_not_read():
    film = Film(BEFORE).lay(12, f"{BEFORE} | b5 y6 g9").rest(2)
    blurred = range(len(film.frames) - 15, len(film.frames) - 7)
    for i in blurred:
        film.frames[i] = cv2.GaussianBlur(film.frames[i], (0, 0), 3)
    readings = [watcher.readings for watcher, _ in watch(film)]
    assert readings[blurred[0] - 1] == readings[blurred[-1]] < readings[-1]
    assert watched(film)[1] == [rows_of(BEFORE), rows_of(f"{BEFORE} | b5 y6 g9")]


def test_tiles_laid_beside_a_hand_that_stays_are_read_and_given_to_their_own_arm():
    film = Film(BEFORE).rest(3).lay(6, AFTER).rest(1)
    for i in range(5, len(film.frames)):
        film.frames[i] = with_arm(film.frames[i], 9, (-9.6, 0.4), min(1, (i - 4) / 3))
    _, tables, observed = watched(film)
    assert (tables[-1], told(observed)) == (rows_of(AFTER), [(6, 9)])


def test_a_rack_that_is_once_taken_for_the_table_stays_a_rack(monkeypatch):
    film = Film(BEFORE, rack=("b4 y9 r2 g7 b10 y1", (4, 4), 0))
    interpret = Scanner.interpret

    def misplacing(*arguments, **options):
        scan = interpret(*arguments, **options)
        rows = ([replace(seen, place="table", rack=None) for seen in row] for row in scan.rows)
        return replace(scan, rows=tuple(map(tuple, rows)))

    film.reach({6: (4, 4)}, rack=("y9 b4 r2 g7 y1 b10", (4, 4), 0))
    for watcher, _ in watch(film):
        if watcher.scan:
            monkeypatch.setattr(Scanner, "interpret", misplacing)
    assert (watcher.readings > 1, rows_of(watcher.scan.table)) == (True, rows_of(BEFORE))


def test_a_racks_row_stays_off_the_table_when_its_place_is_forgotten():
    watcher, *_ = watched(Film(BEFORE, rack=("b4 y9 r2 g7 b10 y1", (4, 4), 0)).rest(1))
    watcher.tabletop.zones.racks[:] = False
    watcher.tabletop.mark_play_area(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]))
    assert [len(row) for row in watcher.tabletop.layout.rows] == [3, 3]


@pytest.mark.parametrize("table, codes", [("", []), (BEFORE, ["blurred"])])
def test_a_soft_rack_alone_is_no_reason_to_call_the_picture_blurred(table, codes):
    watcher = watched(Film(table, rack=("b4 y9 r2 g7 b10 y1", (4, 4), 0)).rest(1))[0]
    watcher.scan = replace(watcher.scan, advice=(BLURRED,))
    assert [tip.code for tip in watcher.advice] == codes


def test_the_places_are_learnt_and_tiles_outside_a_marked_area_are_not_the_table():
    watcher = watched(Film(BEFORE, pool=9, rack=("b4 y9 r2 g7 b10 y1", (2, 4), 0)))[0]
    zones = outlines_to_draw(watcher.tabletop)
    (rack,), pool = zones["racks"], zones["pool"]
    assert rack[0] < 0.58 < rack[2] and rack[1] > 0.6
    assert pool[0] < 0.8 < pool[2] and pool[1] < 0.38 < pool[3]
    watcher.mark_play_area(np.array([[0.35, 0], [1, 0], [1, 1], [0.35, 1]]))
    assert rows_of(watcher.scan.table) == ["g1 g2 g3"]


@pytest.mark.parametrize(
    "table, angles, turns, hours",
    [(AFTER, (None, None), 1, 9), (AFTER, (None, None), 2, 6), ("", (0, 90), 1, 9)],
)
def test_a_picture_that_turns_says_how_far(table, angles, turns, hours):
    watcher, picture = watching.Watcher(KIDS), Film(table, pool=9).picture
    frames = [(picture, angles[0])] * 5 + [(np.rot90(picture, turns).copy(), angles[1])] * 12
    reports = [watcher.see(frame, i / FPS, angle) for i, (frame, angle) in enumerate(frames)]
    assert hours_apart(sum(report.turned for report in reports if report), hours) < 0.3
    assert rows_of(reports[-1].table) == rows_of(table)


@pytest.mark.parametrize("rate, slow", [(2, True), (3, False)])
def test_frames_that_come_too_seldom_are_called_slow(rate, slow):
    watcher, picture = watching.Watcher(KIDS), Film(BEFORE).picture
    reports = [watcher.see(picture, i / rate) for i in range(8 * rate)]
    assert (reports[-1].too_slow, "too-slow" in [tip.code for tip in watcher.advice]) == (
        slow,
        slow,
    )


def tiles_shown(watcher):
    picture = Photo.of(watcher.public_picture())
    return {str(seen.tile) for seen in scan_photo(picture, KIDS, every_rack=True).tiles}


def test_a_table_that_changed_much_while_the_camera_was_gone_is_read_afresh():
    watcher = watched(Film(BEFORE).rest(1))[0]
    before, later = watcher.tabletop, Film("b5-8", pool=9).rest(1)
    for number, picture in enumerate(later.frames):
        picture = picture.copy()
        picture[-150:, :400] = 220, 60, 60  # the box's lid, put down at the edge
        watcher.see(picture, 30 + number / FPS)
    assert (watcher.tabletop is before, rows_of(watcher.scan.table)) == (False, ["b5 b6 b7 b8"])


def test_a_rack_held_up_to_the_camera_is_neither_played_nor_shown():
    film = Film(BEFORE).hold_up("b4 b5 b6 y9 r2", 4)
    for number, (watcher, report) in enumerate(watch(film)):
        assert not report or (rows_of(report.table), report.recent[1:]) == (rows_of(BEFORE), ())
        if number in (7, 24):
            assert watcher.state == "covered"
            assert tiles_shown(watcher) <= set(BEFORE.split())
    assert watcher.state == "steady"


def test_a_rack_in_view_is_blanked_and_the_table_is_not():
    watcher = watched(Film(BEFORE, rack=("b4 y9 r2 g7 b10 y1", (4, 4), 0)))[0]
    assert len(watcher.scan.rack) == 6
    assert tiles_shown(watcher) == set(BEFORE.split()) - {"|"}


def test_with_no_tile_laid_the_picture_shows_the_table_and_no_racks_faces():
    film = Film(pool=9, rack=("b4 y9 r2 g7 b10 y1", (0, 4), 0))
    watcher = watching.Watcher(KIDS)
    watcher.see(film.picture, 0)
    shown = cv2.resize(watcher.public_picture(), (960, 540))
    assert tiles_shown(watcher) == set()
    pool = np.s_[150:280, 700:850]
    assert np.corrcoef(shown[pool].ravel(), film.picture[pool].ravel())[0, 1] > 0.75


def test_frames_are_asked_for_at_the_size_that_the_tiles_need():
    scan = watched(Film(BEFORE))[0].scan
    assert wanted_width(None, (1920, 1080)) == 1280
    assert wanted_width(None, (1080, 1920)) == 720
    assert wanted_width(scan, (1920, 1080)) < 1920
    assert wanted_width(scan, (960, 540)) == 960
    assert wanted_width(replace(scan, size=(1920, 1080)), (1280, 720)) > 1280


def test_watch_reports_each_steady_table_of_a_video(cli, tmp_path):
    film = Film(BEFORE).lay(6, f"{BEFORE} | r1 r2")
    film.frames[:0] = [film.picture * 0] * 4
    flags = "--rules", "kids", "--video", film.save(tmp_path / "game.avi"), "--rack", "g4 b1"
    reports = cli("watch", "--json", *flags).lines
    assert [report["status"] for report in reports] == ["all-sets", "not-finished"]
    assert reports[0]["play"]["placed"] == ["g4"]
    assert "Not finished yet" in cli("watch", *flags).out


@pytest.mark.parametrize(
    "name, reports",
    [("black-start", 1), ("hand-rests", 1), ("lights-dip", 1), ("bump-then-play", 2)],
)
def test_awkward_videos_end_with_the_whole_table(cli, shared, name, reports):
    ran = cli("watch", "--json", "--video", shared / "cases" / "videos" / f"{name}.mp4")
    assert (ran.status, ran.err, len(ran.lines)) == (0, "", reports)
    assert ran.lines[-1]["status"] == "all-sets"
    assert len(rows_of(ran.lines[-1]["table"])) == 11 and "b4 b5 b6" in ran.lines[-1]["table"]


def test_a_video_that_is_cut_short_says_so_after_what_it_holds(cli, tmp_path):
    video = Film(BEFORE).rest(3).save(tmp_path / "game.avi")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    ran = cli("watch", "--json", "--rules", "kids", "--video", video)
    ran.refused("game.avi", "cut short")
    assert rows_of(ran.json["table"]) == rows_of(BEFORE)


def test_a_video_with_no_colour_or_no_light_is_explained(cli, tmp_path):
    film = Film()
    for picture, reason in [(still(BEFORE)[..., [1, 1, 1]], "no colour"), (still("") * 0, "dark")]:
        film.frames = [picture] * 4
        cli("watch", "--video", film.save(tmp_path / "game.avi")).refused(reason)


def test_a_missing_camera_or_a_bad_video_is_explained(cli, tmp_path, monkeypatch):
    ran = cli("watch", "--camera", 97)
    ran.refused("Camera 97", "plug it in")
    cli("watch", "--video", tmp_path / "none.mp4").refused("no file")
    (tmp_path / "notes.mp4").write_text("hello")
    cli("watch", "--video", tmp_path / "notes.mp4").refused("as a video")
    monkeypatch.setattr(camera.sys, "platform", "darwin")
    cli("watch", "--camera", 97).refused("macOS asks for permission")


class Webcam:
    """A fake camera. Each time that it is opened it gives the next pictures, and then stops."""

    def __init__(self, *runs):
        self.runs = iter(runs)

    def __call__(self, number):
        self.frames = iter(next(self.runs))
        return self

    def read(self):
        return True, next(self.frames, None)

    def __getattr__(self, name):
        return lambda *arguments: True


def test_a_camera_unplugged_in_mid_game_is_explained(cli, monkeypatch):
    monkeypatch.setattr(camera.cv2, "VideoCapture", Webcam([np.zeros((48, 64, 3), np.uint8)] * 3))
    cli("watch").refused("camera stopped", "plug it back in")
