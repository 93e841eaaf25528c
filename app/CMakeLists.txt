# The programs, one folder each.
