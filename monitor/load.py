"""The config file and its suites, loaded together. `check`, `run` and a reload all come here."""

from collections import UserDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from monitor.config.errors import ConfigError, ConfigIssue, validate
from monitor.config.settings import Settings
from monitor.config.yaml_file import YamlFile
from monitor.core.pricing import Pricer

if TYPE_CHECKING:
    from monitor.core.redaction import Redactor
    from monitor.evals.base import Suite


@dataclass(frozen=True, eq=False)
class Config:
    document: YamlFile
    settings: Settings
    suites: Mapping[str, "Suite"]

    @property
    def file(self) -> Path:
        return self.document.file

    @cached_property
    def pricer(self) -> Pricer:
        return self.settings.pricer()

    @cached_property
    def redactor(self) -> "Redactor":
        return self.settings.redactor()

    @cached_property
    def _files(self) -> set[Path]:
        targets = self.settings.targets.values()
        named = {path for t in targets for path in (t.system_file, t.ca_file) if path}
        return named.union([self.file], *(suite.files() for suite in self.suites.values()))

    def fingerprint(self) -> set[tuple[object, ...]]:
        """Differs once any file has changed. It follows links, which is how a ConfigMap changes."""
        files = self._files.union(*map(_yaml_files, self.settings.suites))
        found: set[tuple[object, ...]] = set()
        for file in files:
            with suppress(OSError):  # it may be in the middle of being replaced
                stat = file.stat()
                found.add((file, stat.st_ino, stat.st_size, stat.st_mtime_ns))
        return found


class _SuitesOnDemand(UserDict[str, "Suite"]):
    def __init__(self, document: YamlFile, settings: Settings) -> None:
        self._document, self._settings = document, settings

    @cached_property
    def data(self) -> "dict[str, Suite]":  # type: ignore[override]
        with _explained(self._document.file):
            return _load_suites(self._document, self._settings)


def load(file: Path) -> Config:
    config = load_lazily(file)
    return replace(config, suites=dict(config.suites))


def load_lazily(file: Path) -> Config:
    """The suites, which take most of the time, are read and checked only if they are used."""
    with _explained(file):
        if not file.exists():
            raise ConfigError(ConfigIssue(file, 0, (), "no such file; `evalmon init` writes one"))
        document = YamlFile(file)
        data = {} if document.data is None else document.data
        settings = validate(Settings, data, file, document.line_of)
    return Config(document, settings, _SuitesOnDemand(document, settings))


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:  # even asking whether a path exists can fail
        message = f"cannot look for {str(error.filename)[:200]}: {error.strerror}"
        raise ConfigError(ConfigIssue(file, 0, (), message)) from None


def _yaml_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # A ConfigMap keeps second copies under `..data`, and editors keep theirs under a dot too.
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]


def _load_suites(config: YamlFile, settings: Settings) -> "dict[str, Suite]":
    from monitor.evals.suite_file import read_suite

    problems: list[ConfigIssue] = []
    files: dict[Path, Path] = {}
    for index, path in enumerate(settings.suites):
        if not path.exists():
            problems.append(config.problem(("suites", index), f"there is no {path}"))
        elif found := _yaml_files(path):
            files |= {file.resolve(): file for file in found}
        else:  # a volume that failed to mount would otherwise stop all probing, unseen
            problems.append(config.problem(("suites", index), f"{path} holds no .yaml suite"))
    files.pop(config.file.resolve(), None)

    suites: dict[str, Suite] = {}
    bare_lists: list[YamlFile] = []
    for file in files.values():
        try:
            document = YamlFile(file)
            if isinstance(document.data, list):
                bare_lists.append(document)
                continue
            suite = read_suite(document, settings.targets)
        except ConfigError as error:
            problems += error.problems
            continue
        if (other := suites.setdefault(suite.name, suite)) is not suite:
            problems.append(document.problem(("name",), f"{other.file} has this name too"))

    case_files = {suite.case_file.resolve() for suite in suites.values()}
    problems = problems or [
        document.problem((), "this is a list of cases that no suite names")
        for document in bare_lists
        if document.file.resolve() not in case_files
    ]
    if problems:
        raise ConfigError(*dict.fromkeys(problems))
    return suites
