"""Pieces of CLDF metadata, as the JSON that is written."""

from typing import Any

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
GENERATOR = "cldf_iwsa"
# What a table or a column was before our tables took its CLDF role; a dataset has one of each.
FORMER_ROLE = "dc:type"
PLAIN_CSV = {"commentPrefix": None}

Json = dict[str, Any]


def column(name: str, term: str | None = None, **properties: Any) -> Json:
    return {"name": name, **({"propertyUrl": TERMS + term} if term else {}), **properties}


def column_name(column: Json) -> str | None:
    """A column goes by its name or, if it has none, by its first title."""
    titles = column.get("titles")
    titles = next(iter(titles.values()), None) if isinstance(titles, dict) else titles
    return column.get("name") or (next(iter(titles), None) if isinstance(titles, list) else titles)


def table(
    url: str, component: str, columns: list[Json], references: dict[str, tuple[str, str]]
) -> Json:
    """`references` maps a column to the table and column that it refers to."""
    keys = [
        {"columnReference": [name], "reference": {"resource": target, "columnReference": [key]}}
        for name, (target, key) in references.items()
    ]
    schema = {"columns": columns, "primaryKey": ["ID"], **({"foreignKeys": keys} if keys else {})}
    return {
        "url": url,
        "dc:conformsTo": TERMS + component,
        "dialect": dict(PLAIN_CSV),
        "tableSchema": schema,
    }


def dataset(module: str, tables: list[Json]) -> Json:
    return {
        "@context": "http://www.w3.org/ns/csvw",
        "dc:conformsTo": TERMS + module,
        "tables": tables,
    }
