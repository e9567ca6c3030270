"""What moves free bodies besides hits and joints, against closed forms."""

import math

import numpy
import pytest
from pytest import approx

from physics import ANGLE, SPIN, VX, VY, X, Y, Stage, assert_refused, distances, speeds
from world_helpers import status

FLOOR = "gravity 0 500, bounce * * 0, shape floor 0 0 10 0 box 2000 10"


def acceleration(stage, name="a", body_id=0):
    """Measured over one step from rest."""
    stage.world.send("velocity", name, body_id, 0, 0)
    return stage.follow(1 / stage.rate, name, body_id)[0, [VX, VY]] * stage.rate


def sleeper(pd):
    """A ball that has come to rest on a floor."""
    stage = Stage(pd, FLOOR)
    stage.add("a", 0, 0, 0)
    stage.play(3)
    assert speeds(stage.state("a")) == 0
    return stage


# free, push, density, upright and gravity

def test_a_free_group_falls_whenever_and_however_its_bodies_come(pd):
    stage = Stage(pd, "gravity 0 100, shape a 0 0 0 0 circle 1, shape b 0 50 0 0 circle 1,"
                      "write scene.txt b, free a 1, free b 1, read scene.txt")
    stage.send("shape a 1 9 0 0 circle 1, shape a 2 19 0 0 circle 1, fix a 2")
    pd.box("shape.circle 1 -name a -id 3 -pos 29 0 -to w")
    stage.play(1)
    assert stage.states("*")[:, VY] == approx([100, 100, 0, 100, 100], abs=0.1)
    stage.send("free a 0, shape a 4 39 0 0 circle 1")
    stage.play(1)
    assert not stage.states("a")[:, VY].any()


def test_free_also_frees_the_bodies_that_are_there_and_keeps_their_velocity(pd):
    stage = Stage(pd, "gravity 0 100, shape a 0 0 0 0 circle 1")
    stage.add("a", 1, 9, 0, velocity=(30, 0))
    stage.send("free a 1")
    stage.play(1)
    assert stage.states("a")[:, [VX, VY]] == approx(numpy.array([[0, 100], [30, 100]]), abs=0.1)


def test_a_new_shape_does_not_free_a_body_that_was_fixed(pd):
    stage = Stage(pd, "gravity 0 100, free a 1, shape a 0 0 0 0 circle 1, fix a 0,"
                      "shape a 0 0 0 0 circle 2")
    assert stage.follow(1, "a")[-1, Y] == 0


def test_push_adds_to_the_velocity_of_free_bodies_only(pd):
    stage = Stage(pd, "shape a 1 50 0 0 circle 1, shape a 2 90 0 0 circle 1, motor a 2 1 1")
    stage.add("a", 0, 0, 0, velocity=(1, 2, 3))
    stage.send("push a * 10 20 30, push a 0 100 200")
    assert stage.states("a")[:, VX:].tolist() == [[111, 222, 33], [0, 0, 0], [1, 1, 0]]


def test_a_shape_object_passes_push_on(pd):
    stage = Stage(pd)
    ball = pd.box("shape.circle 1 -name a -id 0 -pos 0 0 -to w")
    for message in ("velocity 1 2", "push 10 20 30"):
        ball.send(message)
    assert stage.state("a")[VX:].tolist() == [11, 22, 30]


@pytest.mark.parametrize("density", [0.01, 1, 3])
def test_density_sets_the_outcome_of_an_elastic_hit(pd, density):
    stage = Stage(pd, "bounce * * 1")
    stage.add("a", 0, 0, 0, velocity=(100, 0))
    stage.add("b", 0, 30, 0)
    stage.send(f"density b {density}")
    stage.play(0.5)
    assert stage.state("a")[VX] == approx(100 * (1 - density) / (1 + density), abs=0.01)
    assert stage.state("b")[VX] == approx(200 / (1 + density), abs=0.01)


@pytest.mark.parametrize("upright, angle", [(0, 0), (1, 30)])
def test_a_box_that_lands_on_its_corner_falls_flat_unless_it_is_upright(pd, upright, angle):
    stage = Stage(pd, f"{FLOOR}, upright a {upright}, shape a 0 0 -30 30 box 30 10, free a 1")
    stage.play(3)
    assert stage.state("a")[ANGLE] == approx(angle, abs=0.5)


