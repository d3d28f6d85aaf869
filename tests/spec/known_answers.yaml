# Answers worked out from the definitions, without running any implementation. The reference and the
# kernels must both give them, in every layout.
defaults: {layout: [nchw, nhwc, nChw8c, nChw16c, ABx2a4b]}
problems:
  # Backward passes
  - name: max-gradient-goes-to-the-first-maximum
    op: pool
    dir: backward
    shape: 1x2x2x2
    kernel: 2
    dtype: [f32, f16, bf16, s8, f8_e4m3]
    data: {src: [1, 7, 7, 7, 3, 2, 4, 4], diff_dst: [5, -6]}
    expect: {diff_src: [0, 5, 0, 0, 0, 0, -6, 0]}
  - name: overlapping-windows-add-their-gradients
    op: pool
    dir: backward
    shape: 1x1x5
    kernel: 3
    data: {src: [1, 2, 9, 3, 10], diff_dst: [1, 2, 4]}
    expect: {diff_src: [0, 0, 3, 0, 4]}
  - name: average-gradient-leaves-padding-out # windows of 2, 3 and 2 taps give 2, 3 and 5 to each
    op: pool
    alg: avg
    dir: backward
    shape: 1x1x3
    kernel: 3
    pad: 1
    data: {diff_dst: [4, 9, 10]}
    expect: {diff_src: [5, 10, 8]}
  - name: average-gradient-counts-padding
    op: pool
    alg: avg_pad
    dir: backward
    shape: 1x1x3
    kernel: 2
    pad: 1
    data: {diff_dst: [2, 4, 8, 16]}
    expect: {diff_src: [3, 6, 12]}
  - name: input-under-no-window-gets-no-gradient
    op: pool
    alg: [max, avg]
    dir: backward
    shape: 1x1x5
    kernel: 1
    stride: 3
    data: {src: 1, diff_dst: [6, 7]}
    expect: {diff_src: [6, 0, 0, 7, 0]}
  - name: global-average-both-ways
    op: global_pool
    dir: [forward, train, backward]
    shape: 1x2x2x2
    dtype: [f32, f16, s32]
    data: {src: [1, 2, 3, 6, -8, 0, 0, 0], diff_dst: [8, -4]}
    expect: {dst: [3, -2], diff_src: [2, 2, 2, 2, -1, -1, -1, -1]}
  - name: prelu-both-ways # the weights get -2 * 4 and -1 * 2 + -3 * 8
    op: prelu
    dir: [forward, backward]
    shape: 1x2x3
    dtype: [f32, bf16]
    data: {src: [-2, 0, 3, -1, 5, -3], src1: [0.5, -2], diff_dst: [4, 6, 1, 2, 7, 8]}
    expect: {dst: [-1, 0, 3, 2, 5, 6], diff_src: [2, 3, 1, -4, 7, -16], diff_src1: [-8, -26]}

  # Blocked layouts: nine channels leave a tail, and 0 / 0 must not reach its padding.
  - name: division-with-a-channel-tail
    op: binary
    alg: div
    shape: 1x9x1
    data: {src: [2, 4, 6, 8, 10, 12, 14, 16, 18], src1: [1, 2, 4, 8, 1, 2, 4, 8, -1]}
    expect: {dst: [2, 2, 1.5, 1, 10, 6, 3.5, 2, -18]}
  - name: both-operands-broadcast
    op: binary
    alg: sub
    shape: 3x1x1
    shape1: 1x2x2
    dst_layout: [nchw, nChw8c]
    data: {src: [10, 20, 30], src1: [1, 2, 3, 4]}
    expect: {dst: [9, 8, 7, 6, 19, 18, 17, 16, 29, 28, 27, 26]}
  - name: select-takes-any-non-zero-condition
    op: binary
    alg: select
    shape: 1x2x2
    shape1: channel
    data: {src: [1, 2, 3, 4], src1: [-1, -2], cond: [0, -128, 1, 0]}
    expect: {dst: [-1, 2, 3, -2]}

  # 8-bit floats
  - name: e4m3-ties-go-to-even # 17 and 19 lie between 16, 18 and 20; 464 between 448 and overflow
    op: binary
    shape: 1x4x1
    dtype: f8_e4m3
    data: {src: [16, 18, 448, 448], src1: [1, 1, 16, 32]}
    expect: {dst: [16, 20, 448, nan]}
  - name: e5m2-overflows-to-infinity
    op: binary
    alg: mul
    shape: 1x3x1
    dtype: f8_e5m2
    data: {src: [57344, -57344, 3], src1: [2, 2, 3]}
    expect: {dst: [inf, -inf, 8]}
  - name: f8-is-rounded-once # through f16, the first would become the tie 17 and then 16
    op: binary
    shape: 1x2x1
    dst_dtype: f8_e4m3
    data: {src: [17, 0.001953125], src1: [0.00390625, 0]}
    expect: {dst: [18, 0.001953125]}
  - name: f8-is-summed-in-f32
    op: global_pool
    shape: 1x3x16x16
    dtype: [f8_e4m3, f8_e5m2]
    data: {src: 448}
    expect: {dst: 448}

  # Post-ops and quantization
  - name: post-ops-run-left-to-right # -3, 1, 5, 9; times 2 minus 4; relu; plus the channel's; plus half of dst
    op: binary
    shape: 1x2x2
    shape1: scalar
    dtype: [f32, f16, s8]
    post_ops: linear:2:-4+relu+add:s8:per_oc+sum:0.5
    data: {src: [-4, 0, 4, 8], src1: 1, post2: [10, 20], dst: [2, 4, 6, 8]}
    expect: {dst: [11, 12, 29, 38]}
  - name: post-ops-see-the-average-before-it-is-rounded
    op: pool
    alg: avg
    shape: 1x1x4
    kernel: 2
    stride: 2
    dtype: s8
    post_ops: linear:4:0
    data: {src: [0, 1, -2, -1]}
    expect: {dst: [2, -6]}
  - name: abs-round-and-clip
    op: prelu
    shape: 1x1x4
    post_ops: abs+round+clip:1:5
    data: {src: [-4.5, 0.25, 3.75, 100], src1: 0.5}
    expect: {dst: [2, 1, 4, 5]}
  - name: swish # x / (1 + e^-x)
    op: binary
    alg: mul
    shape: 1x3x1
    post_ops: swish:1
    data: {src: [0, 1, -1], src1: 1}
    expect: {dst: [0, 0.731059, -0.268941]}
    atol: 0.000001
  - name: quantized-add # 0.5 * (a - 100) + 0.25 * (b - 8) is 7, -52 and 139.25
    op: binary
    shape: 1x3x1
    dtype: u8
    quant: {src: {scale: 0.5, zero_point: 100}, src1: {scale: 0.25, zero_point: 8}, dst: {scale: 0.5, zero_point: 50}}
    data: {src: [110, 0, 255], src1: [16, 0, 255]}
    expect: {dst: [64, 0, 255]}
  - name: integer-division-rounds-to-even-and-saturates
    op: binary
    alg: div
    shape: 1x5x1
    dtype: s8
    data: {src: [5, 7, -5, 3, -128], src1: [2, 2, 2, 0, -1]}
    expect: {dst: [2, 4, -2, 127, 127]}
  - name: a-clip-takes-zero-over-zero-to-its-lower-bound
    op: binary
    alg: div
    shape: 1x4x1
    dtype: [s32, s8]
    post_ops: ["clip:-2:5"]
    data: {src: [0, 0, 7, 8], src1: [0, 3, 0, 2]}
    expect: {dst: [-2, 0, 5, 4]}
  - name: values-from-npy-files
    op: binary
    alg: max
    shape: 2x2x3
    dtype: s8
    data: {src: arrays/f4_v2_fortran.npy, src1: -128}
    expect: {dst: arrays/i8_big_endian.npy}
