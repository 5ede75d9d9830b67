"""Background work: the queue, its tasks, and the transaction that feeds it."""
