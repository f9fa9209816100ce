# How lint, diff and import read a file that builds hwloc. docs/review.md describes each key.
options_from: 1.11.13
