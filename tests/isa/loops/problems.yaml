# Problems that between them reach every inner loop, in whole vectors and in tails, at each vector
# width. They run under emulators, in every variant, so they are as few and as small as that allows.

# Windows: each fold and pass, for wide pixels, narrow ones and planes.
defaults:
  op: pool
  alg: [max, avg]
  dtype: &types [f32, f16, bf16, s32, s8, u8, f8_e5m2, f8_e4m3]
problems:
  - {shape: 1x67x7x3, layout: nhwc, kernel: 3x2, pad: 1x0}
  - {shape: 1x64x5x4, layout: nhwc, kernel: 2, stride: 1x2}
  - {shape: 1x3x10x27, layout: nhwc, kernel: 3, stride: 2, pad: 1}
  - {shape: 1x1x8x71, kernel: 4x3, pad: 0x1}
  - {shape: 1x1x5x135, kernel: 1x2, stride: 1x2}
  - {shape: 1x3x11x4, layout: nhwc, kernel: 4x2, pad: 0x2, clamp: [1, 6]}
  - {shape: 1x1x3x9x6, kernel: 2x3x2, stride: [1x1x1, 1x2x2], pad: 2x0x0}
---
# Square windows that have loops of their own: in strips, rolling, and unrolled.
defaults: {op: pool, alg: [max, avg_pad], dtype: [f32, f16, bf16, s32, s8, u8]}
problems:
  - {shape: [1x1x4x7, 1x1x4x70], kernel: 2, stride: [1x1, 2x2]}
  - {shape: [1x1x5x3, 1x1x5x70], kernel: 3, stride: [1x1, 2x2], pad: 1}
  - {shape: [1x1x6x4, 1x1x6x70], kernel: 5, pad: 2}
  - {shape: 1x67x5x4, layout: nhwc, kernel: 3, pad: 1}
  - {shape: 1x64x6x5, layout: nhwc, kernel: 5, pad: 2, alg: [max, avg], clamp: [1, 6]}
  - {shape: 1x67x6x9, layout: nhwc, kernel: [7x7, 3x4], pad: 2}
  - {shape: 1x64x9x3, layout: nhwc, kernel: [2x2, 3x3], stride: 2}
---
# The general folds, which a change of type or scale calls for.
defaults:
  op: pool
  alg: [max, avg]
  dtype: *types
  dst_dtype: s32
problems:
  - {shape: 1x19x8x2, layout: nhwc, kernel: 4x2, quant: &scaled {src: {scale: 2}}}
  - {shape: 1x1x10x37, kernel: 2x3, stride: 2, quant: *scaled}
  - {shape: [1x1x8x19, 1x1x10x5], kernel: 4x2, stride: [1x1, 2x2], dtype: [s32, s8, u8], quant: {dst: {zero_point: 7}}}
  - {shape: 1x5x3x4, alg: max, kernel: 2, pad: 3, dtype: s32, quant: {src: {zero_point: 7}, dst: {zero_point: 7}}}
---
defaults: {op: pool, alg: [max, avg_pad], dtype: [f32, s8], layout: [nchw, nhwc]}
problems:
  - {shape: 1x5x3x4, kernel: 2, pad: 3, dst_dtype: [f32, s32, s8]}
  - {shape: 1x1x2x19, alg: max, dir: [forward, train], kernel: 2, pad: 2, dtype: *types, layout: nchw}
  - {shape: 1x3x3x6x7, kernel: 2, stride: 1x1x3, dilation: 1x2x2, pad: 1}
  - {shape: 1x2x13x14, kernel: 12, dtype: u8}
  - {shape: 1x19x5x4, kernel: 2, layout: nChw8c, post_ops: [[relu], [add:f32:per_oc]]}
---
# The search for maxima, and gradients.
defaults: {op: pool, dtype: [f32, f16, bf16, s8], alg: [max, avg], dir: backward}
problems:
  - {shape: 1x35x6x4, layout: nhwc, kernel: 3, stride: 2, pad: 1}
  - {shape: 1x147x2x4, layout: nhwc, kernel: 2, stride: 2}
  - {shape: 1x35x14, layout: nhwc, kernel: 2, stride: 2, dtype: f32} # no rows to step by
  - {shape: 1x1x9x37, kernel: 3, stride: [1x1, 2x2, 2x3], pad: 1}
  - {shape: 1x2x4x38, kernel: 2, stride: 2}
  - {shape: 1x3x17x18, layout: [nchw, nhwc], kernel: 17, dtype: [f32, bf16]}
  - {shape: 1x67x2x3, layout: nhwc, kernel: 2, dtype: &rare [s32, u8, f8_e5m2, f8_e4m3]}
  - {shape: 1x1x3x37, kernel: 2, stride: 2, dtype: *rare}
  - {shape: 1x19x6x3, layout: nhwc, kernel: 2, dir: train, alg: max, dtype: *types}
  - {shape: 1x19x2x6, layout: nhwc, kernel: 2, dir: train, alg: max, dtype: [f16, s8], clamp: [1, 6]}
  - {shape: 1x1x9x37, kernel: 3, stride: [1x1, 2x2], pad: 3x1, dir: train, alg: max, dtype: *types}