def test_an_upright_body_keeps_the_spin_that_it_was_given(pd):
    stage = Stage(pd, f"{FLOOR}, friction * * 1, upright a 1")
    stage.add("a", 0, 0, -30, "box 30 10", (0, 0, 45))
    assert stage.follow(2, "a")[:, SPIN] == approx(45)


def test_a_group_has_its_own_gravity_until_it_is_undone(pd):
    stage = Stage(pd, "gravity 0 500, gravity a 30 -40")
    stage.add("a", 0, 0, 0)
    stage.add("b", 0, 100, 0)
    assert acceleration(stage) == approx((30, -40)) and acceleration(stage, "b") == approx((0, 500))
    stage.send("gravity 0 200")
    assert acceleration(stage) == approx((30, -40))
    stage.send("gravity a")
    assert acceleration(stage) == approx((0, 200))


def test_gravity_bounds_and_stay_are_flags(pd):
    world = pd.box("collide.world w -gravity 0 100 -bounds -10 -10 10 50 -stay")
    for message in ("free a 1", "shape a 0 0 0 0 circle 1", "shape b 0 0 0 0 circle 1"):
        world.send(message)
    pd.wait(1100)
    events = world.take()
    assert "stay" in {event[0] for event in events}
    assert events[-1] == ("left", "a", 0) and events[-1].time == approx(1000, abs=17)


def test_only_messages_keep_a_free_body_from_its_timeout(pd):
    stage = Stage(pd, f"{FLOOR}, timeout a 1000")
    stage.add("a", 0, 0, 0)
    stage.add("a", 1, 50, -100, velocity=(10, -900))
    stage.add("a", 2, 100, 0)
    stage.play(0.9)
    stage.send("pos a 2 100 0")
    assert status(stage.world)[0] == 4
    stage.play(0.2)
    assert stage.states("a")[:, X] == approx([100])


def test_a_pos_after_free_flight_is_swept_from_where_the_flight_ended(pd):
    stage = Stage(pd, "sweep 1, shape behind 0 2 0 0 box 1 50, shape ahead 0 100 0 0 box 1 50")
    stage.add("a", 0, 0, 0, "circle 1", (100, 0))
    stage.play(0.2)
    stage.send("pos a 0 200 0")
    assert [(event[0], event[3]) for event in stage.play(1 / 60)] == [("begin", "ahead"),
                                                                      ("end", "ahead")]


# attract

@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
@pytest.mark.parametrize("strength, gap", [(100, 1), (100, 20), (100, 49), (100, 51), (-100, 20)])
def test_attraction_falls_in_a_straight_line_with_the_gap(pd, scale, strength, gap):
    stage = Stage(pd, f"attract a b {strength * scale} {50 * scale},"
                      f"shape b 0 0 {70 * scale} 0 box {20 * scale} {200 * scale}")
    stage.add("a", 0, (15 + gap) * scale, 0, f"circle {5 * scale}")
    expected = -strength * max(1 - gap / 50, 0)
    assert acceleration(stage) / scale == approx((expected, 0), abs=0.5)


@pytest.mark.parametrize("geometry, position, nearest", [
    ("box 20 20", (40, 50), (10, 10)),
    ("line 3 0 -100 0 0 0 0 100", (-60, 20), (-60, 0)),
    ("cut 2 circle 90 circle 80", (0, 50), (0, 80)),
    ("poly 6 0 0 90 0 90 10 10 10 10 90 0 90", (30, 60), (10, 60)),
])
def test_attraction_leads_to_the_nearest_point(pd, geometry, position, nearest):
    stage = Stage(pd, f"attract a b 100 100, shape b 0 0 0 0 {geometry}")
    stage.add("a", 0, *position, "circle 2")
    way = numpy.subtract(nearest, position)
    gap = math.hypot(*way) - 2
    assert acceleration(stage) == approx((100 - gap) * way / (gap + 2), abs=1.5)


def test_the_gap_is_measured_from_the_outline_of_the_attracted_body(pd):
    stage = Stage(pd, "attract a b 100 50, shape b 0 0 0 0 circle 10")
    stage.add("a", 0, 30, 0, "box 20 200")
    stage.add("a", 1, -130, 0, "box 200 4")
    assert acceleration(stage, "a", 0) == approx((-80, 0), abs=1)
    assert acceleration(stage, "a", 1) == approx((60, 0), abs=1)


