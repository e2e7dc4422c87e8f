"""Moves rows between data frames and the engine: as Parquet where both can, and else as text."""

from __future__ import annotations

import contextlib
import datetime
import decimal
import importlib.util
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

from sqlmesh._channel import SQLMeshError, weft


@contextlib.contextmanager
def _scratch() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="weft-") as folder:
        yield os.path.join(folder, "rows")


def _columnar(engine: str) -> bool:
    return engine == "duckdb" and importlib.util.find_spec("pyarrow") is not None


def _timestamp(text: str) -> datetime.datetime:
    """Pads the fraction and the offset, as older Pythons need."""
    text = re.sub(r"\.(\d+)", lambda fraction: "." + fraction[1].ljust(6, "0")[:6], text)
    return datetime.datetime.fromisoformat(re.sub(r"(:[\d.]+[+-]\d\d)$", r"\1:00", text))


_READERS: list[tuple[str, Callable[[str], Any]]] = [
    (r".*\]|STRUCT|MAP|INTERVAL", str),
    (r"(UNSIGNED |U)?(TINY|SMALL|MEDIUM|BIG|HUGE)?INT", int),
    (r"DOUBLE|FLOAT|REAL", float),
    (r"DECIMAL|NUMERIC", decimal.Decimal),
    (r"BOOL", lambda text: text in ("true", "t", "1")),
    (r"TIMESTAMP|DATETIME", _timestamp),
    (r"DATE", datetime.date.fromisoformat),
    (r"", str),
]


def fetch_rows(sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    result = weft.ask("query", sql=sql)
    columns = result["columns"] or []
    readers = [next(read for pattern, read in _READERS if re.match(pattern, column["Type"].upper())) for column in columns]
    rows = [tuple(None if cell is None else readers[i](cell) for i, cell in enumerate(row)) for row in result["rows"] or []]
    return [column["Name"] for column in columns], rows


def fetch_frame(sql: str, engine: str) -> Any:
    import pandas

    if _columnar(engine):
        import pyarrow.parquet

        with _scratch() as file, contextlib.suppress(SQLMeshError):  # it is no query, or its error reads better below
            weft.ask("export", sql=sql, file=file)
            table = pyarrow.parquet.ParquetFile(file).read()
            # DuckDB's own frames hold decimals as floats, and dates as times.
            fields = [f.with_type(pyarrow.float64()) if pyarrow.types.is_decimal(f.type) else f for f in table.schema]
            return table.cast(pyarrow.schema(fields)).to_pandas(date_as_object=False)
    names, rows = fetch_rows(sql)
    return pandas.DataFrame.from_records(rows, columns=names, coerce_float=True)


def store(frame: Any, columns: list[dict[str, str]], engine: str) -> None:
    """Hands the declared columns of a frame to weft."""
    library = type(frame).__module__.partition(".")[0]
    if library == "polars":
        frame, library = (frame.collect() if hasattr(frame, "collect") else frame).to_arrow(), "pyarrow"
    if library != "pyarrow" and not hasattr(frame, "iloc"):
        raise SQLMeshError(f"a model must return or yield pandas, Polars or Arrow data, and this is {type(frame).__name__}")
    if len(frame) == 0:
        return
    places = _places(list(frame.schema.names if library == "pyarrow" else frame.columns), columns)
    series = [frame.column(i) if library == "pyarrow" else frame.iloc[:, i] for i in places]
    with _scratch() as file:
        if _columnar(engine) and _write_parquet(series, file):
            weft.ask("parquet", file=file)
        else:
            _write_csv(series, columns, file)
            weft.ask("csv", file=file)


def _places(names: list[Any], columns: list[dict[str, str]]) -> list[int]:
    places = {**{str(name).lower(): i for i, name in enumerate(names)}, **{name: i for i, name in enumerate(names)}}
    found = [places.get(column["Name"], places.get(column["Name"].lower(), -1)) for column in columns]
    if -1 in found:
        raise SQLMeshError(f"the model's data lacks the column {columns[found.index(-1)]['Name']}: it has {names}")
    return found


def _write_parquet(series: list[Any], file: str) -> bool:
    import pyarrow.parquet

    try:
        arrays = [pyarrow.array(values, from_pandas=True) if hasattr(values, "iloc") else values for values in series]
        table = pyarrow.table(arrays, names=[f"c{i}" for i in range(len(arrays))])
        pyarrow.parquet.write_table(table, file, compression="none", use_dictionary=False, write_statistics=False)
    except (pyarrow.ArrowException, OverflowError):  # a column mixes types
        return False
    return True


def _write_csv(series: list[Any], columns: list[dict[str, str]], file: str) -> None:
    step = 50_000
    with open(file, "w", encoding="utf-8", newline="") as out:
        for start in range(0, len(series[0]), step):
            cells = [_cells(values, start, step, columns[i]["Type"].upper()) for i, values in enumerate(series)]
            out.writelines(",".join(row) + "\n" for row in zip(*cells))


def _cells(values: Any, start: int, count: int, declared: str) -> list[str]:
    if hasattr(values, "iloc"):
        part = values.iloc[start : start + count]
        items = [None if missing else item for item, missing in zip(part.tolist(), part.isna().tolist())]
    else:
        items = values.slice(start, count).to_pylist()
    return ["" if item is None else '"' + _text(item, declared).replace('"', '""') + '"' for item in items]


def _text(value: Any, declared: str) -> str:
    if hasattr(value, "tolist"):  # NumPy's
        value = value.tolist()
    if isinstance(value, bool):
        return str(int(value)) if "INT" in declared else str(value).lower()
    if isinstance(value, float) and "INT" in declared and value.is_integer():  # pandas holds integers with gaps so
        return str(int(value))
    if isinstance(value, datetime.datetime):
        value = value.astimezone(datetime.timezone.utc) if value.tzinfo else value
        zoned = "TZ" in declared or "WITH TIME" in declared
        return str(value.date() if declared == "DATE" else value if zoned else value.replace(tzinfo=None))
    if isinstance(value, (bytes, list, dict)) and "JSON" not in declared and not re.search("CHAR|TEXT", declared.split("[")[0]):
        raise SQLMeshError(f"a {type(value).__name__} can be stored as {declared} only on DuckDB, with pyarrow installed")
    return json.dumps(value, default=str) if isinstance(value, (list, dict)) else str(value)
