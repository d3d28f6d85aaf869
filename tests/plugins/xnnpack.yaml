# What the XNNPACK plug-in must do, and what XNNPACK cannot express.
defaults: {shape: 2x16x12x10, layout: nhwc}
problems:
  - &pool {name: does/pool, op: pool, alg: [max, avg], kernel: 3, stride: 2, pad: 1}
  - {<<: *pool, dtype: [f32, f16], layout: [nhwc, nchw, nChw8c]}
  - {<<: *pool, alg: max, dtype: [s8, u8], dilation: [1x1, 2x2], ceil: [false, true]}
  - {<<: *pool, shape: 2x19x9}
  - {<<: *pool, clamp: [-0.5, 1], post_ops: [[], [relu], ["add:f32:per_oc", abs]]}
  - {name: does/padded-pixels, op: pool, alg: max, shape: 2x16x12x10, kernel: 3, src_strides: [2400, 1, 200, 20]}
  - {<<: *pool, name: does/tiles, kernel: 2, pad: 0, dtype: [f32, f16, s8, u8], layout: [nhwc, nchw]}
  - {<<: *pool, name: skips/counted-padding, alg: avg_pad}
  - {<<: *pool, name: skips/integer-average, alg: avg, dtype: s8}
  - {<<: *pool, name: skips/three-axes, shape: 1x4x5x6x7}
  - {<<: *pool, name: skips/backward, dir: backward}

  - {name: does/global, op: global_pool, alg: [avg, max], layout: [nchw, nhwc], dtype: [f32, f16, s8, u8], shape: [2x19x7x7, 2x5x3x4x5]}
  - {name: does/global, op: global_pool, alg: avg, dtype: [s8, u8], post_ops: [[], [relu]], quant: {src: {scale: 0.047, zero_point: 3}, dst: {scale: 0.061, zero_point: 11}}}

  - &binary {name: does/binary, op: binary, alg: [add, sub, mul, div, min, max]}
  - {<<: *binary, shape1: [scalar, channel, spatial], layout: [nchw, nhwc, nChw8c], dtype: [f32, f16]}
  - {<<: *binary, shape: 2x1x9x1, shape1: 2x19x9x10}
  - {<<: *binary, alg: add, shape: 3x37x33x31, shape1: [same, batch_channel], inplace: [false, true], post_ops: [[relu], ["mul:f32:per_oc", "relu:0.25"], [tanh]]}
  - {<<: *binary, alg: [add, sub, mul], dtype: u8, post_ops: [[], [relu], ["clip:-3:6"]], quant: {src: {scale: 0.05, zero_point: 120}, src1: {scale: 0.037, zero_point: 131}, dst: {scale: 0.07, zero_point: 127}}}
  - {<<: *binary, name: skips/comparison, alg: ge}
  - {<<: *binary, name: skips/mixed-types, alg: add, dtype1: f16}
  - {<<: *binary, name: skips/mixed-layouts, alg: add, layout1: nchw}
  - {<<: *binary, name: skips/sum, alg: add, post_ops: [sum]}
  - {<<: *binary, name: skips/scales-far-apart, alg: add, dtype: s8, quant: {src: {scale: 1000}}}

  - {name: does/prelu, op: prelu, shape1: [channel, scalar, same], layout: [nchw, nhwc], dtype: [f32, f16]}

  - &eltwise {name: does/eltwise, op: eltwise, alg: [relu, abs, round, logistic, exp, tanh, gelu_tanh, gelu_erf, hardswish]}
  - {<<: *eltwise, dtype: [s8, u8], quant: {src: {scale: 0.05, zero_point: 70}, dst: {scale: 0.03, zero_point: 20}}}
  - {<<: *eltwise, dtype: [f16, bf16]}
  - {<<: *eltwise, alg: clip, alpha: -1, beta: 2, dtype: [f32, f16], inplace: true}
  - {<<: *eltwise, alg: relu, alpha: 0.25, post_ops: [[], ["mul:f32:per_oc"]]}
  - {<<: *eltwise, name: skips/swish, alg: swish}
