# Small problems for `ridgebench check`, aimed at where kernels break.

# Every channel count up to two 64-byte vectors and a tail, for each element size.
defaults: {layout: nhwc, channels: {from: 1, to: 130}, dtype: [f32, f16, s8]}
problems:
  - {name: channels/pool, op: pool, alg: [max, avg], shape: 1x1x5x6, kernel: 3, stride: 2, pad: 1}
  - {name: channels/global_pool, op: global_pool, alg: [avg, max], shape: 2x1x3x3}
  - {name: channels/binary, op: binary, shape: 2x1x3x3, shape1: [same, channel]}
  - {name: channels/prelu, op: prelu, shape: 2x1x3x3}
  - {name: channels/eltwise, op: eltwise, alg: [relu, tanh], shape: 1x1x1x1}
  - {name: channels/pool_backward, op: pool, alg: [max, avg], dir: backward, shape: 1x1x4x5, kernel: 2, dtype: f32}
  - {name: channels/prelu_backward, op: prelu, dir: backward, shape: 2x1x3x3, dtype: f32}
  - {name: channels/blocked, op: binary, alg: div, shape: 1x1x2x3, layout: [nChw8c, nChw16c], dtype: f32}
---
# Row lengths around the vector widths, where planar kernels have their tails.
defaults:
  layout: nchw
  dtype: [f32, bf16, u8]
  shape: [1x2x3x3, 1x2x3x7, 1x2x3x8, 1x2x3x9, 1x2x3x15, 1x2x3x16, 1x2x3x17, 1x2x3x31, 1x2x3x32,
          1x2x3x33, 1x2x3x63, 1x2x3x64, 1x2x3x65, 1x2x3x129]
problems:
  - {name: widths/pool, op: pool, alg: [max, avg], kernel: [2x2, 3x3], stride: [1x1, 2x2], pad: [0x0, 1x1]}
  - {name: widths/global_pool, op: global_pool, alg: [avg, max]}
  - {name: widths/binary, op: binary, alg: sub, shape1: [same, channel, width]}
  - {name: widths/prelu, op: prelu}
---
# Windows that hang over the input, miss it, or leave part of it unused.
defaults:
  op: pool
  alg: [max, avg, avg_pad]
  dir: [forward, backward]
  layout: [nchw, nhwc]
  shape: 2x5x7x9
problems:
  - {name: borders/padded, kernel: [2x2, 3x3, 5x4], stride: [1x1, 2x2, 3x2], pad: [0x0, 1x1, 2x0], ceil: [false, true]}
  - {name: borders/same, kernel: [2x2, 4x3], stride: [1x1, 2x2], pad: [same_upper, same_lower]}
  - {name: borders/uneven, kernel: 3, stride: 2, pad: 1, pad_end: [0x2, -1x-2, 4x4]}
  - {name: borders/only_padding, kernel: 2, pad: 3, dtype: [f32, s8]}
  - {name: borders/dilated, kernel: [2x2, 3x3], dilation: [2x2, 3x1], stride: [1x1, 2x2], pad: [0x0, 3x3]}
  - {name: borders/skipping, kernel: [1x1, 2x2], stride: 4}
  - {name: borders/wider_than_input, shape: 1x5x2x3, kernel: 7, pad: 3}
  - {name: borders/over_256_taps, shape: 1x5x19x18, kernel: 17, dtype: [f32, u8]}
  - {name: borders/one_axis, shape: 2x5x37, kernel: [[2], [5]], stride: [[1], [3]], pad: 1}
  - {name: borders/three_axes, shape: 1x5x4x5x6, kernel: [2x2x2, 3x1x3], stride: [1x1x1, 2x2x2], pad: 1}
---
# Large enough to be cut into tiles, along one axis or several, with borders in some of them.
defaults: {op: pool, alg: [max, avg], dir: [forward, train, backward], dtype: [f32, s32, u8, f8_e4m3]}
problems:
  - {name: tiles/short_rows, shape: 1x2x1203x7, kernel: 4x3, stride: 2x1, pad: 2x1}
  - {name: tiles/long_rows, shape: 1x1x5x3001, kernel: 3x5, stride: 1x3, pad: 1x6, dilation: 1x2}
  - {name: tiles/small_planes, shape: 7x211x3x4, kernel: 2, pad: 1, ceil: true}
  - {name: tiles/three_axes, shape: 1x3x14x15x16, kernel: 3, stride: 2, pad: 1, layout: nhwc, dst_layout: nchw}
  - {name: tiles/gaps, shape: 1x2x300x9, kernel: 2, stride: 2, src_strides: 6500x3200x10x1}
  - {name: tiles/whole_windows, shape: 1x70x24x26, kernel: 12x13, stride: 12x13, layout: nhwc}
  - {name: tiles/long_overlap, shape: 1x2x400, kernel: 130, pad: 40}
