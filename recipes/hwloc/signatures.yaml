# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

launcher_noise: ['^hwloc/']

signatures:
  - rule: two-hwlocs
    severity: warning
    package: hwloc
    match:
      - 'libhwloc\.so\.(?P<one>\d+) => [\s\S]{0,2000}?libhwloc\.so\.(?!(?P=one)\b)(?P<other>\d+) =>'
      - 'libhwloc\.so\.(?P<one>\d+), needed by \S+ may conflict with libhwloc\.so\.(?P<other>\d+)'
    message: libhwloc.so.{one} and libhwloc.so.{other} are both in use
    fix: Build everything against one hwloc, and keep -L/usr/lib64 off the link line.
