# The five families of `headline`, on layers of other networks: channel counts that are no multiple
# of a vector, odd sizes, large windows, other strides and batches. They show whether gains carry
# over from the shapes that were tuned on.
defaults:
  layout: nhwc
  batch: [1, 10]

problems:
  - {name: pool8/zfnet.pool1, op: pool, alg: max, shape: 1x96x110x110, kernel: 3, stride: 2, pad: 1, dtype: u8}
  - {name: pool8/inception4.reduction, op: pool, alg: max, shape: 1x384x35x35, kernel: 3, stride: 2, dtype: s8}
  - {name: pool8/tinyyolo.pool2, op: pool, alg: max, shape: 1x32x208x208, kernel: 2, stride: 2, dtype: s8}
  - {name: pool8/blazeface.shortcut, op: pool, alg: max, shape: 1x42x32x32, kernel: 2, stride: 2, dtype: s8}
  - {name: pool8/yolox.spp, op: pool, alg: max, shape: 1x384x13x13, kernel: 9, pad: 4, dtype: u8}
  - {name: pool8/inception3.mixed5, op: pool, alg: avg, shape: 1x768x17x17, kernel: 3, pad: 1, dtype: u8}
  - {name: pool8/densenet161.transition2, op: pool, alg: avg, shape: 1x384x28x28, kernel: 2, stride: 2, dtype: s8}
  - {name: pool8/resnest.downsample, op: pool, alg: avg_pad, shape: 1x136x56x56, kernel: 3, stride: 2, pad: 1, dtype: s8}

  - {name: poolf/googlenet.pool2, op: pool, alg: max, shape: 1x192x56x56, kernel: 3, stride: 2, ceil: true, dtype: [f32, f16]}
  - {name: poolf/lenet.pool1, op: pool, alg: max, shape: 1x20x24x24, kernel: 2, stride: 2, dtype: f32}
  - {name: poolf/yolox.spp, op: pool, alg: max, shape: 1x384x13x13, kernel: 13, pad: 6, dtype: [f32, f16]}
  - {name: poolf/pnasnet.cell, op: pool, alg: max, shape: 1x216x42x42, kernel: 3, pad: 1, dtype: [f32, bf16]}
  - {name: poolf/poolformer.stage3, op: pool, alg: avg, shape: 1x320x14x14, kernel: 3, pad: 1, dtype: [f32, f16]}
  - {name: poolf/ddrnet.context, op: pool, alg: avg_pad, shape: 1x512x16x32, kernel: 9, stride: 4, pad: 4, dtype: f32}
  - {name: poolf/googlenet.auxiliary, op: pool, alg: avg, shape: 1x512x14x14, kernel: 5, stride: 3, dtype: f32}
  - {name: poolf/inception3.mixed10, op: pool, alg: avg, shape: 1x2048x8x8, kernel: 3, pad: 1, dtype: f32}
  - {name: poolf/shufflenet.stem, op: pool, alg: max, shape: 1x24x112x112, kernel: 3, stride: 2, pad: 1, dtype: f32}
  - {name: poolf/i3d.pool2, op: pool, alg: max, shape: 1x64x4x56x56, kernel: 1x3x3, stride: 1x2x2, pad: 0x1x1, dtype: f32}
  - {name: poolf/unet.down2, op: pool, alg: max, shape: 1x32x142x142, kernel: 2, stride: 2, dtype: [f32, f16], layout: nchw}
  - {name: poolf/inception3.mixed5, op: pool, alg: avg, shape: 1x768x17x17, kernel: 3, pad: 1, dtype: f32, layout: nchw}

  - {name: global/convnext.head, op: global_pool, alg: avg, shape: 1x768x7x7, dtype: [f32, f16]}
  - {name: global/efficientnet3.head, op: global_pool, alg: avg, shape: 1x1536x10x10, dtype: f32, layout: [nhwc, nchw]}
  - {name: global/efficientnet3.se3, op: global_pool, alg: avg, shape: 1x144x75x75, dtype: [f32, f16]}
  - &quantized_global
    name: global/mobilenet1.head
    op: global_pool
    alg: avg
    shape: 1x1024x7x7
    dtype: u8
    quant: {src: {scale: 0.024, zero_point: 9}, dst: {scale: 0.011, zero_point: 4}}
  - {<<: *quantized_global, name: global/ghostnet.se1, shape: 1x72x40x40, dtype: s8}
  - {<<: *quantized_global, name: global/regnet.se3, shape: 1x440x14x14}
  - {<<: *quantized_global, name: global/efficientnet3.se5, shape: 1x816x19x19, dtype: s8}

  - {name: binary/efficientnet3.residual, op: binary, alg: add, shape: 1x48x38x38, shape1: same, dtype: [f32, f16]}
  - {name: binary/efficientnet3.excite, op: binary, alg: mul, shape: 1x816x19x19, shape1: batch_channel, dtype: [f32, f16]}
  - {name: binary/convnext.scale, op: binary, alg: mul, shape: 1x384x14x14, shape1: channel, dtype: f32, layout: nchw}
  - {name: binary/unet.gate, op: binary, alg: mul, shape: 1x24x70x70, shape1: spatial, dtype: f32}
  - {name: binary/image.center, op: binary, alg: sub, shape: 1x3x331x331, shape1: channel, dtype: f32}
  - {name: binary/swin.bias, op: binary, alg: add, shape: 1x24x49x49, shape1: width, dtype: [f32, bf16], layout: nchw}
  - &scaled_binary
    name: binary/ghostnet.residual
    op: binary
    alg: add
    shape: 1x112x20x20
    shape1: same
    dtype: s8
    quant: {src: {scale: 0.19, zero_point: -4}, src1: {scale: 0.23, zero_point: 6}, dst: {scale: 0.33, zero_point: 1}}
  - {<<: *scaled_binary, name: binary/regnet.excite, alg: mul, shape: 1x440x14x14, shape1: batch_channel, quant: {src: {scale: 0.5}, src1: {scale: 0.007}}}

  - {name: prelu/mobilefacenet.stage2, op: prelu, shape: 1x128x28x28, dtype: [f32, f16]}
  - {name: prelu/mtcnn.pnet2, op: prelu, shape: 1x16x77x103, dtype: f32}
  - {name: prelu/srresnet.block, op: prelu, shape: 1x64x45x45, dtype: f32, layout: [nhwc, nchw]}
  - {name: prelu/cgnet.stage1, op: prelu, shape: 1x35x90x120, dtype: f32, layout: [nhwc, nchw]}
  - {name: prelu/vnet.input, op: prelu, shape: 1x6x16x40x40, dtype: f32}
