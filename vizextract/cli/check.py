"""The options of `vizextract check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from vizextract.cli import options as shared

EXIT_CODES = {"contradicted": 1, "misleading": 1, "inconclusive": 3, "supported": 0, "no_findings": 0}  # gravest first


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def check(
    chart: Annotated[str, typer.Argument(help="An image, a PDF or a saved .json result; - is standard input.")],
    source: Annotated[
        str | None, typer.Argument(help="A CSV, TSV, XLSX, Parquet, JSON or SQLite file, or a database URL.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each chart.")] = False,
    report: Annotated[
        Path | None, typer.Option(help="Write an .html page that explains the verdict and marks what differs.")
    ] = None,
    expect: Annotated[
        list[str] | None, _text("CLAIM", "Such as Wind=increasing, 'Wind>Coal after 2015' or Wind~Coal=negative.")
    ] = None,
    page: Annotated[int | None, typer.Option(min=1, help="The page of a document.")] = None,
    panel: Annotated[str | None, _text("LETTER|N", "One chart, where there are several.")] = None,
    x: Annotated[str | None, _text("COLUMN", "The column of x values.")] = None,
    y: Annotated[str | None, _text("COLUMN", "The column of y values.")] = None,
    group: Annotated[str | None, _text("COLUMN", "The column that names the series in a long table.")] = None,
    link: Annotated[
        list[str] | None, _text("SERIES=NAME", "Link a series, by name or number, to a column or group.")
    ] = None,
    where: Annotated[
        list[str] | None,
        _text("CONDITION", "Keep a part of the table and of the chart, such as region=North or year>=2000."),
    ] = None,
    aggregate: Annotated[
        str | None, _text("HOW", "Combine the rows of one x: mean, sum, median, min, max or count.")
    ] = None,
    period: Annotated[str | None, _text("PERIOD", "Combine dates by year, quarter, month, week or day.")] = None,
    factor: Annotated[float | None, typer.Option(help="Multiply the source's values by this.")] = None,
    x_factor: Annotated[float | None, typer.Option(help="Multiply the source's x values by this.")] = None,
    sheet: Annotated[str | None, _text("NAME|N", "The sheet of a workbook. By default, the one that fits.")] = None,
    query: Annotated[str | None, _text("SQL", "The SELECT statement for a database, which is only read.")] = None,
    encoding: Annotated[str | None, _text("NAME", "The encoding of a text file, such as cp1252.")] = None,
    decimal: Annotated[str | None, _text(".|,", "The decimal mark, where the file leaves it open.")] = None,
    dates: Annotated[str | None, _text("dmy|mdy", "The order of day and month, where the file leaves it open.")] = None,
    region: shared.Region = None,
    area: shared.Area = None,
    x_range: shared.XRange = None,
    y_range: shared.YRange = None,
    series: shared.Count = None,
    calibration: shared.Calibration = None,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
) -> None:
    """Check a chart against its source data, or for misleading drawing alone.

    Exits with 2 on an error, 1 if a chart is contradicted or misleading, 3 if one is inconclusive, and otherwise 0.
    """
    from vizextract.api import Options
    from vizextract.cli.check_run import faults_as_errors, parse_links, parse_table, print_verdict, run
    from vizextract.option_text import parse_hints

    with shared.one_line_errors(), faults_as_errors():
        hints = parse_hints(region, area, x_range, y_range, series, calibration)
        options = Options(ocr.value, language, models, hints=hints)
        table = parse_table(source, sheet=sheet, query=query, encoding=encoding, decimal=decimal, dates=dates)
        links = parse_links(
            link,
            x=x,
            y=y,
            group=group,
            where=where or (),
            aggregate=aggregate,
            period=period,
            factor=factor,
            x_factor=x_factor,
        )
        verdicts = run(chart, options, table, report, links=links, expect=expect or (), page=page, panel=panel)
        for verdict in verdicts:
            if as_json:
                print(verdict.to_json())
            else:
                print_verdict(verdict)
    given = {verdict.verdict for verdict in verdicts}
    raise typer.Exit(next(code for outcome, code in EXIT_CODES.items() if outcome in given))
