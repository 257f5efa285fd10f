"""Opening what earlier releases stored. All knowledge of old formats is here, and stays for good.

`tests/data` has a sample of each format, which every later version must open.
"""
