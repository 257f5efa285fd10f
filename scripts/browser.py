"""Open a page in Chromium. Run as a script, it takes the README's picture of a review."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import daifugo_sim as ds

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
_OFFLINE = "--disable-background-networking", "--disable-component-update", "--disable-sync"


def opened(url: str, *flags: str) -> str:
    """What the browser prints for a page, with these flags."""
    if not CHROMIUM:
        raise SystemExit("Install chromium first.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # it will not start in its sandbox
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        words = [CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
        words += [*_OFFLINE, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root]
        ran = subprocess.run([*words, *flags, url], capture_output=True, check=True, timeout=120)
    return ran.stdout.decode()


if __name__ == "__main__":
    game = ds.replay(["tips", "greedy", "greedy", "greedy"], seed=1, seats="fixed")
    picture = Path(__file__).resolve().parents[1] / "docs" / "images" / "page.png"
    with tempfile.TemporaryDirectory() as folder:
        ds.review(game, seat=0, seed=1).html(page := Path(folder, "review.html"))
        flags = "--window-size=740,872", "--hide-scrollbars", f"--screenshot={picture}"
        opened(f"{page.as_uri()}#3:52", *flags)
