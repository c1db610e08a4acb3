"""What a file is, which day it is about, and how it divides into entries."""
