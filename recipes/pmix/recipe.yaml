name: pmix
title: PMIx
summary: Interface between parallel programs and their launcher
license: BSD-3-Clause-Open-MPI
license_files: [LICENSE]
homepage: https://openpmix.github.io/
url: https://github.com/openpmix/openpmix/releases/download/v{version}/pmix-{version}.tar.bz2
from: bundled
autogen: ./autogen.pl
libraries: ["libpmix[a-z_]*"]
link_settings: ["*-wrapper-data.txt"]
check_env: {PMIX_DESTDIR: $destdir}
distro:
  root:
    - {name: "/usr/lib/{arch}-linux-gnu/pmix2", family: deb}
  packages: [pmix]

needs: [hwloc, libevent]
system: [perl, python, zlib]
flags:
  - {flag: --disable-static, why: No static libraries., obvious: true}
  - {flag: "--with-hwloc={hwloc.location}", why: The one hwloc of this stack., obvious: true}
  - {flag: "--with-hwloc-libdir={hwloc.given_libdir}", why: The libdir given for hwloc., obvious: true}
  - {flag: "--with-libevent={libevent.location}", why: The one libevent of this stack., obvious: true}
  - {flag: "--with-libevent-libdir={libevent.given_libdir}", why: The libdir given for libevent., obvious: true}
  - {flag: --disable-pmi-backward-compatibility, version: <4, why: Its libpmi would hide Slurm's.}
  - {flag: [--disable-python-bindings, --disable-sphinx, --without-zlibng], why: "Off, whatever the builder has installed."}
cflags:
  # No fault is known, but these releases are older than the compiler. They get the rules that they were tested under.
  - {flag: -fpermissive, gcc: ">=14", version: <5.0.3}
  - {flag: -std=gnu17, gcc: ">=15", version: <5.0.8}
proof:
  - file: lib/libpmix.so

features:
  zlib:
    summary: Compresses what a large job's ranks exchange as they start.
    default: true
    set_by_flags: true
    unavailable:
      - {version: <4.2, why: This is proven from PMIx 4.2 only.}
    flags: [--with-zlib]
    otherwise:
      - {flag: --without-zlib, version: ">=4.2"}
    cause: the zlib headers are not installed
    proof:
      - {run: pmix_info, shows: "pcompress: zlib"}
  munge:
    summary: Authenticates PMIx connections with MUNGE.
    system: [munge]
    flags: [--with-munge]
    otherwise: [--without-munge]
    cause: the MUNGE headers are not installed
    proof:
      - {run: pmix_info, shows: "psec: munge"}

constraints:
  - {severity: error, version: ">=6", using: {hwloc: <2.1}, why: PMIx 6 needs hwloc 2.1.}
  - {severity: error, version: ">=4.2.9", using: {hwloc: "<1.11 | >=3"}, why: PMIx needs hwloc from 1.11 and before 3.}
  - {severity: error, version: ">=4.2.9", using: {libevent: <2.0.21}, why: PMIx needs libevent 2.0.21.}
