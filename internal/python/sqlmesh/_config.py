"""The classes of config.py. They only gather settings, which weft checks as it does those of config.yaml."""

from __future__ import annotations

import copy
import enum
import functools
import os
import re
from typing import Any

from sqlmesh import _sql
from sqlmesh._declare import ModelKindName, words

__all__ = ["AutoCategorizationMode", "EnvironmentSuffixTarget", "VirtualEnvironmentMode", "TableNamingConvention"]
__all__ += ["UserRole", "NotificationEvent", "MergeMethod", "CategorizerConfig"]

AutoCategorizationMode = words("AutoCategorizationMode", "FULL SEMI OFF")
EnvironmentSuffixTarget = words("EnvironmentSuffixTarget", "SCHEMA TABLE CATALOG")
VirtualEnvironmentMode = words("VirtualEnvironmentMode", "FULL DEV_ONLY")
TableNamingConvention = words("TableNamingConvention", "SCHEMA_AND_TABLE TABLE_ONLY HASH_MD5")
UserRole = words("UserRole", "REQUIRED_APPROVER")
MergeMethod = words("MergeMethod", "MERGE SQUASH REBASE")
NotificationEvent = words(
    "NotificationEvent",
    """APPLY_START APPLY_END APPLY_FAILURE RUN_START RUN_END RUN_FAILURE AUDIT_FAILURE
    MIGRATION_START MIGRATION_END MIGRATION_FAILURE""",
)


class Settings:
    implied: dict[str, str] = {}

    def __init__(self, **settings: Any) -> None:
        vars(self).update({**self.implied, **{key.rstrip("_"): value for key, value in settings.items()}})

    def copy(self, update: dict[str, Any] | None = None, deep: bool = False) -> Settings:
        return type(self)(**{**(copy.deepcopy(vars(self)) if deep else vars(self)), **(update or {})})

    model_copy = copy


class CategorizerConfig(Settings):
    @classmethod
    def _all(cls, mode: str) -> CategorizerConfig:
        return cls(external=mode, python=mode, sql=mode, seed=mode)

    @classmethod
    def all_full(cls) -> CategorizerConfig:
        return cls._all("full")

    @classmethod
    def all_semi(cls) -> CategorizerConfig:
        return cls._all("semi")

    @classmethod
    def all_off(cls) -> CategorizerConfig:
        return cls._all("off")


@functools.cache
def settings_class(name: str) -> Any:
    """Makes a class such as PostgresConnectionConfig or FullKind from its name."""
    for kind in ModelKindName:
        if name.lower() == kind.value.replace("_", "").lower() + "kind":
            return functools.partial(dict, name=kind)
    if typed := re.fullmatch(r"(\w+)(?:Connection|Scheduler)Config", name):
        return type(name, (Settings,), {"implied": {"type": typed[1].lower()}})
    if name.endswith(("Config", "NotificationTarget")) or name in ("User", "DuckDBAttachOptions"):
        return type(name, (Settings,), {})
    raise AttributeError(f"weft's sqlmesh package has no {name}")


def plain(value: Any) -> Any:
    """Gives settings as JSON can hold them."""
    if isinstance(value, Settings):
        return plain({key: item for key, item in vars(value).items() if item is not None})
    if isinstance(value, dict):
        return {str(getattr(key, "pattern", key)): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [plain(item) for item in (sorted(value) if isinstance(value, set) else value)]
    if isinstance(value, (enum.Enum, os.PathLike)) or _sql.is_expression(value):
        return str(value)
    return value if value is None or isinstance(value, (str, int, float)) else str(value)
