"""The vocabulary, integer triple arrays and the records that later stages share."""
