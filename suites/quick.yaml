# A first look at a machine: 60 rows over the five families, from inside the cache out to memory.
defaults: {op: pool, layout: nhwc, batch: [1, 8]}
problems:
  - &stem {name: pool8/resnet50.stem, alg: max, shape: 1x64x112x112, kernel: 3, stride: 2, pad: 1, dtype: [s8, u8]}
  - &vgg {name: pool8/vgg16.pool3, alg: max, shape: 1x256x56x56, kernel: 2, stride: 2, dtype: u8}
  - &yolo {name: pool8/yolov8.sppf, alg: max, shape: 1x256x20x20, kernel: 5, pad: 2, dtype: s8}
  - &inception {name: pool8/inception3.mixed2, alg: avg, shape: 1x288x35x35, kernel: 3, pad: 1, dtype: s8}
  - {name: pool8/densenet.transition1, alg: avg, shape: 1x128x56x56, kernel: 2, stride: 2, dtype: u8}
  - {<<: *stem, name: poolf/resnet50.stem, dtype: [f32, f16]}
  - {<<: *stem, name: poolf/resnet50.stem, dtype: f32, layout: nchw}
  - {<<: *vgg, name: poolf/vgg16.pool3, dtype: bf16}
  - {<<: *yolo, name: poolf/yolov8.sppf, dtype: f32}
  - {<<: *inception, name: poolf/inception3.mixed2, dtype: f32}
---
defaults: {op: global_pool, alg: avg, layout: nhwc, batch: [1, 8]}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7, layout: [nhwc, nchw]}
  - {name: global/efficientnet.se2, shape: 1x96x56x56, dtype: [f32, f16]}
  - name: global/mobilenet3.se4
    shape: 1x72x28x28
    dtype: [s8, u8]
    quant: {src: {scale: 0.047, zero_point: 3}, dst: {scale: 0.021, zero_point: 11}}
---
defaults: {op: binary, layout: nhwc, batch: [1, 8]}
problems:
  - {name: binary/resnet50.residual, alg: add, shape: 1x256x56x56}
  - {name: binary/resnet50.residual_relu, alg: add, shape: 1x512x28x28, dtype: f16, post_ops: relu}
  - name: binary/resnet50.residual
    alg: add
    shape: 1x256x56x56
    dtype: s8
    quant: {src: {scale: 0.61}, src1: {scale: 0.37}}
  - {name: binary/efficientnet.excite, alg: mul, shape: 1x240x28x28, shape1: batch_channel}
  - {name: binary/image.normalize, alg: sub, shape: 1x3x224x224, shape1: channel}
  - {name: binary/bert.mask, alg: add, shape: 1x12x128x128, shape1: width, layout: nchw}
---
defaults: {op: prelu, layout: nhwc, batch: [1, 8]}
problems:
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, layout: [nhwc, nchw]}
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, dtype: f16}
  - {name: prelu/arcface.stage3, shape: 1x256x14x14}
  - {name: prelu/mtcnn.pnet, shape: 1x10x118x118}
  - {name: prelu/fsrcnn.map, shape: 1x12x128x128}
