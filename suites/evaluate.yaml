# For comparing machines, with `--config evaluate`. The problems are fixed, so that scores from
# different machines can be set side by side: a change here makes old results incomparable. Every
# layer comes at three batches, from what fits in one core's cache to several hundred megabytes.
defaults: {op: pool, layout: nhwc, batch: [1, 8, 64]}
problems:
  - &stem {name: pool8/resnet50.stem, alg: max, shape: 1x64x112x112, kernel: 3, stride: 2, pad: 1, dtype: s8}
  - &vgg {name: pool8/vgg16.pool2, alg: max, shape: 1x128x112x112, kernel: 2, stride: 2, dtype: u8}
  - &yolo {name: pool8/yolov8.sppf, alg: max, shape: 1x256x20x20, kernel: 5, pad: 2, dtype: s8}
  - &inception {name: pool8/inception3.mixed2, alg: avg, shape: 1x288x35x35, kernel: 3, pad: 1, dtype: s8}
  - &densenet {name: pool8/densenet.transition1, alg: avg, shape: 1x128x56x56, kernel: 2, stride: 2, dtype: u8}
  - {name: pool8/c3d.pool3, alg: max, shape: 1x256x8x28x28, kernel: 2, stride: 2, dtype: s8}
  - {<<: *stem, name: poolf/resnet50.stem, dtype: f32, layout: [nhwc, nchw]}
  - {<<: *stem, name: poolf/resnet50.stem, dtype: [f16, bf16]}
  - {<<: *vgg, name: poolf/vgg16.pool2, dtype: f32}
  - {<<: *yolo, name: poolf/yolov8.sppf, dtype: [f32, f16]}
  - {<<: *inception, name: poolf/inception3.mixed2, dtype: [f32, bf16]}
  - {<<: *densenet, name: poolf/densenet.transition1, dtype: f32}
  - {<<: *stem, name: training/resnet50.stem, dtype: f32, dir: [train, backward]}
  - {<<: *densenet, name: training/densenet.transition1, dtype: bf16, dir: backward}
---
defaults: {op: global_pool, alg: avg, layout: nhwc, batch: [1, 8, 64]}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7, layout: [nhwc, nchw]}
  - {name: global/efficientnet.se2, shape: 1x96x56x56, dtype: [f32, f16]}
  - {name: global/cbam.channel, alg: max, shape: 1x256x56x56}
  - name: global/efficientnet.se2
    shape: 1x96x56x56
    dtype: s8
    quant: {src: {scale: 0.047, zero_point: 3}, dst: {scale: 0.021, zero_point: 11}}
  - {name: training/resnet50.head, shape: 1x2048x7x7, dir: backward}
---
defaults: {op: binary, layout: nhwc, batch: [1, 8, 64]}
problems:
  - {name: binary/resnet50.residual, alg: add, shape: 1x256x56x56, dtype: [f32, bf16]}
  - {name: binary/resnet50.residual_relu, alg: add, shape: 1x512x28x28, dtype: f16, post_ops: relu}
  - name: binary/resnet50.residual
    alg: add
    shape: 1x256x56x56
    dtype: s8
    quant: {src: {scale: 0.61}, src1: {scale: 0.37}}
  - {name: binary/efficientnet.excite, alg: mul, shape: 1x240x28x28, shape1: batch_channel, dtype: [f32, f16]}
  - {name: binary/image.normalize, alg: sub, shape: 1x3x224x224, shape1: channel}
  - {name: binary/bert.mask, alg: add, shape: 1x12x128x128, shape1: width, layout: nchw}
---
defaults: {op: prelu, layout: nhwc, batch: [1, 8, 64]}
problems:
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, layout: [nhwc, nchw]}
  - {name: prelu/arcface.stage1, shape: 1x64x56x56, dtype: f16}
  - {name: prelu/mtcnn.pnet, shape: 1x10x118x118}
  - {name: training/arcface.stage1, shape: 1x64x56x56, dir: backward}
