"""The chapters, installed with the package for `ifkit notebooks`."""