---
# The functions with their usual parameters, from series in 60-digit decimal arithmetic.
defaults: {op: eltwise, shape: 1x4x2, layout: [nchw, nhwc, nChw8c], inplace: [false, true]}
problems:
  - {alg: logistic, data: &x {src: [-5, -2, -0.5, 0, 0.125, 1, 3, 6]}, rtol: 1e-7,
     expect: {dst: [0.0066928509, 0.11920292, 0.37754067, 0.5, 0.53120937, 0.73105858, 0.95257413, 0.99752738]}}
  - {alg: exp, data: *x, rtol: 1e-7,
     expect: {dst: [0.006737947, 0.13533528, 0.60653066, 1, 1.1331485, 2.7182818, 20.085537, 403.42879]}}
  - {alg: tanh, data: *x, rtol: 1e-7,
     expect: {dst: [-0.9999092, -0.96402758, -0.46211716, 0, 0.124353, 0.76159416, 0.99505475, 0.99998771]}}
  - {alg: swish, data: *x, rtol: 1e-7,
     expect: {dst: [-0.033464255, -0.23840584, -0.18877033, 0, 0.066401172, 0.73105858, 2.8577224, 5.9851643]}}
  - {alg: swish, alpha: 1.75, data: *x, rtol: 1e-7,
     expect: {dst: [-0.0007921811, -0.058624462, -0.14710749, 0, 0.069308808, 0.8519528, 2.9843396, 5.9998348]}}
  - {alg: gelu_erf, data: *x, rtol: 1e-7,
     expect: {dst: [-1.4332579e-06, -0.045500264, -0.15426877, 0, 0.068717278, 0.84134475, 2.9959503, 6]}}
  - {alg: gelu_tanh, data: *x, rtol: 1e-7,
     expect: {dst: [-2.2917962e-07, -0.045402306, -0.15428599, 0, 0.068717199, 0.84119199, 2.9963626, 6]}}
  - {alg: hardswish, data: *x, rtol: 1e-7,
     expect: {dst: [0, -0.33333333, -0.20833333, 0, 0.065104167, 0.66666667, 3, 6]}}
  - {alg: relu, data: *x, dtype: [f32, f16, bf16, f8_e4m3], expect: {dst: [0, 0, 0, 0, 0.125, 1, 3, 6]}}
  - {alg: relu, alpha: 0.5, data: *x, expect: {dst: [-2.5, -1, -0.25, 0, 0.125, 1, 3, 6]}}
  - {alg: linear, beta: 1, data: *x, expect: {dst: [-4, -1, 0.5, 1, 1.125, 2, 4, 7]}}
  - {alg: clip, beta: 2, data: *x, expect: {dst: [-5, -2, -0.5, 0, 0.125, 1, 2, 2]}}
  - {alg: round, data: *x, post_ops: "abs+linear:2", expect: {dst: [10, 4, 0, 0, 0, 2, 6, 12]}}
  - name: quantized-logistic # 256 / (1 + exp(-(src - 128) / 16)), saturated
    alg: logistic
    dtype: u8
    quant: {src: {scale: 0.0625, zero_point: 128}, dst: {scale: 0.00390625}}
    data: {src: [0, 64, 112, 128, 129, 144, 200, 255]}
    expect: {dst: [0, 5, 69, 128, 132, 187, 253, 255]}
  - name: s32-keeps-every-bit
    alg: abs
    dtype: s32
    data: &wide {src: [-2147483648, -2147483647, -16777217, -1, 0, 16777217, 1073741825, 2147483647]}
    expect: {dst: [2147483647, 2147483647, 16777217, 1, 0, 16777217, 1073741825, 2147483647]}
  - {alg: relu, dtype: s32, data: *wide, expect: {dst: [0, 0, 0, 0, 0, 16777217, 1073741825, 2147483647]}}
  - {alg: clip, alpha: -2.5, beta: 1e9, dtype: s32, data: *wide,
     expect: {dst: [-2, -2, -2, -1, 0, 16777217, 1000000000, 1000000000]}}
