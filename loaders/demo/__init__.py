"""Small made-up data sets to try simgraph on. No person, subject, book, film or gift in them is real."""
