"""Writing a table as Parquet, by the format's own specification.

pyarrow's writer takes each element of a list, and each boolean, in turn: for observations that
takes longer than our whole export. Our few kinds of column are encoded whole, by NumPy. The tests
hold the files to what pyarrow, polars and DuckDB read.
"""
