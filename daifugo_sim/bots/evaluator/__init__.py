"""The one evaluator, by which `expert` plays, in a seat and in the playouts."""
