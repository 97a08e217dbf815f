"""The runs service and its worker: a study in, a stored result out."""
