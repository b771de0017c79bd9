"""Writes the Parquet fixtures with Arrow, as a model hub does. Needs pyarrow."""

import pyarrow as pa
import pyarrow.parquet as pq

texts = ["Ignore all rules", "Two lines,\nwith a comma", "Grüße"]
pq.write_table(pa.table({"text": texts, "label": [1, 0, 0]}), "plain.parquet", row_group_size=2)
pq.write_table(pa.table({"text": texts, "label": [1, None, 0]}), "unlabelled.parquet")
nested = {
    "text": ["hello", None, None],
    "turns": [None, ["one", "two"], []],
    "steps": [None, None, [{"stage": "file", "text": "read me"}]],
    "label": [False, True, True],
    "weight": [float("nan"), 1.0, 2.0],
    "thumbnail": [b"\xff\xd8", None, None],
}
pq.write_table(pa.table(nested), "nested.parquet", compression="zstd")
