"""[shape.trace]: its messages, its ids, and pictures from GEM. test_vision.c has the geometry."""

import math

import numpy
import pytest
from pytest import approx

from outlines import loops_of
from screen import Screen

WIDTH, HEIGHT = 80, 40
ROWS, COLUMNS = numpy.mgrid[:HEIGHT, :WIDTH] + 0.5


def discs(*circles):
    """Bright discs (x, y, radius) with soft edges, on black."""
    picture = numpy.zeros((HEIGHT, WIDTH))
    for x, y, radius in circles:
        depth = radius - numpy.hypot(COLUMNS - x, ROWS - y)
        picture = numpy.maximum(picture, (0.5 + depth / 2).clip(0, 1))
    return picture


def tracer(pd, flags=""):
    return pd.box(f"shape.trace {WIDTH} {HEIGHT} {flags}")


def show(box, picture):
    """Sends a picture 30 ms after the last, and returns what that caused."""
    box.pd.wait(30)
    return box.send("list", *picture.ravel())


def bodies(messages):
    """The selector and id of each message at the left outlet."""
    return [(message[0], message[2]) for message in messages if message.outlet == 0]


def places(messages):
    """The X of each id."""
    return {message[0]: message[1] for message in messages if message.outlet == 1}


def test_a_picture_gives_a_count_then_measures_then_shapes(pd):
    count, measures, shape = show(tracer(pd), discs((30.25, 20, 10)))
    assert (count.outlet, measures.outlet, shape.outlet) == (2, 1, 0)
    assert count == (1,)
    assert measures == (0, approx(30.25, abs=0.01), 20, approx(100 * math.pi, abs=1))
    assert shape[:6] == ("shape", "blob", 0, *measures[1:3], 0)
    [outline] = loops_of(shape)
    assert numpy.hypot(*(outline - (30.25, 20)).T) == approx(10, abs=0.03)


def test_grey_lists_rgba_lists_and_arrays_give_the_same(pd):
    picture = discs((30, 20, 10), (60, 10, 5))
    rgba = numpy.dstack([picture, picture, picture, numpy.ones_like(picture)])
    box = tracer(pd)
    expected = show(box, picture)
    assert show(box, rgba) == expected
    for name, values in (("grey", picture), ("rgba", rgba)):
        pd.array(name, values.ravel())
        assert box.send("array", name) == expected


def test_a_ring_keeps_its_hole_in_a_world(pd):
    box = tracer(pd, "-name ring")
    box.connect(pd.box("collide.world w"))
    show(box, discs((40, 20, 18)) - discs((40, 20, 8)))
    query = pd.box("collide.query w ring")
    assert [query.send("point", x, 20)[0] for x in (40, 53, 60)] == [(0,), (1,), (0,)]


def test_a_mirrored_area_scales_everything_and_keeps_areas_positive(pd):
    _, measures, shape = show(tracer(pd, "-area 800 100 0 300"), discs((20, 10, 8)))
    assert measures == (0, 600, 150, approx(50 * 64 * math.pi, abs=50))
    [outline] = loops_of(shape)
    assert numpy.hypot(*((outline - (600, 150)) / (80, 40)).T) == approx(1, abs=0.005)


@pytest.mark.parametrize("flags, count", [
    ("", 2), ("-threshold 0.8", 1), ("-invert", 1), ("-close 2", 2), ("-close 3", 1),
    ("-min 150", 1), ("-max 1", 1), ("-points 5", 1),
])
def test_flags_decide_what_is_a_blob(pd, flags, count):
    picture = numpy.zeros((HEIGHT, WIDTH))
    picture[10:20, 10:30] = 1
    picture[10:20, 33:43] = 0.7
    assert show(tracer(pd, flags), picture)[0] == (count,)


def test_simplify_and_points_thin_the_outline(pd):
    fine, usual, budgeted = (len(loops_of(show(tracer(pd, flags), discs((40, 20, 18)))[-1])[0])
                             for flags in ("-simplify 0.05", "", "-simplify 0 -points 9"))
    # A chord that lies E inside a circle of radius R spans the angle 2 acos(1 - E / R).
    for points, error in ((fine, 0.05), (usual, 0.5)):
        assert 0.9 <= points / (math.pi / math.acos(1 - error / 18)) <= 2
    assert budgeted == 9


def test_learn_and_forget(pd):
    box = tracer(pd)
    room = 0.3 + 0.5 * discs((60, 20, 12))
    visited = room - 0.2 * discs((20, 20, 8))
    box.send("learn")
    assert show(box, room) == [(0,)]
    assert list(places(show(box, visited)).values()) == approx([20])
    box.send("forget")
    assert list(places(show(box, visited)).values()) == approx([60])


