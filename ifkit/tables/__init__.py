"""The book's networks as scikit-learn estimators, on tables of plain numbers."""

import pkgutil
from typing import TYPE_CHECKING, Any

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit.tables.fuzzifier import Fuzzifier
    from ifkit.tables.nconn_regressor import NCONNRegressor

if TYPE_CHECKING:
    from ifkit.tables.if_regressor import IFDNNRegressor

__all__ = ["Fuzzifier", "IFDNNRegressor", "NCONNRegressor"]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name != "IFDNNRegressor":
        raise AttributeError(f"module 'ifkit.tables' has no attribute {name!r}")
    with needs_extra("networks"):  # it alone needs Keras
        return pkgutil.resolve_name("ifkit.tables.if_regressor:IFDNNRegressor")