---
# Pixels so wide that rows go in sections, strided windows that overlap, and rolls on several threads.
defaults: {op: pool, alg: [max, avg], layout: nhwc, dtype: [f32, s8], kernel: 3, pad: 1}
problems:
  - {name: wide/sections, shape: [1x1100x11x4, 1x3100x6x3], stride: [1x1, 2x2]}
  - {name: wide/overlaps, shape: 1x70x29x9, kernel: [4x4, 5x5, 7x7, 9x9], stride: [2x2, 3x3]}
  - {name: wide/groups, shape: [2x70x13x5, 1x70x18x5, 3x70x7x5], kernel: [3x3, 5x5]}
---
# Every type, direction and layout.
defaults:
  shape: 3x19x5x6
  dtype: [f32, f16, bf16, s32, s8, u8, f8_e5m2, f8_e4m3]
  dir: [forward, train, backward]
  layout: [nchw, nhwc, nChw8c, nChw16c, ABx4a8b, dacb]
problems:
  - {name: types/pool, op: pool, alg: [max, avg, avg_pad], kernel: 3, stride: 2, pad: 1}
  - {name: types/global_pool, op: global_pool, alg: [avg, max]}
  - {name: types/prelu, op: prelu, shape1: [channel, scalar, same]}
  - name: types/binary
    op: binary
    alg: [add, sub, mul, div, min, max, ge, gt, le, lt, eq, ne, select]
    shape1: [same, channel]
    layout: [nchw, nhwc, nChw16c]
---
# Operands that differ in type, layout, strides or shape.
defaults: {shape: 2x19x3x5, layout: nhwc}
problems:
  - name: mixed/binary_types
    op: binary
    alg: [add, mul]
    dtype: &types [f32, f16, bf16, s32, s8, u8, f8_e5m2, f8_e4m3]
    dtype1: [f32, s8]
    dst_dtype: *types
  - {name: mixed/pool_types, op: pool, alg: [max, avg], kernel: 2, dtype: *types, dst_dtype: *types}
  - name: mixed/layouts
    op: [binary, prelu]
    shape1: [same, channel]
    layout: &layouts [nchw, nhwc, nChw8c, nChw16c]
    layout1: *layouts
    dst_layout: *layouts
  - {name: mixed/pool_layouts, op: pool, kernel: 2, dir: [forward, backward], layout: *layouts, dst_layout: *layouts}
  - name: mixed/broadcast
    op: [binary, prelu]
    shape1: [scalar, batch_channel, spatial, width, sample, 2x1x3x1]
    dtype: [f32, s8]
    layout: *layouts
  - {name: mixed/first_broadcasts, op: binary, alg: [sub, select], shape: [1x19x1x1, 2x1x3x1, 1x1x1x1], shape1: 2x19x3x5, layout: *layouts}
  - {name: mixed/ranks, op: [binary, prelu], shape: [[67], 5x13, 2x3x2x3x4, 2x3x2x3x2x3], shape1: [same, channel], layout: [nchw, nhwc]}
  - {name: mixed/in_place, op: [binary, prelu], shape1: [same, channel], dtype: *types, inplace: true}
  - name: mixed/padded_rows
    op: [binary, prelu]
    dtype: [f32, f16, u8]
    src_strides: &gaps [400x1x120x24, 500x24x8x1]
    dst_strides: *gaps
  - {name: mixed/pool_padded_rows, op: pool, alg: [max, avg], dir: [forward, backward], kernel: 3, pad: 1, src_strides: *gaps, dst_strides: *gaps}
  - {name: mixed/global_padded_rows, op: global_pool, dtype: [f32, s8], src_strides: *gaps}
