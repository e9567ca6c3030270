"""Records the README's animation from the real examples, in GEM's window.

It needs ImageMagick and gifsicle. After `make all driver`, run it with Debian's python3.
"""

import subprocess
import tempfile
from pathlib import Path

from harness import ROOT
from screen import Screen

FRAMES, FRAME_MILLISECONDS, TILE = 36, 60, "400x225"

# Each example, and the seconds that it runs before the recording.
SCENES = [("letter-rain", 39), ("glass-curtain", 9), ("flock", 15), ("looping-rectangles-gem", 2)]


def record(name, warm_up, folder):
    with Screen() as screen, screen.start_pd(folder, gui=False) as pd:
        patch = pd.open(ROOT / "examples" / f"{name}.pd")
        for visitors in patch.find_all("parts/visitors"):
            visitors.inside().find("tgl").click()  # This switches the camera off.
        window = screen.window("^GEM$")
        gemwin = patch.find_all("gemwin")[-1]
        gemwin.send(0)  # Drawing is slow with no GPU, and a trail needs only the last second.
        pd.wait_until(1000 * (warm_up - 1))
        gemwin.send(1)
        pd.wait(1000)
        for frame in range(FRAMES):
            pd.wait(FRAME_MILLISECONDS)
            pd.poll(0.05)
            window.save(folder / f"{name}-{frame}.ppm")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for scene in SCENES:
            record(*scene, folder)
        frames = [folder / f"{frame}.ppm" for frame in range(FRAMES)]
        for number, frame in enumerate(frames):
            tiles = [folder / f"{name}-{number}.ppm" for name, _ in SCENES]
            subprocess.run(["montage", *tiles, "-tile", "2x", "-geometry", f"{TILE}+1+1",
                            "-background", "black", frame], check=True)
        # One palette for all frames keeps the skies from flickering.
        subprocess.run(["convert", *frames[::9], "-append", "+dither", "-colors", "255",
                        "-unique-colors", folder / "palette.gif"], check=True)
        subprocess.run(["convert", *frames, "+dither", "-remap", folder / "palette.gif",
                        folder / "all.gif"], check=True)
        subprocess.run(["gifsicle", "-O3", "--lossy=45", "--loop", "-w",
                        f"--delay={FRAME_MILLISECONDS // 10}", folder / "all.gif",
                        "-o", ROOT / "help/manual/examples.gif"], check=True)


if __name__ == "__main__":
    main()
