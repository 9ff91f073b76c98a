"""How a workspace's files are read, and changed all together or not at all."""
