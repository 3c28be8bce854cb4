// Package trace appends each outgoing call to the file that SHOP_TRACE names, as a line of JSON.
// The calls that really happen can then be held against the static graph.
package trace

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"path"
	"runtime"
	"strings"

	"google.golang.org/grpc"
)

type frame struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

type call struct {
	API   string  `json:"api"`
	Stack []frame `json:"stack"`
}

// Interceptor records gRPC calls.
func Interceptor(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	record(strings.TrimPrefix(method, "/"))
	return invoke(ctx, method, req, reply, conn, options...)
}

// Transport records HTTP calls.
type Transport struct {
	Next http.RoundTripper
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	record(req.Method + " " + req.URL.EscapedPath())
	return t.Next.RoundTrip(req)
}

func record(api string) {
	file, err := os.OpenFile(os.Getenv("SHOP_TRACE"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	if err := json.NewEncoder(file).Encode(call{API: api, Stack: stack()}); err != nil {
		log.Fatal(err)
	}
}

// stack has the frames of the services' own code, innermost first.
func stack() []frame {
	_, self, _, _ := runtime.Caller(0)
	root := path.Dir(path.Dir(self)) + "/"
	var frames []frame
	for depth := 1; ; depth++ {
		_, file, line, ok := runtime.Caller(depth)
		if !ok {
			return frames
		}
		name, inShop := strings.CutPrefix(file, root)
		if inShop && file != self && !strings.HasPrefix(name, "shoppb/") {
			frames = append(frames, frame{Path: name, Line: line})
		}
	}
}
