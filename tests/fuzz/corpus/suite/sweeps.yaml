defaults: {layout: [nchw, nhwc], batch: {from: 1, to: 3, step: 2}, kernel: [3, 2]}
problems:
  - &a {name: x, op: pool, shape: [1, 2, 6, 6], pad: [0x1, same_upper], clamp: [[0, 6], none]}
  - {<<: [*a], dtype: s8, quant: {src: {scale: [1, 0.5], zero_point: 3}}, post_ops: [relu, "add:f32:2"]}
  - prelu/2x3/inplace=true
