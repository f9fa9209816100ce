name: hwloc
summary: Portable view of a machine's cores, caches, memory and devices
license: BSD-3-Clause
license_files: [COPYING]
homepage: https://www.open-mpi.org/projects/hwloc/
url: https://download.open-mpi.org/release/hwloc/v{major}.{minor}/hwloc-{version}.tar.gz
prefer: "<2.15 | >2.15.0"  # we have neither read nor built 2.15.0; a later one that a site adds is its default
autogen: ./autogen.sh
libraries: [libhwloc]
distro: {packages: [hwloc]}

system: [pciaccess, udev]
flags:
  - {flag: --disable-static, why: No static libraries., obvious: true}
  - flag: --enable-plugins
    why: As plugins, the GPU backends cannot make libhwloc need a driver.
  - {flag: [--enable-pci, --enable-libudev], why: Names and places network cards and disks., obvious: true}
  - {flag: --disable-opencl, why: The OpenCL probe would look inside both GPU SDKs.}
  - flag: [--disable-cairo, --disable-gl, --disable-levelzero, --disable-libxml2, --without-x]
    why: Off, whatever the builder has installed.
proof:
  - file: bin/hwloc-info
  - {run: hwloc-info --version, shows: hwloc-info}

features:
  cuda:
    summary: Lists NVIDIA GPUs in the topology.
    unavailable:
      - {version: <2.5, why: hwloc cannot be pointed at a CUDA toolkit before 2.5.}
    needs: [{name: cuda, parts: [cudart, nvml]}]
    flags: ["--with-cuda={cuda.root}", --enable-cuda, --enable-nvml]
    ldflags: ["-L{cuda.given_stubs}"]
    otherwise: [--disable-cuda, --disable-nvml]
    conflicts:
      - {flag: [--disable-plugins, --enable-plugins=*], why: Without all its plugins libhwloc itself would need the NVIDIA driver.}
    plugins: [lib/hwloc/hwloc_cuda.so, lib/hwloc/hwloc_nvml.so]
    cause: no usable libcudart or libnvidia-ml under {cuda.root}
    proof:
      - {define: HWLOC_HAVE_CUDART, header: include/private/autogen/config.h}
      - {define: HWLOC_HAVE_NVML, header: include/private/autogen/config.h}
      - file: lib/hwloc/hwloc_cuda.so
      - file: lib/hwloc/hwloc_nvml.so
  rocm:
    summary: Lists AMD GPUs in the topology, through RSMI.
    unavailable:
      - {version: <2.6, why: hwloc cannot be pointed at a ROCm installation before 2.6.}
    needs: [{name: rocm, parts: [smi]}]
    system: [libdrm]
    flags:
      - --with-rocm={rocm.root}
      - --enable-rsmi
      # From ROCm 10.1 there is only AMD SMI.
      - &one_smi {flag: --disable-rsmi-amd, version: ">=2.14", using: {rocm: <10.1},
         why: AMD SMI finds no device once ROCm SMI is loaded too.}
      - {<<: *one_smi, using: {}, from: {rocm: path}}
    otherwise: [--disable-rsmi]
    conflicts:
      - {flag: [--disable-plugins, --enable-plugins=*], why: Without all its plugins libhwloc itself would need ROCm.}
    plugins: [lib/hwloc/hwloc_rsmi.so]
    cause: no usable librocm_smi64 under {rocm.root}, or no libdrm headers
    proof:
      - {define: HWLOC_HAVE_RSMI, header: include/private/autogen/config.h}
      - file: lib/hwloc/hwloc_rsmi.so
