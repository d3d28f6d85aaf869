format: 1
version: 0.1.0
finished: true
started: 2027-01-04T21:48:38Z
seconds: 79.12
command: [build/ridgebench, run, headline, --backend, 'builtin,onednn,xnnpack', --threads, '1,2', -o, results/sample-headline.csv]
machine:
  host: vm
  cpu: AMD EPYC
  system: Linux 7.3.0-fc-v793 x86_64
  sockets: 1
  numa_nodes: 1
  l3_domains: 1
  core_kinds: 1
  cores: 2
  cpus: 2
  usable_cores: 2
  usable_cpus: 0-1
  l1d_bytes: 49152
  l2_bytes: 1048576
  l3_bytes: 33554432
  memory_bytes: 25273532416
  isas: portable avx2 avx512
  governor: unknown
  turbo: unknown
  smt: off
  cpu_quota: none
  load: 0.62
  huge_pages: madvise
  steal_pct: 0.0
  other_load_pct: 0.3
build:
  compiler: gcc 12.2.0
  build_type: Release
  openmp: libgomp.so.1
backends:
  builtin: 0.1.0
  onednn: 3.13.4
  xnnpack: xnnpack.h sha1 e4376cac6d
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
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: pool8, problems: 18, gbps: 93.9187}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: poolf, problems: 24, gbps: 67.9719}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: global, problems: 22, gbps: 120.0528}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: binary, problems: 24, gbps: 95.2512}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: prelu, problems: 16, gbps: 113.3439}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: all, problems: 104, gbps: 94.8143}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: pool8, problems: 18, gbps: 155.9001}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: poolf, problems: 24, gbps: 124.2591}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: global, problems: 22, gbps: 176.7214}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: binary, problems: 24, gbps: 148.3109}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: prelu, problems: 16, gbps: 185.7676}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: all, problems: 104, gbps: 154.2901}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: pool8, problems: 18, gbps: 19.4405}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: poolf, problems: 14, gbps: 30.0699}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: global, problems: 18, gbps: 53.7971}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: binary, problems: 18, gbps: 48.3362}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: prelu, problems: 14, gbps: 47.1652}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: all, problems: 82, gbps: 37.2077}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: pool8, problems: 18, gbps: 36.7872}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: poolf, problems: 14, gbps: 56.4356}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: global, problems: 18, gbps: 74.3343}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: binary, problems: 18, gbps: 81.4911}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: prelu, problems: 14, gbps: 79.3747}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: all, problems: 82, gbps: 62.7093}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: pool8, problems: 14, gbps: 11.7477}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: poolf, problems: 24, gbps: 14.3322}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: global, problems: 22, gbps: 53.0980}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: binary, problems: 24, gbps: 42.8119}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: prelu, problems: 16, gbps: 39.7168}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: all, problems: 100, gbps: 28.4601}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: pool8, problems: 14, gbps: 23.4653}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: poolf, problems: 24, gbps: 28.7462}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: global, problems: 22, gbps: 80.2213}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: binary, problems: 24, gbps: 78.7564}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: prelu, problems: 16, gbps: 73.2754}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: all, problems: 100, gbps: 51.8042}
ceilings:
- threads: 1
  bandwidth:
  - {level: L1, bytes: 32768, read: 547.1, write: 273.7, copy: 544.4, add: 663.8}
  - {level: L2, bytes: 196608, read: 205.1, write: 264.1, copy: 197.2, add: 199.0}
  - {level: L3, bytes: 4194304, read: 133.0, write: 108.5, copy: 107.2, add: 130.2}
  - {level: DRAM, bytes: 276824064, read: 43.0, write: 43.3, copy: 59.1, add: 59.7}
  peaks:
  - {isa: portable, f32: 58.1, f16: 102.4, bf16: 102.8, s32: 67.8, s8: 207.0, u8: 205.3, f8_e5m2: 224.7, f8_e4m3: 214.0}
  - {isa: avx2, f32: 135.9, f16: 246.4, bf16: 210.2, s32: 135.6, s8: 491.6, u8: 516.1, f8_e5m2: 448.4, f8_e4m3: 515.4}
  - {isa: avx512, f32: 273.1, f16: 547.4, bf16: 547.4, s32: 273.5, s8: 1093.9, u8: 1093.9, f8_e5m2: 1093.9, f8_e4m3: 1094.7}
- threads: 2
  bandwidth:
  - {level: L1, bytes: 65536, read: 1073.0, write: 538.2, copy: 1067.2, add: 1214.8}
  - {level: L2, bytes: 393216, read: 402.3, write: 515.3, copy: 384.2, add: 387.6}
  - {level: L3, bytes: 8388608, read: 260.4, write: 208.4, copy: 210.2, add: 258.3}
  - {level: DRAM, bytes: 285212672, read: 86.0, write: 87.1, copy: 118.8, add: 122.7}
  peaks:
  - {isa: portable, f32: 116.5, f16: 205.5, bf16: 204.7, s32: 135.9, s8: 415.0, u8: 411.4, f8_e5m2: 412.1, f8_e4m3: 413.3}
  - {isa: avx2, f32: 272.9, f16: 461.7, bf16: 468.8, s32: 267.8, s8: 939.7, u8: 992.1, f8_e5m2: 1001.5, f8_e4m3: 977.5}
  - {isa: avx512, f32: 544.1, f16: 1088.1, bf16: 1083.5, s32: 545.2, s8: 2173.9, u8: 2172.4, f8_e5m2: 2177.0, f8_e4m3: 2164.8}
