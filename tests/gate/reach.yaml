# The problems on which scripts/gate-reach measures the gate. The last is memory-sized: 154 MB.
defaults: {layout: nhwc}
problems:
  - {op: pool, alg: max, shape: 1x64x112x112, kernel: 3, stride: 2, pad: 1, dtype: [s8, f32]}
  - {op: pool, alg: avg, shape: 1x288x35x35, kernel: 3, pad: 1, dtype: u8}
  - {op: global_pool, alg: avg, shape: 1x2048x7x7}
  - {op: binary, alg: add, shape: 1x256x56x56}
  - {op: binary, alg: mul, shape: 1x240x28x28, shape1: batch_channel, dtype: f16}
  - {op: prelu, shape: 1x64x56x56}
  - {op: binary, alg: add, shape: 16x256x56x56}
