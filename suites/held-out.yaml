# The five families of `headline`, on layers of other networks: channel counts that are no multiple
# of a vector, odd sizes, large windows, other strides and batches. It shows whether gains carry
# over from the shapes that were tuned on.
defaults:
  layout: nhwc
  batch: [1, 12]

problems:
  - {name: pool8/alexnet.pool1, op: pool, alg: max, shape: 1x96x55x55, kernel: 3, stride: 2, dtype: u8}
  - {name: pool8/squeezenet.pool3, op: pool, alg: max, shape: 1x128x55x55, kernel: 3, stride: 2, dtype: s8}
  - {name: pool8/shufflenet2.stem, op: pool, alg: max, shape: 1x24x112x112, kernel: 3, stride: 2, pad: 1, dtype: s8}
  - {name: pool8/yolov4.spp, op: pool, alg: max, shape: 1x512x19x19, kernel: 13, pad: 6, dtype: s8}
  - {name: pool8/googlenet.4e, op: pool, alg: max, shape: 1x528x14x14, kernel: 3, pad: 1, dtype: u8}
  - {name: pool8/nasnet.cell, op: pool, alg: avg, shape: 1x44x28x28, kernel: 3, pad: 1, dtype: s8}
  - {name: pool8/googlenet.aux, op: pool, alg: avg, shape: 1x528x14x14, kernel: 5, stride: 3, dtype: u8}
  - {name: pool8/shufflenet.shortcut, op: pool, alg: avg_pad, shape: 1x240x28x28, kernel: 3, stride: 2, pad: 1, dtype: s8}

  - {name: poolf/alexnet.pool1, op: pool, alg: max, shape: 1x96x55x55, kernel: 3, stride: 2, dtype: [f32, f16]}
  - {name: poolf/mtcnn.pnet, op: pool, alg: max, shape: 1x10x118x118, kernel: 2, stride: 2, dtype: f32}
  - {name: poolf/yolov4.spp, op: pool, alg: max, shape: 1x512x19x19, kernel: 9, pad: 4, dtype: [f32, f16]}
  - {name: poolf/nasnet.cell, op: pool, alg: avg, shape: 1x168x42x42, kernel: 3, pad: 1, dtype: [f32, f16]}
  - {name: poolf/xception.entry, op: pool, alg: max, shape: 1x728x37x37, kernel: 3, stride: 2, pad: 1, dtype: bf16}
  - {name: poolf/c3d.pool3, op: pool, alg: max, shape: 1x256x8x28x28, kernel: 2, stride: 2, dtype: f32}
  - {name: poolf/vgg16.pool3, op: pool, alg: max, shape: 1x256x56x56, kernel: 2, stride: 2, dtype: f32, layout: nchw}
  - {name: poolf/googlenet.4e, op: pool, alg: max, shape: 1x528x14x14, kernel: 3, pad: 1, dtype: f32, layout: nchw}
  - {name: poolf/alexnet.pool2, op: pool, alg: max, shape: 1x256x27x27, kernel: 3, stride: 2, dtype: [f32, f16], layout: nchw}

  - {name: global/mobilenet2.head, op: global_pool, alg: avg, shape: 1x1280x7x7, dtype: [f32, f16]}
  - {name: global/squeezenet.head, op: global_pool, alg: avg, shape: 1x1000x13x13, dtype: f32, layout: [nhwc, nchw]}
  - {name: global/regnet.se, op: global_pool, alg: avg, shape: 1x104x28x28, dtype: [f32, f16]}
  - &quantized_global
    name: global/inception3.head
    op: global_pool
    alg: avg
    shape: 1x2048x8x8
    dtype: s8
    quant: {src: {scale: 0.031, zero_point: -7}, dst: {scale: 0.013, zero_point: 5}}
  - {<<: *quantized_global, name: global/mobilenet3.se1, shape: 1x16x56x56}
  - {<<: *quantized_global, name: global/efficientnet.se9, shape: 1x672x14x14}
  - {<<: *quantized_global, name: global/mnasnet.se, shape: 1x120x28x28, dtype: u8, quant: {src: {scale: 0.02, zero_point: 120}, dst: {scale: 0.01, zero_point: 131}}}

  - {name: binary/mobilenet2.residual, op: binary, alg: add, shape: 1x24x56x56, shape1: same, dtype: [f32, f16]}
  - {name: binary/regnet.excite, op: binary, alg: mul, shape: 1x104x28x28, shape1: batch_channel, dtype: [f32, f16]}
  - {name: binary/senet.excite, op: binary, alg: mul, shape: 1x2048x7x7, shape1: batch_channel, dtype: f32, layout: nchw}
  - {name: binary/cbam.attention, op: binary, alg: mul, shape: 1x40x38x38, shape1: spatial, dtype: f32}
  - {name: binary/image.scale, op: binary, alg: div, shape: 1x3x299x299, shape1: channel, dtype: f32}
  - {name: binary/vit.bias, op: binary, alg: add, shape: 1x1x197x768, shape1: width, dtype: [f32, bf16], layout: nchw}
  - &scaled_binary
    name: binary/mobilenet2.residual
    op: binary
    alg: add
    shape: 1x96x14x14
    shape1: same
    dtype: u8
    quant: {src: {scale: 0.21, zero_point: 121}, src1: {scale: 0.17, zero_point: 133}, dst: {scale: 0.3, zero_point: 128}}
  - {<<: *scaled_binary, name: binary/mnasnet.excite, alg: mul, shape: 1x120x28x28, shape1: batch_channel, dtype: s8, quant: {src: {scale: 0.4}, src1: {scale: 0.008}}}

  - {name: prelu/enet.initial, op: prelu, shape: 1x13x256x256, dtype: f32}
  - {name: prelu/mtcnn.onet, op: prelu, shape: 1x32x46x46, dtype: [f32, f16]}
  - {name: prelu/fsrcnn.feature, op: prelu, shape: 1x56x85x85, dtype: f32, layout: [nhwc, nchw]}
  - {name: prelu/arcface.stage4, op: prelu, shape: 1x512x7x7, dtype: f32, layout: [nhwc, nchw]}
  - {name: prelu/espnet.level2, op: prelu, shape: 1x19x64x128, dtype: f32}
