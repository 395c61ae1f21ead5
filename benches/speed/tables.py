"""One station's readings, written as other programs write theirs."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, cycle
from pathlib import Path

from cases import INPUTS, read_station

START = datetime(2013, 3, 1)
HOUR, MINUTE, DAY = timedelta(hours=1), timedelta(minutes=1), timedelta(days=1)
SIZE = 2_800_000
CITY_DAYS = 1400


def table(header: list[str], rows: Iterable[list[str]]) -> bytes:
    """As many rows as make it the size of the station's own file."""
    text = bytearray()
    for row in chain([header], rows):
        if len(text) >= SIZE:
            break
        text += f"{','.join(row)}\n".encode()
    return bytes(text)


def other_tables(station: Path) -> dict[str, bytes]:
    hours = read_station(station).tolist()

    def rows(step: timedelta, columns: int, scale: float = 1) -> Iterator[tuple[datetime, list[str]]]:
        for at, values in enumerate(cycle(hours)):
            cells = [repr(value * scale).removesuffix(".0").replace("nan", "") for value in values[:columns]]
            yield START + at * step, cells

    def city(at: int) -> list[str]:
        return [f"City {at // CITY_DAYS}", f"{START + at % CITY_DAYS * DAY:%Y-%m-%d}"]

    return {
        "ISO times": table(["time", *INPUTS], ([str(time), *cells] for time, cells in rows(HOUR, 11))),
        "all digits of a float": table(
            ["time", *INPUTS], ([str(time), *cells] for time, cells in rows(HOUR, 11, 22 / 21))
        ),
        "flags and units": table(
            ["Date", "Time", *(f"{name},Status,Unit" for name in INPUTS[:6])],
            (
                [f"{time:%d/%m/%Y,%H:%M}", *(f"{cell},V,ugm-3" for cell in cells)]
                for time, cells in rows(HOUR, 6)
            ),
        ),
        "a row for each reading": table(
            ["location", "datetime", "parameter", "value", "unit"],
            (
                ["Aotizhongxin", f"{time.isoformat()}+08:00", name, cell, "µg/m³"]
                for time, cells in rows(HOUR, 6)
                for name, cell in zip(INPUTS, cells, strict=False)
            ),
        ),
        "minutes": table(["time", *INPUTS[:4]], ([str(time), *cells] for time, cells in rows(MINUTE, 4))),
        "Unix times": table(
            ["timestamp", *INPUTS[:4]],
            ([str(1_700_000_040 + 120 * at), *cells] for at, (_, cells) in enumerate(rows(MINUTE, 4))),
        ),
        "days of many cities": table(
            ["City", "Date", *INPUTS], ([*city(at), *cells] for at, (_, cells) in enumerate(rows(HOUR, 11)))
        ),
    }
