//go:build trace

package main

import (
	"net/http"

	"google.golang.org/grpc"

	"example.com/shop/trace"
)

func init() {
	dialOptions = append(dialOptions, grpc.WithUnaryInterceptor(trace.Interceptor))
	http.DefaultTransport = trace.Transport{Next: http.DefaultTransport}
}
