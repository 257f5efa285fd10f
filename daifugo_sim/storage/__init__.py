"""What a run leaves behind: saved runs, tables of rows, and files of match records."""
