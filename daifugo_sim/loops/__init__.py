"""Playing the matches of a plan: in vector lanes, one game at a time, or against programs."""
