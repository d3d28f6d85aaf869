# Pooling, binary and PReLU layers of published networks, at batch 1 and their usual input sizes.
# Names read family/network.layer. For other batches, copy this file and add `batch` to the defaults.
defaults: {op: pool, layout: nhwc, dtype: [f32, f16]}
problems:
  - &alexnet_pool1 {name: poolf/alexnet.pool1, alg: max, shape: 1x64x55x55, kernel: 3, stride: 2}
  - &alexnet_pool2 {name: poolf/alexnet.pool2, alg: max, shape: 1x192x27x27, kernel: 3, stride: 2}
  - &alexnet_pool5 {name: poolf/alexnet.pool5, alg: max, shape: 1x256x13x13, kernel: 3, stride: 2}
  - &vgg16_pool1 {name: poolf/vgg16.pool1, alg: max, shape: 1x64x224x224, kernel: 2, stride: 2}
  - &vgg16_pool2 {name: poolf/vgg16.pool2, alg: max, shape: 1x128x112x112, kernel: 2, stride: 2}
  - &vgg16_pool3 {name: poolf/vgg16.pool3, alg: max, shape: 1x256x56x56, kernel: 2, stride: 2}
  - &vgg16_pool4 {name: poolf/vgg16.pool4, alg: max, shape: 1x512x28x28, kernel: 2, stride: 2}
  - &vgg16_pool5 {name: poolf/vgg16.pool5, alg: max, shape: 1x512x14x14, kernel: 2, stride: 2}
  - &resnet50_stem {name: poolf/resnet50.stem, alg: max, shape: 1x64x112x112, kernel: 3, stride: 2, pad: 1}
  - &googlenet_pool1 {name: poolf/googlenet.pool1, alg: max, shape: 1x64x112x112, kernel: 3, stride: 2, ceil: true}
  - &googlenet_pool2 {name: poolf/googlenet.pool2, alg: max, shape: 1x192x56x56, kernel: 3, stride: 2, ceil: true}
  - &googlenet_pool3 {name: poolf/googlenet.pool3, alg: max, shape: 1x480x28x28, kernel: 3, stride: 2, ceil: true}
  - &googlenet_3b {name: poolf/googlenet.3b, alg: max, shape: 1x256x28x28, kernel: 3, pad: 1}
  - &googlenet_4e {name: poolf/googlenet.4e, alg: max, shape: 1x528x14x14, kernel: 3, pad: 1}
  - &googlenet_5b {name: poolf/googlenet.5b, alg: max, shape: 1x832x7x7, kernel: 3, pad: 1}
  - &inception3_pool1 {name: poolf/inception3.pool1, alg: max, shape: 1x64x147x147, kernel: 3, stride: 2}
  - &inception3_pool2 {name: poolf/inception3.pool2, alg: max, shape: 1x192x71x71, kernel: 3, stride: 2}
  - &inception3_mixed2 {name: poolf/inception3.mixed2, alg: avg, shape: 1x288x35x35, kernel: 3, pad: 1}
  - &inception3_mixed4 {name: poolf/inception3.mixed4, alg: avg, shape: 1x768x17x17, kernel: 3, pad: 1}
  - &inception3_mixed10 {name: poolf/inception3.mixed10, alg: avg, shape: 1x2048x8x8, kernel: 3, pad: 1}
  - &inception3_aux {name: poolf/inception3.aux, alg: avg, shape: 1x768x17x17, kernel: 5, stride: 3}
  - &densenet_transition1 {name: poolf/densenet.transition1, alg: avg, shape: 1x128x56x56, kernel: 2, stride: 2}
  - &densenet_transition2 {name: poolf/densenet.transition2, alg: avg, shape: 1x256x28x28, kernel: 2, stride: 2}
  - &densenet_transition3 {name: poolf/densenet.transition3, alg: avg, shape: 1x512x14x14, kernel: 2, stride: 2}
  - &squeezenet_pool1 {name: poolf/squeezenet.pool1, alg: max, shape: 1x64x111x111, kernel: 3, stride: 2, ceil: true}
  - &shufflenet2_stem {name: poolf/shufflenet2.stem, alg: max, shape: 1x24x112x112, kernel: 3, stride: 2, pad: 1}
  - &yolov8_sppf {name: poolf/yolov8.sppf, alg: max, shape: 1x256x20x20, kernel: 5, pad: 2}
  - &yolov4_spp9 {name: poolf/yolov4.spp9, alg: max, shape: 1x512x19x19, kernel: 9, pad: 4}
  - &yolov4_spp13 {name: poolf/yolov4.spp13, alg: max, shape: 1x512x19x19, kernel: 13, pad: 6}
  - &yolov3tiny_pool6 {name: poolf/yolov3tiny.pool6, alg: max, shape: 1x512x13x13, kernel: 2, pad: same_upper}
  - &poolformer_stage1 {name: poolf/poolformer.stage1, alg: avg, shape: 1x64x56x56, kernel: 3, pad: 1}
  - &c3d_pool1 {name: poolf/c3d.pool1, alg: max, shape: 1x64x16x112x112, kernel: 1x2x2, stride: 1x2x2}
  - &c3d_pool3 {name: poolf/c3d.pool3, alg: max, shape: 1x256x8x28x28, kernel: 2, stride: 2}
  - &m5_pool1 {name: poolf/m5.pool1, alg: max, shape: 1x128x8000, kernel: 4, stride: 4}

  # The same layers, quantized.
  - {<<: *alexnet_pool1, name: pool8/alexnet.pool1, dtype: u8}
  - {<<: *alexnet_pool2, name: pool8/alexnet.pool2, dtype: u8}
  - {<<: *alexnet_pool5, name: pool8/alexnet.pool5, dtype: u8}
  - {<<: *vgg16_pool1, name: pool8/vgg16.pool1, dtype: u8}
  - {<<: *vgg16_pool2, name: pool8/vgg16.pool2, dtype: u8}
  - {<<: *vgg16_pool3, name: pool8/vgg16.pool3, dtype: u8}
  - {<<: *vgg16_pool4, name: pool8/vgg16.pool4, dtype: u8}
  - {<<: *vgg16_pool5, name: pool8/vgg16.pool5, dtype: u8}
  - {<<: *resnet50_stem, name: pool8/resnet50.stem, dtype: u8}
  - {<<: *googlenet_pool1, name: pool8/googlenet.pool1, dtype: u8}
  - {<<: *googlenet_pool2, name: pool8/googlenet.pool2, dtype: u8}
  - {<<: *googlenet_pool3, name: pool8/googlenet.pool3, dtype: u8}
  - {<<: *googlenet_3b, name: pool8/googlenet.3b, dtype: u8}
  - {<<: *googlenet_4e, name: pool8/googlenet.4e, dtype: u8}
  - {<<: *googlenet_5b, name: pool8/googlenet.5b, dtype: u8}
  - {<<: *inception3_pool1, name: pool8/inception3.pool1, dtype: u8}
  - {<<: *inception3_pool2, name: pool8/inception3.pool2, dtype: u8}
  - {<<: *inception3_mixed2, name: pool8/inception3.mixed2, dtype: u8}
  - {<<: *inception3_mixed4, name: pool8/inception3.mixed4, dtype: u8}
  - {<<: *inception3_mixed10, name: pool8/inception3.mixed10, dtype: u8}
  - {<<: *inception3_aux, name: pool8/inception3.aux, dtype: u8}
  - {<<: *densenet_transition1, name: pool8/densenet.transition1, dtype: u8}
  - {<<: *densenet_transition2, name: pool8/densenet.transition2, dtype: u8}
  - {<<: *densenet_transition3, name: pool8/densenet.transition3, dtype: u8}
  - {<<: *squeezenet_pool1, name: pool8/squeezenet.pool1, dtype: u8}
  - {<<: *shufflenet2_stem, name: pool8/shufflenet2.stem, dtype: u8}
  - {<<: *yolov8_sppf, name: pool8/yolov8.sppf, dtype: u8}
  - {<<: *yolov4_spp9, name: pool8/yolov4.spp9, dtype: u8}
  - {<<: *yolov4_spp13, name: pool8/yolov4.spp13, dtype: u8}
  - {<<: *yolov3tiny_pool6, name: pool8/yolov3tiny.pool6, dtype: u8}
  - {<<: *poolformer_stage1, name: pool8/poolformer.stage1, dtype: u8}
  - {<<: *c3d_pool1, name: pool8/c3d.pool1, dtype: u8}
  - {<<: *c3d_pool3, name: pool8/c3d.pool3, dtype: u8}
  - {<<: *m5_pool1, name: pool8/m5.pool1, dtype: u8}
