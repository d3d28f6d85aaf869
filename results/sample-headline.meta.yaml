format: 1
version: 0.1.0
finished: true
started: 2027-01-02T15:19:01Z
seconds: 70.52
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
  load: 0.01
  huge_pages: madvise
  steal_pct: 0.0
  other_load_pct: 0.2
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
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: pool8, problems: 18, gbps: 93.2287}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: poolf, problems: 24, gbps: 65.3381}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: global, problems: 22, gbps: 121.2357}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: binary, problems: 24, gbps: 94.6652}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: prelu, problems: 16, gbps: 122.3061}
- {backend: builtin, isa: avx512, threads: 1, cache: warm, family: all, problems: 104, gbps: 95.0005}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: pool8, problems: 18, gbps: 149.6030}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: poolf, problems: 24, gbps: 126.0056}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: global, problems: 22, gbps: 167.4859}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: binary, problems: 24, gbps: 167.2906}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: prelu, problems: 16, gbps: 209.6520}
- {backend: builtin, isa: avx512, threads: 2, cache: warm, family: all, problems: 104, gbps: 159.1684}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: pool8, problems: 18, gbps: 20.5668}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: poolf, problems: 14, gbps: 30.9016}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: global, problems: 18, gbps: 55.9634}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: binary, problems: 18, gbps: 49.3998}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: prelu, problems: 14, gbps: 51.4344}
- {backend: onednn, isa: "", threads: 1, cache: warm, family: all, problems: 82, gbps: 38.9303}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: pool8, problems: 18, gbps: 38.7690}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: poolf, problems: 14, gbps: 59.7608}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: global, problems: 18, gbps: 77.3076}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: binary, problems: 18, gbps: 91.1702}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: prelu, problems: 14, gbps: 76.8228}
- {backend: onednn, isa: "", threads: 2, cache: warm, family: all, problems: 82, gbps: 65.8559}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: pool8, problems: 14, gbps: 12.7667}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: poolf, problems: 24, gbps: 14.3891}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: global, problems: 22, gbps: 51.1417}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: binary, problems: 24, gbps: 43.5423}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: prelu, problems: 16, gbps: 43.1410}
- {backend: xnnpack, isa: "", threads: 1, cache: warm, family: all, problems: 100, gbps: 29.0824}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: pool8, problems: 14, gbps: 25.2488}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: poolf, problems: 24, gbps: 29.7045}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: global, problems: 22, gbps: 77.6229}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: binary, problems: 24, gbps: 87.6418}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: prelu, problems: 16, gbps: 81.2726}
- {backend: xnnpack, isa: "", threads: 2, cache: warm, family: all, problems: 100, gbps: 54.6299}
ceilings:
- threads: 1
  bandwidth:
  - {level: L1, bytes: 32768, read: 508.9, write: 272.0, copy: 498.7, add: 582.2}
  - {level: L2, bytes: 196608, read: 209.6, write: 274.6, copy: 207.4, add: 208.0}
  - {level: L3, bytes: 4194304, read: 140.4, write: 111.5, copy: 113.5, add: 134.7}
  - {level: DRAM, bytes: 276824064, read: 44.1, write: 44.8, copy: 60.3, add: 58.6}
  peaks:
  - {isa: portable, f32: 61.1, f16: 108.1, bf16: 108.1, s32: 71.2, s8: 214.9, u8: 215.4, f8_e5m2: 215.4, f8_e4m3: 221.9}
  - {isa: avx2, f32: 142.6, f16: 221.6, bf16: 267.7, s32: 94.7, s8: 529.7, u8: 535.5, f8_e5m2: 442.8, f8_e4m3: 535.5}
  - {isa: avx512, f32: 285.1, f16: 569.7, bf16: 570.1, s32: 284.7, s8: 1139.5, u8: 1140.3, f8_e5m2: 1139.5, f8_e4m3: 1140.3}
- threads: 2
  bandwidth:
  - {level: L1, bytes: 65536, read: 1010.4, write: 541.5, copy: 989.3, add: 1154.3}
  - {level: L2, bytes: 393216, read: 420.4, write: 546.3, copy: 414.2, add: 416.1}
  - {level: L3, bytes: 8388608, read: 279.1, write: 222.9, copy: 225.8, add: 267.2}
  - {level: DRAM, bytes: 285212672, read: 89.8, write: 88.9, copy: 121.1, add: 122.3}
  peaks:
  - {isa: portable, f32: 122.4, f16: 216.2, bf16: 216.4, s32: 141.9, s8: 447.1, u8: 457.0, f8_e5m2: 436.8, f8_e4m3: 429.4}
  - {isa: avx2, f32: 285.6, f16: 471.9, bf16: 483.3, s32: 283.6, s8: 955.4, u8: 966.6, f8_e5m2: 964.8, f8_e4m3: 981.6}
  - {isa: avx512, f32: 570.5, f16: 1140.3, bf16: 1139.9, s32: 569.9, s8: 2283.2, u8: 2282.2, f8_e5m2: 2283.9, f8_e4m3: 2283.2}
