"""What replies cost: prices, the ledger and budgets."""
