"""Files, streams and workbooks as lines."""
