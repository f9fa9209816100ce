# How lint, diff and import read a file that builds libevent. docs/review.md describes each key.
options_from: 2.1.12
