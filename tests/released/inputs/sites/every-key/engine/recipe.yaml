format: 1
name: engine
title: The Engine
summary: A package that uses every key
license: MIT
license_files: [COPYING]
homepage: https://example.org/engine
url: https://example.org/engine-{major}.{minor}/engine-{version}.tar.gz
from: source
arches: [x86_64, aarch64]
releases:
  1.2.0: {sha256: "0000000000000000000000000000000000000000000000000000000000000000", url: "https://example.org/engine.tgz", bundles: hwloc 2.9.0, note: It was released twice.}
  2.0.0: "0000000000000000000000000000000000000000000000000000000000000000"
prefer: <2
build: autotools
autogen: ./bootstrap
build_steps: [make all]
install_steps: [{run: 'make install DESTDIR="$destdir"', why: It has no other target.}]
bundles: [hwloc]
libraries: [libengine]
params_file: etc/engine.conf
link_settings: ["*.engine-link"]
devel_files: [share/engine/examples]
scripts: [engine-run]
build_env: {ENGINE_BUILD: "{prefix}"}
check_env: {ENGINE_DESTDIR: $destdir}
image_env: {ENGINE_HOME: "{prefix}"}
ssh_env: [{name: ENGINE_SSH, value: "1", why: It asks before it uses ssh.}]
search_paths: {ENGINE_PATH: lib/engine}
module_family: engine

needs: [hwloc, {name: toolkit, parts: [core]}]
system: [zlib, {need: numa, version: <2}, {family: rpm, build: [engine-tools], run: [engine-data]}]
flags:
  - "--with-hwloc={hwloc.copy}"
  - {flag: "--with-toolkit={toolkit.location}", why: The one toolkit., obvious: true}
  - {flag: ["--with-toolkit-libdir={toolkit.libdir}", --enable-shared]}
  - {flag: "--with-given={toolkit.given_libdir}"}
  - {flag: "--with-tag={short_version}-{patch}-{arch}-{distro}", arch: x86_64, distro: [el9], gcc: ">=11"}
  - {flag: --enable-both, with: [cuda, fast], without: slow, using: {cuda: ">=12"}}
  - {flag: --enable-either, with_any: [slow, fast], from: {toolkit: [vendor, distro]}}
  - {flag: --enable-never, family: deb}
ldflags: ["-L{toolkit.stubs}"]
params: [{name: threads, value: "4", why: Most nodes have that many.}]
after_install: ['rm -f "$lib/libengine.old"']
cause: the toolkit is missing
proof:
  - {define: HAVE_TOOLKIT, header: include/config.h}
  - {file: lib/libengine.so, links: libz.so}
  - {file: etc/engine.conf, contains: threads}
  - {run: engine --version, shows: "{version}"}

features:
  fast:
    summary: The quick path.
    default: true
    unavailable: [{arch: aarch64, why: It is written for x86_64.}]
    system: [libatomic]
    flags: [--enable-fast]
    ldflags: [-latomic]
    otherwise: [--disable-fast]
    conflicts: [--enable-checks]
    params: [{name: fast, value: "1"}]
    after_install: [{run: 'touch "$root/etc/fast"', why: The engine looks for it.}]
    adds: [libevent]
  slow: {flags: [--enable-slow], otherwise: [--disable-slow]}
  cuda:
    needs: [{name: cuda, parts: [cudart]}]
    flags: ["--with-cuda={cuda.root}"]
    plugins: [lib/engine/*cuda*.so]
    cause: no CUDA under {cuda.root}
    proof: [{file: lib/engine/cuda.so}]

constraints:
  - {severity: note, version: <2, why: It is the old series., fix: Pin 2.0.0.}
