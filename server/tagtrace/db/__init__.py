"""Storage: tables, transactions, migrations, and all SQL that depends on the dialect."""
