format: 1
version: 0.1.0
finished: true
started: 2027-01-09T06:15:44Z
seconds: 217.21
command: [build/ridgebench, run, headline, --backend, 'builtin,onednn,xnnpack', --threads, '1,2', -o, results/sample-headline.csv]
machine:
  host: vm
  cpu: Intel(R) Xeon(R) Processor @ 2.60GHz
  system: Linux 7.3.0-fc-v892 x86_64
  sockets: 1
  numa_nodes: 1
  l3_domains: 1
  core_kinds: 1
  cores: 2
  cpus: 2
  usable_cores: 2
  usable_cpus: 0-1
  l1d_bytes: 49152
  l2_bytes: 1310720
  l3_bytes: 50331648
  memory_bytes: 25272467456
  isas: portable avx2 avx512
  governor: unknown
  turbo: unknown
  smt: off
  cpu_quota: none
  load: 0.80
  huge_pages: madvise
  steal_pct: 0.8
  other_load_pct: 0.7
build:
  compiler: gcc 16.2.0
  build_type: Release
  openmp: libgomp.so.1
backends:
  builtin: 0.1.0
  onednn: 3.13.4
  xnnpack: xnnpack.h sha1 9ed47e6e54
method:
  threads: 1,2
  pin: compact
  numa: local
  huge_pages: on
  buffer_offset_step: 1344
  omp_wait_policy: default
  isa: avx512
  impl: pick
  data: default
  seed: 0
  strict: false
  cache: warm
  time: until steady
  roof: on
warnings: []
scores:
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: pool8, problems: 18, gbps: 16.8118}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: poolf, problems: 24, gbps: 13.5420}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: global, problems: 22, gbps: 23.5699}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: binary, problems: 24, gbps: 19.2520}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: prelu, problems: 16, gbps: 24.9971}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: all, problems: 104, gbps: 18.8394}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: pool8, problems: 18, gbps: 29.7189}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: poolf, problems: 24, gbps: 24.3196}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: global, problems: 22, gbps: 38.3288}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: binary, problems: 24, gbps: 37.2263}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: prelu, problems: 16, gbps: 42.6146}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: all, problems: 104, gbps: 33.3400}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: pool8, problems: 18, gbps: 4.3820}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: poolf, problems: 14, gbps: 6.6073}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: global, problems: 18, gbps: 12.6554}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: binary, problems: 18, gbps: 8.8883}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: prelu, problems: 14, gbps: 9.7945}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: all, problems: 82, gbps: 7.9486}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: pool8, problems: 18, gbps: 7.4643}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: poolf, problems: 14, gbps: 13.2905}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: global, problems: 18, gbps: 17.3310}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: binary, problems: 18, gbps: 16.0858}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: prelu, problems: 14, gbps: 16.5042}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: all, problems: 82, gbps: 13.4309}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: pool8, problems: 14, gbps: 3.3878}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: poolf, problems: 24, gbps: 3.6113}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: global, problems: 22, gbps: 14.1240}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: binary, problems: 24, gbps: 9.3863}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: prelu, problems: 16, gbps: 13.1207}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: all, problems: 100, gbps: 7.4695}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: pool8, problems: 14, gbps: 5.9048}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: poolf, problems: 24, gbps: 7.3522}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: global, problems: 22, gbps: 21.2357}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: binary, problems: 24, gbps: 18.3243}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: prelu, problems: 16, gbps: 21.7342}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: all, problems: 100, gbps: 13.3331}
ceilings:
- threads: 1
  bandwidth:
  - {level: L1, bytes: 32768, read: 183.0, write: 164.8, copy: 132.5, add: 186.1}
  - {level: L2, bytes: 196608, read: 123.4, write: 48.4, copy: 73.7, add: 68.9}
  - {level: L3, bytes: 5242880, read: 24.1, write: 18.9, copy: 25.0, add: 25.4}
  - {level: DRAM, bytes: 413138944, read: 11.6, write: 19.8, copy: 17.1, add: 15.3}
  peaks:
  - {isa: portable, f32: 19.5, f16: 54.3, bf16: 53.1, s32: 26.8, s8: 100.6, u8: 100.7, f8_e5m2: 101.6, f8_e4m3: 100.6}
  - {isa: avx2, f32: 79.3, f16: 104.8, bf16: 103.4, s32: 53.1, s8: 208.2, u8: 207.4, f8_e5m2: 205.9, f8_e4m3: 211.2}
  - {isa: avx512, f32: 169.7, f16: 169.8, bf16: 168.4, s32: 85.2, s8: 338.5, u8: 338.5, f8_e5m2: 338.0, f8_e4m3: 337.8}
- threads: 2
  bandwidth:
  - {level: L1, bytes: 65536, read: 209.6, write: 235.1, copy: 275.7, add: 291.6}
  - {level: L2, bytes: 393216, read: 145.2, write: 87.4, copy: 80.8, add: 128.9}
  - {level: L3, bytes: 10485760, read: 39.6, write: 33.1, copy: 44.9, add: 45.6}
  - {level: DRAM, bytes: 423624704, read: 20.7, write: 32.4, copy: 29.4, add: 24.4}
  peaks:
  - {isa: portable, f32: 36.8, f16: 114.4, bf16: 106.8, s32: 50.0, s8: 208.0, u8: 199.2, f8_e5m2: 201.9, f8_e4m3: 231.4}
  - {isa: avx2, f32: 150.2, f16: 208.5, bf16: 203.0, s32: 99.9, s8: 440.3, u8: 435.1, f8_e5m2: 421.4, f8_e4m3: 411.5}
  - {isa: avx512, f32: 298.4, f16: 305.4, bf16: 333.1, s32: 145.0, s8: 670.7, u8: 593.2, f8_e5m2: 543.9, f8_e4m3: 577.1}
