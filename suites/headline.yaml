# The speed suite behind the published figures: 104 layers of well-known networks, channels last
# unless stated, at batch 1 (latency, in cache) and batch 32 (throughput, mostly from memory).
# Results are summed up by family, the part of a name before the slash.
defaults: {layout: nhwc, batch: [1, 32]}
problems:
  - &stem
    name: pool8/resnet50.stem
    op: pool
    alg: max
    shape: 1x64x112x112
    kernel: 3
    stride: 2
    pad: 1
    dtype: [s8, u8]
  - &vgg
    name: pool8/vgg16.pool2
    op: pool
    alg: max
    shape: 1x128x112x112
    kernel: 2
    stride: 2
    dtype: u8
  - &googlenet
    name: pool8/googlenet.3b
    op: pool
    alg: max
    shape: 1x256x28x28
    kernel: 3
    pad: 1
    dtype: s8
  - &yolo
    name: pool8/yolov8.sppf
    op: pool
    alg: max
    shape: 1x256x20x20
    kernel: 5
    pad: 2
    dtype: s8
  - &inception
    name: pool8/inception3.mixed2
    op: pool
    alg: avg
    shape: 1x288x35x35
    kernel: 3
    pad: 1
    dtype: [s8, u8]
  - name: pool8/densenet.transition1
    op: pool
    alg: avg
    shape: 1x128x56x56
    kernel: 2
    stride: 2
    dtype: [s8, u8]

  # The same layers in floating point.
  - {<<: *stem, name: poolf/resnet50.stem, dtype: [f32, f16]}
  - {<<: *stem, name: poolf/resnet50.stem, dtype: f32, layout: nchw}
  - {<<: *vgg, name: poolf/vgg16.pool2, dtype: [f32, f16]}
  - {<<: *googlenet, name: poolf/googlenet.3b, dtype: [f32, f16]}
  - {<<: *yolo, name: poolf/yolov8.sppf, dtype: [f32, f16]}
  - {<<: *inception, name: poolf/inception3.mixed2, dtype: [f32, f16]}
  - {<<: *inception, name: poolf/inception3.mixed2, dtype: f32, layout: nchw}
---
defaults: {op: global_pool, alg: avg, layout: nhwc, batch: [1, 32]}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7, dtype: [f32, f16]}
  - {name: global/resnet50.head, shape: 1x2048x7x7, layout: nchw}
  - {name: global/efficientnet.se2, shape: 1x96x56x56, dtype: [f32, f16]}
---
defaults:
  op: global_pool
  alg: avg
  layout: nhwc
  batch: [1, 32]
  dtype: [s8, u8]
  quant:
    src: {scale: 0.047, zero_point: 3}
    dst: {scale: 0.021, zero_point: 11}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7}
  - {name: global/efficientnet.se2, shape: 1x96x56x56}
  - {name: global/mobilenet3.se4, shape: 1x72x28x28}
---
defaults: {op: binary, layout: nhwc, batch: [1, 32]}
problems:
  - &residual {name: binary/resnet50.residual, alg: add, shape: 1x256x56x56, dtype: [f32, f16]}
  - &fused {name: binary/resnet50.residual_relu, alg: add, shape: 1x512x28x28, post_ops: relu}
  - &excite
    name: binary/efficientnet.excite
    alg: mul
    shape: 1x240x28x28
    shape1: batch_channel
    dtype: [f32, f16]
  - name: binary/image.normalize
    alg: sub
    shape: 1x3x224x224
    shape1: channel
    layout: [nhwc, nchw]
  - name: binary/bert.mask
    alg: add
    shape: 1x12x128x128
    shape1: width
    dtype: [f32, f16]
    layout: nchw
  - {<<: *residual, dtype: s8, quant: &scales {src: {scale: 0.61}, src1: {scale: 0.37}}}
  - {<<: *fused, dtype: s8, quant: *scales}
  - {<<: *excite, dtype: s8, quant: {src: {scale: 0.61}, src1: {scale: 0.011}}}
---
defaults: {op: prelu, shape1: channel, layout: nhwc, batch: [1, 32]}
problems:
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, layout: [nhwc, nchw]}
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, dtype: f16}
  - {name: prelu/arcface.stage3, shape: 1x256x14x14, layout: [nhwc, nchw]}
  - {name: prelu/mtcnn.pnet, shape: 1x10x118x118}
  - {name: prelu/mtcnn.rnet, shape: 1x28x22x22}
  - {name: prelu/fsrcnn.map, shape: 1x12x128x128}
