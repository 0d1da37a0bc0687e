"""Makes trained parameters. Only this package imports heavy machine-learning libraries."""