---
# Boxes: keys that hold numbers of each width, tiles with borders, and factors that vary.
defaults: {op: pool, alg: max, dir: [train, backward], dtype: [f32, f16, s8]}
problems:
  - {shape: 1x1x17x19, kernel: 17, stride: [1x1, 17x17]}
  - {shape: 1x2x45x11, kernel: 3, stride: [2x2, 3x3], pad: 1, alg: [max, avg], dst_layout: nhwc}
  - {op: global_pool, shape: 1x3x9x13}
  - {op: global_pool, shape: 1x1x1x32771, dir: train, dtype: [bf16, s8]} # past 16-bit numbers
  # Some inputs are no window's maximum along the first axis, and must not hide those along the next.
  - {shape: 1x1x8x5x5, kernel: 3, pad: 1, dir: backward}
---
# Wide pixels, a row at a time, and whole windows as reductions.
defaults: {op: pool, alg: [max, avg], dtype: [f32, f16, s8], layout: nhwc}
problems:
  - {shape: 1x1001x2x5, kernel: 2x3, stride: 2}
  - {shape: [1x19x13, 1x67x13], kernel: 3, stride: 2} # several narrow pixels at once
  - {shape: 1x67x13x3, kernel: [4x2, 5x2, 7x2], stride: 2} # rows that share some lines
  - {shape: 1x531x1x4, kernel: 3, pad: 1, alg: avg} # in sections
  - {shape: 1x70x12x12, kernel: 12x11, stride: 12x1, dtype: u8}
  - {shape: 1x19x9x3, kernel: 3, stride: [1x1, 2x2], alg: max, dir: train, dtype: [f32, bf16]}
  - {shape: [1x16x2x11, 1x83x2x11], kernel: 2, stride: 2, dir: backward}
  - {shape: [1x10x9x5, 1x12x9x13], kernel: [2x2, 3x3], stride: 2}
---
# Reductions.
defaults: {op: global_pool, alg: [max, avg], dtype: *types}
problems:
  - {shape: [1x1021x1x2, 1x5x9x11, 2x19x3x3], layout: nhwc}
  - {shape: 1x253x1x10, layout: nhwc}
  - {shape: 1x350x1x15, layout: nhwc, alg: avg, dtype: [s8, u8]} # several passes of bytes
  - {shape: 1x253x1x10, layout: nhwc, dtype: s32, dst_dtype: f32}
  - {shape: [1x19x1x3, 1x3x9x25]}
  - {shape: 1x1x50x83, dtype: [f16, s8, u8]}
  - {shape: 1x19x3x3, layout: [nchw, nhwc], dir: backward, dtype: [f32, bf16]}
---
# Maps with loops of their own, for each way to read the second input.
defaults:
  dtype: [f32, f16, bf16, s8, u8, f8_e5m2, f8_e4m3]
  shape1: [same, channel]
  layout: [nchw, nhwc]
  shape: 1x7x3x15
problems:
  - {op: binary, alg: [add, sub, mul, div]}
  - {op: prelu}
  - {op: binary, alg: [add, mul], shape: 1x2x3x67, layout: nchw, clamp: [1, 6]}
  - {op: binary, alg: [add, mul], dtype: [s8, u8], quant: {src: {scale: 0.05, zero_point: 7}, dst: {scale: 0.11, zero_point: 20}}}
  - {op: prelu, dtype: [s8, u8], quant: {src: {scale: 0.05, zero_point: 7}, src1: {scale: 0.01}, dst: {scale: 0.11}}}
---
# The general chain, in floats and in exact doubles.
defaults: {op: binary, shape: 1x7x3x15}
problems:
  - {alg: [add, sub, mul, div, min, max, ge, gt, le, lt, eq, ne, select], dtype: [f32, s32], shape1: [same, channel]}
  - {op: prelu, dtype: [s32, f8_e4m3], shape1: [same, channel], layout: [nchw, nhwc]}
  - {alg: [add, sub, mul, div, min, max, ge, gt, le, lt, eq, ne, select], shape: 1x131, dtype1: *types, dst_dtype: bf16}
  - {op: prelu, dir: [forward, backward], shape: 1x131, shape1: same, dtype1: *types, dst_dtype: bf16}
  - {alg: max, dtype: *types, dst_dtype: *types}
  - {alg: min, dtype: *types, shape1: [channel, scalar], layout: [nchw, nhwc], inplace: true}
  - {alg: sub, dtype: [f32, s32], dst_dtype: s32, quant: {src: {scale: 2}, dst: {zero_point: 7}}}
  - {alg: gt, dst_dtype: [s32, u8], dtype1: f16, post_ops: [[tanh], [tanh, add:f32:per_oc]]}
  - {alg: div, shape: 1x2x1x801, shape1: channel, dtype: [f32, s8], dtype1: u8, dst_dtype: [s8, f16]}
  - {alg: [add, max], shape: 1x61x1x3, shape1: channel, dst_dtype: [f32, f16]}
  - {alg: [sub, min, select], shape: 1x3x1x90, shape1: [same, channel], layout: [nchw, nhwc], dtype1: s8}
  - {alg: sub, shape: 1x7x1x1, shape1: 1x7x3x15, layout: [nchw, nhwc]}
  - dtype: [f32, s32]
    post_ops: [[relu], [relu:0.1], [linear:0.5:-1], [clip:-1:2], [abs], [round], [swish:1], [logistic],
               [clip:-4:4, exp], [tanh], [gelu_tanh], [gelu_erf], [hardswish:0.25:0.5], [sum:0.5],
               [mul:s8, sum:2:1, relu, max:bf16:per_tensor:abx]]