def test_attractions_add_up_and_do_not_pull_back_until_a_rule_says_so(pd):
    stage = Stage(pd, "attract a b 100 100, shape b 1 0 60 0 circle 5")
    stage.add("a", 0, 0, 0)
    stage.add("b", 0, 30, 0)
    assert acceleration(stage) == approx((80, 50), abs=0.5)
    assert not stage.state("b")[VX:].any()
    stage.send("attract b a -10 100, attract a b")
    assert acceleration(stage, "b") == approx((8, 0), abs=0.1) and not acceleration(stage).any()


def test_a_particle_that_falls_from_the_edge_of_the_range_gains_half_of_g_times_range(pd):
    stage = Stage(pd, "attract a b 400 100, shape b 0 0 0 0 circle 10, bounce a b 1")
    stage.add("a", 0, 120, 0, velocity=(-50, 0))
    [speed] = [event[10] for event in stage.play(3) if event[0] == "begin"]
    assert speed**2 / 2 - 50**2 / 2 == approx(400 * 100 / 2, rel=0.02)
    assert stage.state("a")[VX] == approx(50, rel=0.1)


def test_a_crowd_that_repels_itself_matches_the_sum_over_all_pairs(pd):
    stage = Stage(pd, "wrap 200 200, attract a a -100 30")
    stage.scatter(150, 2, 0, 0, 200, 200)
    places = stage.states("a")[:, :2]
    apart = (places[:, None] - places[None] + 100) % 200 - 100
    length = distances(apart) + 1e9 * numpy.eye(150)
    pushes = 100 * numpy.clip(1 - (length - 4) / 30, 0, 1) / length
    expected = (pushes[:, :, None] * apart).sum(axis=1)
    assert stage.film(1 / 60, "a")[0][:, [VX, VY]] * 60 == approx(expected, abs=2)


STAR = [((70 if index % 2 else 30) * math.cos(index * math.pi / 20),
         (70 if index % 2 else 30) * math.sin(index * math.pi / 20)) for index in range(40)]
CORNER = [(-90, -90), (90, -90), (90, -80), (-80, -80), (-80, 90), (-90, 90)]


def offsets_to_outline(points, corners, is_closed):
    """By brute force: from the nearest point of the outline, and whether each point is inside."""
    starts = corners if is_closed else corners[:-1]
    ways = numpy.roll(corners, -1, axis=0)[:len(starts)] - starts
    relative = points[:, None] - starts
    along = numpy.clip((relative * ways).sum(axis=2) / (ways**2).sum(axis=1), 0, 1)
    offsets = relative - along[:, :, None] * ways
    straddles = (relative[..., 1] < 0) != (relative[..., 1] < ways[:, 1])
    is_left = (ways[:, 0] * relative[..., 1] - ways[:, 1] * relative[..., 0]) * ways[:, 1] > 0
    is_inside = is_closed & ((straddles & is_left).sum(axis=1) % 2 == 1)
    return offsets[range(len(points)), distances(offsets).argmin(axis=1)], is_inside


@pytest.mark.parametrize("count", [100, 1500])
@pytest.mark.parametrize("side, reach, scale", [(0, 60, 1), (0, 900, 1e-3), (260, 40, 1e4),
                                                (260, 900, 1)])
@pytest.mark.parametrize("corners, is_closed", [(STAR, True), (CORNER, True), (STAR, False)])
def test_outlines_act_on_a_crowd_as_on_each_body_alone(pd, count, side, reach, scale, corners,
                                                       is_closed):
    stage = Stage(pd, f"wrap {side * scale} {side * scale}, ignore * *, wind a b 0 {50 * scale} 1,"
                      f"attract a b {100 * scale} {reach * scale}")
    geometry = ["poly", len(corners)] if is_closed else ["line", len(corners), 0]
    stage.world.send("shape b 0", 200 * scale, 40 * scale, 30, *geometry,
                     *numpy.ravel(corners) * scale)
    stage.scatter(count, scale, 0, 0, 260 * scale, 260 * scale)
    points = stage.states("a")[:, :2] / scale
    turn = numpy.array([[math.sqrt(0.75), 0.5], [-0.5, math.sqrt(0.75)]])
    copies = [offsets_to_outline(points, corners @ turn + (200 + x, 40 + y), is_closed)
              for x in (-side, 0, side) for y in (-side, 0, side)]
    gaps = numpy.array([distances(offsets) * (1 - 2 * inside) for offsets, inside in copies])
    offsets = numpy.array([each for each, _ in copies])[gaps.argmin(axis=0), range(count)]
    gap = gaps.min(axis=0)[:, None]
    expected = -100 * numpy.clip(1 - (gap - 1) / reach, 0, 1) * offsets / gap
    expected += (gap < 0) * ((0, 50) @ turn)
    assert stage.film(1 / 60, "a")[0][:, [VX, VY]] * 60 / scale == approx(expected, abs=1.5)


