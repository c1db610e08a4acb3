"""The use cases for a person who browses: a tree of names, one document at a time, a calendar, and a snapshot."""
