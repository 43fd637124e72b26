"""Opens a page in Chromium, offline, and prints the edges that it draws."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    chromium = os.environ.get("GRAPHMEM_CHROMIUM") or shutil.which("chromium")
    tab = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page(offline=True)
    tab.set_default_timeout(120_000)
    tab.goto(Path(sys.argv[1]).resolve().as_uri())
    tab.wait_for_selector("html[data-ready]")
    for edge in tab.evaluate("graphmem.edges()"):
        print(edge["subject"], edge["relation"], edge["object"])