---
defaults: {op: global_pool, alg: avg, layout: nhwc, dtype: [f32, f16]}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7}
  - {name: global/resnet18.head, shape: 1x512x7x7}
  - {name: global/mobilenet2.head, shape: 1x1280x7x7}
  - {name: global/inception3.head, shape: 1x2048x8x8}
  - {name: global/squeezenet.head, shape: 1x1000x13x13}
  - {name: global/efficientnet.se1, shape: 1x32x112x112}
  - {name: global/efficientnet.se2, shape: 1x96x56x56}
  - {name: global/efficientnet.se5, shape: 1x240x28x28}
  - {name: global/mobilenet3.se4, shape: 1x72x28x28}
  - {name: global/mobilenet3.se12, shape: 1x672x14x14}
  - {name: global/deeplab3.image_pool, shape: 1x2048x33x33}
  - {name: global/r3d18.head, shape: 1x512x2x7x7}
  - {name: global/cbam.channel_max, alg: max, shape: 1x256x56x56}
---
defaults:
  op: global_pool
  alg: avg
  layout: nhwc
  dtype: s8
  quant: {src: {scale: 0.047, zero_point: 3}, dst: {scale: 0.021, zero_point: 11}}
problems:
  - {name: global/resnet50.head, shape: 1x2048x7x7}
  - {name: global/mobilenet2.head, shape: 1x1280x7x7}
  - {name: global/efficientnet.se2, shape: 1x96x56x56}
  - {name: global/mobilenet3.se4, shape: 1x72x28x28}
  - {name: global/mobilenet3.se12, shape: 1x672x14x14}
