name: cuda
title: CUDA
summary: NVIDIA's GPU toolkit
homepage: https://developer.nvidia.com/cuda-toolkit
from: vendor
gpu: true
also_called: [nvidia]
libdir: lib64
stubs: lib64/stubs
libraries: [libcudart]
driver_libraries: [libcuda, libnvidia-ml]
image_env: {NVIDIA_VISIBLE_DEVICES: all, NVIDIA_DRIVER_CAPABILITIES: "compute,utility"}

# NVIDIA's package names carry the major and minor version only.
any_patch: true
releases: {12.0, 12.1, 12.2, 12.3, 12.4, 12.5, 12.6, 12.8, 12.9, 13.0, 13.1, 13.2, 13.3, 13.4, 13.5}
prefer: 12.9.*  # the last that supports V100, and it runs on older drivers than 13

vendor:
  root: /usr/local/cuda-{major}.{minor}
  # Fingerprints are as other projects' public build files record them.
  repositories:
    - distro: el8
      url: https://developer.download.nvidia.com/compute/cuda/repos/rhel8/{vendor_arch}
      key: D42D0685.pub
      fingerprint: 610C7B14E068A878070DA4E99CD0A493D42D0685
    - distro: el9
      url: https://developer.download.nvidia.com/compute/cuda/repos/rhel9/{vendor_arch}
      key: D42D0685.pub
      fingerprint: 610C7B14E068A878070DA4E99CD0A493D42D0685
    - distro: el10
      url: https://developer.download.nvidia.com/compute/cuda/repos/rhel10/{vendor_arch}
      key: CDF6BA43.pub
      fingerprint: 327FC5D76A76DC2099AEF71F7ABC4241CDF6BA43
    - distro: ubuntu22.04
      url: https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2204/{vendor_arch}
      key: 3bf863cc.pub
      fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC
      prerequisites: [ca-certificates]
    - distro: ubuntu24.04
      url: https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2404/{vendor_arch}
      key: 3bf863cc.pub
      fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC
      prerequisites: [ca-certificates]
    - distro: ubuntu26.04
      url: https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2604/{vendor_arch}
      key: 60DF8A40.pub
      fingerprint: 14BAFBC7562AD710CA04E69905FBB6DA60DF8A40
      prerequisites: [ca-certificates]
    - distro: debian12
      url: https://developer.download.nvidia.com/compute/cuda/repos/debian12/{vendor_arch}
      key: 3bf863cc.pub
      fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC
      prerequisites: [ca-certificates]
    - distro: debian13
      url: https://developer.download.nvidia.com/compute/cuda/repos/debian13/{vendor_arch}
      key: 8793F200.pub
      fingerprint: 02182E60104FCDC26EAE1B8597A5D4CB8793F200
      prerequisites: [ca-certificates]
  arch_names: {aarch64: sbsa}
  packages:
    - {part: cudart, run: "cuda-cudart-{major}-{minor}"}
    - {part: [headers, cudart], family: rpm, build: "cuda-cudart-devel-{major}-{minor}"}
    - {part: [headers, cudart], family: deb, build: "cuda-cudart-dev-{major}-{minor}"}
    # cuda_runtime.h includes crt/*.h.
    - {part: [headers, cudart], version: ">=12.2", build: "cuda-crt-{major}-{minor}"}
    - {part: [headers, cudart], version: <12.2, build: "cuda-nvcc-{major}-{minor}"}
    # Stubs to link against; neither package holds a driver.
    - {part: driver, family: rpm, build: "cuda-driver-devel-{major}-{minor}"}
    - {part: driver, family: deb, build: "cuda-driver-dev-{major}-{minor}"}
    - {part: nvml, family: rpm, build: "cuda-nvml-devel-{major}-{minor}"}
    - {part: nvml, family: deb, build: "cuda-nvml-dev-{major}-{minor}"}

constraints:
  - {severity: warning, from: {cuda: vendor}, distro: el10, version: <13,
     why: "We have seen NVIDIA's packages for EL 10 from CUDA 13.0 only."}
  - {severity: warning, from: {cuda: vendor}, distro: debian13, version: <13.1,
     why: "We have seen NVIDIA's packages for Debian 13 from CUDA 13.1 only."}
  - {severity: warning, from: {cuda: vendor}, distro: ubuntu26.04, version: <13.3,
     why: "We have seen NVIDIA's packages for Ubuntu 26.04 from CUDA 13.3 only."}
  - {severity: warning, from: {cuda: vendor}, distro: ubuntu24.04, version: <12.5,
     why: "NVIDIA's packages for Ubuntu 24.04 begin with CUDA 12.5."}
  - {severity: note, from: {cuda: vendor}, distro: debian12,
     why: "Which releases and architectures NVIDIA offers for Debian 12 is unconfirmed."}
