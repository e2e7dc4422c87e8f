"""A project's own lint rules, and what they see of models."""

from __future__ import annotations

import functools
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from sqlmesh import _context, _sql, _world
from sqlmesh._declare import ModelKindName

__all__ = ["Rule", "RuleViolation", "Context", "Model", "SqlModel", "PythonModel", "SeedModel", "ExternalModel"]


class Context(SimpleNamespace):
    """Has the models, by name."""


class RuleViolation:
    def __init__(self, rule: Rule, violation_msg: str, **_: Any) -> None:
        self.rule, self.violation_msg = rule, violation_msg


class Rule:
    def __init__(self, context: Context) -> None:
        self.context = context

    def __init_subclass__(cls) -> None:
        world = _world.current()
        path = world.relative(world.modules[cls.__module__].__file__ or "") or ""
        world.declared["rule", path, cls.__name__.lower()] = cls

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def summary(self) -> str:
        return " ".join((self.__doc__ or "").split())

    def check_model(self, model: Model) -> RuleViolation | list[RuleViolation] | None:
        return None

    def violation(self, violation_msg: str | None = None, **_: Any) -> RuleViolation:
        return RuleViolation(self, violation_msg or self.summary)


class Kind(SimpleNamespace):
    def __getattr__(self, name: str) -> bool:
        groups = {"is_symbolic": ("EMBEDDED", "EXTERNAL"), "is_incremental": ("INCREMENTAL", "SCD"), "is_scd_type_2": ("SCD",)}
        if name not in groups and name.upper().removeprefix("IS_") not in ModelKindName.__members__:
            raise AttributeError(f"weft's lint rules see no {name} of a kind")
        return bool(self.name.startswith(groups.get(name, name.upper().removeprefix("IS_"))))


class Model:
    def __init__(self, facts: dict[str, Any]) -> None:
        self._facts = facts
        vars(self).update(facts["plain"])
        self.kind = Kind(name=ModelKindName[facts["kind"]])
        self._path = Path(facts["path"])
        self.tags = facts["tags"] or []
        self.audits: list[tuple[str, dict[str, Any]]] = [(name, {}) for name in facts["audits"] or []]
        self.depends_on = set(facts["parents"] or [])
        self.column_descriptions = facts["descriptions"] or {}
        self.is_sql, self.is_python, self.is_seed = (isinstance(self, kind) for kind in (SqlModel, PythonModel, SeedModel))

    @functools.cached_property
    def grains(self) -> list[Any]:
        return [_sql.parse_one(grain, self.dialect) for grain in self._facts["grains"] or []]

    @functools.cached_property
    def query(self) -> Any:
        return _sql.parse_one(self._facts["query"], self.dialect) if self._facts["query"] else None

    @functools.cached_property
    def columns_to_types(self) -> dict[str, Any] | None:
        return _context._types(self._facts["columns"], self.dialect) if self._facts["columns"] else None

    def render_query(self, **_: Any) -> Any:
        return self.query

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"weft's lint rules see no {name} of a model")


class SqlModel(Model):
    pass


class PythonModel(Model):
    pass


class SeedModel(Model):
    pass


class ExternalModel(Model):
    pass


def check(rule: type[Rule], described: list[dict[str, Any]]) -> list[list[str]]:
    """Gives the messages of a rule for each model."""
    classes = {"SEED": SeedModel, "EXTERNAL": ExternalModel}
    models = [classes.get(facts["kind"], SqlModel if facts["query"] else PythonModel)(facts) for facts in described]
    checker = rule(Context(models={model.fqn: model for model in models}))
    found = [None if isinstance(model, ExternalModel) else checker.check_model(model) for model in models]
    return [[v.violation_msg for v in (each if isinstance(each, list) else [each]) if v] for each in found]
