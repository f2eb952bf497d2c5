"""The schematic on screen: the document drawn on a QGraphicsScene, and the gestures on it."""
