# How lint, diff and import read a file that uses ROCm. docs/review.md describes each key.
sdk:
  root: /opt/rocm
  images: '(?:^|/)rocm/(?:dev-[^:]+:|[^:]+:rocm)(?P<version>\d+\.\d+(?:\.\d+)?)'
  packages: '^(?:rocm|hip-|hipcc|hsa-|hsakmt|rccl|amdgpu|amdrocm|libamdhip|libhsa|librocm)'
  versions:
    - '/rocm-(\d+)\.(\d+)\.(\d+)\b'
    - 'repo\.radeon\.com/rocm/[a-z]+\d*/(\d+)\.(\d+)(?:\.(\d+))?'
    - '/rocm/core-(\d+)\.(\d+)\b'
