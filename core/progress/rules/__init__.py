"""The rules, as pure functions of the values. None reads the ledger, the disk or a clock."""
