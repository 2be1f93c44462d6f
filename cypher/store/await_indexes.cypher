// Wait until new indexes serve queries.
CALL db.awaitIndexes(300)
