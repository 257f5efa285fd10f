"""Many matches at once, each played on until it waits for a decision from outside the engine.

Batched strategies, the environments' learners and the table of decisions all answer these.
"""
