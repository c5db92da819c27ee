"""Put the site in a folder. Only an earlier site's unchanged files are ever replaced or removed."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path, PurePosixPath

from fuzzyviz.course.site.building import FOLDER
from fuzzyviz.errors import ValidationError

RECORD = f"{FOLDER}/written.json"


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse if writing these files would destroy anything."""
    if not folder.absolute().parent.is_dir():
        raise ValidationError(f"Cannot write {folder}: there is no folder {folder.parent}.")
    for path in (folder, folder / FOLDER):
        if not path.is_dir() and (path.exists() or path.is_symlink()):
            raise ValidationError(f"Cannot write the site: {path} is not a folder.")
    own = _own_files(folder)
    for path in (folder / name for name in names if name not in own):
        if path.exists() or path.is_symlink():
            raise ValidationError(
                f"{path} is in the way. It is not as fuzzyviz wrote it, so nothing was changed. "
                "Move it, or choose another folder."
            )


def write_site(folder: Path, site: Mapping[str, bytes]) -> None:
    changed = [name for name, content in site.items() if not _holds(folder / name, _digest(content))]
    check_folder(folder, changed)
    earlier, digests = _own_files(folder), {name: [_digest(content)] for name, content in site.items()}
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    # Both versions are on record while files change, so that an interrupted run can be repeated.
    _record(folder, digests | {name: [*old, *digests.get(name, [])] for name, old in earlier.items()})
    for name in changed:
        _write(folder, name, site[name])
    for name in earlier.keys() - site.keys():
        (folder / name).unlink()
    _record(folder, digests)


def _own_files(folder: Path) -> dict[str, list[str]]:
    if not (folder / RECORD).exists():
        return {}
    try:
        recorded = json.loads((folder / RECORD).read_bytes())["sha256"].items()
        return {
            name: digests
            for name, digests in recorded
            if str(PurePosixPath(name).parent) in (".", FOLDER) and _holds(folder / name, *digests)
        }
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ValidationError(
            f"{folder / RECORD} is not as fuzzyviz wrote it. Choose another folder."
        ) from None


def _record(folder: Path, digests: Mapping[str, list[str]]) -> None:
    _write(folder, RECORD, json.dumps({"sha256": digests}, indent=0).encode())


def _write(folder: Path, name: str, content: bytes) -> None:
    """Whole or not at all."""
    draft = folder / FOLDER / f"{_digest(content)}.part"
    draft.write_bytes(content)
    draft.replace(folder / name)


def _holds(path: Path, *digests: str) -> bool:
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
