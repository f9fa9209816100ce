# How lint, diff and import read a file that builds libfabric. docs/review.md describes each key.
options_from: 1.8.0
transport: true
gpus:
  cuda: {option: with-cuda, autodetects: true}
  rocm: {option: with-rocr, autodetects: true}
