"""Records the README's animation from the real examples, with a real mouse.

It needs ImageMagick and gifsicle. After `make all driver`, run it with Debian's python3.
"""

import math
import re
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT
from screen import Screen

FRAMES, FRAME_MILLISECONDS, TILE = 70, 60, "330x220"
VIEW = re.compile(r"#X obj (\d+) (\d+) shape\.view .*-size (\d+) (\d+)")


def raise_arms(seconds):
    return 300 + 110 * math.sin(1.5 * seconds), 200 - 130 * math.sin(3 * seconds)


def shake(seconds):
    return 250 + 70 * math.sin(11 * seconds), 330 - 130 * min(2 * seconds, 1)


# Each example, the seconds that it runs before the recording, and the path of the mouse.
SCENES = [("looping-rectangles", 2, None), ("marble-run", 9, None), ("shadow-wall", 4, raise_arms),
          ("shaker", 2, shake)]


def record(name, warm_up, path, folder):
    file = ROOT / "examples" / f"{name}.pd"
    left, top, width, height = map(int, VIEW.search(file.read_text()).groups())
    with Screen() as screen, screen.start_pd(folder) as pd:
        pd.open(file)
        window = screen.window(file.name)
        pd.wait(1000 * warm_up)
        for frame in range(FRAMES):
            before = pd.now
            if path:
                x, y = path(frame * FRAME_MILLISECONDS / 1000)
                (window.move if frame else window.press)(left + round(x), top + round(y))
            while pd.now < before + FRAME_MILLISECONDS:
                screen.run(0.005)
            pd.poll(0.15)
            pixels = window.pixels()[top + 3:top + height - 3, left + 3:left + width - 3]
            size = f"{pixels.shape[1]}x{pixels.shape[0]}"
            subprocess.run(["convert", "-size", size, "-depth", "8", "rgb:-", "-scale", TILE,
                            "-background", "black", "-gravity", "center", "-extent", TILE,
                            folder / f"{name}-{frame}.ppm"], input=pixels.tobytes(), check=True)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for scene in SCENES:
            record(*scene, folder)
        frames = [folder / f"{frame}.gif" for frame in range(FRAMES)]
        for number, frame in enumerate(frames):
            tiles = [folder / f"{name}-{number}.ppm" for name, *_ in SCENES]
            subprocess.run(["montage", *tiles, "-tile", "2x", "-geometry", "+2+2", "+dither",
                            frame], check=True)
        subprocess.run(["gifsicle", "-O3", "--lossy=40", "--colors=48", "--loop", "-w",
                        f"--delay={FRAME_MILLISECONDS // 10}", *frames,
                        "-o", ROOT / "help/manual/examples.gif"], check=True)


if __name__ == "__main__":
    main()
