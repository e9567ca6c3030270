"""Switches on the sound of an example, and measures what was recorded."""

import numpy

from harness import SAMPLE_RATE

PENTATONIC = (0, 2, 4, 7, 9)

# Sixty decibels below one soft note.
SILENCE = 1e-5


def switch_on(patch):
    """Starts to record, with the sound on at its usual volume."""
    patch.pd.record()
    patch.find("collide.output~").send("sound 1", inlet=2)


def pitch_of(step, root):
    return root + 12 * (step // 5) + PENTATONIC[step % 5]


def excerpt(sound, start, length):
    """Start and length are in milliseconds."""
    first = round(start * SAMPLE_RATE / 1000)
    return sound[first:first + round(length * SAMPLE_RATE / 1000)]


def phasor(sound, pitch, start, length):
    """The amplitude and phase of one MIDI pitch in each channel, as complex numbers."""
    part = excerpt(sound, start, length)
    seconds = start / 1000 + numpy.arange(len(part)) / SAMPLE_RATE
    wave = numpy.exp(-2j * numpy.pi * 440 * 2 ** ((pitch - 69) / 12) * seconds)
    window = numpy.hanning(len(part))
    return 2 * (window * wave) @ part / window.sum()


def level(sound, pitch, start, length=200):
    return numpy.linalg.norm(phasor(sound, pitch, start, length))


def click(sound):
    """The peak of all that lies above 12 kHz, where no note has anything. A step of 1 gives 0.2."""
    taps = numpy.arange(-32, 33)
    high_pass = ((taps == 0) - numpy.sinc(taps / 2) / 2) * numpy.blackman(len(taps))
    return max(abs(numpy.convolve(channel, high_pass, "valid")).max() for channel in sound.T)


def has_fallen_silent(pd):
    pd.wait(3500)
    return abs(pd.recording()[-SAMPLE_RATE // 10:]).max() < SILENCE
