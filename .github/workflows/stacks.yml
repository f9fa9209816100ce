# Builds the published stacks on their real base images, from upstream's archives and the vendors' repositories.
name: stacks

on:
  pull_request:
    paths: [recipes/**, templates/**, Dockerfiles/**, specs/**, stackgen/pipeline/**, .github/workflows/stacks.yml]
  push:
    branches: [main]
  # Bases and repositories change without us.
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  STACK: recipes/stacks/openmpi.yaml

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - uses: actions/checkout@v6
      - run: pipx install .
      - name: Fail if the committed files are stale
        run: |
          stackgen render "$STACK" -o Dockerfiles --format dockerfile --check
          stackgen render "$STACK" -o specs --format rpm --check
      - id: matrix
        run: |
          matrix=$(stackgen matrix "$STACK" -o Dockerfiles --ci github)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  build:
    name: ${{ matrix.id }}
    needs: plan
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ${{ matrix.arch == 'aarch64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    timeout-minutes: 240
    env:
      CONTEXT: ${{ matrix.context }}
    steps:
      - uses: actions/checkout@v6
      - run: pipx install .
      - name: Build the image
        run: stackgen build "$CONTEXT" -o build/image --format dockerfile --engine docker
      - name: Build the RPMs
        if: ${{ matrix.rpm && !cancelled() }}
        run: stackgen build "$CONTEXT" -o build/rpms --format rpm --engine docker
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.id }}
          path: |
            build/*/logs
            build/rpms/rpmbuild/RPMS
            build/rpms/rpmbuild/SRPMS
