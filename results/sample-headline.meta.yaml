format: 1
version: 0.1.0
finished: true
started: 2027-01-02T18:24:59Z
seconds: 80.59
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
  load: 2.28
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
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: pool8, problems: 18, gbps: 82.6398}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: poolf, problems: 24, gbps: 60.1779}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: global, problems: 22, gbps: 115.7091}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: binary, problems: 24, gbps: 88.9561}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: prelu, problems: 16, gbps: 110.6309}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: all, problems: 104, gbps: 87.7393}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: pool8, problems: 18, gbps: 141.2595}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: poolf, problems: 24, gbps: 116.1628}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: global, problems: 22, gbps: 173.5061}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: binary, problems: 24, gbps: 149.3439}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: prelu, problems: 16, gbps: 192.3785}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: all, problems: 104, gbps: 149.8021}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: pool8, problems: 18, gbps: 17.0636}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: poolf, problems: 14, gbps: 28.3513}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: global, problems: 18, gbps: 52.4477}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: binary, problems: 18, gbps: 46.1090}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: prelu, problems: 14, gbps: 46.5390}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: all, problems: 82, gbps: 35.1501}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: pool8, problems: 18, gbps: 34.0746}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: poolf, problems: 14, gbps: 55.1589}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: global, problems: 18, gbps: 71.9878}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: binary, problems: 18, gbps: 77.2834}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: prelu, problems: 14, gbps: 68.5703}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: all, problems: 82, gbps: 58.7993}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: pool8, problems: 14, gbps: 10.6592}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: poolf, problems: 24, gbps: 13.1098}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: global, problems: 22, gbps: 51.1699}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: binary, problems: 24, gbps: 40.9692}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: prelu, problems: 16, gbps: 39.3527}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: all, problems: 100, gbps: 26.9323}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: pool8, problems: 14, gbps: 23.2430}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: poolf, problems: 24, gbps: 26.7097}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: global, problems: 22, gbps: 77.8829}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: binary, problems: 24, gbps: 75.1310}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: prelu, problems: 16, gbps: 68.9449}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: all, problems: 100, gbps: 49.4488}
ceilings:
- threads: 1
  bandwidth:
  - {level: L1, bytes: 32768, read: 545.1, write: 273.1, copy: 546.0, add: 634.5}
  - {level: L2, bytes: 196608, read: 204.4, write: 261.6, copy: 199.4, add: 200.2}
  - {level: L3, bytes: 4194304, read: 133.2, write: 128.5, copy: 116.0, add: 130.0}
  - {level: DRAM, bytes: 276824064, read: 40.7, write: 44.3, copy: 58.1, add: 60.7}
  peaks:
  - {isa: portable, f32: 58.1, f16: 102.6, bf16: 102.8, s32: 67.5, s8: 205.7, u8: 207.5, f8_e5m2: 206.8, f8_e4m3: 207.3}
  - {isa: avx2, f32: 136.4, f16: 211.6, bf16: 239.3, s32: 135.8, s8: 505.9, u8: 423.7, f8_e5m2: 504.5, f8_e4m3: 469.9}
  - {isa: avx512, f32: 272.4, f16: 544.6, bf16: 543.1, s32: 272.1, s8: 1087.7, u8: 1085.4, f8_e5m2: 1088.5, f8_e4m3: 1085.4}
- threads: 2
  bandwidth:
  - {level: L1, bytes: 65536, read: 1077.6, write: 542.7, copy: 1068.8, add: 1236.9}
  - {level: L2, bytes: 393216, read: 398.1, write: 520.9, copy: 397.6, add: 393.2}
  - {level: L3, bytes: 8388608, read: 262.4, write: 213.6, copy: 208.5, add: 242.0}
  - {level: DRAM, bytes: 285212672, read: 71.5, write: 80.2, copy: 95.2, add: 86.8}
  peaks:
  - {isa: portable, f32: 119.4, f16: 211.0, bf16: 209.6, s32: 134.4, s8: 414.8, u8: 415.9, f8_e5m2: 419.3, f8_e4m3: 421.8}
  - {isa: avx2, f32: 276.0, f16: 458.7, bf16: 434.0, s32: 251.3, s8: 849.4, u8: 1033.5, f8_e5m2: 908.5, f8_e4m3: 916.4}
  - {isa: avx512, f32: 546.5, f16: 1102.2, bf16: 1100.6, s32: 545.4, s8: 2188.7, u8: 2193.3, f8_e5m2: 2192.6, f8_e4m3: 2191.0}
