"""The book's networks as scikit-learn estimators, on tables of plain numbers."""

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit.tables.fuzzifier import Fuzzifier
    from ifkit.tables.if_regressor import IFDNNRegressor
    from ifkit.tables.nconn_regressor import NCONNRegressor

__all__ = ["Fuzzifier", "IFDNNRegressor", "NCONNRegressor"]