@pytest.mark.parametrize("rule, law", [
    ("orbit a a 200", lambda length: 200 / length**2),
    ("attract a a 1 900", lambda length: numpy.clip(1 - (length - 2) / 900, 0, 1)),
], ids=["orbit", "attract"])
def test_a_crowd_in_which_all_pull_on_all_is_summed_to_a_few_percent(pd, rule, law):
    stage = Stage(pd, f"{rule}, ignore * *")
    stage.scatter(800, 1, -500, -500, 500, 500)
    places = stage.states("a")[:, :2]
    toward = places[None] - places[:, None]
    length = distances(toward) + 1e9 * numpy.eye(800)
    expected = ((law(length) / length)[:, :, None] * toward).sum(axis=1)
    errors = distances(stage.film(1 / 60, "a")[0][:, [VX, VY]] * 60 - expected)
    assert numpy.median(errors / distances(expected)) < 0.05


def test_a_force_that_went_while_a_body_was_fixed_is_forgotten(pd):
    stage = Stage(pd, "attract a b 100 50, shape b 0 30 0 0 circle 5")
    stage.add("a", 0, 0, 0)
    stage.add("a", 1, 0, 500, velocity=(1, 0))
    for script in ("", "motor a 0 0 0", "attract a b"):
        stage.send(script)
        stage.play(0.1)
    assert not acceleration(stage).any()


@pytest.mark.parametrize("geometry", ["circle 1", "box 2 1", "poly 3 0 0 2 0 0 1"])
def test_bodies_that_start_on_one_spot_repel_each_other(pd, geometry):
    stage = Stage(pd, "attract a a -100 30, damping a 2")
    for body_id in range(5):
        stage.add("a", body_id, 0, 0, geometry)
    places = stage.film(4, "a")[-1][:, :2]
    assert (distances(places[:, None] - places[None]) + 99 * numpy.eye(5)).min() > 15


def test_a_repelling_body_drives_out_what_is_inside_it(pd):
    stage = Stage(pd, "attract a b -100 30, shape b 0 0 0 0 box 100 100")
    stage.add("a", 0, 30, 5)
    assert acceleration(stage) == approx((100, 0), abs=1)


def test_particles_gather_on_a_magnet_and_come_to_rest(pd):
    stage = Stage(pd, "attract a b 500 300, bounce * * 0.2, friction * * 0.5 0.1, damping a 1,"
                      "shape b 0 0 0 0 circle 30")
    stage.scatter(60, 4, -100, -100, 100, 100)
    stage.play(8)
    assert stage.play(1) == []
    assert 33 < distances(stage.states("a")).min() and distances(stage.states("a")).max() < 65


# orbit

@pytest.mark.parametrize("radius, period, rate", [(100, 3, 60), (100, 1, 60), (0.1, 3, 30)])
def test_a_circular_orbit_keeps_its_radius_and_obeys_kepler(pd, radius, period, rate):
    speed = 2 * math.pi * radius / period
    stage = Stage(pd, f"orbit a b {speed**2 * radius}, shape b 0 0 0 0 circle {radius / 9}", rate)
    stage.add("a", 0, radius, 0, f"circle {radius / 50}", (0, speed))
    path = stage.follow(10 * period, "a")
    assert distances(path) == approx(radius, rel=0.02)
    assert stage.period(path[:, Y]) == approx(period, rel=0.02)


def test_an_elliptical_orbit_keeps_its_apsides(pd):
    stage = Stage(pd, "orbit a b 4e6, shape b 0 0 0 0 circle 10")
    stage.add("a", 0, 150, 0, "circle 2", (0, math.sqrt(4e6 * (2 / 150 - 1 / 100))))
    last_lap = distances(stage.follow(16, "a"))[-200:]
    assert (last_lap.min(), last_lap.max()) == approx((50, 150), rel=0.03)


