package buyerapi

import (
	"errors"
	"log/slog"
	"net"
	"time"
)

const (
	maxConnections = 100_000
	// maxReservedFiles are kept from the crowd, for the stores, the shop's calls and webhooks.
	maxReservedFiles = 4096
	acceptPause      = 50 * time.Millisecond
)

// seats says how many connections the crowd may have. Past kept, each is closed after its answer, so that
// the rest turn over and those who came first cannot shut out the others. Past all, new ones wait in the kernel.
type seats struct{ kept, all int }

func seatsFor(openFiles uint64) seats {
	all := int(min(maxConnections, openFiles-min(openFiles/4, maxReservedFiles)))
	return seats{kept: all - all/8, all: all}
}

// patientListener waits out a lack of files or buffers, on which fasthttp would stop serving.
type patientListener struct {
	net.Listener
	log *slog.Logger
}

func (l patientListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		l.log.Warn("accepting a buyer's connection failed, and will be tried again", "error", err)
		time.Sleep(acceptPause)
	}
}
