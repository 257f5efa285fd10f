"""Looking ahead from what one seat knows: guessing the hidden cards, and playing them out."""
