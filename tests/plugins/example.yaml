defaults: {op: binary, alg: add, shape: 2x5x7x9}
problems:
  - {name: does/add, layout: [nchw, nhwc], inplace: [false, true], channels: [1, 5, 16, 33]}
  - {name: skips/algorithm, alg: mul}
  - {name: skips/broadcast, shape1: channel}
  - {name: skips/type, dtype: f16}
  - {name: skips/layouts, layout1: nhwc}
  - {name: skips/post-op, post_ops: [relu]}
