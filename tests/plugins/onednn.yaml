# What the oneDNN plug-in must do on any CPU, and what oneDNN cannot express.
defaults: {shape: 2x19x9x10}
problems:
  - &pool {name: does/pool, op: pool, alg: [max, avg, avg_pad], kernel: 3, stride: 2, pad: 1}
  - {<<: *pool, dir: [forward, train, backward], layout: [nchw, nhwc, nChw8c, nChw16c]}
  - {<<: *pool, dtype: [s8, u8, s32], layout: [nchw, nhwc]}
  - {<<: *pool, shape: [2x19x9, 1x5x6x7x8], layout: nhwc, dir: [forward, backward]}
  - {<<: *pool, dilation: 2, layout: nhwc}
  - {<<: *pool, pad: 0, ceil: true, layout: nhwc}
  - {<<: *pool, pad_end: -1}
  - {<<: *pool, clamp: [-3, 20], dtype: [f32, s8], layout: nhwc}
  - {<<: *pool, post_ops: "relu+add:f32:per_oc", layout: [nchw, nhwc]}
  - {<<: *pool, src_strides: [4000, 200, 12, 1]}
  - {<<: *pool, alg: [max, avg], dtype: u8, layout: nhwc, quant: &quant {src: {scale: 0.047, zero_point: 3}, dst: {scale: 0.061, zero_point: 11}}}
  - {<<: *pool, name: skips/zero-point-under-padding, alg: avg_pad, dtype: u8, quant: *quant}
  - {<<: *pool, name: skips/ceil-overhang, alg: avg_pad, ceil: true}

  - {name: does/global, op: global_pool, alg: [avg, max], layout: [nchw, nhwc, nChw8c], dir: [forward, train, backward]}
  - {name: does/global, op: global_pool, alg: [avg, max], layout: [nchw, nhwc], dtype: [s8, u8], quant: *quant}

  - &binary {name: does/binary, op: binary, alg: [add, sub, mul, div, min, max, ge, gt, le, lt, eq, ne]}
  - {<<: *binary, shape1: [scalar, channel, spatial], layout: nhwc, dtype: [f32, s8]}
  - {<<: *binary, shape: 2x1x9x1, shape1: 2x19x9x10}
  - {<<: *binary, alg: select}
  - {<<: *binary, alg: add, layout: [nChw8c, nChw16c], shape1: [same, channel], inplace: [false, true]}
  - {<<: *binary, alg: add, dtype: u8, dtype1: s8, dst_dtype: f32, dst_strides: [4000, 200, 12, 1]}
  - {<<: *binary, alg: add, post_ops: [[relu], ["sum:0.5"], ["linear:2:1", "clip:-1:3"], ["swish:1"], [abs, round], ["mul:f32:per_tensor"], [tanh], [gelu_erf]]}
  - {<<: *binary, alg: [add, sub], dtype: u8, post_ops: [[], [relu], ["sum:0.25:2"]], quant: &both {src: {scale: 0.5, zero_point: 120}, src1: {scale: 0.37, zero_point: 131}, dst: {scale: 0.7, zero_point: 127}}}
  - {<<: *binary, alg: mul, dtype: s8, quant: {src: {scale: 0.61}, src1: {scale: 0.011}, dst: {zero_point: 5}}}
  - {<<: *binary, name: skips/product-of-zero-points, alg: mul, dtype: u8, quant: *both}

  - {name: does/prelu, op: prelu, shape1: [channel, scalar, same, spatial], layout: [nchw, nhwc, nChw16c], dir: [forward, backward]}
  - {name: does/prelu, op: prelu, layout: [nchw, nhwc], clamp: [-1, 2]}
  - {name: skips/scaled-weights, op: prelu, dtype: s8, quant: {src1: {scale: 0.01}}}

  - &eltwise {name: does/eltwise, op: eltwise, shape: 2x19x9x10, alg: [relu, linear, clip, abs, round, swish, logistic, exp, tanh, gelu_tanh, gelu_erf, hardswish]}
  - {<<: *eltwise, alg: [relu, logistic], layout: [nhwc, nChw16c], inplace: [false, true], post_ops: [[], ["mul:f32:per_oc"]]}
  - {<<: *eltwise, alg: [relu, tanh], dtype: u8, dst_dtype: [u8, f32], quant: {src: {scale: 0.05, zero_point: 70}, dst: {scale: 0.03}}}
