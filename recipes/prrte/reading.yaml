# How lint, diff and import read a file that builds PRRTE. docs/review.md describes each key.
options_from: 3.0.0
