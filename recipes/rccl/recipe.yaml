name: rccl
title: RCCL
summary: Collective operations among AMD GPUs
homepage: https://github.com/ROCm/rccl
from: vendor
extends:
  name: mpi
  summary: AMD's collectives library, matched to the ROCm version.
  unavailable: [{without: rocm, why: RCCL needs --gpu rocm.}]
needs: [{name: rocm, parts: [hip]}]
vendor:
  # AMD has a repository for each ROCm release, so the version matches by itself.
  root: "{rocm.root}"
  packages:
    - {family: deb, build: rccl-dev, run: rccl}
    - {family: rpm, build: rccl-devel, run: rccl}
  setup:
    - run: ["echo {root}/lib > /etc/ld.so.conf.d/rccl.conf", ldconfig]
cause: the package did not install its library
proof:
  - {run: /sbin/ldconfig -p, shows: librccl.so, from: {rccl: vendor}}

constraints:
  - {severity: error, from: {rccl: vendor, rocm: [path, distro]},
     why: "RCCL comes from the repository of the vendor's ROCm.", fix: "Use --from rocm=vendor, or --from rccl=PATH."}
