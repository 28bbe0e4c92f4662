"""A folder for each method's accuracy and fitted numbers, and `speed` for the whole product."""