def test_the_pull_of_an_orbit_stops_growing_once_they_touch(pd):
    stage = Stage(pd, "orbit a b 9000, shape b 0 0 0 0 circle 25")
    for x, pull in [(60, 9000 / 60**2), (30, 10), (20, 10)]:
        stage.add("a", 0, x, 0)
        assert acceleration(stage) == approx((-pull, 0), abs=0.05)
    stage.add("a", 0, 0, 0)
    assert math.hypot(*acceleration(stage)) <= 10.01
    stage.send("orbit a b")
    stage.add("a", 0, 60, 0)
    assert not acceleration(stage).any()


def test_the_hollow_centre_of_a_ring_does_not_fling_a_body_away(pd):
    stage = Stage(pd, "orbit a b 250000, shape b 0 0 0 0 cut 2 circle 100 circle 90")
    stage.add("a", 0, 70, 0)
    assert distances(stage.follow(10, "a")).max() < 75


@pytest.mark.parametrize("geometry", ["circle 0", "circle 0.001", "box 0.001 0.002"])
def test_bodies_of_no_size_do_not_fling_each_other_away(pd, geometry):
    """The pull is at most the distance over the square of the step."""
    stage = Stage(pd, f"orbit a b 1e6, shape b 0 0 0 0 {geometry}")
    radius = (1e6 / 60**2) ** (1 / 3)
    for x in (0.1, 1, radius, 2 * radius):
        stage.add("a", 0, x, 0, geometry)
        assert acceleration(stage) == approx((-min(1e6 / x**2, x * 60**2), 0), rel=0.01)
    stage.add("a", 0, 0.01, 0, geometry)
    assert distances(stage.follow(5, "a")).max() < 0.02


def test_points_that_start_on_one_spot_do_not_blow_apart(pd):
    stage = Stage(pd, "orbit a a 1e6, ignore * *")
    stage.scatter(30, 0, 0, 0, 1, 1)
    assert distances(stage.film(3, "a")).max() < 5


def test_two_stars_of_one_group_circle_each_other(pd):
    stage = Stage(pd, "orbit a a 2e6")
    for body_id, side in enumerate((1, -1)):
        stage.add("a", body_id, 50 * side, 0, velocity=(0, 100 * side))
    assert distances(stage.film(10 * math.pi, "a")) == approx(50, rel=0.02)


@pytest.mark.parametrize("rule, pull", [("attract a b 100 50", 60), ("orbit a b 9000", 10)])
def test_forces_act_the_short_way_round_a_torus(pd, rule, pull):
    stage = Stage(pd, f"wrap 200 200, {rule}, shape b 0 10 100 0 circle 5")
    stage.add("a", 0, 180, 100)
    assert acceleration(stage) == approx((pull, 0), rel=0.01, abs=0.01)


# wind

def test_a_body_approaches_the_speed_of_the_wind_exponentially(pd):
    stage = Stage(pd, "wind a zone 100 0 2, shape zone 0 0 0 0 box 9000 9000")
    stage.add("a", 0, 0, 0)
    expected = 100 * (1 - numpy.exp(-2 * numpy.arange(1, 121) / 60))
    assert stage.follow(2, "a")[:, VX] == approx(expected, abs=0.5)


@pytest.mark.parametrize("rate", [4, 100, 100000])
def test_a_body_falls_through_a_wind_at_the_terminal_speed(pd, rate):
    stage = Stage(pd, f"gravity 0 500, wind a zone 30 -20 {rate}, shape zone 0 0 0 0 circle 9000")
    stage.add("a", 0, 0, 0)
    path = stage.follow(3, "a")
    assert (path[-1, :2] - path[-31, :2]) * 2 == approx((30, 500 / rate - 20), abs=2.5)


def test_the_wind_turns_with_its_zone_and_blows_only_on_centres_inside(pd):
    stage = Stage(pd, "wind a zone 100 0 1, shape zone 0 0 0 90 cut 2 circle 100 circle 50")
    for x, expected in [(0, 0), (48, 0), (52, 100), (98, 100), (102, 0)]:
        stage.add("a", 0, x, 0)
        assert acceleration(stage) == approx((0, expected), abs=1.5)
    stage.send("wind a zone")
    stage.add("a", 0, 70, 0)
    assert not acceleration(stage).any()


def test_a_wind_reaches_across_the_seam(pd):
    stage = Stage(pd, "wrap 200 200, wind a zone 0 100 1, shape zone 0 0 100 0 box 40 40")
    stage.add("a", 0, 190, 100)
    assert acceleration(stage) == approx((0, 100), abs=1.5)


