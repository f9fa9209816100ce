releases:
  1.21.0: 0000000000000000000000000000000000000000000000000000000000000000
features:
  knem:
    flags: [--with-knem=/opt/knem]
    proof: [{file: lib/ucx/libuct_knem.so.0}]
