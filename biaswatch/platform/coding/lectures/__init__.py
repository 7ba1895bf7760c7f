"""Find a lecture given in place of an answer, with a small linear classifier of sentences."""