---
defaults: {op: binary, layout: nhwc, dtype: [f32, f16]}
problems:
  - &stage1 {name: binary/resnet50.stage1, alg: add, shape: 1x256x56x56, post_ops: relu}
  - {name: binary/resnet50.stage2, alg: add, shape: 1x512x28x28, post_ops: relu}
  - &stage3 {name: binary/resnet50.stage3, alg: add, shape: 1x1024x14x14, post_ops: relu}
  - {name: binary/resnet50.stage4, alg: add, shape: 1x2048x7x7, post_ops: relu}
  - &inverted {name: binary/mobilenet2.residual1, alg: add, shape: 1x24x56x56}
  - {name: binary/mobilenet2.residual6, alg: add, shape: 1x64x14x14}
  - {name: binary/efficientnet.excite1, alg: mul, shape: 1x32x112x112, shape1: batch_channel}
  - {name: binary/efficientnet.excite5, alg: mul, shape: 1x240x28x28, shape1: batch_channel}
  - {name: binary/cbam.spatial, alg: mul, shape: 1x256x56x56, shape1: spatial}
  - {name: binary/convnext.layer_scale, alg: mul, shape: 1x96x56x56, shape1: channel}
  - {name: binary/fpn.merge, alg: add, shape: 1x256x100x152}
  - {name: binary/image.normalize, alg: sub, shape: 1x3x224x224, shape1: channel}
  - {<<: *stage1, dtype: s8, quant: &scales {src: {scale: 0.61}, src1: {scale: 0.37}}}
  - {<<: *stage3, dtype: s8, quant: *scales}
  - {<<: *inverted, dtype: s8, quant: *scales}
---
# Transformers keep their tensors row-major.
defaults: {op: binary, layout: nchw, dtype: [f32, bf16]}
problems:
  - {name: binary/bert.residual, alg: add, shape: 1x128x768}
  - {name: binary/bert.bias_gelu, alg: add, shape: 1x128x3072, shape1: width, post_ops: gelu_erf}
  - {name: binary/bert.scale, alg: mul, shape: 1x12x128x128, shape1: scalar}
  - {name: binary/bert.mask, alg: add, shape: 1x12x128x128, shape1: width}
  - {name: binary/vit.position, alg: add, shape: 1x197x768, shape1: sample}
  - {name: binary/swin.position_bias, alg: add, shape: 64x3x49x49, shape1: sample}
  - {name: binary/gpt2.causal_mask, alg: select, shape: 1x12x256x256, shape1: scalar}
  - {name: binary/llama7b.gate, alg: mul, shape: 1x128x11008}
  - {name: binary/llama7b.norm_weight, alg: mul, shape: 1x128x4096, shape1: width}
---
defaults: {op: prelu, layout: nhwc, dtype: [f32, f16]}
problems:
  - {name: prelu/arcface.stem, shape: 1x64x112x112}
  - {name: prelu/arcface.stage1, shape: 1x64x56x56}
  - {name: prelu/arcface.stage2, shape: 1x128x28x28}
  - {name: prelu/arcface.stage3, shape: 1x256x14x14}
  - {name: prelu/arcface.stage4, shape: 1x512x7x7}
  - {name: prelu/mtcnn.pnet, shape: 1x10x118x118}
  - {name: prelu/mtcnn.rnet, shape: 1x28x22x22}
  - {name: prelu/mtcnn.onet, shape: 1x32x46x46}
  - {name: prelu/fsrcnn.extract, shape: 1x56x128x128}
  - {name: prelu/fsrcnn.map, shape: 1x12x128x128}
  - {name: prelu/enet.initial, shape: 1x16x256x256}
  - {name: prelu/srresnet.block, shape: 1x64x96x96, shape1: scalar}
  - {name: prelu/convtasnet.block, shape: 1x512x3999, shape1: scalar, layout: nchw}
