# AMD's images, as its Dockerfiles make them. docs/images.md describes each key.
link: /opt/rocm
images:
  # A tag such as latest tells no release, and what the images hold after 7.2 is unconfirmed.
  - 'rocm/dev-(?P<system>[a-z]+-[\d.]+)(:[\w.-]+)?'
  - name: 'rocm/dev-(?P<system>[a-z]+-[\d.]+):(?P<version>([56]\.\d|7\.[0-2])(\.\d+)?)'
    has: [rocm-core, hsa-rocr*, hsakmt-roct-dev*, hip-dev*, hip-runtime-amd, rocm-smi-lib]
  - name: 'rocm/dev-(?P<system>[a-z]+-[\d.]+):(?P<version>([56]\.\d|7\.[0-2])(\.\d+)?)-complete'
    has: [rocm-core, hsa-rocr*, hsakmt-roct-dev*, hip-dev*, hip-runtime-amd, rocm-smi-lib, rccl*]