---
# Moves between layouts and over gaps, and PReLU's gradients.
defaults: {op: binary, dtype: [f32, f16, s8], shape: 1x19x3x7}
problems:
  - {layout: [nchw, nChw8c], layout1: nhwc, dst_layout: [nchw, nhwc, nChw16c]}
  - {layout: ABx4a8b, layout1: aBx3b}
  - {src_strides: 900x2x300x40, dst_strides: [500x24x8x1, 900x2x300x40]}
  - {shape: 1x3x5x70, dst_strides: [3000x800x150x2, 4000x1100x215x3]}
  - {op: prelu, dir: backward, shape1: [channel, scalar, same], layout: [nchw, nhwc]}
  - {op: prelu, dir: backward, shape1: [channel, spatial], layout: [nChw8c, ABx4a8b, aBx2b3b]}
---
# Functions on their own, of which the first three are exact on s32.
defaults: {alpha: -0.5}
problems:
  - {op: eltwise, alg: [relu, abs, clip, tanh], alpha: 0, shape: 1x19x3x7, dtype: [f16, s32, s8]}
  - op: eltwise
    alg: [relu, linear, clip, round, hardswish, swish, logistic, exp, tanh, gelu_tanh, gelu_erf]
    shape: 1x7x3x7
    dtype: [f32, f16, bf16, s32]
  - {op: eltwise, alg: relu, shape: 1x19x3x7, post_ops: relu}
---
# Maps on stored values, in lanes of their own width; then through a table of bytes.
defaults: {op: binary, shape: 1x7x3x15}
problems:
  - {alg: [min, max, lt, ge, ne, select], dtype: [f16, s8, u8, f8_e4m3]}
  - {alg: [add, sub, mul, div, min, max, ge, gt, le, lt, eq, ne, select], dst_dtype: f16}
  - {alg: [max, le], dtype: [bf16, s32, f8_e5m2], shape: 1x3x20x21, shape1: channel, layout: nhwc, clamp: [1, 6]}
  - {alg: [min, eq], dtype: [f16, u8, f8_e4m3], shape: 1x3x1x301, shape1: channel, layout: nchw}
  - {alg: [div, ge], dtype: [f32, f16, s8], shape: 1x5x7x9, shape1: channel, layout: nChw8c}
  - {alg: [mul, max], dtype: [f32, f16, s8], shape: 1x21x5x7, shape1: channel, layout: [nChw8c, aBx16b]}
  - {op: eltwise, alg: [abs, relu], dtype: [f32, bf16, u8, f8_e5m2]}
  - {op: eltwise, alg: gelu_erf, shape: 1x1601, dtype: [u8, f8_e4m3]}
  - {alg: div, shape: 1x2x1x1601, shape1: channel, dtype: s8}
  - {alg: div, shape: 3x2x1x1601, shape1: scalar, dtype: f8_e5m2, dtype1: f32, post_ops: "mul:f8_e4m3:per_dim_0"}
---
# Gathers by transposes and by shuffles, and each way to sum PReLU's terms.
defaults: {op: binary, dtype: [f32, f16, s8]}
problems:
  - {shape: [1x18x1x70, 1x3x1x150], layout: nchw, layout1: nhwc}
  - {shape: 1x3x1x150, layout: nhwc, layout1: nchw}
  - {op: pool, alg: max, shape: 2x18x1x71, kernel: 1x2, layout: nhwc, dst_layout: nchw, post_ops: abs}
  - {op: global_pool, alg: avg, dir: backward, shape: 19x23x1x5, layout: [nchw, nhwc]}
  - {op: prelu, dir: backward, shape: 1x18x1x21, layout: [nchw, nhwc], dtype: *types}
  - {op: prelu, dir: backward, shape: 13x5x1x7, dtype: [f32, s8]}
  - {op: prelu, dir: backward, shape: 1x2x1x150, dtype: [f32, s8]}
  - {op: prelu, dir: backward, shape: 1x7x3x15, shape1: same, dtype: [s32, s8, u8, f8_e5m2, f8_e4m3]}
  - {op: prelu, dir: backward, shape: [1x3x1x29, 2x11x1x5], layout: [nchw, nhwc], shape1: [channel, sample], dtype: s32}
  - {op: eltwise, alg: exp, shape: 1x301, dtype: [s8, f8_e4m3], dst_dtype: f16}
  - {op: prelu, dir: backward, shape: 1x7x3x15, shape1: same, dtype: [f32, f16, bf16]}
  - {op: eltwise, alg: tanh, shape: 2x3x5x9, layout: nChw16c, dtype: [f32, f16]}
