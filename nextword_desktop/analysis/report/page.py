"""Filling in the templates, and writing the page and its tables."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from nextword_desktop import __version__
from nextword_desktop.analysis.report import plots
from nextword_desktop.analysis.report.tables import Table, as_json
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import paths
from nextword_desktop.storage.atomic import replacing
from nextword_desktop.storage.outputs import check_output

DRAWING = "Drawing the page"


@dataclass(frozen=True)
class Report:
    template: str
    tables: dict[str, Table]
    facts: dict[str, Any]
    """What else the template needs."""

    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(paths.RESOURCES / "report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters.update(
            number="{:,}".format,
            percent=_percent,
            per_million=lambda share: f"{1e6 * share:,.0f}",
            roughly=_roughly,
            counted=_counted,
            data=_data,
        )
        names = {code: paths.profile(code).name for code in paths.shipped_languages()}
        environment.globals.update(plots=plots, version=__version__, languages=names)
        template = environment.get_template(self.template)
        return template.render(tables=self.tables, json=as_json(self.tables), **self.facts)


@dataclass(frozen=True)
class Outputs:
    page: Path
    json: Path | None = None
    csv_folder: Path | None = None

    def check(self, inputs: Sequence[Path], tables: Iterable[str]) -> None:
        files = [self.page, *filter(None, [self.json]), *self._csv_files(tables).values()]
        if self.csv_folder:
            check_output(self.csv_folder, (), is_folder=True)
        for path in files:
            if path.parent != self.csv_folder or path.parent.exists():
                check_output(path, inputs)
        places = [path.resolve() for path in filter(None, [*files, self.csv_folder])]
        if len(set(places)) < len(places):
            raise NextwordError("The page and its tables need names of their own.")

    def write(self, report: Report) -> None:
        """No file is replaced until all of them are written."""
        contents = {self.page: report.html().encode(errors="replace")}
        if self.json:
            contents[self.json] = as_json(report.tables)
        for name, path in self._csv_files(report.tables).items():
            contents[path] = report.tables[name].as_csv()
        path = self.csv_folder or self.page
        try:
            if self.csv_folder:
                self.csv_folder.mkdir(exist_ok=True)
            with ExitStack() as stack:
                for path, content in contents.items():
                    file = stack.enter_context(replacing(path))
                    file.write(content)
                    file.flush()
        except OSError as error:
            raise NextwordError(f"Cannot write {path}: {error.strerror}.") from error

    def _csv_files(self, tables: Iterable[str]) -> Mapping[str, Path]:
        folder = self.csv_folder
        return {name: folder / f"{name}.csv" for name in tables} if folder else {}


def _percent(share: float) -> str:
    if 0 < share < 0.0001:
        return "<0.01%"
    return f"{share:.{0 if share == 0 or share >= 0.1 else 1 if share >= 0.01 else 2}%}"


def _roughly(number: int) -> str:
    return f"{number / 1e6:.3g} million" if number >= 1e6 else f"{number:,}"


def _counted(number: int, noun: str) -> str:
    return f"{_roughly(number)} {noun}{'' if number == 1 else 's'}"


def _data(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
