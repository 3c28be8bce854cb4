version: v2
inputs:
  - directory: proto
plugins:
  - local: [go, tool, protoc-gen-go]
    out: shoppb
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-go-grpc]
    out: shoppb
    opt: paths=source_relative
