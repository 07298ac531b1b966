"""Packs a release for scripts/release: archive.py BINARY ONNXRUNTIME_PACKAGE FOLDER"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).parents[1]
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)

Crate = dict[str, Any]


def output_of(*command: str) -> str:
    return subprocess.run(
        command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def linked_crates(platform: str) -> list[Crate]:
    """What the binary is built from: its dependencies without those of tests and build scripts."""
    tree = output_of(
        *("cargo", "tree", "--locked", "--package=deckpilot", "--prefix=none"),
        "--edges=normal,no-proc-macro",
    )
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of(
        "cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={platform}"
    )
    crates: list[Crate] = json.loads(metadata)["packages"]
    return [crate for crate in crates if f"{crate['name']} v{crate['version']}" in linked]


def crate_notices(crates: list[Crate]) -> Iterator[str]:
    """Each crate's terms, and every licence file in it, those of any C code that it bundles too."""
    for crate in crates:
        folder = Path(crate["manifest_path"]).parent
        origin = crate["repository"] or ", ".join(crate["authors"])
        yield f"{'=' * 100}\n{crate['name']} {crate['version']}: {crate['license']}\n{origin}\n"
        for path in sorted(folder.rglob("*")):
            if path.is_file() and LICENCE_FILE.match(path.name) and path.suffix != ".rs":
                text = path.read_text(encoding="utf-8", errors="replace")
                yield f"--- {path.relative_to(folder)}\n\n{text}"


def fill(folder: Path, binary: Path, onnxruntime: Path, crates: list[Crate]) -> None:
    licences = folder / "licences"
    licences.mkdir(parents=True)
    shutil.copy(binary, folder / "deckpilot")
    subprocess.run(["strip", folder / "deckpilot"], check=True)
    # deckpilot looks for this name beside itself before it looks anywhere else.
    [library] = onnxruntime.glob("capi/libonnxruntime.*")
    suffix = "dylib" if sys.platform == "darwin" else "so"
    shutil.copy(library, folder / f"libonnxruntime.{suffix}")
    for name in ("LICENSE", "README.md", "CONTRIBUTING.md", "protocol/README.md"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    for name in ("docs", "examples", "protocol/examples", "protocol/schemas"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__*"))
    for name in ("LICENSE", "ThirdPartyNotices.txt"):
        shutil.copy(onnxruntime / name, licences / f"onnxruntime-{name}")
    third_party = [crate for crate in crates if crate["source"]]
    notices = "\n".join(crate_notices(third_party))
    (licences / "rust-crates.txt").write_text(notices, encoding="utf-8")
    sysroot = Path(output_of("rustc", "--print", "sysroot"))
    shutil.copy(sysroot / "share/doc/rust/COPYRIGHT-library.html", licences / "rust-std.html")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main(binary: Path, onnxruntime: Path, out: Path) -> None:
    platform = output_of("rustc", "--print", "host-tuple")
    crates = linked_crates(platform)
    [version] = [crate["version"] for crate in crates if crate["name"] == "deckpilot"]
    name = f"deckpilot-{version}-{platform}"
    archive = out / f"{name}.tar.gz"
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as draft:
        fill(Path(draft), binary, onnxruntime, crates)
        Path(draft).chmod(0o755)
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            tar.add(draft, arcname=name, filter=without_owner)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    (out / f"{archive.name}.sha256").write_text(f"{digest}  {archive.name}\n")
    print(archive)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