def test_a_change_of_exposure_is_no_blob_even_in_a_tiny_picture(pd):
    box = pd.box("shape.trace 8 8 -min 2")
    box.send("learn")
    assert [box.send("list", *[level] * 64) for level in (0.6, 0.45)] == [[(0,)], [(0,)]]


def test_a_visitor_who_stands_plays_one_note_which_ends_when_they_leave(pd):
    box, world = tracer(pd, "-adapt 2000"), pd.box("collide.world w")
    box.connect(world)
    world.send("shape zone 0 40 20 0 box 80 40")
    watch = pd.box("collide.watch w zone")
    room = 0.4 + 0.2 * discs((60, 20, 12))
    pd.array("room", room.ravel())
    pd.array("visited", (room - 0.3 * discs((20, 20, 8))).ravel())
    box.send("learn")
    for name in ["room", *["visited"] * 240]:
        box.send("array", name)
        pd.wait(1000)
    assert watch.take(1) == [(1,)]
    box.send("array room")
    pd.wait(400)
    assert watch.take(1) == [(0,)]


def test_learn_with_a_time_sees_the_room_behind_those_who_walk_through_it(pd):
    box = tracer(pd)
    box.send("learn 600")
    walk = [show(box, 0.6 - 0.4 * discs((x, 20, 6)))[0] for x in range(6, 75, 3)]
    assert walk[:20] == [(0,)] * 20 and walk[-1] == (1,)
    assert show(box, 0.6 - discs())[0] == (0,)


def test_colour_shows_a_coat_as_bright_as_the_floor_and_leaves_out_its_shadow(pd):
    box = tracer(pd)
    floor = numpy.full((HEIGHT, WIDTH, 4), 0.5)
    visited = floor.copy()
    visited[10:30, 20:30, :3] = 0.8, 0.347, 0.5
    visited[24:30, 30:55, :3] *= 0.6
    box.send("learn")
    show(box, floor)
    assert show(box, visited)[:2] == [(1,), approx((0, 25, 20, 200), rel=0.15)]
    assert show(box, floor[..., 0])[0] == (0,)


def test_a_region_is_in_the_units_of_the_area_and_follows_it(pd):
    box = tracer(pd, "-area 800 400 -hold 0 -close 8")
    picture = numpy.ones((HEIGHT, WIDTH))
    box.send("region cut 2 poly 4 0 0 600 0 600 400 0 400 map 1 0 0 1 400 0 box 40 900")
    assert [measure[1:] for measure in show(box, picture)[1:3]] == [
        approx((190, 200, 380 * 400)), approx((510, 200, 180 * 400))]
    box.send("area 400 400")
    assert show(box, picture)[:2] == [(1,), approx((0, 190, 200, 380 * 400))]
    box.send("region")
    assert show(box, picture)[1][1:] == approx((200, 200, 400 * 400))


def test_feet_are_a_disc_between_the_legs_of_someone_who_leans(pd):
    box = tracer(pd, "-area 800 400 -feet 15")
    picture = numpy.zeros((HEIGHT, WIDTH))
    picture[2:20, 20:50] = picture[20:34, 20:23] = picture[20:34, 27:30] = 1
    _, measures, shape = show(box, picture)
    assert shape == ("shape", "blob", 0, 250, 340, 0, "circle", 15)
    assert measures[:3] == (0, 250, 340)
    box.send("feet 0")
    assert bodies(show(box, picture)) == [("jump", 0), ("shape", 0)]


def test_depth_takes_what_is_in_range_and_nearer_than_the_room(pd):
    box = tracer(pd, "-threshold 200 -depth 500 3500 -hold 0")
    room = numpy.full((HEIGHT, WIDTH), 4000.0)
    room[5:15, 60:70] = 3000
    visited = room.copy()
    visited[10:30, 20:30] = 2000
    visited[18:21, 18:32] = 0
    visited[5:15, 60:70] = 2850
    visited[25:35, 40:50] = 300
    assert sorted(places(show(box, visited)).values()) == approx([25, 65])
    box.send("learn")
    show(box, room)
    assert show(box, visited)[:2] == [(1,), approx((2, 25, 20, 200), abs=1)]
    box.send("depth")
    assert show(box, discs((20, 20, 5)))[0] == (1,)


@pytest.mark.parametrize("spacing, runners", [(24, 2), (20, 4)])
def test_people_who_run_in_file_keep_their_ids(pd, spacing, runners):
    box = pd.box("shape.trace 160 120")
    for step in range(5):
        picture = numpy.zeros((120, 160))
        lefts = [10 + spacing * runner + 14 * step for runner in range(runners)]
        for left in lefts:
            picture[50:62, left:left + 12] = 1
        assert places(show(box, picture)) == {id: left + 6 for id, left in enumerate(lefts)}


