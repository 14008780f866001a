"""The optional wizard between reading and the roles: formulas, filters, one row per customer."""