def test_a_strong_wind_does_not_blow_a_body_through_a_wall(pd):
    stage = Stage(pd, "wind a zone 20000 0 1000, shape zone 0 0 0 0 box 900 900, bounce a wall 0.5,"
                      "bounce a a 0.5, shape wall 0 100 0 0 line 4 0 -200 -50 0 -50 0 50 -200 50")
    stage.scatter(40, 4, 0, -40, 90, 40)
    assert stage.film(2, "a")[:, :, X].max() < 100


# conveyor

@pytest.mark.parametrize("speed", [60, -60])
def test_a_conveyor_speeds_a_box_up_by_friction_and_then_carries_it(pd, speed):
    stage = Stage(pd, f"{FLOOR}, friction * * 0.2, conveyor floor {speed}")
    stage.add("a", 0, 0, 0, "box 20 10")
    path = stage.follow(3, "a")
    assert path[17, VX] == approx(math.copysign(0.2 * 500 * 0.3, speed), rel=0.1)
    assert path[60:, VX] == approx(speed, rel=0.01)


def test_a_conveyor_runs_backward_on_its_underside_and_needs_friction(pd):
    stage = Stage(pd, f"{FLOOR}, gravity a 0 -500, friction a floor 1, conveyor floor 60")
    stage.add("a", 0, 0, 20, "box 20 10")
    stage.add("b", 0, 0, 0, "box 20 10")
    stage.play(1)
    assert stage.state("a")[VX] == approx(-60, rel=0.01)
    assert stage.state("b")[VX] == approx(0, abs=0.01)


# Sleep and mistakes

@pytest.mark.parametrize("script", [
    "push a 0 50 -200", "gravity a 0 -50", "friction * * 1, conveyor floor 50",
    "shape b 0 50 0 0 circle 1, bang, attract a b 200 100",
    "shape b 0 50 0 0 circle 1, bang, orbit a b 500000",
    "shape b 0 0 0 0 circle 90, ignore b *, bang, wind a b 100 0 2",
])
def test_a_new_force_wakes_what_it_reaches(pd, script):
    stage = sleeper(pd)
    stage.send(script)
    assert distances(stage.follow(1, "a")).max() > 5


@pytest.mark.parametrize("rule", ["attract a b 200 100", "wind a b 100 0 2"])
@pytest.mark.parametrize("arrival", ["pos b 0 30 0", "shape b 1 30 0 0 circle 40"])
def test_a_source_that_arrives_wakes_what_it_reaches(pd, rule, arrival):
    stage = sleeper(pd)
    stage.send(f"{rule}, ignore b *, shape b 0 500 0 0 circle 40")
    stage.play(3)
    stage.send(arrival)
    assert distances(stage.follow(1, "a")).max() > 5


@pytest.mark.parametrize("ending", ["remove b", "pos b 0 0 -900", "attract a b"])
def test_a_body_that_hangs_from_a_magnet_falls_when_that_goes(pd, ending):
    stage = Stage(pd, "gravity 0 500, bounce a roof 0, shape roof 0 0 -10 0 box 90 10,"
                      "shape b 0 0 -30 0 circle 5, attract a b 2000 100")
    stage.add("a", 0, 0, 0)
    stage.play(3)
    assert stage.state("a")[Y] == approx(0, abs=0.3)
    stage.send(ending)
    assert stage.follow(1, "a")[-1, VY] == approx(500, rel=0.02)


def test_bad_forces_are_refused_and_change_nothing(pd):
    stage = Stage(pd, "attract a b 100 50, shape b 0 30 0 0 circle 5")
    stage.add("a", 0, 0, 0)
    assert_refused(stage, [
        ("free a", "missing"), ("upright 1", "NAME"), ("density a 0", "D"), ("density a -1", "D"),
        ("push a 0 1", "VY"), ("push a 7 1 1", "a 7"), ("gravity a 1", "GY"),
        ("attract a b 1", "RANGE"), ("attract a b 1 -1", "RANGE"), ("attract a", "missing"),
        ("attract a b 1 1 1", "too many"), ("orbit a b x", "GM"), ("orbit a b 1 1", "too many"),
        ("wind a b 1 1", "D"), ("wind a b 1 1 -1", "D"), ("conveyor a", "V"),
    ])
    assert acceleration(stage) == approx((60, 0), abs=0.5)
