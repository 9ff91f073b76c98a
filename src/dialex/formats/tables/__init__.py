"""Tables as people save them or hold them in memory, and the pairs in them."""
