package agent

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// Several instances may stand behind one address.
var instance = fmt.Sprintf("%d-%d", os.Getpid(), time.Now().UnixNano())

// receipt says what the server has stored. Only one that knows the token can give it.
type receipt struct {
	Token, Instance string
	Through         int64
}

type pulledReport struct {
	report
	Deployment string `json:"deployment"`
	Instance   string `json:"instance"`
	Through    int64  `json:"through"`
}

func serve(listener net.Listener) {
	routes := http.NewServeMux()
	routes.HandleFunc("/covlens/hits", handOver)
	server := http.Server{Handler: routes, ReadTimeout: patience, WriteTimeout: patience}
	warn("no longer serving hits: %v", server.Serve(listener))
}

func handOver(writer http.ResponseWriter, request *http.Request) {
	var receipts []receipt
	if json.NewDecoder(io.LimitReader(request.Body, longestAnswer)).Decode(&receipts) == nil {
		for _, receipt := range receipts {
			isGenuine := subtle.ConstantTimeCompare([]byte(receipt.Token), []byte(token)) == 1
			if isGenuine && receipt.Instance == instance {
				hits.forget(receipt.Through)
			}
		}
	}
	report := hits.report()
	writer.Header().Set("Content-Type", "application/json")
	// What does not arrive is not acknowledged, and goes with the next answer.
	_ = json.NewEncoder(writer).Encode(pulledReport{report, deployment, instance, report.through})
}
