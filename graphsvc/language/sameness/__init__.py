"""Which labels name one concept. Blocks and scores propose a pair; it merges when its difference is explained."""
