"""Changes that a person or an agent asks for: add, retire, retract, undo, vocabulary and identity."""
