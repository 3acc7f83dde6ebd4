"""Checks that d6table installs without a compiler on Windows and macOS, by downloading its dependencies' wheels."""

import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WHEEL_TAGS = {"win32": "win_amd64", "darwin": "macosx_14_0_arm64"}


def needed_on(platform: str) -> list[str]:
    """pip would judge each marker by this machine, even when it downloads for another."""
    needed = []
    for requirement in map(Requirement, PROJECT["dependencies"]):
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": platform}):
            requirement.marker = None
            needed.append(str(requirement))
    return needed


def main() -> None:
    for platform, tag in WHEEL_TAGS.items():
        with TemporaryDirectory() as folder:
            options = "--quiet", "--only-binary=:all:", "--platform", tag, "--dest", folder
            subprocess.run([sys.executable, "-m", "pip", "download", *options, *needed_on(platform)], check=True)
        print(f"Every dependency has a wheel for {tag}.")


if __name__ == "__main__":
    main()