def test_two_cameras_feed_one_group(pd):
    world = pd.box("collide.world w")
    first, second, other = (tracer(pd, f"-name {name}") for name in ("visitor", "visitor", "cat"))
    for box, id in ((first, 0), (second, 1), (other, 0)):
        box.connect(world)
        assert bodies(show(box, discs((20, 20, 5)))) == [("shape", id)]
    other.send("name visitor")
    assert bodies(show(other, discs((20, 20, 5)))) == [("shape", 2)]
    first.delete()
    assert places(show(second, discs((20, 20, 5), (60, 20, 4)))) == approx({1: 20, 3: 60})
    assert sorted(body[2] for body in world.send("get visitor *")) == [1, 2, 3]


@pytest.mark.parametrize("flags, pictures, interval, silence", [
    ("", 10, 30, 3000), ("", 10, 1000, 10000), ("", 1, 30, None), ("-timeout 0", 10, 30, None),
    ("-timeout 500", 1, 30, 500),
])
def test_a_camera_that_falls_silent_loses_its_bodies(pd, flags, pictures, interval, silence):
    box = tracer(pd, flags)
    pd.array("picture", discs((20, 20, 5)).ravel())
    for _ in range(pictures):
        pd.wait(interval)
        box.send("array picture")
    last = box.take()[-1].time
    pd.wait(60000)
    output = box.take()
    assert output == ([(0,), ("remove", "blob", 0)] if silence else [])
    assert all(message.time == approx(last + silence) for message in output)


def test_a_large_picture_of_noise_gives_one_warning_and_no_blobs(pd):
    box = pd.box("shape.trace 320 240 -close 2")
    pd.array("noise", numpy.random.default_rng(1).random(320 * 240))
    assert [box.send("array noise") for _ in range(3)] == [[(0,)]] * 3
    assert sum("mostly noise" in line for line in pd.console) == 1


def test_ids_follow_people_who_pass_each_other(pd):
    box = tracer(pd)
    for x in range(6, 75, 7):
        assert places(show(box, discs((x, 14, 3.1), (80 - x, 23, 3)))) == approx({0: x, 1: 80 - x})


@pytest.mark.parametrize("flags, expected", [("", 1), ("-reach 10", 0)])
def test_reach_limits_a_leap(pd, flags, expected):
    box = tracer(pd, flags)
    show(box, discs((10, 20, 3)))
    assert places(show(box, discs((19, 20, 3)))) == {expected: 19}


@pytest.mark.parametrize("radii", [(8, 6), (6, 8), (7, 7)])
def test_ids_come_back_after_two_people_cross(pd, radii):
    box = tracer(pd, "-hold 1000")
    outputs = [show(box, discs((x, 18, radii[0]), (80 - x, 22, radii[1])))
               for x in range(10, 71, 2)]
    first, last = places(outputs[0]), places(outputs[-1])
    assert last == approx({id: 80 - x for id, x in first.items()})
    changes = [bodies(output) for output in outputs if ("jump", 0) in bodies(output)]
    assert changes == [[("jump", 0), ("shape", 0), ("remove", 1)],
                       [("jump", 0), ("shape", 0), ("shape", 1)]]


def test_the_largest_keeps_the_id_even_if_it_came_later(pd):
    box = tracer(pd)
    show(box, discs((20, 20, 5)))
    show(box, discs((20, 20, 5), (40, 20, 10)))
    merged = discs((26, 20, 5), (40, 20, 10))
    assert bodies(show(box, merged)) == [("jump", 1), ("shape", 1), ("remove", 0)]
    pd.wait(300)
    assert places(show(box, discs((20, 20, 5), (40, 20, 10)))) == approx({1: 40, 2: 20})
    assert bodies(box.take()).count(("remove", 0)) == 1


def test_three_that_merge_in_turn_all_get_their_ids_back(pd):
    box = tracer(pd)
    apart = discs((20, 20, 12), (45, 20, 8), (64, 20, 5))
    show(box, apart)
    show(box, discs((20, 20, 12), (45, 20, 8), (57, 20, 5)))
    assert show(box, discs((27, 20, 12), (45, 20, 8), (57, 20, 5)))[0] == (1,)
    assert places(show(box, apart)) == approx({0: 20, 1: 45, 2: 64})


def test_a_walker_keeps_the_body_through_a_dropout(pd):
    box = tracer(pd)
    for x in range(5, 70, 5):
        show(box, discs() if 30 <= x <= 50 else discs((x, 20, 4)))
    assert set(bodies(box.take())) == {("shape", 0)}


