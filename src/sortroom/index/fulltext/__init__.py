"""Search by words, with the same results on both databases.

The database only finds exact tokens. Other spellings, plurals and compounds are looked up in the vocabulary
first, and asked for by name. Numbers and scripts without spaces have extra tokens for each document.
"""
