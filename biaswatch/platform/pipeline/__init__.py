"""The registry of steps, and what follows from it: their order, and which results are stale."""
