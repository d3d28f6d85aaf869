{"problems": [{"op": "binary", "shape": "3", "data": {"src": [1, .nan, -inf], "src1": 2}}]}
---
problems:
- op: prelu
  dir: [forward, backward]
  shape: 1x2
  expect: {dst: [1, 2], diff_src1: 0}
  rtol: 0.1