---
# What follows the operation: quantization, post-ops and the clamp.
defaults: {op: [pool, global_pool, binary, prelu], shape: 2x19x4x5, kernel: 2, layout: [nchw, nhwc, nChw8c]}
problems:
  - name: results/requantized
    dtype: [s8, u8]
    quant: {src: {scale: 0.05, zero_point: 7}, dst: {scale: [0.05, 0.11], zero_point: [7, 20]}}
    clamp: [none, [10, 90]]
  - {name: results/clamped, dtype: [f32, f16, bf16], clamp: [-0.3, 0.7]}
  - name: results/post_ops
    dtype: [f32, f16, s8]
    post_ops:
      - [relu]
      - [relu:0.1]
      - [linear:0.5:-1]
      - [clip:-1:2]
      - [abs]
      - [round]
      - [swish:1]
      - [logistic]
      - [clip:-4:4, exp]
      - [tanh]
      - [gelu_tanh]
      - [gelu_erf]
      - [hardswish:0.25:0.5]
      - [sum:0.5]
      - [add:f32:per_oc]
      - [mul:s8, sum:2:1, relu, max:bf16:per_tensor:abx]
      - [ge:f32:per_dim_01, sub:u8:8]
---
# Each function by itself, with enough elements that edge data reaches every part of its range.
defaults: {op: eltwise, shape: 2x19x6x7, dtype: [f32, f16, bf16, s32, s8, u8, f8_e5m2, f8_e4m3]}
problems:
  - name: functions/usual
    alg: &functions [relu, linear, clip, abs, round, swish, logistic, exp, tanh, gelu_tanh, gelu_erf, hardswish]
    layout: [nchw, nChw16c]
    inplace: [false, true]
  - {name: functions/alpha, alg: [relu, swish], alpha: [0.1, -2]}
  - {name: functions/alpha_and_beta, alg: [linear, clip, hardswish], alpha: [0.25, -2.5], beta: 3}
  - {name: functions/converted, alg: [relu, abs, logistic], dst_dtype: [f32, bf16, s32, u8], dst_layout: [nchw, nhwc]}
  - name: functions/quantized
    alg: *functions
    dtype: [s8, u8]
    quant: {src: {scale: 0.05, zero_point: 70}, dst: {scale: 0.03, zero_point: 20}}
  - {name: functions/post_ops, alg: [relu, gelu_erf], post_ops: [[sum:0.5], [mul:f32:per_oc, tanh]], clamp: [none, [0, 2]]}
---
# Sizes at which the planners change their ways.
problems:
  # A table of bytes is made for each channel, while a pattern holds both channels' values.
  - {name: sizes/table_per_row, op: binary, alg: div, shape: 16x2x40x40, shape1: channel, dtype: s8, dtype1: f32}
  - {name: sizes/table_per_row, op: pool, alg: max, shape: 16x2x40x40, kernel: 1, dtype: u8, post_ops: [add:f32:per_oc]}
  # A block of channels is gathered once for its plane, and planes end in the middle of a vector.
  - {name: sizes/treads, op: binary, alg: [mul, max, div], shape: 3x150x7x11, shape1: [channel, batch_channel], dtype: [f32, bf16, s8], layout: [aBx4b, nChw8c, nChw16c]}
  - {name: sizes/treads, op: prelu, dir: [forward, backward], shape: 3x150x7x11, layout: [nChw8c, nChw16c], layout1: nchw}
  # The post-op's operand is stairs to a fused loop, but a pattern to the chain that runs instead.
  - {name: sizes/refed, op: binary, alg: add, shape: 2x2x11983, dtype: bf16, post_ops: add:s32:per_oc}
  # A long window is folded onto one vector, where a later maximum can land in an earlier lane.
  - name: sizes/folded_tie
    op: global_pool
    alg: max
    dir: backward
    shape: 1x1x70
    dtype: [f32, s8]
    data:
      src: [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  - {name: sizes/long_window, op: pool, alg: avg, dir: backward, shape: 1x1x100000, kernel: 99999, stride: 2}
  # Pixels of half a vector, in a kernel that has already planned a copy of the output.
  - {name: sizes/half_after_copy, op: pool, alg: [max, avg], shape: 8x1x128, kernel: [[3], [17]], stride: 2, dtype: [f32, s8], layout: bca, dst_layout: BCa8b4b16c, post_ops: sum}
