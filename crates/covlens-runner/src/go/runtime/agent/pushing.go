package agent

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	betweenReports    = 400 * time.Millisecond
	betweenHeartbeats = 5 * time.Second
	afterFailure      = 2 * time.Second
	patience          = 30 * time.Second
	patienceAtEnd     = 500 * time.Millisecond
	longestAnswer     = 1 << 16
)

type pusher struct {
	address string
	client  *http.Client

	lock sync.Mutex
	// When the last report was sent, arrived, was answered, and when that answer came.
	exchange []int64
	// The status of the last answer, or -1 if none came.
	status int
}

func newPusher() *pusher {
	server := strings.TrimSpace(os.Getenv("COVLENS_SERVER"))
	if server == "" {
		server = defaultServer
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &pusher{
		address: strings.TrimRight(server, "/") + "/api/v1/hits?token=" + token,
		client:  &http.Client{Transport: &http.Transport{}, CheckRedirect: stay, Timeout: patience},
		status:  http.StatusOK,
	}
}

func (p *pusher) pushRegularly() {
	// The first report only compares the clocks.
	for !p.push(report{Sent: now(), Slices: []sliceOnWire{}}) {
		time.Sleep(afterFailure)
	}
	pushedAt := time.Now()
	for {
		time.Sleep(betweenReports)
		report := hits.report()
		if len(report.Slices) == 0 && time.Since(pushedAt) < betweenHeartbeats {
			continue
		}
		if p.push(report) {
			pushedAt = time.Now()
		} else {
			time.Sleep(afterFailure)
		}
	}
}

// pushAtEnd holds up the program only briefly, and not at all for a server that has been failing.
func (p *pusher) pushAtEnd() {
	hits.collect()
	report := hits.report()
	if _, status := p.state(); status != http.StatusOK || len(report.Slices) == 0 {
		return
	}
	done := make(chan bool, 1)
	go func() { done <- p.push(report) }()
	select {
	case <-done:
	case <-time.After(patienceAtEnd):
	}
}

func (p *pusher) state() ([]int64, int) {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.exchange, p.status
}

func (p *pusher) push(report report) bool {
	report.Exchange, _ = p.state()
	status, answer := p.send(report)

	p.lock.Lock()
	defer p.lock.Unlock()
	if status != p.status && answer.Error != "" && status < http.StatusInternalServerError {
		warn("the server refuses hits: %q", answer.Error)
	}
	p.status = status
	if status != http.StatusOK {
		return false
	}
	p.exchange = []int64{report.Sent, answer.Arrived, answer.Answered, now()}
	hits.forget(report.through)
	return true
}

type answer struct {
	Arrived, Answered int64
	Error             string
}

func (p *pusher) send(report report) (int, answer) {
	var answer answer
	body, err := json.Marshal(report)
	if err != nil {
		return -1, answer
	}
	response, err := p.client.Post(p.address, "application/json", bytes.NewReader(body))
	if err != nil {
		return -1, answer
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, longestAnswer)).Decode(&answer)
	if err != nil || response.StatusCode == http.StatusOK && answer.Arrived == 0 {
		return -1, answer
	}
	return response.StatusCode, answer
}
