"""Times OpenCV's MOG2 on one thread, on the pictures that bench_trace.c sends as bytes.

Arguments: the width, the height, the number of channels, and collide's mean time in milliseconds.
"""

import sys
import time

# As for collide, the pictures at the start are left out, and each counts with its least time.
WARM_UP = 30
PLAYS = 3


def play(subtractor, pictures):
    seconds = []
    for picture in pictures:
        start = time.thread_time()
        subtractor.apply(picture)
        seconds.append(time.thread_time() - start)
    return seconds


def main():
    width, height, channels = map(int, sys.argv[1:4])
    pictures = sys.stdin.buffer.read()
    try:
        import cv2
        import numpy
    except ImportError:
        print("    To compare with OpenCV's MOG2, install python3-opencv.")
        return
    cv2.setNumThreads(1)
    frames = numpy.frombuffer(pictures, numpy.uint8).reshape(-1, height, width, channels)
    plays = [play(cv2.createBackgroundSubtractorMOG2(), frames) for _ in range(PLAYS)]
    mean = 1000 * numpy.mean(numpy.min(plays, axis=0)[WARM_UP:])
    print(f"    OpenCV {cv2.__version__}'s MOG2 alone: {mean:.3f} ms, "
          f"{mean / float(sys.argv[4]):.1f} times as long")


if __name__ == "__main__":
    main()