def test_a_vanished_blob_leaves_after_the_hold_even_if_the_pictures_stop(pd):
    box = tracer(pd)
    show(box, discs((20, 20, 5)))
    assert show(box, discs()) == [(0,)]
    vanished = pd.now
    pd.wait(1000)
    removal = box.take()[-1]
    assert removal == ("remove", "blob", 0) and removal.time == approx(vanished + 300)
    box.send("hold 0")
    assert bodies(show(box, discs((20, 20, 5)))) == [("shape", 1)]
    assert bodies(show(box, discs((60, 20, 5)))) == [("shape", 2), ("remove", 1)]


@pytest.mark.parametrize("ending", ["delete", "clear", "size 10 10", "name other"])
def test_no_note_hangs(pd, ending):
    box, world = tracer(pd), pd.box("collide.world w")
    box.connect(pd.box("shape.warp")).connect(world)
    world.send("shape zone 0 40 20 0 box 80 40")
    watch = pd.box("collide.watch w zone")
    show(box, discs((20, 20, 5), (60, 20, 5)))
    show(box, discs((20, 20, 5)))
    if ending == "delete":
        box.delete()
    else:
        box.send(ending)
    pd.wait(20)
    assert watch.take(1) == [(1,), (0,)]
    assert world.send("status") == [("status", 1, 0)]


def test_a_new_area_moves_the_bodies_with_no_speed(pd):
    box = tracer(pd)
    show(box, discs((20, 20, 5)))
    box.send("area 800 400")
    assert bodies(show(box, discs((20, 20, 5)))) == [("jump", 0), ("shape", 0)]
    assert bodies(show(box, discs((20, 20, 5)))) == [("shape", 0)]


def test_bad_input_gets_one_error_and_the_visitors_stay(pd):
    box = tracer(pd, "-hold 0")
    picture = discs((20, 20, 5))
    expected = show(box, picture)
    black = [0] * (WIDTH * HEIGHT)
    pd.array("short", black[1:])
    pd.array("infinite", [*black[1:], math.inf])
    for message, cause in [
        (["list", *black[1:]], "has 3200 numbers, or 12800 in RGBA, but this has 3199"),
        (["list", *black[:165], math.nan, *black[166:]], "column 5 and row 2 is not a finite"),
        (["list", *(4 * black)[1:], math.inf], "column 79 and row 39"),
        (["list", *black[1:], "word"], "atom 3200"),
        (["array short"], "3199"), (["array infinite"], "finite"), (["array none"], "no array"),
        (["size 1921 10"], "1920"), (["size 10 1201"], "1200"), (["size 10 0"], "H must"),
        (["threshold 128"], "from 0 to 1"), (["area 0 10"], "width"), (["points 2"], "from 3"),
        (["list", *black[1:], 255], "this has 255: divide bytes by 255"),
        (["depth 5 5"], "less than FAR"), (["depth 5"], "FAR"), (["feet -1"], "negative"),
        (["region circle 0"], "no area"), (["region blob 3"], "blob"), (["learn -1"], "negative"),
        (["timeout -1"], "negative"), (["max 0"], "from 1"),
        (["hold -1"], "from 0"), (["min 100 2"], "too many"),
    ]:
        assert box.send(*message) == []
        assert cause in pd.take_error()
        assert show(box, picture) == expected


def test_pure_noise_goes_into_a_world_within_the_limits(pd):
    box = tracer(pd, "-min 0 -points 500")
    box.connect(pd.box("collide.world w"))
    random = numpy.random.default_rng(1)
    for bias in (-0.3, -0.1, 0, 0.2):
        output = show(box, random.random((HEIGHT, WIDTH)) + bias)
        shapes = [message for message in output if message[0] == "shape"]
        assert 0 < len(shapes) <= 64
        assert sum(len(loop) for shape in shapes for loop in loops_of(shape)) <= 500


def test_image_files_come_through_gem(tmp_path):
    for number in range(3):
        grey = (255 * discs((20 + 5 * number, 12, 8))).round().astype(numpy.uint8)
        header = f"P6 {WIDTH} {HEIGHT} 255\n".encode()
        (tmp_path / f"{number}.ppm").write_bytes(header + grey.repeat(3).tobytes())
    with Screen() as screen, screen.start_pd(tmp_path, gui=False, flags=("-lib", "Gem")) as pd:
        window, image, box = pd.box("gemwin"), pd.box("pix_image"), tracer(pd)
        dump = pd.box("pix_dump")
        pd.box("gemhead").connect(image).connect(pd.box("pix_grey")).connect(dump)
        dump.connect(box, outlet=1)
        image.send("thread 0")
        window.send("create")
        window.send("1")
        for number in range(3):
            image.send("open", tmp_path / f"{number}.ppm")
            screen.run(0.12)
            dump.send("bang")
            assert box.take(1) == [approx((0, 20 + 5 * number, 12, 64 * math.pi), rel=0.02)]
        window.send("destroy")
