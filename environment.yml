# All that a build needs, from conda-forge. docs/install.md says how to use it.
name: ridgebench
channels: [conda-forge]
dependencies: [gcc=16, cmake>=4.4, make, pkg-config, git, libhwloc, libxml2-devel, yaml]
